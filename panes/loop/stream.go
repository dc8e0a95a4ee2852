package loop

import (
	"errors"

	"golang.org/x/sys/unix"
)

const (
	// readBudget is the most that one stream reads in a turn, which bounds how
	// long a flood can delay a key.
	readBudget = 16 << 10
	// A read shorter than this has emptied the descriptor, so asking again
	// would only cost a system call.
	shortRead = 2 << 10
)

// Handler receives what happens on a Stream.
type Handler struct {
	Data func(p []byte) // p is only valid during the call
	End  func()         // the other side has gone; the stream has stopped
}

// Stream reads a non-blocking descriptor and writes to it without ever waiting.
// It does not own the descriptor.
type Stream struct {
	loop    *Loop
	fd      int
	handler Handler
	watch   *Watch // nil once stopped
	queued  []byte
	reading bool
}

// Stream starts reading fd.
func (l *Loop) Stream(fd int, h Handler) (*Stream, error) {
	s := &Stream{loop: l, fd: fd, handler: h}
	watch, err := l.Watch(fd, s.ready)
	if err != nil {
		return nil, err
	}
	s.watch = watch
	return s, nil
}

func (s *Stream) ready(readable, writable bool) {
	if writable && len(s.queued) > 0 {
		s.queued = s.queued[s.write(s.queued):]
		if len(s.queued) == 0 {
			s.queued = nil
			s.watch.wantWrite(false)
		}
	}
	if readable {
		s.Read()
	}
}

// Read hands on what is waiting, up to a budget, and reports whether there was any.
func (s *Stream) Read() bool {
	if s.reading {
		return false // its handler has not finished with the bytes before
	}
	// A handler may read another stream, which must not get the same buffer.
	buffer := s.loop.buffer
	if buffer == nil {
		buffer = make([]byte, readBudget)
	}
	s.reading, s.loop.buffer = true, nil
	defer func() { s.reading, s.loop.buffer = false, buffer }()

	total := 0
	for total < readBudget && s.watch != nil {
		n, err := read(s.fd, buffer)
		if notReady(err) {
			break
		}
		if err != nil || n == 0 {
			s.Stop()
			s.handler.End()
			break
		}
		// Each read is handed on by itself, so that the kernel refills a pty's
		// small buffer on another core meanwhile.
		s.handler.Data(buffer[:n])
		if total += n; n < shortRead || s.loop.hurried > 0 {
			break
		}
	}
	return total > 0
}

// Write sends p, or keeps what does not fit for later.
func (s *Stream) Write(p []byte) {
	if s.watch == nil || len(p) == 0 {
		return
	}
	if len(s.queued) == 0 {
		p = p[s.write(p):]
	}
	if len(p) > 0 {
		s.queued = append(s.queued, p...)
		s.watch.wantWrite(true)
	}
}

// write returns how much of p is dealt with. Bytes that can never be delivered
// count, as reading reports the end.
func (s *Stream) write(p []byte) int {
	n, err := write(s.fd, p)
	switch {
	case err == nil:
		return n
	case notReady(err):
		return 0
	}
	return len(p)
}

func notReady(err error) bool { return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) }

// Queued returns the bytes that are still waiting to be written.
func (s *Stream) Queued() []byte { return s.queued }

// Stop ends reading and writing.
func (s *Stream) Stop() {
	s.watch.Stop()
	s.watch = nil
}
