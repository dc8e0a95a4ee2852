package window

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
	"github.com/parkmux/parkmux/store"
)

// sidebarFrom is the width from which the sidebar shows by itself.
const sidebarFrom = 100

// sidebar chooses the sessions that the sidebar widget lists, and acts on them.
type sidebar struct {
	updates   *updates
	mode      config.SidebarMode
	keys      ui.Keys
	store     *store.Store
	sessions  *host.Sessions
	listing   *host.Listing
	client    *client.Client
	trash     *host.Trash
	prefs     *host.Prefs
	pressure  *host.Pressure
	totals    memoryTotals
	workspace *workspace
	display   *display
	notices   *ui.Notices
	prompt    *ui.Prompt

	widget *ui.Sidebar
	// hidden and pinnedOpen are what the toggle has made of the configured mode.
	hidden, pinnedOpen bool
	allFolders         bool
	filter             string
	preview            *preview // nil while none shows

	// listed is what the widget has, and listedFor what that was made from.
	listed    *present.Sidebar
	listedFor listQuery
	words     wordCache
}

type listQuery struct {
	revision   uint64
	allFolders bool
	filter     string
}

func newSidebar(
	u *updates, mode config.SidebarMode, k ui.Keys, from *store.Store, h *host.Host, totals memoryTotals, w *workspace, d *display, notices *ui.Notices, prompt *ui.Prompt,
) *sidebar {
	return &sidebar{
		updates: u, mode: mode, keys: k, store: from, sessions: h.Sessions, listing: h.Listing, client: h.Client, trash: h.Trash,
		prefs: h.Prefs, pressure: h.Pressure, totals: totals, workspace: w, display: d, notices: notices, prompt: prompt,
		widget: ui.NewSidebar(), hidden: h.Prefs.Get().SidebarHidden,
	}
}

func (s *sidebar) active() bool { return s.widget.Active() }

// dockedWidth is 0 unless the sidebar has a place of its own.
func (s *sidebar) dockedWidth() int {
	cols := s.display.size.X
	wanted := s.pinnedOpen || !s.hidden && (s.mode == config.SidebarAlways || s.mode == config.SidebarAuto && cols >= sidebarFrom)
	if !wanted || cols < 2*ui.SidebarWidth {
		return 0
	}
	return ui.FitSidebar(cols, hooks.UsefulWidths())
}

// floats reports whether the sidebar lies over the panes, as it does when it
// is asked for and has no place of its own.
func (s *sidebar) floats() bool { return s.active() && s.dockedWidth() == 0 }

func (s *sidebar) area() image.Rectangle {
	area := s.display.aboveStatus()
	if area.Max.X = s.dockedWidth(); s.floats() {
		area.Max.X = min(ui.SidebarWidth, s.display.size.X)
	}
	return area
}

func (s *sidebar) toggle() {
	hide := s.dockedWidth() > 0
	s.hidden, s.pinnedOpen = hide, false
	s.pinnedOpen = !hide && s.dockedWidth() == 0
	s.prefs.Edit(func(p *store.Prefs) { p.SidebarHidden = hide })
}

// refresh gives the widget its area, and new rows if they may have changed.
func (s *sidebar) refresh() {
	s.widget.SetArea(s.area())
	query := listQuery{s.listing.Revision(), s.allFolders, s.filter}
	if s.listed != nil && query == s.listedFor {
		return
	}
	live := s.listing.Live()
	footer, stopped, suggested := s.totals.lines(live), s.listing.Stopped(live, s.allFolders), map[string]bool{}
	for _, facts := range s.pressure.Suggested(live) {
		suggested[facts.ID] = true
	}
	live, stopped = s.words.filter(s.filter, live, stopped)
	s.listedFor, s.listed = query, &present.Sidebar{
		Live: live, Stopped: stopped, Filter: s.filter, AllFolders: s.allFolders, Suggested: suggested, ConfigDir: s.listing.ConfigDir(), Now: time.Now,
	}
	s.widget.SetModel(ui.SidebarModel{Sections: s.listed.Sections(), Footer: footer})
}

// row returns the listed row with a key, or nil.
func (s *sidebar) row(key string) *roster.Row {
	for _, rows := range [...][]*roster.Row{s.listed.Live, s.listed.Stopped} {
		if at := slices.IndexFunc(rows, func(row *roster.Row) bool { return row.Key() == key }); at >= 0 {
			return rows[at]
		}
	}
	return nil
}

func (s *sidebar) focusedKey() string {
	row := s.workspace.focused().session.Row()
	return row.Key()
}

