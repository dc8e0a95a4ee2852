package mux

import (
	"errors"
	"os"
	"strings"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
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
	// unattended is set once nobody is left to ask, and says how sessions are to be parked.
	unattended *control.Park
	detaching  bool
	// handedOver means that another window has this one's layout.
	handedOver bool
	exiting    bool
	keepLayout bool
	closed     bool

	status   int
	farewell []byte
}

func (l *leaving) underWay() bool { return l.exiting || l.detaching || l.windingDown != nil }

// terminating reports whether everything is being stopped at once. Nothing takes that back.
func (l *leaving) terminating() bool { return l.unattended != nil && l.unattended.Force }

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
	for l.windingDown != nil && !a.host.Busy() {
		then := l.windingDown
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
	if !l.exiting {
		return false
	}
	a.cancelWakes()
	if a.host.Busy() {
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

// cancelWakes stores what was typed at panes that would not get it now.
func (a *App) cancelWakes() {
	for _, p := range a.work.panes {
		p.CancelWake()
	}
}

// windDown parks all that can be parked now, and the rest as soon as it can be.
// Shells are hung up, and untouched sessions end.
func (a *App) windDown(request control.Park, then func()) {
	a.leaving.windingDown = then
	for _, p := range a.work.ordered() {
		a.windDownPane(p, request)
	}
}

func (a *App) windDownPane(p *pane, request control.Park) {
	quit := request.Reason == store.Quit
	p.CancelWake()
	switch {
	case p.RunsProgram() && quit && !request.Force: // the user has chosen to let it finish
	case p.Shell:
		p.StopShell()
	case p.Untouched():
		a.remove(p)
	case p.Phase() == session.Stopped:
		p.StoreTyped()
	default:
		p.Park(request, func(_ uint64, err error) {
			_, running := p.Process()
			_, refused := errors.AsType[*session.Refusal](err)
			switch {
			case err == nil || !running:
			case refused || !quit:
				p.ParkWhenClear(&request)
			case p.Phase() == session.Live && a.leaving.unattended == nil: // the user is there to see why it stays
				a.leaving.windingDown = nil
				a.fail(p, err)
			}
		})
	}
}

// abandon winds down a window that has lost its user. With force it stops
// everything at once, and exits.
func (a *App) abandon(force bool) {
	l := &a.leaving
	if l.exiting || l.terminating() {
		return
	}
	l.unattended = &control.Park{Reason: store.HangUp, Force: force}
	a.windDown(*l.unattended, func() {
		if force {
			a.exit(true)
		}
	})
}

// arrived winds down a pane that was on its way here when the window was abandoned.
func (a *App) arrived(p *pane) {
	if request := a.leaving.unattended; request != nil {
		a.windDownPane(p, *request)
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
	if !a.leaving.detaching {
		a.abandon(a.config.Park.OnHangup == config.HangupPark)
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
func (a *App) terminate() { a.abandon(true) }

// askQuit parks everything and exits, asking first about work that would be stopped.
func (a *App) askQuit() {
	var busy, reasons []string
	for _, p := range a.work.ordered() {
		reason := text.Blockers(p.QuitBlockers())
		if p.RunsProgram() {
			reason = text.RunsProgram.String()
		}
		if title := a.rowOf(p).Title; reason != "" {
			busy, reasons = append(busy, title), append(reasons, text.StillBusyOne.With(title, reason))
		}
	}
	if len(busy) == 0 {
		a.quit(false)
		return
	}
	question := &notice{text: strings.Join(reasons, " "), short: text.StillBusy.With(len(busy), text.List(busy))}
	finish := text.LetFinish
	if len(busy) > 1 {
		finish = text.LetThemFinish
	}
	question.choices = []choice{
		{keys.Accept, finish.String(), func() { a.quit(false) }},
		{keys.Choose, text.StopNow.String(), func() { a.quit(true) }},
	}
	a.question(question, text.Cancel, nil)
}

// quit parks everything. Without force, what cannot be parked yet goes on detached.
func (a *App) quit(force bool) {
	a.windDown(control.Park{Reason: store.Quit, Force: force}, func() {
		if a.livePanes() > 0 && !force {
			a.detach()
			return
		}
		a.sayParked()
		a.exit(true)
	})
}

func (a *App) sayParked() {
	parked := 0
	for _, p := range a.work.panes {
		if !p.Shell && p.Phase() == session.Stopped && a.elsewhere(p) == nil {
			parked++
		}
	}
	if parked > 0 {
		a.leaving.say(text.QuitParked.With(parked))
	}
}
