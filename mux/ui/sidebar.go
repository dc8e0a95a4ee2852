package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

const (
	// SidebarWidth is the sidebar's usual width, its divider included.
	SidebarWidth    = 28
	narrowestWidth  = 18
	footerNeedsRows = 12
)

// FitSidebar returns the sidebar's width in a terminal. It gives up columns
// where that leaves the panes one of the useful widths, which come widest first.
func FitSidebar(cols int, useful []int) int {
	for _, needed := range useful {
		if spare := cols - needed; spare >= narrowestWidth {
			return min(spare, SidebarWidth)
		}
	}
	return min(SidebarWidth, cols)
}

// EntryAction is one of the sidebar's actions, on the entry with a key.
type EntryAction struct {
	Action keys.Action
	Key    string
}

// SidebarClick is a click in the sidebar, for its Click.
type SidebarClick struct {
	part    sidebarPart
	key     string
	instant bool
}

type sidebarPart uint8

const (
	wholeEntry sidebarPart = iota
	removeButton
	moreBelow
)

// Sidebar lists entries in sections, and has a selection while it has the keyboard.
type Sidebar struct {
	area  image.Rectangle
	model SidebarModel
	list  table

	active bool
	// selected and current are the keys of the entry under the cursor, and of the one that is marked.
	selected, current string
}

// NewSidebar returns an empty sidebar.
func NewSidebar() *Sidebar {
	s := &Sidebar{}
	s.list = newTable(true, func(line int) bool { return s.model.startsEntry(line) })
	return s
}

// Active reports whether the sidebar has the keyboard.
func (s *Sidebar) Active() bool { return s.active }

// Selected returns the key of the entry under the cursor, or "".
func (s *Sidebar) Selected() string { return s.selected }

// SetArea places the sidebar.
func (s *Sidebar) SetArea(area image.Rectangle) { s.area = area }

// SetModel replaces the entries. The selection stays on its entry, or if that
// has gone, near where it was.
func (s *Sidebar) SetModel(model SidebarModel) {
	// The spare line lets the last page start with a whole entry.
	s.model, s.list.rows.count = model, model.height()+1
	if !s.active {
		return
	}
	line := model.find(s.selected)
	if line < 0 {
		s.selected = ""
		s.selectLine(model.nearest(s.list.cursor()))
	} else if line != s.list.cursor() {
		s.selectLine(line)
	}
}

// SetCurrent marks an entry, and scrolls to it unless that would disturb the user.
func (s *Sidebar) SetCurrent(key string) {
	if key == s.current {
		return
	}
	s.current = key
	if line := s.model.find(key); line >= 0 && !s.active {
		if at := s.model.at(line); !at.entries.Entry(at.index).Resumable {
			s.reveal(line)
		}
	}
}

// Enter gives the sidebar the keyboard, with an entry selected.
func (s *Sidebar) Enter(key string) {
	s.active = true
	s.selectLine(s.model.find(key))
}

// Leave takes the keyboard away.
func (s *Sidebar) Leave() { s.active = false }

// Do takes an action that moves the cursor or acts on the selected entry.
func (s *Sidebar) Do(action keys.Action) Command {
	if s.selected == "" {
		return nil
	}
	switch action {
	case keys.SidebarUp:
		s.list.move(-1)
	case keys.SidebarDown:
		s.list.move(1)
	case keys.SidebarPageUp:
		s.list.move(-s.page())
	case keys.SidebarPageDown:
		s.list.move(s.page())
	case keys.SidebarFirst:
		s.list.press(tcell.KeyHome)
	case keys.SidebarLast:
		s.list.press(tcell.KeyEnd)
	default:
		return EntryAction{action, s.selected}
	}
	s.selectLine(s.list.cursor())
	return nil
}

// Click takes the clicks-th click in a row of a button. An entry is selected
// first, unless it is Instant and the button is the left one.
func (s *Sidebar) Click(click SidebarClick, button keys.Button, clicks int) Command {
	again := s.active && s.selected == click.key && clicks > 1
	switch {
	case click.part == moreBelow:
		s.Scroll(s.page())
	case click.part == removeButton:
		if clicks == 1 { // else the button appeared under a double click
			return EntryAction{keys.SidebarRemove, click.key}
		}
	case (click.instant || again) && button == keys.LeftButton:
		return EntryAction{keys.SidebarOpen, click.key}
	default:
		s.Enter(click.key)
	}
	return nil
}

