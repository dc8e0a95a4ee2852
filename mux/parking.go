package mux

import (
	"errors"
	"slices"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

type parkResult struct {
	freed uint64
	err   error
}

// park parks a session, wherever it runs.
func (a *App) park(row *roster.Row, request control.Park, done func(freed uint64, err error)) {
	if p := a.work.find(row); p != nil {
		if request.WhenClear {
			p.ParkWhenClear(&request)
			done(0, nil)
		} else {
			p.Park(request, done)
		}
		return
	}
	target := *row
	loop.Async(a.loop, func() parkResult {
		target.Complete()
		freed, err := session.ParkRow(a.store, target, request)
		return parkResult{freed, err}
	}, func(result parkResult) { done(result.freed, result.err) })
}

// parkByHand parks a session, asking first if anything stands in the way. then,
// if not nil, follows a park that is done at once.
func (a *App) parkByHand(row *roster.Row, then func()) {
	a.tryPark(row, control.Park{Reason: store.ByHand}, then)
}

func (a *App) tryPark(row *roster.Row, request control.Park, then func()) {
	a.park(row, request, func(freed uint64, err error) {
		switch {
		case err != nil:
			a.parkRefused(row, request, err, then)
		case request.WhenClear:
			a.toast(text.WillPark.With(row.Title))
		case then != nil:
			then()
		case a.work.find(row) == nil: // a pane of this window says so itself
			a.toast(text.ParkedOther.With(row.Title, text.Size(freed)))
		}
	})
}

// parkRefused names what stands in the way, and asks.
func (a *App) parkRefused(row *roster.Row, request control.Park, err error, then func()) {
	forced, later := request, request
	forced.Force, later.WhenClear = true, true
	force := choice{keys.Accept, text.ParkAnyway.String(), func() { a.tryPark(row, forced, then) }}
	question := &notice{text: text.Describe(err), about: a.work.find(row)}

	refusal, refused := errors.AsType[*session.Refusal](err)
	switch {
	case request.Force || !session.Forcible(err):
		a.fail(question.about, err)
		return
	case refused && slices.Contains(refusal.Blockers, policy.BlockerWorking) && then == nil:
		force.action, force.label = keys.Choose, text.ParkNow.String()
		question.choices = []choice{{keys.Accept, text.WhenTurnEnds.String(), func() { a.tryPark(row, later, nil) }}, force}
	default:
		question.choices = []choice{force}
	}
	a.question(question, text.Cancel, nil)
}

// restart parks a session and wakes it, which gives back what it has leaked.
func (a *App) restart(p *pane) {
	a.parkByHand(a.rowOf(p), func() { p.Wake(session.WakeOptions{}) })
}

// askClose closes a pane, offering to park what runs in it.
func (a *App) askClose(p *pane) {
	closePane := func() {
		if p.Phase() == session.Live { // it may have begun to park or move since the question
			a.remove(p)
		}
	}
	switch row := a.rowOf(p); {
	case p.Phase() == session.Waking:
		p.CancelWake()
		fallthrough
	case p.Phase() == session.Stopped:
		a.closeStopped(p)
	case p.Phase() != session.Live:
	case p.Untouched(), p.Shell && !p.RunsProgram():
		closePane()
	case p.Shell:
		a.question(&notice{text: text.CloseShell.String(), about: p, choices: []choice{{keys.Accept, text.Close.String(), closePane}}}, text.Cancel, nil)
	default:
		a.question(&notice{text: text.CloseSession.With(row.Title), about: p, choices: []choice{
			{keys.Accept, text.ParkAndClose.String(), func() { a.parkByHand(row, func() { a.closeStopped(p) }) }},
			{keys.Choose, text.EndSession.String(), closePane},
		}}, text.Cancel, nil)
	}
}

// closeStopped closes a pane and leaves its session parked.
func (a *App) closeStopped(p *pane) {
	parked := p.Record.Transcript != "" && a.elsewhere(p) == nil
	a.remove(p)
	if parked && len(a.work.tabs) == 0 {
		a.leaving.say(text.StaysParked.With(p.Record.ID.Short()))
	}
}
