package mux

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// HostArgument makes parkmux host, with no terminal, the window on its standard input.
const HostArgument = "__host"

const detachLimit = 15 * time.Second

// detach hands every running pane to a parkmux that has no terminal. That one
// restores this window, as any other would.
func (a *App) detach() {
	l := &a.leaving
	for _, p := range a.work.panes {
		p.CancelWake()
	}
	if a.host.Busy() && l.windingDown == nil { // a pane in the middle of a park cannot move
		l.windingDown = a.detach
		return
	}
	running := a.livePanes()
	if running == 0 {
		a.sayParked()
		a.exit(true)
		return
	}
	window, _ := json.Marshal(a.savedLayout()) // it holds nothing that cannot be encoded
	host := exec.Command(a.host.Self, HostArgument)
	host.Stdin, host.SysProcAttr = bytes.NewReader(window), &syscall.SysProcAttr{Setsid: true}
	if host.Dir = a.place.Dir; !isFolder(host.Dir) {
		host.Dir = "/"
	}
	if err := host.Start(); err != nil {
		a.report(text.NotDetached.Wrap(err))
		return
	}
	l.detaching = true
	l.say(text.DetachedFarewell.With(running))
	giveUp := func(err error) {
		if l.detaching && a.livePanes() > 0 {
			l.detaching, l.handedOver, l.farewell = false, false, nil
			a.report(text.NotDetached.Wrap(errors.Join(err, text.HostGone.Err())))
			if a.display == nil {
				a.windDown(store.HangUp, false, func() {})
			}
		}
	}
	loop.Async(a.loop, host.Wait, giveUp)
	a.loop.After(detachLimit, func() { giveUp(nil) })
}

// Host runs the window on standard input with no terminal, until none of its
// panes is live.
func Host(options Options, stdin io.Reader) error {
	var saved store.Layout
	if err := json.NewDecoder(stdin).Decode(&saved); err != nil {
		return err
	}
	a, err := newApp(options)
	if err != nil {
		return err
	}
	a.place.Dir, a.host.Headless = saved.Dir, true
	_ = os.Chdir("/") // so that the folder can be unmounted
	a.restore(readLayout(a.store, store.SavedLayout{Layout: saved, Alive: true}))
	a.run()
	return nil
}
