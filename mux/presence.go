package mux

import (
	"encoding/json"
	"os"
	"runtime/debug"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

const (
	// usedAgainAfter is how stale the published time of last use may get.
	usedAgainAfter = 30 * time.Second
	shedAfter      = time.Second
)

// presence is what this window tells the others, through the store.
type presence struct {
	started bool
	usedAt  time.Time
	// writes runs the window's disk work in order, off the loop.
	writes  chan func(*store.Window, error)
	pending int

	statusStale, layoutStale bool
	publishing               bool
	status, layout           string // as last written
	// supersedes are the windows whose layouts this one has taken on.
	supersedes []store.WindowID
	stopped    int // panes, as of the last layout
	shed       *loop.Timer
	herdr      herdr
}

// others is what this window knows of the rest of the machine.
type others struct {
	roster.Snapshot
	prefs    store.Prefs
	follower *roster.Follower
	loaded   bool
}

func (a *App) startPresence() {
	p, follower := &a.presence, roster.NewFollower()
	p.started, p.usedAt, a.others.follower = true, time.Now(), follower
	p.writes = make(chan func(*store.Window, error), 1024)
	p.shed = a.loop.NewTimer(func() { a.loop.Go(debug.FreeOSMemory) })
	a.publish()
	follower.Registered = func(pid int) {
		a.loop.Post(func() {
			if !a.host.RegistryChanged(pid) {
				follower.Refresh()
			}
		})
	}
	follower.Changed = func(snapshot roster.Snapshot, change store.Change, err error) {
		var prefs *store.Prefs
		if change.Prefs {
			read, _ := a.store.Prefs() // check reports a damaged file
			prefs = &read
		}
		a.loop.Post(func() { a.othersChanged(snapshot, change, prefs, err) })
		roster.Tidy(a.store, snapshot)
	}
	a.loop.Go(func() {
		window, err := a.store.OpenWindow()
		reader := &roster.Reader{Store: a.store}
		if err == nil {
			reader.Self = window.ID()
		}
		a.loop.Go(func() {
			a.importParked()
			follower.Run(reader)
		})
		a.loop.Go(func() {
			if sockets, err := a.store.SocketDir(); err == nil {
				control.Sweep(sockets)
			}
		})
		for write := range p.writes {
			write(window, err)
		}
	})
}

func (a *App) othersChanged(snapshot roster.Snapshot, change store.Change, prefs *store.Prefs, err error) {
	o := &a.others
	first := !o.loaded
	o.loaded = true
	if err != nil {
		if first {
			a.report(text.StoreUnreadable.Wrap(err))
		}
		return
	}
	if len(snapshot.Stopped) != len(o.Stopped) || len(o.Stopped) > 0 && snapshot.Stopped[0] != o.Stopped[0] {
		a.side.words = nil
	}
	o.Snapshot = snapshot
	if prefs != nil {
		o.prefs = *prefs
	}
	for _, problem := range snapshot.Problems {
		a.toast(text.Describe(&problem))
	}
	if first {
		a.startCards()
	}
	a.loadOffer(first || change.Cards)
	a.reviewPressure()
	a.side.stale = true
	a.redraw()
}

// withWindow queues disk work. done, if not nil, gets its error on the loop.
func (a *App) withWindow(write func(*store.Window) error, done func(error)) {
	p := &a.presence
	p.pending++
	p.writes <- func(window *store.Window, err error) {
		if err == nil {
			err = write(window)
		}
		a.loop.Post(func() {
			if p.pending--; done != nil {
				done(err)
			}
		})
	}
}

func (a *App) editPrefs(edit func(*store.Prefs)) {
	edit(&a.others.prefs)
	a.withWindow(func(*store.Window) error { return a.store.EditPrefs(edit) }, a.report)
}

// windowUsed notes that the user has turned to this window.
func (a *App) windowUsed() {
	p := &a.presence
	if time.Since(p.usedAt) > usedAgainAfter || !a.leads() {
		p.usedAt, p.statusStale = time.Now(), true
	}
}

// leads reports whether this is the window last used, which watches the machine
// for all of them. A detached one leads only if there is no other kind.
func (a *App) leads() bool {
	for _, w := range a.others.Windows {
		if detached := a.display == nil; w.Detached == detached && w.UsedAt.After(a.presence.usedAt) || detached && !w.Detached {
			return false
		}
	}
	return true
}

// publish writes the window's status and layout if they have changed, one write at a time.
func (a *App) publish() {
	p := &a.presence
	if p.publishing || !p.statusStale && !p.layoutStale || a.leaving.exiting {
		return
	}
	status, layout := p.status, p.layout
	if p.statusStale {
		status = a.encodeStatus()
		a.reportToHerdr()
	}
	var saved store.Layout
	if p.layoutStale && !a.leaving.detaching && len(a.work.tabs) > 0 {
		saved = a.savedLayout()
		layout = string(saved.Body)
		a.shedMemory()
	}
	newStatus, newLayout := status != p.status, layout != p.layout
	p.statusStale, p.layoutStale, p.status, p.layout = false, false, status, layout
	if !newStatus && !newLayout {
		return
	}
	superseded := p.supersedes
	if p.publishing = true; newLayout {
		p.supersedes = nil
	}
	// Sessions report a store that cannot be written; here it would only be said twice.
	a.withWindow(func(w *store.Window) error {
		if newStatus {
			_ = w.Publish([]byte(status))
		}
		if newLayout && w.SaveLayout(saved) == nil {
			for _, old := range superseded {
				_ = a.store.RemoveLayout(old)
			}
		}
		return nil
	}, func(error) { p.publishing = false })
}

// shedMemory gives back what panes held before they stopped. Left alone, the
// runtime would keep it for as long as nothing else happens.
func (a *App) shedMemory() {
	p, stopped := &a.presence, len(a.work.panes)-a.livePanes()
	if stopped > p.stopped {
		p.shed.Set(shedAfter)
	}
	p.stopped = stopped
}

func (a *App) encodeStatus() string {
	window := roster.Window{
		PID: os.Getpid(), Terminal: terminalName(), Detached: a.display == nil, UsedAt: a.presence.usedAt, Outside: a.monitor.outside,
	}
	for _, p := range a.work.ordered() {
		if _, running := p.Process(); running {
			window.Rows = append(window.Rows, *a.rowOf(p))
		}
	}
	data, _ := json.Marshal(window) // it holds nothing that cannot be encoded
	return string(data)
}