// Scroll moves the list by entries and headings.
func (s *Sidebar) Scroll(items int) {
	step, top := 1, s.list.top()
	if items < 0 {
		step, items = -1, -items
	}
	for range items {
		if top += step; s.model.at(top).second {
			top += step
		}
	}
	s.setTop(top)
}

func (s *Sidebar) selectLine(line int) {
	if at := s.model.at(line); at.entries != nil {
		s.selected = at.entries.Key(at.index)
		s.list.setCursor(line)
		s.reveal(line)
	}
}

// reveal scrolls an entry into view, along with its heading.
func (s *Sidebar) reveal(line int) {
	first := line
	for first > 0 && s.model.at(first-1).entries == nil {
		first--
	}
	s.setTop(max(min(s.list.top(), first), line+entryLines-s.listArea().Dy()))
}

// setTop scrolls no further than the last page, and never into the middle of an entry.
func (s *Sidebar) setTop(line int) {
	if line = min(line, s.model.height()-s.listArea().Dy()); s.model.at(line).second {
		line++
	}
	s.list.setTop(line)
}

// page returns how many entries a page moves by.
func (s *Sidebar) page() int { return max(s.listArea().Dy()/entryLines-1, 1) }

func (s *Sidebar) listArea() image.Rectangle {
	area := s.area
	area.Max.X--
	if area.Dy() >= footerNeedsRows {
		area.Max.Y -= len(s.model.Footer) + 1
	}
	return area
}

// Draw draws the sidebar in its area.
func (s *Sidebar) Draw(c *Canvas) {
	list := s.listArea()
	c.Blank(s.area, 0)
	c.OnClick(s.area, nil)
	edge := c.Theme.resolve(Dim)
	if s.active {
		edge = c.Theme.resolve(Accent)
	}
	for y := s.area.Min.Y; y < s.area.Max.Y; y++ {
		c.frame.Set(list.Max.X, y, "│", 1, edge)
	}
	s.setTop(s.list.top())
	s.list.draw(c, list, func(line, y int) {
		switch at := s.model.at(line); {
		case at.entries == nil:
			c.Line(list.Min.X+1, list.Max.X-1, y, at.heading)
		case !at.second && y+entryLines <= list.Max.Y:
			s.drawEntry(c, at.entries.Key(at.index), at.entries.Entry(at.index), image.Rect(list.Min.X, y, list.Max.X, y+entryLines))
		}
	})
	if list.Max.Y == s.area.Max.Y {
		return
	}
	if s.list.top()+list.Dy() < s.model.height() {
		more := Span{text.MoreBelow.String(), Dim, SidebarClick{part: moreBelow}}
		c.Line(list.Min.X+1, list.Max.X-1, list.Max.Y, Line{Right: []Span{more}})
	}
	for i, line := range s.model.Footer {
		c.Line(list.Min.X+1, list.Max.X-1, list.Max.Y+1+i, line)
	}
}

func (s *Sidebar) drawEntry(c *Canvas, key string, e Entry, area image.Rectangle) {
	space := Span{Text: " "}
	mark, title := space, Span{Text: e.Title}
	if key == s.current {
		mark, title.Style = Span{Text: "▌", Style: Accent}, Bold
	}
	first := Line{Left: []Span{mark, e.Glyph, space, title}}
	if e.Pinned {
		first.Right = append(first.Right, Span{Text: "* ", Style: Accent})
	}
	if e.Figure != "" {
		first.Right = append(first.Right, Span{Text: e.Figure + " ", Style: Dim})
	}
	second := Line{Left: []Span{mark, {Text: "  "}, e.Detail}}
	if e.Idle != "" {
		second.Right = []Span{{Text: e.Idle + " ", Style: Dim}}
	}
	if s.active && key == s.selected {
		first.base, second.base = selected, selected
		if e.Resumable {
			second.Left[2].Text = e.Age
			second.Right = []Span{
				{text.Resume.String(), Accent, EntryAction{keys.SidebarOpen, key}}, {Text: "  "},
				{text.Remove.String(), Accent, SidebarClick{part: removeButton, key: key}}, space,
			}
		}
	}
	c.OnClick(area, SidebarClick{key: key, instant: e.Instant})
	c.Line(area.Min.X, area.Max.X, area.Min.Y, first)
	c.Line(area.Min.X, area.Max.X, area.Min.Y+1, second)
}
