package mux

import (
	"errors"
	"os"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
	"golang.org/x/sys/unix"
)

// StatusRefused is the exit status of what a guard has refused.
const StatusRefused = 3

// leaving is how the window is coming to an end, if it is.
type leaving struct {
	// windingDown is set while its sessions are being parked, and then is called once they are.
	windingDown func()
	detaching   bool
	// handedOver means that another window has this one's layout.
	handedOver bool
	exiting    bool
	keepLayout bool
	closed     bool

	status   int
	farewell []byte
}

func (l *leaving) underWay() bool { return l.exiting || l.detaching || l.windingDown != nil }

// say adds a line to what is left on the terminal.
func (l *leaving) say(line string) { l.farewell = append(l.farewell, line+"\r\n"...) }

func (a *App) exit(keepLayout bool) { a.leaving.exiting, a.leaving.keepLayout = true, keepLayout }

func (a *App) livePanes() (count int) {
	for _, p := range a.work.panes {
		if p.Phase() != session.Stopped {
			count++
		}
	}
	return count
}

// advanceLeaving takes the next step towards the end, once the last is done.
func (a *App) advanceLeaving() {
	l := &a.leaving
	if then := l.windingDown; then != nil && !a.host.Busy() {
		l.windingDown = nil
		then()
	}
	switch {
	case l.exiting:
	case len(a.work.tabs) == 0 && !a.host.Busy():
		a.exit(false)
	case (a.display == nil || l.detaching) && a.livePanes() == 0 && !a.host.Busy():
		a.exit(!l.handedOver)
	}
}

// finished reports whether the loop may end. The window's last writes are queued here.
func (a *App) finished() bool {
	l := &a.leaving
	if !l.exiting || a.host.Busy() {
		return false
	}
	if !l.closed {
		l.closed = true
		for len(a.side.removed) > 0 {
			a.purge(a.side.removed[0].ID)
		}
		saved, keep := a.savedLayout(), l.keepLayout && len(a.work.tabs) > 0
		a.withWindow(func(w *store.Window) error {
			if keep {
				_ = w.SaveLayout(saved) // the sessions themselves are in the list either way
			}
			return w.Close(keep)
		}, nil)
	}
	return a.presence.pending == 0
}

func (a *App) finish() {
	a.requestCards()
	if service := a.narrator.service; service != nil {
		service.Close()
	}
	if d := a.display; d != nil {
		d.stream.Stop()
		d.terminal.Restore(a.leaving.farewell)
		a.leaveHerdr()
	}
}

// windDown parks all that can be parked now, and the rest as soon as it can be.
// Shells are hung up, and untouched sessions end.
func (a *App) windDown(reason store.StopReason, force bool, then func()) {
	a.leaving.windingDown = then
	request := control.Park{Reason: reason, Force: force}
	for _, p := range a.work.ordered() {
		switch p.CancelWake(); {
		case p.RunsProgram() && reason == store.Quit && !force: // the user has chosen to let it finish
		case p.Shell:
			p.StopShell()
		case p.Untouched():
			a.remove(p)
		case p.Phase() == session.Stopped:
		default:
			p.Park(request, func(_ uint64, err error) {
				_, refused := errors.AsType[*session.Refusal](err)
				if err != nil && (refused || reason != store.Quit) {
					p.ParkWhenClear(&request)
				} else if err != nil && p.Phase() == session.Live { // the user is there to see why it stays
					a.leaving.windingDown = nil
					a.fail(p, err)
				}
			})
		}
	}
}

// hangUp goes on without the terminal, for as long as any session has work to finish.
func (a *App) hangUp() {
	d := a.display
	if d == nil {
		return
	}
	d.stream.Stop()
	d.terminal.Restore(nil) // SIGHUP can also come while the terminal is still there
	_ = d.terminal.Close()
	releaseStandardFiles()
	a.leaveSidebar()
	a.display, a.host.Headless, a.offer = nil, true, nil
	a.arrange()
	switch {
	case a.leaving.detaching, a.leaving.exiting:
	case a.config.Park.OnHangup == config.HangupPark:
		a.terminate()
	default:
		a.windDown(store.HangUp, false, func() {})
	}
}

// releaseStandardFiles lets go of the terminal, which an SSH server would wait for.
func releaseStandardFiles() {
	if null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0); err == nil {
		for fd := range 3 {
			_ = unix.Dup2(int(null.Fd()), fd)
		}
		_ = null.Close()
	}
}

// terminate stops everything at once, as at a logout or shutdown.
func (a *App) terminate() {
	if !a.leaving.exiting {
		a.windDown(store.HangUp, true, func() { a.exit(true) })
	}
}

// askQuit parks everything and exits, asking first about work that would be stopped.
func (a *App) askQuit() {
	var blockers []policy.Blocker
	var busy []*pane
	for _, p := range a.work.ordered() {
		if standing := p.QuitBlockers(); len(standing) > 0 || p.RunsProgram() {
			blockers, busy = standing, append(busy, p)
		}
	}
	quit := func(force bool) func() {
		return func() {
			a.windDown(store.Quit, force, func() {
				if a.livePanes() > 0 && !force {
					a.detach()
					return
				}
				a.sayParked()
				a.exit(true)
			})
		}
	}
	if len(busy) == 0 {
		quit(false)()
		return
	}
	question := &notice{text: text.StillBusy.With(len(busy)), short: text.StillBusy.With(len(busy))}
	if len(busy) == 1 && len(blockers) > 0 {
		question.text = text.StillBusyOne.With(a.rowOf(busy[0]).Title, text.Blockers(blockers))
	}
	question.choices = []choice{
		{keys.Accept, text.LetFinish.String(), quit(false)},
		{keys.Choose, text.StopNow.String(), quit(true)},
	}
	a.question(question, text.Cancel, nil)
}

func (a *App) sayParked() {
	parked := 0
	for _, p := range a.work.panes {
		if !p.Shell && p.Phase() == session.Stopped {
			parked++
		}
	}
	if parked > 0 {
		a.leaving.say(text.QuitParked.With(parked))
	}
}
