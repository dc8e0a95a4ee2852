package mux

import (
	"image"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/store"
)

// sidebarFrom is the width from which the sidebar shows by itself.
const sidebarFrom = 100

// sidebar is the list of sessions, and what the user is doing with it.
type sidebar struct {
	*ui.Sidebar
	// hidden and pinnedOpen are what the toggle has made of the configured mode.
	hidden, pinnedOpen bool
	docked             bool
	stale              bool
	allFolders         bool
	filter             string
	// index is where the selected row was, in case it goes.
	index   int
	preview *preview
	removed []store.Record // for undoing, newest last
	// words caches the lower-case text of stopped rows while there is a filter.
	words map[*roster.Row]string
}

func (a *App) initSidebar() {
	s := &a.side
	s.Sidebar, s.hidden, s.stale = ui.NewSidebar(), a.others.prefs.SidebarHidden, true
	s.ConfigDir, s.Select, s.Resume = a.configDir, a.clickRow, a.open
	s.Remove = func(row *roster.Row) {
		if a.pointer.clicks == 1 { // else the button appeared under a double click
			a.removeRow(row)
		}
	}
}

// clickRow goes to a pane of this window at once. Any other row is selected
// first, as is every row by the right button.
func (a *App) clickRow(row *roster.Row) {
	s := &a.side
	here := !row.State.Stopped() && a.work.find(row) != nil
	again := s.Active && s.Selected == row.Key() && a.pointer.clicks > 1
	if (here || again) && a.pointer.last.Button == keys.LeftButton {
		a.open(row)
		return
	}
	s.Active = true
	a.selectRow(row)
}

// floats reports whether the sidebar lies over the panes, as it does when it
// is asked for and has no place of its own.
func (s *sidebar) floats() bool { return s.Active && !s.docked }

func (a *App) dockedWidth() int {
	s, cols, mode := &a.side, a.screenSize().X, a.config.Sidebar
	wanted := s.pinnedOpen || !s.hidden && (mode == config.SidebarAlways || mode == config.SidebarAuto && cols >= sidebarFrom)
	s.docked = wanted && cols >= 2*ui.SidebarWidth
	if s.docked {
		return ui.FitSidebar(cols)
	}
	return 0
}

func (a *App) sidebarArea() image.Rectangle {
	width := a.dockedWidth()
	if a.side.floats() {
		width = min(ui.SidebarWidth, a.screenSize().X)
	}
	return image.Rect(0, 0, width, a.paneArea().Max.Y)
}

func (a *App) toggleSidebar() {
	s := &a.side
	hide := a.dockedWidth() > 0
	s.hidden, s.pinnedOpen = hide, false
	s.pinnedOpen = !hide && a.dockedWidth() == 0
	a.editPrefs(func(p *store.Prefs) { p.SidebarHidden = hide })
	a.arrange()
}

// rowsChanged follows any change to what a list would show.
func (a *App) rowsChanged() {
	a.side.stale, a.presence.statusStale = true, true
	a.redraw()
}

// liveRows returns this window's running panes in their order, then all other live sessions.
func (a *App) liveRows() []*roster.Row {
	var rows []*roster.Row
	for _, p := range a.work.ordered() {
		if row := a.rowOf(p); !row.State.Stopped() || p.Shell {
			rows = append(rows, row)
		}
	}
	for _, row := range a.others.Live {
		if a.work.panes[row.Pane] == nil && !a.hostsProcess(row) && (!row.Shell || row.Detached()) {
			rows = append(rows, row)
		}
	}
	return rows
}

// hostsProcess recognises a session of this window that the others do not know of yet.
func (a *App) hostsProcess(row *roster.Row) bool {
	for _, p := range a.work.panes {
		if p.Record.PID == row.Record.PID && p.Record.ProcStart == row.Record.ProcStart && (p.Phase() != session.Stopped || row.Window == nil) {
			return true
		}
	}
	return false
}

