package window

import (
	"context"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
)

// The window's own commands, which it puts in view models and gets back from widgets.
type (
	focusPane struct{ pane *pane }
	wakePane  struct {
		pane    *pane
		consent hooks.Consent
	}
	cancelWake   struct{ pane *pane }
	endPane      struct{ pane *pane }
	closeStopped struct{ pane *pane }

	// openRow goes to a session, waking it or bringing it here if need be.
	openRow struct{ row *roster.Row }
	// wakeHere wakes a session that has no pane yet.
	wakeHere   struct{ row *roster.Row }
	restartRow struct{ row *roster.Row }
	// parkRow parks a session. then, if not nil, follows a park that is done at once.
	parkRow struct {
		row     *roster.Row
		request life.Park
		then    ui.Command
	}
	// takeRow brings a session from another parkmux, in place of standIn if that is not nil.
	takeRow struct {
		row     *roster.Row
		standIn *pane
	}
	ringRow struct {
		takeRow
		then ui.Command
	}
	// giveUpTaking ends a window that was opened only to take a session.
	giveUpTaking takeRow

	// takeOffer ends the start band.
	takeOffer    struct{ then ui.Command }
	continueCard struct {
		pane   *pane
		prompt string
	}
	restoreWindow struct{ dir string }

	parkProposed   struct{ sessions []policy.Facts }
	chooseProposed struct{ sessions []policy.Facts }
	snoozePressure struct{}

	showMemory struct{}
	quit       struct{ force bool }
)

// The purposes of a prompt.
type (
	askingFolder struct{ from string }
	askingName   struct{ pane *pane }
	askingNote   struct{ row *roster.Row }
	askingFilter struct{}
	askingSearch struct {
		reader   *reader
		backward bool
	}
)

// run carries out a command. Callers are inside an update.
func (w *Window) run(command ui.Command) {
	if len(w.workspace.tabs) == 0 { // the host is on its way out
		return
	}
	switch c := command.(type) {
	case nil:
	case ui.Do:
		w.do(c.Action)
	case ui.ShowTab:
		w.workspace.showTab(c.Index)
	case focusPane:
		w.workspace.focus(c.pane)
	case wakePane:
		w.host.Client.Wake(c.pane.session, c.consent)
	case cancelWake:
		w.host.Client.CancelWake(c.pane.session)
	case endPane:
		w.parker.end(c.pane)
	case closeStopped:
		w.parker.closeStopped(c.pane)
	case openRow:
		w.sidebar.leave()
		w.opener.open(c.row)
	case wakeHere:
		w.opener.wakeHere(c.row)
	case restartRow:
		w.parker.restart(c.row)
	case parkRow:
		w.parker.park(c)
	case takeRow:
		w.opener.take(c.row, c.standIn)
	case ringRow:
		w.opener.ring(c)
	case giveUpTaking:
		w.host.Sessions.Close(c.standIn.session, func() {})
		w.exit.status = StatusRefused
		w.exit.say((&session.LiveElsewhere{Row: *c.row}).Error())
	case takeOffer:
		w.offer.end()
		w.run(c.then)
	case continueCard:
		w.offer.continueFrom(c.pane, c.prompt)
	case restoreWindow:
		w.host.Layouts.RestoreNewest(c.dir, later(w.updates, w.notices.Report))
	case parkProposed:
		w.host.Pressure.Park(c.sessions)
	case ui.Ticked[policy.Facts]:
		w.host.Pressure.Park(c.Values)
	case chooseProposed:
		w.pressure.choose(c.sessions)
	case snoozePressure:
		w.host.Pressure.Snooze()
	case showMemory:
		w.dialogs.openMemory()
	case quit:
		w.host.Shutdown.Quit(c.force)
	default:
		w.runFromWidget(command)
	}
}

// runFromWidget carries out the commands that widgets make themselves.
func (w *Window) runFromWidget(command ui.Command) {
	switch c := command.(type) {
	case ui.NoticeClick:
		w.run(w.notices.Click(c))
	case ui.ShowInFull:
		w.dialogs.open(ui.NewTextDialog("parkmux", 70, ui.Paragraph{Text: c.Text}))
	case ui.DialogClick:
		if dialog := w.dialogs.current; dialog != nil {
			w.run(dialog.Click(c))
		}
	case ui.CloseDialog:
		w.dialogs.close()
		w.run(c.Then)
	case ui.Found:
		w.run(openRow{c.Among.(present.Candidates).Rows[c.Index]})
	case ui.EntryAction:
		w.run(w.sidebar.act(c))
	case ui.PromptClick:
		w.run(w.prompt.Click(c))
	case ui.Edited:
		if _, ok := c.Purpose.(askingFilter); ok {
			w.sidebar.filter = c.Text
		}
	case ui.Cancelled:
		w.run(ui.Edited{Purpose: c.Purpose})
	case ui.Submitted:
		w.submitted(c.Purpose, c.Text)
	}
}

func (w *Window) submitted(purpose any, answer string) {
	report := later(w.updates, w.notices.Report)
	switch asked := purpose.(type) {
	case askingFolder:
		w.opener.startInAnswer(answer, asked.from)
	case askingName:
		if w.workspace.has(asked.pane) {
			w.host.Client.Edit(context.Background(), w.host.Listing.Row(asked.pane.session), life.Edit{Name: &answer}, report)
		}
	case askingNote:
		w.host.Client.Edit(context.Background(), asked.row, life.Edit{Note: &answer}, report)
	case askingSearch:
		w.readers.search(asked.reader, answer, asked.backward)
	}
}

// do carries out an action of any scope, for its key or a click.
func (w *Window) do(action keys.Action) {
	switch action.Scope() {
	case keys.Sidebar:
		w.run(w.sidebar.do(action))
	case keys.Copy:
		w.readers.do(w.workspace.focused(), action)
	case keys.Resize:
		if action == keys.ResizeLeave {
			w.keyboard.resizing = false
		} else {
			w.workspace.resizeFocused(direction(action))
		}
	default:
		w.afterPrefix(action)
	}
}
