package window

import (
	"errors"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/store"
)

// parker parks sessions and closes panes for the user, asking first about
// whatever stands in the way.
type parker struct {
	updates   *updates
	sessions  *host.Sessions
	client    *host.Client
	listing   *host.Listing
	workspace *workspace
	notices   *ui.Notices
	exit      *exitMessage
	run       func(ui.Command)
}

func parkByHand(row *roster.Row, then ui.Command) parkRow {
	return parkRow{row, control.Park{Reason: store.ByHand}, then}
}

// toggle parks a pane's session, or takes back a park that waits.
func (k *parker) toggle(p *pane) {
	if row := k.listing.Row(p.session); row.ParkPending {
		p.session.ParkWhenClear(nil)
	} else {
		k.park(parkByHand(row, nil))
	}
}

func (k *parker) park(c parkRow) {
	k.client.Park(c.row, c.request, laterWith(k.updates, func(freed uint64, err error) {
		switch {
		case err != nil:
			k.refused(c, err)
		case c.request.WhenClear:
			k.notices.Toast(text.WillPark.With(c.row.Title))
		case c.then != nil:
			k.run(c.then)
		case k.workspace.find(c.row) == nil: // a pane of this window says so itself
			k.notices.Toast(text.ParkedOther.With(c.row.Title, text.Size(freed)))
		}
	}))
}

// refused names what stands in the way, and asks.
func (k *parker) refused(c parkRow, err error) {
	forced, whenClear := c, c
	forced.request.Force, whenClear.request.WhenClear = true, true
	question := &ui.Notice{Text: text.Describe(err), About: k.workspace.find(c.row).tag()}
	switch refusal, refused := errors.AsType[*session.Refusal](err); {
	case c.request.Force || !session.Forcible(err):
		k.notices.Fail(err, question.About, "")
		return
	case refused && slices.Contains(refusal.Blockers, policy.BlockerWorking) && c.then == nil:
		question.Choices = []ui.Choice{accept(text.WhenTurnEnds, whenClear), otherwise(text.ParkNow, forced)}
	default:
		question.Choices = []ui.Choice{accept(text.ParkAnyway, forced)}
	}
	k.notices.Ask(question, text.Cancel, nil)
}

// askAfterRefusal reports whether an error is that of a /park, and if so asks about it.
func (k *parker) askAfterRefusal(p *pane, err error) bool {
	refused, ok := errors.AsType[*session.CommandRefused](err)
	if ok {
		k.refused(parkRow{row: k.listing.Row(p.session), request: refused.Request}, refused.Err)
	}
	return ok
}

// restart parks a session and wakes it, which gives back what it has leaked.
func (k *parker) restart(row *roster.Row) {
	if p := k.workspace.find(row); p != nil {
		k.park(parkByHand(row, wakePane{pane: p}))
	} else {
		k.notices.Toast(text.RestartElsewhere.String())
	}
}

// askClose closes a pane, offering to park what runs in it.
func (k *parker) askClose(p *pane) {
	ask := func(question string, choices ...ui.Choice) {
		k.notices.Ask(&ui.Notice{Text: question, About: p.tag(), Choices: choices}, text.Cancel, nil)
	}
	switch s, row := p.session, k.listing.Row(p.session); {
	case p.phase() == session.Waking || p.phase() == session.Stopped:
		s.CancelWake()
		k.closeStopped(p)
	case p.phase() != session.Live:
	case s.Untouched(), s.Shell && !s.RunsProgram():
		k.end(p)
	case s.Shell:
		ask(text.CloseShell.String(), accept(text.Close, endPane{p}))
	default:
		ask(text.CloseSession.With(row.Title), accept(text.ParkAndClose, parkByHand(row, closeStopped{p})), otherwise(text.EndSession, endPane{p}))
	}
}

func (k *parker) end(p *pane) {
	if p.phase() == session.Live { // it may have begun to park or move since the question
		k.sessions.Remove(p.session)
	}
}

// closeStopped closes a pane and leaves its session parked.
func (k *parker) closeStopped(p *pane) {
	s := p.session
	parked := s.Record.Transcript != "" && k.listing.Elsewhere(s) == nil
	k.sessions.Remove(s)
	if parked && k.sessions.Len() == 0 {
		k.exit.say(text.StaysParked.With(s.Record.ID.Short()))
	}
}

// askQuit quits, asking first about work that would be stopped.
func (k *parker) askQuit() {
	var busy, reasons []string
	for _, s := range k.sessions.All() {
		reason := text.Blockers(s.QuitBlockers())
		if s.RunsProgram() {
			reason = text.RunsProgram.String()
		}
		if title := k.listing.Title(s.Record); reason != "" {
			busy, reasons = append(busy, title), append(reasons, text.StillBusyOne.With(title, reason))
		}
	}
	if len(busy) == 0 {
		k.run(quit{})
		return
	}
	finish := text.LetFinish
	if len(busy) > 1 {
		finish = text.LetThemFinish
	}
	k.notices.Ask(&ui.Notice{
		Text: strings.Join(reasons, " "), Short: text.StillBusy.With(len(busy), text.List(busy)),
		Choices: []ui.Choice{accept(finish, quit{}), otherwise(text.StopNow, quit{force: true})},
	}, text.Cancel, nil)
}
