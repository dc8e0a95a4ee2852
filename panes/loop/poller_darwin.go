package loop

import "golang.org/x/sys/unix"

type poller struct {
	fd     int
	events [64]unix.Kevent_t
}

func (p *poller) open() (err error) {
	if p.fd, err = unix.Kqueue(); err != nil {
		return err
	}
	unix.CloseOnExec(p.fd)
	// The flag makes os.NewFile hand the queue to the runtime's poller. macOS
	// stores it and then reports that a queue has no such control.
	_ = unix.SetNonblock(p.fd, true)
	return nil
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

func (p *poller) ready(out []readiness, _ bool) []readiness {
	n, _ := unix.Kevent(p.fd, nil, p.events[:], &unix.Timespec{})
	for _, e := range p.events[:max(n, 0)] {
		out = append(out, readiness{int(e.Ident), e.Filter == unix.EVFILT_READ, e.Filter == unix.EVFILT_WRITE})
	}
	return out
}

func read(fd int, p []byte) (int, error) { return unix.Read(fd, p) }

func write(fd int, p []byte) (int, error) { return unix.Write(fd, p) }
