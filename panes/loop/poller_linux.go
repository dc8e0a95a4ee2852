package loop

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls on the path of every key and frame are raw. None of them can block,
// and an ordinary call wakes the runtime's monitor thread, which costs more
// than the work itself.

// busyTurns is how many turns may pass without waiting before the runtime gets
// a chance to notice. Raw system calls hide a flood from it, and it would never
// poll the descriptors that other goroutines wait on.
const busyTurns = 32

type poller struct {
	fd     int
	file   *os.File // fd, which the runtime waits on
	conn   syscall.RawConn
	poll   func(uintptr) bool
	busy   int
	found  []readiness
	events [64]unix.EpollEvent
}

func (p *poller) open() (err error) {
	if p.fd, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return err
	}
	if err := unix.SetNonblock(p.fd, true); err != nil { // makes os.NewFile hand it to the runtime's poller
		return err
	}
	p.file = os.NewFile(uintptr(p.fd), "poller")
	p.poll = func(uintptr) bool {
		p.busy++
		p.found = p.ready(p.found, p.busy%busyTurns == 0)
		if len(p.found) == 0 {
			p.busy = 0
		}
		return len(p.found) > 0
	}
	p.conn, err = p.file.SyscallConn()
	return err
}

func (p *poller) close() { _ = p.file.Close() }

func (p *poller) setDeadline(t time.Time) { _ = p.file.SetReadDeadline(t) }

// wait needs no deadline, as the runtime has it from setDeadline.
func (p *poller) wait(empty []readiness, _ time.Time) []readiness {
	p.found = empty
	if p.conn.Read(p.poll) != nil {
		p.poll(0) // a passed deadline skips the poll, and must not starve input
	}
	return p.found
}

func (p *poller) control(op, fd int, events uint32) error {
	return unix.EpollCtl(p.fd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}

func (p *poller) add(fd int) error { return p.control(unix.EPOLL_CTL_ADD, fd, unix.EPOLLIN) }

func (p *poller) remove(fd int) { _ = p.control(unix.EPOLL_CTL_DEL, fd, 0) }

func (p *poller) wantWrite(fd int, on bool) {
	events := uint32(unix.EPOLLIN)
	if on {
		events |= unix.EPOLLOUT
	}
	_ = p.control(unix.EPOLL_CTL_MOD, fd, events)
}

func (p *poller) ready(out []readiness, tellRuntime bool) []readiness {
	var n int
	if tellRuntime {
		n, _ = unix.EpollWait(p.fd, p.events[:], 0)
	} else {
		r, _, _ := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd),
			uintptr(unsafe.Pointer(&p.events[0])), uintptr(len(p.events)), 0, 0, 0)
		n = int(r)
	}
	for _, e := range p.events[:max(n, 0)] {
		out = append(out, readiness{int(e.Fd), e.Events&^unix.EPOLLOUT != 0, e.Events&unix.EPOLLOUT != 0})
	}
	return out
}

func read(fd int, p []byte) (int, error) { return transfer(unix.SYS_READ, fd, p) }

func write(fd int, p []byte) (int, error) { return transfer(unix.SYS_WRITE, fd, p) }

func transfer(call uintptr, fd int, p []byte) (int, error) {
	n, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
