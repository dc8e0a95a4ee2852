package session

import (
	"errors"
	"image"
	"os"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
	"golang.org/x/sys/unix"
)

// A hand-over has four steps:
//
//  1. The taker asks, naming the formats that it reads.
//  2. The giver stops reading the pane, and sends its descriptors and state.
//  3. The taker rebuilds the pane, still without reading, and says that it is ready.
//  4. The giver lets go and says so, or says that it has gone on after all.
//
// Only one side ever reads the pty. Whoever outlives the other keeps the pane,
// except that a taker that dies after step 4 leaves the session interrupted.
const (
	handoverFormat = 1
	// handoverLimit is how long a pane may stand still for a taker.
	handoverLimit = 5 * time.Second
)

// parcel is a pane in transit. The pty, the socket and the lease, if there is
// one, go with it in that order.
type parcel struct {
	Error    string          `json:"error,omitzero"`
	Format   int             `json:"format"`
	Key      layout.PaneID   `json:"key"`
	Shell    bool            `json:"shell"`
	Record   store.Record    `json:"record"`
	Process  procmem.Process `json:"process"`
	Socket   string          `json:"socket"`
	Run      run             `json:"run"`
	Screen   []byte          `json:"screen"`
	Unsent   []byte          `json:"unsent"`
	Held     string          `json:"held"`
	Terminal *vt.Host        `json:"terminal"`
}

// signal is the message of steps 3 and 4.
type signal struct {
	Go bool `json:"go"`
}

func (s *Session) give(take control.Take, conn *control.Conn) {
	refuse := func(err error) {
		s.host.Loop.Go(func() {
			defer conn.Close()
			if conn.SendFiles() == nil {
				_ = control.Send(conn, parcel{Error: text.Describe(err)})
			}
		})
	}
	switch {
	case !slices.Contains(take.Formats, handoverFormat):
		refuse(text.HandoverVersion.Err())
		return
	case !s.movable() || s.socket.Pausing(): // the latter for another taker
		refuse(text.HandoverBusy.Err())
		return
	}
	s.host.pending++
	s.socket.Pause(func() {
		if !s.movable() { // one of the last requests began a park
			s.host.pending--
			refuse(text.HandoverBusy.Err())
			s.resumeSocket()
			return
		}
		s.send(conn, take)
	})
}

func (s *Session) movable() bool { return s.phase == Live && !s.exchanging() }

func (s *Session) send(conn *control.Conn, take control.Take) {
	s.reclaimEcho()
	s.phase = Moving
	master, unsent := s.pane.Pause()
	fds := []int{master, s.socket.Fd()}
	contents := parcel{
		Format: handoverFormat, Key: s.Key, Shell: s.Shell, Record: s.Record, Process: s.pane.Process,
		Socket: s.socket.Path, Run: s.run, Screen: s.pane.Term.Snapshot(), Unsent: unsent, Held: s.input.held,
		Terminal: s.host.terminal,
	}
	s.ledger.do(func() error {
		defer conn.Close()
		conn.Limit(handoverLimit)
		if s.ledger.lease != nil {
			fds = append(fds, int(s.ledger.lease.File().Fd()))
		}
		err := conn.SendFiles(fds...)
		if err == nil {
			err = control.Send(conn, contents)
		}
		var ready signal
		if err == nil {
			ready, err = control.Receive[signal](conn)
		}
		conn.Limit(handoverLimit)
		// A taker that has died cannot be told, and then the pane stays.
		if err = errors.Join(err, control.Send(conn, ready)); err != nil || !ready.Go {
			return errors.Join(err, text.HandoverBusy.Err())
		}
		_ = s.ledger.release() // the taker's descriptor keeps the lock
		return nil
	}, func(err error) {
		s.host.pending--
		if err == nil {
			s.input.held = "" // it has gone with the pane
			s.detach(true)
			s.phase = Gone
			s.emit(Moved{take})
			return
		}
		if s.pane != nil {
			s.resume()
		}
	})
}

func (s *Session) resume() {
	s.phase = Live
	if err := s.pane.Resume(); err != nil {
		s.emit(Failed{err})
	}
	s.resumeSocket()
	s.Resize(s.size)
	s.Refresh()
	s.save()
	s.checkpoint.Set(checkpointAfter)
	if s.run.Worked {
		s.rest.Set(restAfter)
	}
}

func (s *Session) resumeSocket() {
	if s.socket == nil {
		return
	}
	if err := s.socket.Resume(); err != nil {
		s.emit(Failed{err})
	}
}

// received is a parcel that is ours.
type received struct {
	parcel
	term  *vt.Terminal
	fds   []int
	lease *store.Lease
}

func (r *received) close() {
	for _, fd := range r.fds {
		_ = unix.Close(fd)
	}
	if r.lease != nil {
		_ = r.lease.Close()
	}
}

// Take brings the pane that listens on socket into this process.
func (h *Host) Take(socket string, request control.Take, done func(*Session, error)) {
	h.pending++
	var r received
	loop.Async(h.Loop, func() error {
		err := h.receive(socket, request, &r)
		if err != nil {
			r.close()
		}
		return err
	}, func(err error) {
		h.pending--
		if err != nil {
			done(nil, text.NotTaken.Wrap(err))
			return
		}
		s := h.newSession(r.Key, image.Pt(r.term.Size()))
		s.Shell, s.Record, s.run, s.input.held, s.ledger.lease = r.Shell, r.Record, r.Run, r.Held, r.lease
		if h.terminal == nil && h.Headless {
			h.terminal = r.Terminal
		}
		s.attach(panes.Adopt(h.Loop, r.fds[0], r.Process, r.term, r.Unsent, s.paneHandler()),
			control.Adopt(h.Loop, r.Socket, r.fds[1], s.serve))
		if request := s.run.WhenClear; !h.Headless && request != nil && request.Reason != store.ByHand {
			s.run.WhenClear = nil // it was only waiting for someone to come back
		}
		s.phase = Moving
		done(s, nil)
		s.resume()
		s.emit(Arrived{})
	})
}

// receive fills r in, and leaves there what is to be closed after an error. It blocks.
func (h *Host) receive(socket string, request control.Take, r *received) error {
	conn, err := control.Dial(socket, handoverLimit+askMargin)
	if err != nil {
		return err
	}
	defer conn.Close()
	request.Formats = []int{handoverFormat}
	if err := control.Send(conn, control.Request{Take: &request}); err != nil {
		return err
	}
	if r.fds, err = conn.ReceiveFiles(); err != nil {
		return err
	}
	if r.parcel, err = control.Receive[parcel](conn); err != nil {
		return err
	}
	switch {
	case r.Error != "":
		return text.Quoted.Err(r.Error)
	case r.Format != handoverFormat || len(r.fds) < 2:
		return text.HandoverVersion.Err()
	}
	if r.term, err = vt.Restore(r.Screen, h.emulatorOptions()); err != nil {
		return err
	}
	if len(r.fds) > 2 {
		file := os.NewFile(uintptr(r.fds[2]), "lease")
		r.fds = r.fds[:2]
		if r.lease, err = h.Store.AdoptLease(r.Record.ID, file); err != nil {
			_ = file.Close()
			return err
		}
	}
	// From here only the giver's word, or its death, decides: it may be slow.
	conn.Limit(0)
	_ = control.Send(conn, signal{Go: true})
	if verdict, err := control.Receive[signal](conn); err == nil && !verdict.Go {
		return text.HandoverBusy.Err()
	}
	return nil
}
