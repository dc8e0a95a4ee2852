package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// DetachedArgument makes parkmux host, with no terminal, the layout on its standard input.
const DetachedArgument = "__host"

const handOverLimit = 15 * time.Second

// Shutdown brings a host to its end. It feeds shutdownState and carries out its effects.
type Shutdown struct {
	loop         *loop.Loop
	sessions     *Sessions
	client       *client.Client
	listing      *Listing
	layouts      *Layouts
	feed         *feed
	self         string
	parkOnHangUp bool
	limit        time.Duration // of timers, once the user has gone
	closeStore   func(keepLayout bool)

	state shutdownState
}

// Quit parks everything and exits. Without force, what cannot be parked yet goes on detached.
func (d *Shutdown) Quit(force bool) {
	if force {
		d.apply(quitNowAsked)
	} else {
		d.apply(quitAsked)
	}
}

// Detach hands every running session to a parkmux that has no terminal, and exits.
func (d *Shutdown) Detach() { d.apply(detachAsked) }

// Terminate stops everything at once, as at a logout.
func (d *Shutdown) Terminate() { d.apply(terminated) }

// Detaching reports whether the sessions are leaving for a detached host.
func (d *Shutdown) Detaching() bool { return d.state.in(settling, handingOver) }

func (d *Shutdown) hangUp() {
	if d.parkOnHangUp {
		d.apply(hungUpToPark)
	} else {
		d.apply(hungUp)
	}
}

func (d *Shutdown) underWay() bool { return !d.state.in(attended, detached, draining) }
func (d *Shutdown) exiting() bool  { return d.state.in(exiting, closed) }
func (d *Shutdown) finished() bool { return d.state.stage == closed && !d.sessions.busy() }

// advance takes every step that waits only for the work before it.
func (d *Shutdown) advance() {
	for {
		if d.state.in(settling, exiting, closed) {
			d.cancelWakes()
		}
		before := d.state.stage
		switch {
		case d.sessions.busy():
		case d.sessions.Len() == 0:
			d.apply(settledEmpty)
		case d.sessions.running() == 0:
			d.apply(settledStopped)
		default:
			d.apply(settledRunning)
		}
		if d.state.stage == before {
			return
		}
	}
}

// cancelWakes stores what was typed at sessions that would not get it now.
func (d *Shutdown) cancelWakes() {
	for _, s := range d.sessions.All() {
		if s.Phase() == session.Waking {
			d.client.CancelWake(s)
		}
	}
}

func (d *Shutdown) apply(c cause) {
	var do effect
	switch d.state, do = d.state.step(c); do {
	case parkForQuit, parkForQuitNow:
		d.stopAll(life.Park{Reason: store.Quit, Force: do == parkForQuitNow})
	case parkForHangUp, parkForSignal:
		d.stopAll(life.Park{Reason: store.HangUp, Force: do == parkForSignal})
	case startDetachedHost:
		d.startDetachedHost()
	case announceParked:
		d.feed.emit(AllParked{d.countParked()})
	case closeFiles:
		d.closeStore(d.state.keepLayout)
	}
}

// arrived stops a session that was on its way here when the user went.
func (d *Shutdown) arrived(s *session.Session) {
	if d.state.in(hangingUp, draining, terminating) {
		d.stop(s, life.Park{Reason: store.HangUp, Force: d.state.stage == terminating})
	}
}

func (d *Shutdown) stopAll(request life.Park) {
	for _, s := range d.sessions.All() {
		d.stop(s, request)
	}
}

// stop parks a session now if it can, and else as soon as it can. A shell is
// hung up, and an untouched session ends.
func (d *Shutdown) stop(s *session.Session, request life.Park) {
	quit, until := request.Reason == store.Quit, time.Now().Add(d.limit).Round(0)
	if !quit {
		request.Until = until
	}
	park := func(done func(uint64, error)) { d.client.Park(context.Background(), d.listing.Row(s), request, done) }
	switch {
	case s.RunsProgram() && quit && !request.Force: // the user has chosen to let it finish
	case s.Untouched():
		d.sessions.End(s)
	default:
		park(func(_ uint64, err error) {
			switch {
			case err == nil || !quit || s.Phase() != session.Live: // a hang-up's park goes on trying by itself
			case errors.Is(err, life.ErrRefused):
				request.WhenClear, request.Until = true, until
				park(func(uint64, error) {})
			default:
				d.apply(parkFailed)
				d.feed.emit(Problem{s, err})
			}
		})
	}
}

func (d *Shutdown) countParked() (parked int) {
	for _, s := range d.sessions.list {
		if !s.Shell() && s.Phase() == session.Stopped && d.listing.Elsewhere(s) == nil {
			parked++
		}
	}
	return parked
}

// startDetachedHost starts a parkmux that restores this one's layout, as any window would.
func (d *Shutdown) startDetachedHost() {
	saved := d.layouts.current()
	input, _ := json.Marshal(saved) // it holds nothing that cannot be encoded
	taker := exec.Command(d.self, DetachedArgument)
	taker.Stdin, taker.SysProcAttr, taker.Dir = bytes.NewReader(input), &syscall.SysProcAttr{Setsid: true}, "/"
	if info, err := os.Stat(saved.Dir); err == nil && info.IsDir() {
		taker.Dir = saved.Dir
	}
	fail := func(err error) {
		if d.state.stage == handingOver && d.sessions.running() > 0 {
			d.apply(handOverFailed)
			d.feed.emit(HandOverFailed{text.NotDetached.Wrap(err)})
		}
	}
	if err := taker.Start(); err != nil {
		fail(err)
		return
	}
	d.feed.emit(HandingOver{d.sessions.running()})
	loop.Async(d.loop, taker.Wait, func(err error) { fail(errors.Join(err, text.HostGone.Err())) })
	d.loop.After(handOverLimit, func() { fail(text.HostGone.Err()) })
}
