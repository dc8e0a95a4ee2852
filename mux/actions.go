package mux

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
)

// do carries out an action that follows the prefix, for a key or a click.
func (a *App) do(action keys.Action) {
	w, p := &a.work, a.work.focused()
	a.flushPane()
	a.cancelLine()
	a.closeDialog()
	a.keyboard.resizing = false
	a.redraw()
	switch action {
	case keys.Accept, keys.Dismiss, keys.Choose, keys.ResumeOffered, keys.RestoreOffered:
		a.answer(action)
		return
	case keys.FocusSidebar:
		a.enterSidebar()
		return
	}
	a.leaveSidebar()
	if index, ok := action.TabIndex(); ok {
		a.showTab(index)
		return
	}
	switch action {
	case keys.NewSession:
		a.newSession(nil, a.folderOf(p))
	case keys.NewSessionIn:
		a.askFolder(a.folderOf(p))
	case keys.NewShell:
		a.newShell(a.folderOf(p))
	case keys.SplitRight:
		a.split(p, layout.SideBySide)
	case keys.SplitDown:
		a.split(p, layout.Stacked)
	case keys.ClosePane:
		a.askClose(p)
	case keys.Rename:
		a.ask(text.RenameLabel.String(), p.Record.Name, func(name string) { p.Edit(control.Edit{Name: &name}) })
	case keys.NextTab:
		a.showTab((w.active + 1) % len(w.tabs))
	case keys.PreviousTab:
		a.showTab((w.active + len(w.tabs) - 1) % len(w.tabs))
	case keys.FocusLeft, keys.FocusDown, keys.FocusUp, keys.FocusRight:
		if id, ok := w.tab().Tree.Neighbour(p.Key, direction(action), a.splitArea()); ok {
			a.focus(w.panes[id])
		}
	case keys.Zoom:
		w.tab().Zoomed = !w.tab().Zoomed && len(w.tab().Tree.Panes()) > 1
		a.arrange()
	case keys.ResizeMode:
		a.keyboard.resizing = true
	case keys.CopyMode:
		a.enterCopyMode(p)
	case keys.Find:
		a.openFinder()
	case keys.NextAttention:
		a.nextAttention()
	case keys.Park:
		if row := a.rowOf(p); row.ParkPending {
			p.ParkWhenClear(nil)
		} else {
			a.parkByHand(row, nil)
		}
	case keys.Restart:
		a.restart(p)
	case keys.Memory:
		a.openMemory()
	case keys.ToggleSidebar:
		a.toggleSidebar()
	case keys.Detach:
		a.detach()
	case keys.Quit:
		a.askQuit()
	case keys.Help:
		a.openHelp()
	case keys.SendPrefix:
		a.toPane(p, keys.Token{Kind: keys.KindKey, Raw: a.keyboard.prefix, Key: a.config.Prefix})
	}
}

func direction(action keys.Action) layout.Direction {
	switch action {
	case keys.FocusLeft, keys.ResizeLeft:
		return layout.Left
	case keys.FocusRight, keys.ResizeRight:
		return layout.Right
	case keys.FocusUp, keys.ResizeUp:
		return layout.Up
	}
	return layout.Down
}

func (a *App) showTab(index int) {
	if w := &a.work; index < len(w.tabs) {
		a.focus(w.panes[w.tabs[index].Focus])
	}
}

func (a *App) resizeKey(key keys.Key) {
	if action, bound := a.config.Keys.Lookup(keys.Resize, key); bound {
		a.resizeDo(action)
	}
}

func (a *App) resizeDo(action keys.Action) {
	if action == keys.ResizeLeave {
		a.keyboard.resizing = false
		a.redraw()
		return
	}
	t, cells := a.work.tab(), 1
	if action == keys.ResizeLeft || action == keys.ResizeRight {
		cells = 2 // a cell is half as wide as it is tall
	}
	if t.Tree.ResizeBy(t.Focus, direction(action), cells, a.splitArea()) {
		a.arrange()
	}
}

// nextAttention goes to the next blocked session, or else the next finished one.
func (a *App) nextAttention() {
	rows, current := a.liveRows(), 0
	for i, row := range rows {
		if row.Pane == a.work.focused().Key {
			current = i
		}
	}
	for _, state := range []policy.State{policy.Blocked, policy.Done} {
		for step := range rows {
			row := rows[(current+1+step)%len(rows)]
			if row.State == state && reachable(row) && row.Pane != a.work.focused().Key {
				a.open(row)
				return
			}
		}
	}
	a.toast(text.NoAttention.String())
}

// reachable reports whether going to a live session disturbs no other terminal.
func reachable(row *roster.Row) bool { return !row.Outside && (row.Window == nil || row.Detached()) }
