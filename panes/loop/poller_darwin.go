package loop

import (
	"time"

	"golang.org/x/sys/unix"
)

// poller waits in the kernel itself. The runtime cannot wait on a kqueue: it
// watches every descriptor for writing too, which a kqueue refuses.
type poller struct {
	fd     int
	events [64]unix.Kevent_t
}

func (p *poller) open() (err error) {
	if p.fd, err = unix.Kqueue(); err != nil {
		return err
	}
	unix.CloseOnExec(p.fd)
	return p.control(0, unix.EVFILT_USER, unix.EV_ADD|unix.EV_CLEAR)
}

func (p *poller) close() {
	_ = unix.Close(p.fd)
	p.fd = -1
}

// setDeadline ends a wait if t has passed. Later times are only set between waits.
func (p *poller) setDeadline(t time.Time) {
	if !t.IsZero() && time.Until(t) <= 0 {
		_, _ = unix.Kevent(p.fd, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
	}
}

func (p *poller) control(fd, filter, flags int) error {
	var change [1]unix.Kevent_t
	unix.SetKevent(&change[0], fd, filter, flags)
	_, err := unix.Kevent(p.fd, change[:], nil, nil)
	return err
}

func (p *poller) add(fd int) error { return p.control(fd, unix.EVFILT_READ, unix.EV_ADD) }

func (p *poller) remove(fd int) {
	_ = p.control(fd, unix.EVFILT_READ, unix.EV_DELETE)
	p.wantWrite(fd, false)
}

func (p *poller) wantWrite(fd int, on bool) {
	flags := unix.EV_DELETE
	if on {
		flags = unix.EV_ADD
	}
	_ = p.control(fd, unix.EVFILT_WRITE, flags)
}

func (p *poller) wait(out []readiness, deadline time.Time) []readiness {
	var timeout *unix.Timespec
	if !deadline.IsZero() {
		timeout = new(unix.NsecToTimespec(max(time.Until(deadline), 0).Nanoseconds()))
	}
	n, _ := unix.Kevent(p.fd, nil, p.events[:], timeout)
	for _, e := range p.events[:max(n, 0)] {
		if e.Filter != unix.EVFILT_USER {
			out = append(out, readiness{int(e.Ident), e.Filter == unix.EVFILT_READ, e.Filter == unix.EVFILT_WRITE})
		}
	}
	return out
}

func read(fd int, p []byte) (int, error) { return unix.Read(fd, p) }

func write(fd int, p []byte) (int, error) { return unix.Write(fd, p) }
