// Package host runs the sessions of one process, with or without a terminal.
//
// It measures them, parks them when memory is short, times their cards, tells
// other processes about them and shuts them down. All of it belongs to the
// loop's goroutine. A window follows it as a Listener.
package host

import (
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// Options are what a host needs.
type Options struct {
	Config config.Config
	Store  *store.Store
	// Self is the path of parkmux, and Version its version.
	Self, Version string
	// Place is the folder that the host's layout belongs to.
	Place store.Place
	// TerminalName tells other processes where this one is.
	TerminalName func() string
}

// Host joins the parts that run one process's sessions. It starts with no Listener.
type Host struct {
	Sessions *Sessions
	Client   *client.Client
	Peers    *Peers
	Listing  *Listing
	Prefs    *Prefs
	Monitor  *Monitor
	Pressure *Pressure
	Layouts  *Layouts
	Trash    *Trash
	Shutdown *Shutdown

	loop      *loop.Loop
	store     *store.Store
	feed      *feed
	disk      *diskQueue
	cards     *cardScheduler
	publisher *statusPublisher
	requests  *openRequests
}

// New returns a host with no sessions. They can be added before Start.
func New(l *loop.Loop, o Options) *Host {
	h := &Host{loop: l, store: o.Store, feed: &feed{}, disk: newDiskQueue(l)}
	pool := session.NewPool(l, session.Options{
		Store: o.Store, Claude: o.Config.Claude, Self: o.Self, Name: "parkmux " + o.Version, Scrollback: o.Config.Scrollback,
	}, observer{h})
	h.Sessions = newSessions(h.feed, pool)
	h.Client = &client.Client{Pool: pool, Here: h.Sessions.Find, Terminal: o.TerminalName}
	h.Prefs = loadPrefs(o.Store, h.disk, h.feed)
	h.Peers = newPeers(h.Sessions)
	h.Listing = newListing(h.Sessions, h.Peers, h.feed, o.Place.Dir)
	h.Layouts = &Layouts{loop: l, store: o.Store, sessions: h.Sessions, client: h.Client, feed: h.feed, dir: o.Place.Dir}
	h.Trash = &Trash{loop: l, disk: h.disk, feed: h.feed}
	h.Shutdown = &Shutdown{
		loop: l, sessions: h.Sessions, client: h.Client, listing: h.Listing, layouts: h.Layouts, feed: h.feed,
		self: o.Self, parkOnHangUp: o.Config.Park.OnHangup == config.HangupPark, limit: o.Config.Park.HangupLimit, closeStore: h.closeStore,
		state: shutdownState{stage: detached},
	}
	h.cards = newCardScheduler(l, o, h.Sessions, h.Prefs, h.disk, h.feed, h.Shutdown.underWay)
	h.Pressure = newPressure(l, o.Config.Rules(), h.Listing, h.Peers, h.Prefs, h.Client, h.feed)
	h.Monitor = newMonitor(l, o, h.Sessions, h.Peers, h.Listing, h.sampled)
	h.publisher = newStatusPublisher(l, o, h.Sessions, h.Listing, h.Peers, h.Monitor, h.Layouts, h.disk)
	h.requests = &openRequests{sessions: h.Sessions, listing: h.Listing, layouts: h.Layouts, feed: h.feed}
	h.Sessions.added = h.Monitor.sampleSoon
	h.Sessions.removed = h.cards.cancelIdleCard
	h.Pressure.relieved = h.Monitor.sampleSoon
	h.feed.listener = unattended{h.Sessions, h.Client}
	return h
}

// Attach gives the host a user, until HangUp.
func (h *Host) Attach(listener Listener) {
	h.feed.listener, h.Sessions.attended = listener, true
	h.Shutdown.apply(userAttached)
}

// HangUp goes on without the Listener, for as long as any session has work to finish.
func (h *Host) HangUp() {
	h.feed.listener, h.Sessions.attended = unattended{h.Sessions, h.Client}, false
	h.Sessions.SetInView(nil)
	h.Shutdown.hangUp()
}

// Start joins the other processes that use the store.
func (h *Host) Start() {
	h.publisher.publish(h.feed.ownRevision, true)
	h.disk.start(h.store, func(self store.WindowID, err error) {
		if err != nil {
			h.loop.Post(func() { h.feed.emit(Problem{Err: text.CannotPark.Wrap(err)}) })
		}
		h.loop.Go(func() {
			if err := importForeign(h.store); err != nil {
				h.loop.Post(func() { h.feed.emit(Warning{err}) })
			}
			h.Peers.follow(h.loop, &roster.Reader{Store: h.store, Self: self}, h.peersChanged, cleanUp)
		})
	})
}

// AfterTurn does once what any number of events in a turn of the loop may have called for.
func (h *Host) AfterTurn() {
	h.Shutdown.advance()
	h.cards.requestWanted()
	if !h.Shutdown.exiting() {
		h.publisher.publish(h.feed.ownRevision, !h.Shutdown.Detaching())
	}
}

// Finished reports whether every session has been dealt with, and every file written.
func (h *Host) Finished() bool { return h.Shutdown.finished() && h.disk.idle() }

// Close stops the work that is left once the host has Finished.
func (h *Host) Close() {
	h.cards.close()
	for _, s := range h.Sessions.list {
		if s.Phase() == session.Stopped {
			s.Drop()
		}
	}
}

// closeStore queues the last writes.
func (h *Host) closeStore(keepLayout bool) {
	h.Trash.purgeAll()
	saved, keep := h.Layouts.current(), keepLayout && h.Sessions.Len() > 0
	h.disk.do(func(w *store.Window) error {
		if keep {
			_ = w.SaveLayout(saved) // the sessions themselves are in the list either way
		}
		return w.Close(keep)
	}, nil)
}

func (h *Host) peersChanged(update peerUpdate) {
	if update.err != nil {
		if update.first {
			h.feed.emit(Problem{Err: update.err})
		}
		return
	}
	if update.prefs != nil {
		h.Prefs.current = *update.prefs
	}
	for _, problem := range h.Peers.snapshot.Problems {
		h.feed.emit(Warning{&problem})
	}
	if update.first && !h.Sessions.headless() {
		h.cards.resumeQueued()
	}
	h.feed.emit(PeersChanged{Cards: update.first || update.cards})
	h.Pressure.review()
}

func (h *Host) sampled(s sample) {
	h.feed.emit(Changed{})
	h.Pressure.measure(s.machine, s.live)
	h.cards.setPressure(h.Pressure.Level().Active())
	if !h.Shutdown.exiting() {
		h.Pressure.relieve(s.live, !h.Sessions.headless())
	}
	h.cards.saveAtNight()
}