// stoppedRows returns the stopped sessions that belong to this window's
// folders, or all of them.
func (a *App) stoppedRows(live []*roster.Row, all bool) []*roster.Row {
	running, inPane, folders := map[string]bool{}, map[string]bool{}, []string{a.place.Dir}
	for _, row := range live {
		running[row.ID] = true
	}
	for _, p := range a.work.panes {
		inPane[string(p.Record.ID)] = true
		if !slices.Contains(folders, p.Record.Dir) {
			folders = append(folders, p.Record.Dir)
		}
	}
	var rows []*roster.Row
	for _, row := range a.others.Stopped {
		if !running[row.ID] && (all || inPane[row.ID] || row.Uses(a.configDir) && slices.ContainsFunc(folders, row.In)) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *sidebar) matches(row *roster.Row, terms []string) bool {
	words, cached := s.words[row]
	if !cached {
		words = strings.ToLower(row.Words())
		if row.State.Stopped() {
			s.words[row] = words
		}
	}
	for _, term := range terms {
		if !strings.Contains(words, term) {
			return false
		}
	}
	return true
}

// listSidebar makes the sidebar's items, if they are out of date.
func (a *App) listSidebar() {
	s := &a.side
	if !s.stale {
		return
	}
	s.stale = false
	live := a.liveRows()
	stopped := a.stoppedRows(live, s.allFolders)
	s.Footer, s.Suggested = a.memoryFooter(live), a.suggested(live)
	if terms := strings.Fields(strings.ToLower(s.filter)); len(terms) > 0 {
		if s.words == nil {
			s.words = map[*roster.Row]string{}
		}
		misses := func(row *roster.Row) bool { return !s.matches(row, terms) }
		live, stopped = slices.DeleteFunc(live, misses), slices.DeleteFunc(stopped, misses)
	}

	heading := func(name string, right ...ui.Span) ui.Item {
		return ui.Item{Heading: ui.Line{Left: []ui.Span{{Text: name, Style: ui.Dim}}, Right: right}}
	}
	items := s.Items[:0]
	items = append(items, heading(text.LiveHeading.String()))
	if s.filter != "" {
		items[0].Heading = ui.Plain("/"+s.filter, a.theme().Accent)
	}
	for _, row := range live {
		items = append(items, ui.Item{Row: row})
	}
	scope := ui.Span{Text: text.ThisFolder.String(), Style: a.theme().Accent, Click: a.switchFolders}
	if s.allFolders {
		scope.Text = text.AllFolders.String()
	}
	items = append(items, ui.Item{}, heading(text.ParkedHeading.String(), scope))
	for i, row := range stopped {
		if !row.OnPurpose() && (i == 0 || stopped[i-1].OnPurpose()) {
			if i > 0 {
				items = append(items, ui.Item{})
			}
			items = append(items, heading(text.StoppedHeading.String()))
		}
		items = append(items, ui.Item{Row: row})
	}
	if len(stopped) == 0 && s.filter != "" {
		items = append(items, heading(text.NoMatch.String()))
	} else if len(stopped) == 0 {
		items = append(items, heading(text.NoneParked.String()))
	}
	s.Items = items
	if s.Active {
		a.keepSelection()
	}
}

// keepSelection stays on the selected session, or if that has gone, near where it was.
func (a *App) keepSelection() {
	s := &a.side
	if at := s.find(s.Selected); at >= 0 {
		if at != s.index {
			s.index = at
			s.Reveal(at)
		}
		return
	}
	s.Selected = ""
	if at := s.nextRow(min(s.index, len(s.Items)-1), 1); at >= 0 {
		a.selectItem(at)
	} else if at := s.nextRow(len(s.Items)-1, -1); at >= 0 {
		a.selectItem(at)
	}
}

// find returns the item of the row with a key, or -1.
func (s *sidebar) find(key string) int {
	return slices.IndexFunc(s.Items, func(i ui.Item) bool { return i.Row != nil && i.Row.Key() == key })
}

// nextRow returns the first session at or after an item, in a direction, or -1.
func (s *sidebar) nextRow(from, step int) int {
	for at := from; at >= 0 && at < len(s.Items); at += step {
		if s.Items[at].Row != nil {
			return at
		}
	}
	return -1
}

func (a *App) drawSidebar() {
	s, area := &a.side, a.sidebarArea()
	if area.Empty() {
		return
	}
	a.listSidebar()
	ui.Place(s, area)
	s.Now = time.Now()
	if current := a.rowOf(a.work.focused()).Key(); current != s.Current {
		s.Current = current
		if at := s.find(current); at >= 0 && !s.Active && !s.Items[at].Row.State.Stopped() {
			s.Reveal(at)
		}
	}
	s.Draw(a.display.canvas)
}
