package session

import (
	"cmp"
	"context"
	"errors"
	"image"
	"os"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
	"golang.org/x/sys/unix"
)

// A hand-over has four steps:
//
//  1. The taker asks, naming the formats that it reads.
//  2. The giver stops reading the pane, and sends its descriptors and a control.Parcel.
//  3. The taker rebuilds the pane, still without reading, and says that it is ready.
//  4. The giver lets go and says so, with the keys typed meanwhile, or says that it has gone on after all.
//
// Only one side ever reads the pty. Whoever outlives the other keeps the pane,
// except that a taker that dies after step 4 leaves the session interrupted.
const (
	// handoverLimit is how long a pane may stand still for a taker.
	handoverLimit = 5 * time.Second
	// parcelLimit is how long a taker waits for the pane, which may first have to finish a park.
	parcelLimit = 15 * time.Second
)

func (k *socket) give(take control.Take, taker *control.Conn) {
	refuse := func(err error) {
		taker.Limit(handoverLimit)
		if taker.SendFiles() == nil {
			// A taker of another version may not know the code, so it gets the words too.
			outcome := control.OutcomeOf(err, text.Describe)
			outcome.Cause = text.Describe(err)
			_ = control.Send(taker, control.Parcel{Outcome: outcome})
		}
		taker.Close()
	}
	if !slices.Contains(take.Formats, control.HandoverFormat) {
		refuse(life.ErrVersion)
		return
	}
	r := &request{caller: taker, take: take}
	r.done = func(err error) {
		if r.caller != nil { // it was never offered the pane
			refuse(err)
		}
	}
	k.session.ask(life.Give{}, r)
}

// offer is step 2.
func (k *socket) offer(e life.Offer) {
	s := k.session
	r, pane := s.machine.requests[e.To], s.process.pane
	k.taker, r.caller = r.caller, nil
	s.Flush()
	master, unsent := pane.Pause()
	k.listener.Pause(func() {
		parcel := control.Parcel{
			Format: control.HandoverFormat, Process: pane.Process, Socket: k.path(),
			Screen: pane.Term.Snapshot(), Unsent: unsent, Terminal: s.pool.terminal, Agent: s.process.agent.Export(),
		}
		parcel.Pack(e.Carried)
		fds, taker := []int{master, k.listener.Fd()}, k.taker
		s.disk.writes.do(func() func() {
			if s.disk.lease != nil {
				fds = append(fds, int(s.disk.lease.File().Fd()))
			}
			err := sendParcel(taker, fds, parcel)
			return func() {
				if err != nil {
					k.keep()
				}
				s.feed(life.Offered{Err: err})
			}
		})
	})
}

// sendParcel blocks until the taker is ready.
func sendParcel(taker *control.Conn, fds []int, parcel control.Parcel) error {
	taker.Limit(handoverLimit)
	err := taker.SendFiles(fds...)
	if err == nil {
		err = control.Send(taker, parcel)
	}
	var ready control.Verdict
	if err == nil {
		ready, err = control.Receive[control.Verdict](taker)
	}
	if err != nil || !ready.Go {
		return life.ErrBusy
	}
	return nil
}

// commit is step 4. It is done on the loop, so that no key falls between the two sides.
func (k *socket) commit(e life.Commit) {
	s := k.session
	k.taker.Limit(handoverLimit)
	if control.Send(k.taker, control.LetGo(e.Keys)) != nil { // a taker that has died cannot be told, and then the pane stays
		k.keep()
		s.feedNext(life.Committed{Err: life.ErrBusy})
		return
	}
	k.taker.Close()
	k.listener.Release()
	k.listener = nil
	s.disk.writes.do(func() func() {
		_ = s.disk.release() // the taker's descriptor keeps the lock
		return nil
	})
	s.feedNext(life.Committed{})
}

// keep goes on with a pane that was not taken.
func (k *socket) keep() {
	k.taker.Limit(handoverLimit)
	_ = control.Send(k.taker, control.Verdict{})
	k.taker.Close()
	k.session.process.attachAgent()
	k.resume()
}

