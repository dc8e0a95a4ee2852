package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// bench is a throwaway home, with a loop for hosts to run on.
type bench struct {
	*testing.T
	home   string
	loop   *loop.Loop
	store  *store.Store
	events []Event
}

func newBench(t *testing.T) *bench {
	home, err := os.MkdirTemp("", "host") // short enough to hold the sockets
	b := &bench{T: t, home: home}
	b.must(err)
	t.Cleanup(func() { b.must(os.RemoveAll(home)) })
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, ".claude"))
	t.Setenv("SHELL", "/bin/sh")
	b.store, err = store.Open(filepath.Join(home, "state"))
	b.must(err)
	b.loop, err = loop.New()
	b.must(err)
	t.Cleanup(b.loop.Close)
	b.loop.After(time.Minute, func() { t.Fatal("the host stood still") })
	return b
}

func (b *bench) must(err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) Frame(*session.Session)             {}
func (b *bench) Output(*session.Session)            {}
func (b *bench) Forward(*session.Session, vt.Event) {}
func (b *bench) Event(e Event)                      { b.events = append(b.events, e) }

// attendedHost returns a host whose Listener is the bench.
func (b *bench) attendedHost() *Host {
	c := config.Default()
	c.Cards.Enabled, c.Naming.Enabled = false, false
	h := New(b.loop, Options{Config: c, Store: b.store, Self: "/bin/false", Place: store.Place{Dir: b.home}, TerminalName: func() string { return "" }})
	h.Attach(b)
	return h
}

func (b *bench) shell(h *Host) *session.Session {
	s, err := h.Sessions.StartShell(b.home)
	b.must(err)
	return s
}

// start is Host.Start without the following of peers, which never ends.
func (b *bench) start(h *Host) { h.disk.start(b.store, func(store.WindowID, error) {}) }

func (b *bench) runUntil(h *Host, done func() bool) {
	for h.AfterTurn(); !done(); h.AfterTurn() {
		b.loop.Turn()
	}
}

func heard[E any](b *bench) (found []E) {
	for _, event := range b.events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func keysOf(sessions []*session.Session) (keys []layout.PaneID) {
	for _, s := range sessions {
		keys = append(keys, s.Key)
	}
	return keys
}

func TestThePlacementOutlivesTheWindowUnread(t *testing.T) {
	b := newBench(t)
	h := b.attendedHost()
	first, second := b.shell(h), b.shell(h)
	placement := Placement{Tabs: json.RawMessage(`["any","shape"]`), Active: 1, Order: []layout.PaneID{second.Key, first.Key}}
	h.Sessions.SetPlacement(placement)
	b.start(h)
	h.HangUp()
	b.events = nil
	b.runUntil(h, h.Finished)
	h.Close()
	if len(b.events) > 0 {
		t.Errorf("after the hang-up, the window still got %+v", b.events)
	}

	saved, err := FindWindow(b.store, b.home)
	b.must(err)
	b.attendedHost().Layouts.Restore(saved)
	restored := heard[Restored](b)[0]
	var tabs []string
	b.must(json.Unmarshal(restored.Placement.Tabs, &tabs))
	if !slices.Equal(tabs, []string{"any", "shape"}) || restored.Placement.Active != 1 || !slices.Equal(keysOf(restored.Sessions), placement.Order) {
		t.Errorf("restored %v with %+v", keysOf(restored.Sessions), restored.Placement)
	}
}

func TestClosingTheLastPaneLeavesNoLayout(t *testing.T) {
	b := newBench(t)
	h := b.attendedHost()
	s := b.shell(h)
	b.start(h)
	b.runUntil(h, h.disk.idle)
	h.Sessions.End(s)
	b.runUntil(h, h.Finished)
	h.Close()
	if saved, err := FindWindow(b.store, b.home); err == nil {
		t.Errorf("there is a window to restore: %+v", saved)
	}
}

func TestSessionsStayIfNoHostTakesThem(t *testing.T) {
	b := newBench(t)
	h := b.attendedHost()
	s := b.shell(h)
	b.start(h)
	h.Shutdown.Detach()
	b.runUntil(h, func() bool { return len(heard[HandOverFailed](b)) > 0 })
	if s.Phase() != session.Live || h.Shutdown.underWay() {
		t.Errorf("phase %v, shutdown %+v", s.Phase(), h.Shutdown.state)
	}
	h.Shutdown.Terminate()
	b.runUntil(h, h.Finished)
	h.Close()
}

func TestPressureIsProposedOnlyByTheLeaderAndUntilSnoozed(t *testing.T) {
	b := newBench(t)
	h := b.attendedHost()
	longAgo := time.Now().Add(-24 * time.Hour)
	idle := []*roster.Row{{Facts: policy.Facts{
		ID: "idle", State: policy.Idle, LastUsed: longAgo, LastTurn: longAgo, MemoryKnown: true, Bytes: 1 << 30, Frees: 1 << 30,
	}}}
	low, plenty := procmem.Machine{Total: 16 << 30, Available: 100 << 20}, procmem.Machine{Total: 16 << 30, Available: 8 << 30}
	expect := func(when string, machine procmem.Machine, proposals, withdrawals int) {
		t.Helper()
		b.events = nil
		h.sampled(sample{machine, idle})
		if len(heard[Proposal](b)) != proposals || len(heard[ProposalWithdrawn](b)) != withdrawals {
			t.Fatalf("%s: %+v", when, b.events)
		}
	}
	expect("with plenty", plenty, 0, 0)
	expect("when low", low, 1, 0)
	first := heard[Proposal](b)[0]
	expect("when it has passed", plenty, 0, 1)
	expect("when low again", low, 1, 0)
	if again := heard[Proposal](b)[0]; len(again.Park) != 1 || again.Episode == first.Episode {
		t.Errorf("first %+v, then %+v", first, again)
	}

	h.Peers.snapshot.Windows = []*roster.Window{{UsedAt: time.Now()}}
	expect("once another window has been used", low, 0, 1)
	h.Peers.MarkUsed()
	expect("once this one has", low, 1, 0)
	h.Pressure.Snooze()
	expect("while snoozed", low, 0, 0)
}