// enter gives the sidebar the keyboard, on the newest parked session.
func (s *sidebar) enter() {
	s.refresh()
	key := s.focusedKey()
	if len(s.listed.Stopped) > 0 {
		key = s.listed.Stopped[0].Key()
	}
	s.widget.Enter(key)
}

func (s *sidebar) leave() {
	if s.active() {
		s.prompt.Cancel() // its filter or note
		s.widget.Leave()
		s.preview, s.filter = nil, ""
	}
}

func (s *sidebar) click(click ui.SidebarClick, button keys.Button, clicks int) ui.Command {
	s.refresh()
	return s.widget.Click(click, button, clicks)
}

// do takes one of the sidebar's actions.
func (s *sidebar) do(action keys.Action) ui.Command {
	s.refresh()
	s.notices.DropToast() // it hides the sidebar's keys
	switch action {
	case keys.SidebarAllFolders:
		s.allFolders = !s.allFolders
	case keys.SidebarUndo:
		s.undoRemove()
	case keys.SidebarFilter:
		s.prompt.Ask(text.FilterLabel.String(), s.filter, askingFilter{})
	case keys.SidebarLeave:
		if s.preview == nil {
			s.leave()
		}
		s.preview = nil
	default:
		return s.widget.Do(action)
	}
	return nil
}

// act takes an action on one entry.
func (s *sidebar) act(on ui.EntryAction) ui.Command {
	row := s.row(on.Key)
	if row == nil {
		return nil
	}
	switch on.Action {
	case keys.SidebarOpen:
		return openRow{row}
	case keys.SidebarPark:
		return parkByHand(row, nil)
	case keys.SidebarPreview:
		if s.preview == nil {
			s.loadPreview(row)
		} else {
			s.preview = nil
		}
	case keys.SidebarRemove:
		s.remove(row)
	case keys.SidebarPin:
		s.client.Edit(context.Background(), row, life.Edit{Pinned: new(!row.Pinned)}, later(s.updates, s.notices.Report))
	case keys.SidebarNote:
		s.prompt.Ask(text.NoteLabel.String(), row.Record.Note, askingNote{row})
	}
	return nil
}

// remove takes a stopped session off the list, and closes its pane unless that is the last.
func (s *sidebar) remove(row *roster.Row) {
	if !row.State.Stopped() || row.Shell {
		s.notices.Toast(text.RemoveLive.String())
		return
	}
	s.trash.Discard(row.Record, later(s.updates, func(err error) {
		if err != nil {
			s.notices.Report(err)
			return
		}
		if here := s.sessions.Find(row); here != nil && here.Phase() == session.Stopped && s.sessions.Len() > 1 {
			s.sessions.Close(here, func() {})
		}
		s.notices.Show(&ui.Notice{Text: text.Removed.With(row.Label(), s.keys.Name(keys.SidebarUndo)), Click: ui.Do{Action: keys.SidebarUndo}})
	}))
}

func (s *sidebar) undoRemove() {
	undone := laterWith(s.updates, func(record store.Record, err error) {
		if s.notices.Report(err); err == nil {
			s.notices.Toast(text.Unremoved.With(s.listing.Title(record)))
		}
	})
	if !s.trash.Undo(undone) {
		s.notices.Toast(text.NothingToUndo.String())
	}
}

func (s *sidebar) draw(c *ui.Canvas) {
	if !s.area().Empty() {
		s.refresh()
		s.widget.SetCurrent(s.focusedKey())
		s.widget.Draw(c)
	}
}

// wordCache has the lower-case text of stopped rows, while there is a filter.
type wordCache struct{ words map[*roster.Row]string }

// filter returns the rows of both lists that hold every word of a filter.
func (c *wordCache) filter(filter string, live, stopped []*roster.Row) (_, _ []*roster.Row) {
	terms := strings.Fields(strings.ToLower(filter))
	if len(terms) == 0 {
		c.words = nil
		return live, stopped
	}
	if c.words == nil || len(c.words) > 2*len(stopped) { // most of its rows have been replaced
		c.words = make(map[*roster.Row]string, len(stopped))
	}
	misses := func(row *roster.Row) bool {
		words, cached := c.words[row]
		if !cached {
			if words = strings.ToLower(row.Words()); row.State.Stopped() && !row.Shell {
				c.words[row] = words
			}
		}
		return slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(words, term) })
	}
	return slices.DeleteFunc(live, misses), slices.DeleteFunc(stopped, misses)
}
