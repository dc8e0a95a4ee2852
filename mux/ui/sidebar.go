package ui

import (
	"image"
	"path/filepath"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/rivo/tview"
)

const (
	// SidebarWidth is the sidebar's width, its divider included.
	SidebarWidth    = 28
	narrowestWidth  = 18
	footerNeedsRows = 12
)

// FitSidebar returns the sidebar's width in a terminal. It gives up columns
// where that keeps the widths at which Claude Code's diff panel can open, and
// opens by itself.
func FitSidebar(cols int) int {
	for _, needed := range []int{144, 110} {
		if spare := cols - needed; spare >= narrowestWidth {
			return min(spare, SidebarWidth)
		}
	}
	return min(SidebarWidth, cols)
}

// Item is a heading, or a session's two lines.
type Item struct {
	Heading Line
	Row     *roster.Row
}

func (i Item) height() int {
	if i.Row == nil {
		return 1
	}
	return 2
}

// Sidebar lists sessions.
type Sidebar struct {
	*tview.Box
	Items  []Item
	Footer []Line
	// Current and Selected are the keys of the focused pane's row and of the one
	// under the cursor, which shows only while Active.
	Current, Selected string
	Active            bool
	Suggested         map[string]bool
	// ConfigDir is this window's. Sessions of another are labelled.
	ConfigDir string
	Now       time.Time
	// These are called for clicks.
	Select, Resume, Remove func(*roster.Row)

	top int
}

// NewSidebar returns an empty sidebar.
func NewSidebar() *Sidebar { return &Sidebar{Box: tview.NewBox()} }

// Scroll moves the list by items.
func (s *Sidebar) Scroll(items int) { s.top = max(min(s.top+items, len(s.Items)-1), 0) }

// Reveal scrolls an item into view, along with its heading.
func (s *Sidebar) Reveal(index int) {
	first := index
	for first > 0 && s.Items[first-1].Row == nil {
		first--
	}
	s.top = min(s.top, first)
	s.top = max(s.top, s.topFor(index))
}

// topFor returns the first item of a full page that ends with the one at index.
func (s *Sidebar) topFor(index int) int {
	for room := s.listArea().Dy(); index >= 0; index-- {
		if room -= s.Items[index].height(); room < 0 {
			break
		}
	}
	return index + 1
}

// Page returns how many sessions fit.
func (s *Sidebar) Page() int { return max(s.listArea().Dy()/2-1, 1) }

func (s *Sidebar) listArea() image.Rectangle {
	area := areaOf(s.GetRect())
	area.Max.X--
	if area.Dy() >= footerNeedsRows {
		area.Max.Y -= len(s.Footer) + 1
	}
	return area
}

// Draw is that of tview.Primitive. The screen must be a Canvas.
func (s *Sidebar) Draw(screen tcell.Screen) {
	c := screen.(*Canvas)
	whole, list := areaOf(s.GetRect()), s.listArea()
	c.Blank(whole, Line{}.Base)
	c.OnClick(whole, nil)
	edge := Dim
	if s.Active {
		edge = c.Theme.Accent
	}
	for y := whole.Min.Y; y < whole.Max.Y; y++ {
		c.frame.Set(list.Max.X, y, "│", 1, edge)
	}
	s.top = min(s.top, s.topFor(len(s.Items)-1))
	y, shown := list.Min.Y, s.top
	for ; shown < len(s.Items) && y+s.Items[shown].height() <= list.Max.Y; shown++ {
		item := s.Items[shown]
		if item.Row == nil {
			c.Line(list.Min.X+1, list.Max.X-1, y, item.Heading)
		} else {
			s.drawRow(c, item.Row, image.Rect(list.Min.X, y, list.Max.X, y+2))
		}
		y += item.height()
	}
	if list.Max.Y == whole.Max.Y {
		return
	}
	if shown < len(s.Items) {
		more := Span{text.MoreBelow.String(), Dim, func() { s.Scroll(s.Page()) }}
		c.Line(list.Min.X+1, list.Max.X-1, list.Max.Y, Line{Right: []Span{more}})
	}
	for i, line := range s.Footer {
		c.Line(list.Min.X+1, list.Max.X-1, list.Max.Y+1+i, line)
	}
}

