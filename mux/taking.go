package mux

import (
	"cmp"
	"os"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/loop"
)

// askTake brings a session from another parkmux, in place of a pane if one is
// given. It asks first if a terminal is showing it.
func (a *App) askTake(row *roster.Row, instead *pane, declined func()) {
	if row.Detached() {
		a.take(row, instead)
		return
	}
	ring := func() {
		loop.Async(a.loop, func() error {
			_, err := session.Ask(row.Socket, control.Request{Ring: true})
			return err
		}, func(err error) {
			if err != nil {
				a.fail(instead, err)
				return
			}
			a.toast(text.RangWindow.With(row.Place()))
			if declined != nil {
				declined()
			}
		})
	}
	a.question(&notice{
		text: (&session.LiveElsewhere{Row: *row}).Error(), short: text.LiveInWindowShort.String(), about: instead,
		choices: []choice{
			{keys.Accept, text.TakeOver.String(), func() { a.take(row, instead) }},
			{keys.Choose, text.RingIt.String(), ring},
		},
	}, text.Cancel, declined)
}

func (a *App) take(row *roster.Row, instead *pane) {
	a.host.Take(row.Socket, control.Take{Where: terminalName()}, func(s *session.Session, err error) {
		if err != nil {
			a.fail(instead, err)
			return
		}
		if instead == nil {
			instead = a.work.find(&roster.Row{Facts: row.Facts, Pane: s.Key})
		}
		a.focus(a.receive(s, instead, a.show))
	})
}

// receive puts a session from another parkmux in the pane that stands for it,
// or if there is none, where otherwise says.
func (a *App) receive(s *session.Session, place *pane, otherwise func(*session.Session) *pane) *pane {
	waits := a.work.has(place) && (place.Phase() == session.Stopped || place.Phase() == session.Waking)
	// Two windows that restore one layout have the same keys.
	if twin := a.work.panes[s.Key]; twin != nil && (twin != place || !waits) {
		s.Rekey()
	}
	if !waits {
		return otherwise(s)
	}
	place.PassTyped(s)
	return a.replace(place, s)
}

// elsewhere returns the row of a stopped pane's session, if that is live in another parkmux.
func (a *App) elsewhere(p *pane) *roster.Row {
	if p.Phase() != session.Stopped || p.Shell {
		return nil
	}
	for _, row := range a.others.Live {
		if row.Window != nil && row.Record.ID == p.Record.ID && row.ID != "" {
			return row
		}
	}
	return nil
}

// canTake reports whether a live session is in a pane of some other parkmux.
func (a *App) canTake(row *roster.Row) bool {
	here := a.work.find(row)
	return row.Socket != "" && (here == nil || here.Socket() != row.Socket)
}

// terminalName returns the name of this process's terminal, as ps shows it.
func terminalName() string { return cmp.Or(tty.Name(), os.Getenv("TERM_PROGRAM")) }
