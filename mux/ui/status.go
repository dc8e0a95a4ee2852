package ui

import (
	"image"
	"strconv"
	"strings"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	widestTab   = 24
	narrowTitle = 8
	// A remark is given in full only with remarkRoom columns beside tabs of a readable width.
	remarkRoom, readableTab = 72, 18
)

// Status is parkmux's one row. It shows the first that it has of Prompt,
// Notices, Mode and Band, and else the tabs and the remark.
type Status struct {
	Keys    Keys
	Prompt  *Prompt
	Notices *Notices
	Mode    *Mode      // optional
	Band    *StartBand // optional
	Tabs    []Tab
	Active  int
	// NoSidebar has a lone tab show what the sidebar would.
	NoSidebar bool
	// Remark is about the focused pane, and ShortRemark optional.
	Remark      Span
	ShortRemark string
}

// Mode is something that has the keyboard, and the actions whose keys to list.
type Mode struct {
	Name    string
	Actions []keys.Action
}

// Tab is a tab, as its most important pane shows it.
type Tab struct {
	Glyph         Span
	Title, Figure string
	Zoomed        bool
}

// Draw draws the row at the bottom of the canvas, unless that has only one.
func (s Status) Draw(c *Canvas) {
	cols, rows := c.frame.Size()
	y := rows - 1
	if y < 1 {
		return
	}
	c.OnClick(image.Rect(0, y, cols, rows), nil)
	if s.Prompt.Asking() && !s.Keys.Armed {
		s.Prompt.draw(c, cols, y)
		return
	}
	line := s.line(cols)
	line.base = bar
	c.Line(0, cols, y, line)
}

func (s Status) line(cols int) Line {
	help := s.Keys.prefixed(cols, s.Keys.button(keys.Help))
	switch n := s.Notices.shown; {
	case n != nil && (len(n.Choices) > 0 || !s.Keys.Armed):
		line := s.Notices.line(s.Keys, cols)
		if len(line.Right) == 0 && Width(line.Left)+Width(help) < cols {
			line.Right = help
		}
		return line
	case s.Mode != nil:
		label := []Span{{Text: " " + s.Mode.Name + " ", Style: Reverse | Bold}, {Text: " "}}
		return Line{Left: append(label, s.Keys.hints(cols-Width(label), s.Mode.Actions)...)}
	case s.Band != nil:
		return s.Band.line(s.Keys, cols)
	case s.Remark.Text == "":
		add := Span{" + ", Dim, Do{keys.NewSession}}
		return Line{Left: append(s.tabs(cols-Width(help)-len(add.Text)-1), add), Right: help}
	}
	var tabs []Span
	remark := s.Remark
	if len(s.Tabs) > 1 {
		if s.ShortRemark != "" && cols < len(s.Tabs)*readableTab+remarkRoom {
			remark.Text = s.ShortRemark
		}
		tabs = s.tabs(max(cols/3, cols-Width(help)-vt.Width(remark.Text)-3))
	}
	return Line{Left: append(tabs, Span{Text: " "}, remark), Right: help}
}

// tabs lists the tabs in width columns. Titles shrink first, then give way to
// numbers, and then only the tabs around the active one show.
func (s Status) tabs(width int) []Span {
	count := len(s.Tabs)
	if count == 1 && s.NoSidebar {
		return s.Tabs[0].alone(width)
	}
	const frame = 6 // a tab's number, glyph and spaces
	each, fits := min(width/count-frame-1, widestTab), count
	if each < narrowTitle {
		each, fits = 0, max((width-widestTab/2-6)/frame, 1)
	}
	first := max(min(s.Active-fits/2, count-fits), 0)
	var spans []Span
	if first > 0 {
		spans = append(spans, Span{" ‹", Dim, ShowTab{first - 1}})
	}
	for i := first; i < min(first+fits, count); i++ {
		tab, click := s.Tabs[i], ShowTab{i}
		glyph, title, style := tab.Glyph, vt.Truncate(tab.Title, each), Dim
		if i == s.Active {
			title, style = vt.Truncate(tab.Title, max(each, widestTab/2)), selected|Bold
			glyph.Style |= style
			if tab.Zoomed {
				title += " " + text.Zoomed.String()
			}
		}
		glyph.Click = click
		spans = append(spans, Span{" " + strconv.Itoa(i+1) + " ", style, click}, glyph, Span{strings.TrimRight(" "+title, " ") + " ", style, click})
	}
	if next := first + fits; next < count {
		spans = append(spans, Span{"› ", Dim, ShowTab{next}})
	}
	return spans
}

func (t Tab) alone(width int) []Span {
	after := ""
	if t.Figure != "" {
		after = "  " + t.Figure
	}
	if t.Zoomed {
		after += " " + text.Zoomed.String()
	}
	title := Span{Text: " " + vt.Truncate(t.Title, width-vt.Width(after)-4), Click: Do{keys.FocusSidebar}}
	return []Span{{Text: " "}, t.Glyph, title, {Text: after + " ", Style: Dim}}
}
