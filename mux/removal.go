package mux

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// undoFor is how long a removed session can be brought back, if the window stays open.
const undoFor = 10 * time.Minute

// removeRow takes a stopped session off the list, and keeps its files aside for an undo.
func (a *App) removeRow(row *roster.Row) {
	if !row.State.Stopped() || row.Shell {
		a.toast(text.RemoveLive.String())
		return
	}
	record, s := row.Record, &a.side
	a.withWindow(func(w *store.Window) error { return w.Discard(record.ID) }, func(err error) {
		if err != nil {
			a.report(err)
			return
		}
		s.removed = append(s.removed, record)
		a.loop.After(undoFor, func() { a.purge(record.ID) })
		if p := a.work.find(row); p != nil && p.Phase() == session.Stopped && len(a.work.panes) > 1 {
			a.remove(p)
		}
		a.toast(text.Removed.With(row.Label(), a.keyName(keys.SidebarUndo))).click = a.undoRemove
	})
}

func (a *App) undoRemove() {
	s := &a.side
	if len(s.removed) == 0 {
		a.toast(text.NothingToUndo.String())
		return
	}
	record := s.removed[len(s.removed)-1]
	s.removed = s.removed[:len(s.removed)-1]
	a.withWindow(func(w *store.Window) error { return w.Undiscard(record.ID) }, func(err error) {
		a.report(err)
		if err == nil {
			a.toast(text.Unremoved.With(a.others.Titles.Of(record)))
		}
	})
}

// purge makes a removal final.
func (a *App) purge(id store.ID) {
	s := &a.side
	if at := slices.IndexFunc(s.removed, func(r store.Record) bool { return r.ID == id }); at >= 0 {
		s.removed = slices.Delete(s.removed, at, at+1)
		a.withWindow(func(w *store.Window) error { return w.Purge(id) }, a.report)
	}
}
