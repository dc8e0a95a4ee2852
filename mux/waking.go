package mux

import (
	"errors"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// Wake opens a window with a session that is stopped, or live in another parkmux.
// With force, it does not ask before taking that from its window.
func Wake(row *roster.Row, force bool) Opening {
	return func(a *App) error {
		p := a.addTab(a.host.Stopped("", row.Record, false))
		if row.State.Stopped() {
			p.Wake(session.WakeOptions{})
			return nil
		}
		a.others.Live = []*roster.Row{row} // so that the first frame knows it too
		if force {
			a.take(row, p)
			return nil
		}
		a.askTake(row, p, func() {
			a.remove(p)
			a.leaving.status = StatusRefused
			a.leaving.say((&session.LiveElsewhere{Row: *row}).Error())
		})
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
	} else if live, ok := errors.AsType[*session.LiveElsewhere](err); ok && a.canTake(&live.Row) {
		a.askTake(&live.Row, p, nil)
	} else if refused, ok := errors.AsType[*session.CommandRefused](err); ok {
		a.parkRefused(a.rowOf(p), refused.Request, refused.Err, nil)
	} else {
		a.fail(p, err)
	}
}
