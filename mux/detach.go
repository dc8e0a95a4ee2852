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
	if l := &a.leaving; !l.detaching && !l.terminating() {
		l.detaching, l.windingDown = true, a.handOver
	}
}

func (a *App) handOver() {
	l := &a.leaving
	a.cancelWakes()
	if a.host.Busy() { // a pane in the middle of a park cannot move
		l.windingDown = a.handOver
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
	host.Dir = a.place.Dir
	if !isFolder(host.Dir) {
		host.Dir = "/"
	}
	if err := host.Start(); err != nil {
		a.notDetached(err)
		return
	}
	l.say(text.DetachedFarewell.With(running))
	giveUp := func(err error) {
		if l.detaching && a.livePanes() > 0 {
			a.notDetached(errors.Join(err, text.HostGone.Err()))
		}
	}
	loop.Async(a.loop, host.Wait, giveUp)
	a.loop.After(detachLimit, func() { giveUp(nil) })
}

// notDetached goes on with the panes that are still here.
func (a *App) notDetached(err error) {
	l := &a.leaving
	l.detaching, l.handedOver, l.farewell = false, false, nil
	a.report(text.NotDetached.Wrap(err))
	if a.display == nil {
		a.abandon(false)
	}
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
