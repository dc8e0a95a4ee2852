package mux

import (
	"slices"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
)

// enterSidebar gives the sidebar the keyboard, on the newest parked session.
func (a *App) enterSidebar() {
	s := &a.side
	a.listSidebar()
	s.Active = true
	at := slices.IndexFunc(s.Items, func(i ui.Item) bool { return i.Row != nil && i.Row.State.Stopped() && !i.Row.Shell })
	if at < 0 {
		at = slices.IndexFunc(s.Items, func(i ui.Item) bool { return i.Row != nil && i.Row.Pane == a.work.focused().Key })
	}
	if at >= 0 {
		a.selectItem(at)
	}
}

func (a *App) leaveSidebar() {
	if s := &a.side; s.Active {
		a.cancelLine() // its filter or note
		s.Active, s.preview, s.filter, s.words, s.stale = false, nil, "", nil, true
		if a.display != nil {
			a.display.layout = true
		}
	}
}

func (a *App) selectRow(row *roster.Row) {
	if at := a.side.find(row.Key()); at >= 0 {
		a.selectItem(at)
	}
}

func (a *App) selectItem(at int) {
	s := &a.side
	s.index, s.Selected = at, s.Items[at].Row.Key()
	ui.Place(s, a.sidebarArea())
	s.Reveal(at)
	if s.preview != nil {
		a.openPreview(s.Items[at].Row)
	}
	a.redraw()
}

func (a *App) moveSelection(rows int) {
	s, step := &a.side, 1
	if rows < 0 {
		rows, step = -rows, -1
	}
	at := s.find(s.Selected)
	if at < 0 {
		return
	}
	for range rows {
		next := s.nextRow(at+step, step)
		if next < 0 {
			break
		}
		at = next
	}
	a.selectItem(at)
}

func (a *App) switchFolders() {
	a.side.allFolders, a.side.stale = !a.side.allFolders, true
	a.redraw()
}

func (a *App) sidebarKey(key keys.Key) {
	if action, bound := a.config.Keys.Lookup(keys.Sidebar, key); bound {
		a.sidebarDo(action)
	} else if isCancel(key) {
		a.leaveSidebar()
	}
}

func (a *App) sidebarDo(action keys.Action) {
	s := &a.side
	a.listSidebar()
	a.dropNotice(a.notices.toast) // it hides the sidebar's keys
	switch action {
	case keys.SidebarUp:
		a.moveSelection(-1)
	case keys.SidebarDown:
		a.moveSelection(1)
	case keys.SidebarPageUp:
		a.moveSelection(-s.Page())
	case keys.SidebarPageDown:
		a.moveSelection(s.Page())
	case keys.SidebarFirst:
		a.moveSelection(-len(s.Items))
	case keys.SidebarLast:
		a.moveSelection(len(s.Items))
	case keys.SidebarAllFolders:
		a.switchFolders()
	case keys.SidebarUndo:
		a.undoRemove()
	case keys.SidebarFilter:
		filter := func(filter string) { s.filter, s.stale = filter, true }
		line := a.ask(text.FilterLabel.String(), s.filter, filter)
		line.changed, line.cancel = filter, func() { filter("") }
	case keys.SidebarLeave:
		if s.preview == nil {
			a.leaveSidebar()
		} else {
			a.closePreview()
		}
	default:
		if at := s.find(s.Selected); at >= 0 {
			a.rowDo(action, s.Items[at].Row)
		}
	}
}

func (a *App) rowDo(action keys.Action, row *roster.Row) {
	switch action {
	case keys.SidebarOpen:
		a.open(row)
	case keys.SidebarPreview:
		if a.side.preview == nil {
			a.openPreview(row)
		} else {
			a.closePreview()
		}
	case keys.SidebarPark:
		a.parkByHand(row, nil)
	case keys.SidebarRemove:
		a.removeRow(row)
	case keys.SidebarPin:
		a.editRow(row, control.Edit{Pinned: new(!row.Pinned)})
	case keys.SidebarNote:
		a.ask(text.NoteLabel.String(), row.Record.Note, func(note string) { a.editRow(row, control.Edit{Note: &note}) })
	}
}

func (a *App) editRow(row *roster.Row, edit control.Edit) {
	if p := a.work.find(row); p != nil {
		p.Edit(edit)
		return
	}
	loop.Async(a.loop, func() error { return session.EditRow(a.store, *row, edit) }, a.report)
}