func (k *socket) resume() {
	s := k.session
	if err := errors.Join(s.process.pane.Resume(), k.listener.Resume()); err != nil {
		s.emit(News{life.Failed{Err: err}})
	}
	s.process.pane.Resize(s.screen.size.X, s.screen.size.Y)
}

// Take brings the process that listens on a socket into this pane, which must be
// stopped. attended means that a user is here to see it.
func (s *Session) Take(socket string, take control.Take, attended bool, done func(error)) {
	take.Formats = []int{control.HandoverFormat}
	s.ask(life.Take{Attended: attended}, &request{done: done, take: take, from: socket})
}

// received is a parcel that is ours.
type received struct {
	control.Parcel
	verdict control.Verdict
	term    *vt.Terminal
	agent   hooks.Agent
	fds     []int
	lease   *store.Lease
}

func (k *socket) fetch(r *request) {
	s := k.session
	s.disk.writes.do(func() func() {
		var got received
		if err := s.pool.receive(r, &got); err != nil {
			got.close()
			return func() { s.feed(life.Arrived{Err: err}) }
		}
		s.disk.lease = got.lease
		return func() { k.adopt(got) }
	})
}

func (k *socket) adopt(got received) {
	s, pool := k.session, k.session.pool
	if !s.screen.sized { // no terminal shows it, so it stays as it was
		s.screen.size, pool.terminal = image.Pt(got.term.Size()), cmp.Or(pool.terminal, got.Terminal)
	}
	k.close()
	k.listener = control.Adopt(pool.Loop, got.Socket, got.fds[1], k.handler())
	s.process.attach(panes.Adopt(pool.Loop, got.fds[0], got.Process, got.term, got.Unsent, s.process.handler()), got.agent)
	s.disk.checked = got.Record.ID
	k.resume()
	s.feed(life.Arrived{Carried: got.Unpack(), Keys: got.verdict.Typed(), Process: life.Process{Process: got.Process, Socket: got.Socket}})
	s.Refresh()
}

func (r *received) close() {
	for _, fd := range r.fds {
		_ = unix.Close(fd)
	}
	if r.lease != nil {
		_ = r.lease.Close()
	}
}

// receive is steps 1 and 3. It fills got in, and leaves there what is to be closed after an error. It blocks.
func (p *Pool) receive(r *request, got *received) error {
	// A parcel may take long to pack, but a window that is stalled shows at once.
	if _, err := control.Ask(context.Background(), r.from, control.Request{Trace: true}); errors.Is(err, life.ErrNoAnswer) {
		return err
	}
	giver, err := control.Dial(r.from, parcelLimit)
	if err != nil {
		return control.Unanswered(err)
	}
	defer giver.Close()
	if err = control.Send(giver, control.Request{Take: &r.take}); err == nil {
		got.fds, err = giver.ReceiveFiles()
	}
	if err == nil {
		got.Parcel, err = control.Receive[control.Parcel](giver)
	}
	switch {
	case err != nil:
		return control.Unanswered(err)
	case got.Code != "":
		return got.Code
	case got.Cause != "" || got.Format != control.HandoverFormat || len(got.fds) < 2:
		return life.ErrVersion
	}
	if got.term, err = vt.Restore(got.Screen, p.emulator); err != nil {
		return err
	}
	if got.agent, err = p.program(got.Shell).Adopt(got.Record, got.Agent); err != nil {
		return err
	}
	if len(got.fds) > 2 {
		file := os.NewFile(uintptr(got.fds[2]), "lease")
		got.fds = got.fds[:2]
		if got.lease, err = p.Store.AdoptLease(got.Record.ID, file); err != nil {
			_ = file.Close()
			return err
		}
	}
	// From here only the giver's word, or its death, decides: it may be slow.
	giver.Limit(0)
	_ = control.Send(giver, control.Verdict{Go: true})
	if got.verdict, err = control.Receive[control.Verdict](giver); err == nil && !got.verdict.Go {
		return life.ErrBusy
	}
	return nil
}
