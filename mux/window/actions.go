package window

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/text"
)

// afterPrefix carries out an action that follows the prefix. It first ends
// whatever else had the keyboard.
func (w *Window) afterPrefix(action keys.Action) {
	w.keyboard.writer.flush()
	w.run(w.prompt.Cancel())
	w.dialogs.close()
	w.keyboard.resizing = false
	switch action {
	case keys.Accept, keys.Dismiss, keys.Choose:
		command, used := w.notices.Answer(action)
		if !used {
			command = w.offer.answer(action)
		}
		w.run(command)
	case keys.ResumeOffered, keys.RestoreOffered:
		w.run(w.offer.answer(action))
	case keys.FocusSidebar:
		w.sidebar.enter()
	default:
		w.sidebar.leave()
		w.onFocused(action, w.workspace.focused())
	}
}

func (w *Window) onFocused(action keys.Action, p *pane) {
	if index, ok := action.TabIndex(); ok {
		w.workspace.showTab(index)
		return
	}
	switch action {
	case keys.NewSession:
		w.opener.start(w.host.Sessions.FolderOf(p.session))
	case keys.NewSessionIn:
		w.prompt.Ask(text.FolderLabel.String(), "", askingFolder{w.host.Sessions.FolderOf(p.session)})
	case keys.NewShell:
		w.opener.startShell(w.host.Sessions.FolderOf(p.session))
	case keys.SplitRight:
		w.opener.split(layout.SideBySide)
	case keys.SplitDown:
		w.opener.split(layout.Stacked)
	case keys.ClosePane:
		w.parker.askClose(p)
	case keys.Rename:
		w.prompt.Ask(text.RenameLabel.String(), p.session.Record().Name, askingName{p})
	case keys.NextTab:
		w.workspace.cycleTab(1)
	case keys.PreviousTab:
		w.workspace.cycleTab(-1)
	case keys.FocusLeft, keys.FocusDown, keys.FocusUp, keys.FocusRight:
		w.workspace.focusNeighbour(direction(action))
	case keys.Zoom:
		w.workspace.toggleZoom()
	case keys.ResizeMode:
		w.keyboard.resizing = true
	case keys.CopyMode:
		w.readers.enterCopyMode(p)
	case keys.Find:
		w.dialogs.openFinder()
	case keys.NextAttention:
		w.opener.nextAttention()
	case keys.Park:
		w.parker.toggle(p)
	case keys.Restart:
		w.parker.restart(w.host.Listing.Row(p.session))
	case keys.Memory:
		w.dialogs.openMemory()
	case keys.ToggleSidebar:
		w.sidebar.toggle()
		w.fit()
	case keys.Detach:
		w.host.Shutdown.Detach()
	case keys.Quit:
		w.parker.askQuit()
	case keys.Help:
		w.dialogs.openHelp(w.workspace.area.Dx())
	case keys.SendPrefix:
		w.keyboard.sendPrefix(p)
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