func (s *Sidebar) drawRow(c *Canvas, row *roster.Row, area image.Rectangle) {
	theme, space := c.Theme, Span{Text: " "}
	mark, title := space, Span{Text: row.Label()}
	if row.Key() == s.Current {
		mark, title.Style = Span{Text: "▌", Style: theme.Accent}, Bold
	}
	first := Line{Left: []Span{mark, theme.Glyph(row), space, title}}
	if row.Pinned {
		first.Right = append(first.Right, Span{Text: "* ", Style: theme.Accent})
	}
	if !row.State.Stopped() && !row.Shell {
		first.Right = append(first.Right, Span{Text: text.Memory(row.Bytes, row.MemoryKnown) + " ", Style: Dim})
	}
	second := Line{Left: []Span{mark, {Text: "  "}, s.detail(theme, row)}}
	if idle := row.IdleFor(s.Now); idle >= time.Minute && s.showsIdle(row) { // seconds would repaint an idle screen
		second.Right = []Span{{Text: text.Span(idle) + " ", Style: Dim}}
	}
	if s.Active && row.Key() == s.Selected {
		first.Base, second.Base = theme.Selected, theme.Selected
		if row.State.Stopped() && !row.Shell {
			second.Left[2].Text = text.Ago(row.StoppedAt(), s.Now)
			second.Right = []Span{
				{text.Resume.String(), theme.Accent, func() { s.Resume(row) }}, {Text: "  "},
				{text.Remove.String(), theme.Accent, func() { s.Remove(row) }}, space,
			}
		}
	}
	c.OnClick(area, func() { s.Select(row) })
	c.Line(area.Min.X, area.Max.X, area.Min.Y, first)
	c.Line(area.Min.X, area.Max.X, area.Min.Y+1, second)
}

// detail is a row's second line: where it is, unless something matters more.
func (s *Sidebar) detail(theme Theme, row *roster.Row) Span {
	record, idle := &row.Record, row.IdleFor(s.Now)
	folder, account := filepath.Base(record.Dir), ""
	if !row.Uses(s.ConfigDir) {
		account = filepath.Base(record.ConfigDir)
	}
	switch {
	case row.State.Stopped() && row.Shell:
		return Span{Text: text.Parts(text.ShellNotStarted.String(), folder), Style: Dim}
	case row.State.Stopped():
		return Span{Text: text.Parts(account, text.Ago(row.StoppedAt(), s.Now), record.Branch, folder), Style: Dim}
	case row.State == policy.Blocked && row.Asking != "":
		return Span{Text: text.Parts(Whereabouts(row), row.Asking), Style: theme.Red}
	case row.Leaking:
		return Span{Text: text.Leaking.String(), Style: theme.Yellow}
	case row.ParkPending && !row.Detached():
		return Span{Text: text.ParksWhenDone.String(), Style: Dim}
	case s.Suggested[row.ID] && policy.CacheWarm(row.Facts, s.Now) && row.ContextTokens >= 1000:
		return Span{Text: text.SuggestedWarm.With(text.Size(row.Frees), row.ContextTokens/1000), Style: theme.Teal}
	case s.Suggested[row.ID]:
		return Span{Text: text.Suggested.With(text.Span(idle), text.Size(row.Frees)), Style: theme.Teal}
	}
	return Span{Text: text.Parts(Whereabouts(row), Occupation(row), account, folder, record.Branch), Style: Dim}
}

// showsIdle leaves out the rows whose detail tells it, or that are not idle.
func (s *Sidebar) showsIdle(row *roster.Row) bool {
	return (row.State == policy.Idle || row.State == policy.Done) && !row.Shell && !s.Suggested[row.ID]
}

// Occupation says what goes on in a session that looks idle, and keeps it from being parked.
func Occupation(row *roster.Row) string {
	switch {
	case !row.State.AtRest():
		return ""
	case row.Background:
		return text.InBackground.String()
	case row.Scheduled:
		return text.HasTimer.String()
	}
	return ""
}

// Whereabouts says where a live session is, unless it is in this window.
func Whereabouts(row *roster.Row) string {
	switch {
	case row.Outside:
		return text.Outside.String()
	case row.Detached():
		return text.Detached.String()
	case row.Window != nil:
		return text.Elsewhere.String()
	}
	return ""
}
