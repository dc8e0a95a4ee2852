package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// bench is a client with no panes, and the pool of another process, over a store with one parked session.
type bench struct {
	*testing.T
	client *client.Client
	other  *session.Pool
	parked *roster.Row
}

func (*bench) Frame(*session.Session)                {}
func (*bench) Output(*session.Session)               {}
func (*bench) Event(*session.Session, session.Event) {}

func (b *bench) must(err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t}
	home, err := os.MkdirTemp("", "client") // short enough to hold the sockets
	b.must(err)
	t.Cleanup(func() { b.must(os.RemoveAll(home)) })
	t.Setenv("HOME", home)
	st, err := store.Open(filepath.Join(home, "state"))
	b.must(err)
	l, err := loop.New()
	b.must(err)
	t.Cleanup(l.Close)
	l.After(time.Minute, func() { t.Fatal("no answer came") })

	record := store.Record{ID: "00000001-0000-4000-8000-000000000000", Dir: home, Reason: store.ByHand, Turns: 1}
	lease, err := st.Acquire(record.ID)
	b.must(err)
	b.must(errors.Join(lease.Save(record), lease.SaveDraft(store.Draft{Text: "unsent"}, store.Kill), lease.Close()))
	b.parked = &roster.Row{Facts: roster.FactsOf(record), Record: record}
	b.other = session.NewPool(l, session.Options{Store: st}, b)
	b.client = &client.Client{Pool: session.NewPool(l, session.Options{Store: st}, b), Here: func(*roster.Row) *session.Session { return nil }}
	return b
}

func (b *bench) await(request func(done func(error))) (err error) {
	answers := 0
	request(func(result error) { answers, err = answers+1, result })
	for answers == 0 || b.client.Pool.Busy() || b.other.Busy() {
		b.other.Loop.Turn()
	}
	if answers != 1 {
		b.Fatalf("%d answers", answers)
	}
	return err
}

func (b *bench) pin(ctx context.Context) error {
	return b.await(func(done func(error)) { b.client.Edit(ctx, b.parked, life.Edit{Pinned: new(true)}, done) })
}

func (b *bench) park(row *roster.Row) error {
	return b.await(func(done func(error)) {
		b.client.Park(b.Context(), row, life.Park{Reason: store.ByHand}, func(_ uint64, err error) { done(err) })
	})
}

func (b *bench) expectStored(pinned bool) {
	b.Helper()
	entry, err := b.other.Store.Get(b.parked.Record.ID)
	draft, draftErr := b.other.Store.Draft(b.parked.Record.ID)
	if b.must(errors.Join(err, draftErr)); entry.Pinned != pinned || entry.Held || entry.Live || draft.Text != "unsent" {
		b.Errorf("the store has %+v, with the draft %q", entry, draft.Text)
	}
}

// showInOther gives the parked session a pane in the other process, which publishes its address.
func (b *bench) showInOther() *session.Session {
	pane := b.other.Stopped("", b.parked.Record, false)
	b.Cleanup(pane.Drop)
	window, err := b.other.Store.OpenWindow()
	b.must(err)
	status, err := json.Marshal(roster.Window{Stopped: map[store.ID]string{b.parked.Record.ID: pane.Socket()}})
	b.must(errors.Join(err, window.Publish(status)))
	b.Cleanup(func() { _ = window.Close(false) })
	return pane
}

func TestASessionWithNoPaneIsEditedInTheStore(t *testing.T) {
	b := newBench(t)
	b.must(b.pin(t.Context()))
	b.expectStored(true)
	if err := b.park(b.parked); !errors.Is(err, life.ErrNotRunning) {
		t.Errorf("a park gave %v", err)
	}
}

func TestAParkedPaneIsAskedAtItsAddress(t *testing.T) {
	b := newBench(t)
	pane := b.showInOther()
	b.must(b.pin(t.Context()))
	b.expectStored(true)
	b.must(b.await(func(done func(error)) {
		b.client.Trace(t.Context(), b.parked, func(trace string, err error) {
			if done(err); !pane.Record().Pinned || !strings.Contains(trace, "Asked Edit") {
				t.Errorf("the pane has %+v, after:\n%s", pane.Record(), trace)
			}
		})
	}))
}

func TestARequestFollowsASessionWhosePaneHasGone(t *testing.T) {
	b := newBench(t)
	pane := b.showInOther()
	b.parked.Socket = pane.Socket()
	pane.Drop()
	b.must(b.pin(t.Context()))
	b.expectStored(true)
}

func TestARequestThatWaitsHasNoEffectOnceCancelled(t *testing.T) {
	for name, hasPane := range map[string]bool{"with no pane": false, "in another process": true} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			if hasPane {
				b.showInOther()
			}
			lease, err := b.other.Store.Acquire(b.parked.Record.ID)
			b.must(err)
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			err = b.await(func(done func(error)) {
				b.client.Edit(ctx, b.parked, life.Edit{Pinned: new(true)}, func(err error) {
					b.must(lease.Close())
					done(err)
				})
			})
			if !errors.Is(err, life.ErrCancelled) {
				t.Errorf("it gave %v", err)
			}
			b.expectStored(false)
		})
	}
}

func TestACodeSurvivesASocket(t *testing.T) {
	b := newBench(t)
	shell, err := b.other.Start(session.Launch{Shell: true, Dir: "/", Size: image.Pt(80, 24)})
	b.must(err)
	defer shell.Ask(life.Close{End: true}, nil)
	if err := b.park(&roster.Row{Socket: shell.Socket()}); !errors.Is(err, life.ErrShell) || client.Forcible(err) {
		t.Errorf("it gave %v", err)
	}
}
