package mux

import (
	"errors"
	"os"
	"strings"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// Wake opens a window with a session that is stopped, or live in another parkmux.
// With force, it does not ask before taking that from its window.
func Wake(row *roster.Row, force bool) Opening {
	return func(a *App) error {
		p := a.addTab(a.host.Stopped("", row.Record, false))
		switch {
		case row.State.Stopped():
			p.Wake(session.WakeOptions{})
		case force:
			a.take(row, p)
		default:
			a.askTake(row, p, func() {
				a.remove(p)
				a.leaving.status = StatusRefused
				a.leaving.say((&session.LiveElsewhere{Row: *row}).Error())
			})
		}
		return nil
	}
}

// open goes to a session, waking it or bringing it here if need be.
func (a *App) open(row *roster.Row) {
	a.leaveSidebar()
	p := a.work.find(row)
	switch {
	case row.Outside:
		a.askAdopt(row)
	case p != nil:
		a.focus(p)
		p.Wake(session.WakeOptions{})
	case row.State.Stopped():
		a.show(a.host.Stopped("", row.Record, false)).Wake(session.WakeOptions{})
	default:
		a.askTake(row, nil, nil)
	}
}

func (a *App) openByID(id store.ID, reply func(error)) {
	for _, row := range append(a.liveRows(), a.others.Stopped...) {
		if row.Record.ID == id {
			a.open(row)
			reply(nil)
			return
		}
	}
	reply(text.NoSuchSession.Err(id))
}

// askAdopt offers the only way to bring in a session started without parkmux.
func (a *App) askAdopt(row *roster.Row) {
	a.question(&notice{text: text.OutsideWarning.String(), choices: []choice{{keys.Accept, text.ParkAndWakeHere.String(), func() {
		a.tryPark(row, control.Park{Reason: store.ByHand, Force: true}, func() {
			a.show(a.host.Stopped("", row.Record, false)).Wake(session.WakeOptions{})
		})
	}}}}, text.Cancel, nil)
}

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
			} else if a.toast(text.RangWindow.With(row.Place())); declined != nil {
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
		if a.work.has(instead) && instead.Phase() == session.Stopped {
			a.focus(a.replace(instead, s))
		} else {
			a.show(s)
		}
		if a.display == nil { // the terminal went away meanwhile
			a.loop.Post(func() { a.windDown(store.HangUp, false, func() {}) })
		}
	})
}

// terminalName returns the name of this process's terminal, as ps shows it.
func terminalName() string {
	name, err := os.Readlink("/proc/self/fd/0")
	if err != nil || !strings.HasPrefix(name, "/dev/") {
		return os.Getenv("TERM_PROGRAM")
	}
	return strings.TrimPrefix(name, "/dev/")
}

// failed words a session's error, with the choice that it leaves.
func (a *App) failed(p *pane, err error) {
	offer := func(label text.Message, options session.WakeOptions) {
		wake := choice{keys.Accept, label.String(), func() { p.Wake(options) }}
		a.question(&notice{text: err.Error(), about: p, choices: []choice{wake}}, text.Cancel, nil)
	}
	if gone, ok := errors.AsType[*session.FolderGone](err); ok {
		gone.Options.InHome = true
		offer(text.WakeThere, gone.Options)
	} else if other, ok := errors.AsType[*session.OtherEndpoint](err); ok {
		other.Options.AnyEndpoint = true
		offer(text.WakeAnyway, other.Options)
	} else if live, ok := errors.AsType[*session.LiveElsewhere](err); ok && live.Row.Socket != "" && a.work.find(&live.Row) == nil {
		a.askTake(&live.Row, p, nil)
	} else if refused, ok := errors.AsType[*session.CommandRefused](err); ok {
		a.parkRefused(a.rowOf(p), refused.Request, refused.Err, nil)
	} else {
		a.fail(p, err)
	}
}
