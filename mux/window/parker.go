package window

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/life"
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
	client    *client.Client
	listing   *host.Listing
	workspace *workspace
	notices   *ui.Notices
	exit      *exitMessage
	run       func(ui.Command)
}

func parkByHand(row *roster.Row, then ui.Command) parkRow {
	return parkRow{row, life.Park{Reason: store.ByHand}, then}
}

// toggle parks a pane's session, or takes back a park that waits.
func (k *parker) toggle(p *pane) {
	if row := k.listing.Row(p.session); row.ParkPending {
		k.client.CancelPark(p.session)
	} else {
		k.park(parkByHand(row, nil))
	}
}

func (k *parker) park(c parkRow) {
	k.client.Park(context.Background(), c.row, c.request, laterWith(k.updates, func(freed uint64, err error) {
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
	switch {
	case c.request.Force || !client.Forcible(err):
		k.notices.Fail(err, question.About, "")
		return
	case errors.Is(err, life.ErrRefused) && slices.Contains(life.BlockersOf(err), policy.BlockerWorking) && c.then == nil:
		question.Choices = []ui.Choice{accept(text.WhenTurnEnds, whenClear), otherwise(text.ParkNow, forced)}
	default:
		question.Choices = []ui.Choice{accept(text.ParkAnyway, forced)}
	}
	k.notices.Ask(question, text.Cancel, nil)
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
	case p.phase() != session.Live:
		k.closeStopped(p)
	case s.Untouched(), s.Shell() && !s.RunsProgram():
		k.end(p)
	case s.Shell():
		ask(text.CloseShell.String(), accept(text.Close, endPane{p}))
	default:
		ask(text.CloseSession.With(row.Title), accept(text.ParkAndClose, parkByHand(row, closeStopped{p})), otherwise(text.EndSession, endPane{p}))
	}
}

func (k *parker) end(p *pane) {
	if p.phase() == session.Live { // it may have begun to park or move since the question
		k.sessions.End(p.session)
	}
}

// closeStopped closes a pane and leaves its session parked, after any park under way.
func (k *parker) closeStopped(p *pane) {
	s := p.session
	k.sessions.Close(s, func() {
		if s.Record().Transcript != "" && k.listing.Elsewhere(s) == nil && k.sessions.Len() == 0 {
			k.exit.say(text.StaysParked.With(s.Record().ID.Short()))
		}
	})
}

// askQuit quits, asking first about work that would be stopped.
func (k *parker) askQuit() {
	var busy, reasons []string
	for _, s := range k.sessions.All() {
		reason := ""
		if s.RunsProgram() {
			reason = text.RunsProgram.String()
		} else if s.Phase() == session.Live && !s.Shell() && !s.Untouched() {
			reason = text.Blockers(s.State().Blockers(store.Quit))
		}
		if title := k.listing.Title(s.Record()); reason != "" {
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
