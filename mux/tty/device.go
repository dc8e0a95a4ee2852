package tty

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// ErrNotTerminal is returned by Open when standard input is not a terminal.
var ErrNotTerminal = errors.New("standard input is not a terminal")

// Name returns the name of the terminal on standard input, as ps shows it, or "".
func Name() string { return nameOf(unix.Stdin) }

func nameOf(fd int) string {
	for _, path := range deviceNames(fd) {
		path, _ = filepath.EvalSymlinks(path)
		if name, ok := strings.CutPrefix(path, "/dev/"); ok {
			return name
		}
	}
	return ""
}

// device is a non-blocking descriptor for a terminal in raw mode.
type device struct {
	fd     int
	cooked *term.State
	// borrowed is set when the descriptor shares its flags with the shell's,
	// which was blocking and must be so again.
	borrowed bool
}

func openDevice(stdin int) (device, error) {
	if !term.IsTerminal(stdin) {
		return device{}, ErrNotTerminal
	}
	d, err := reopen(stdin)
	if err != nil {
		return device{}, fmt.Errorf("open the terminal: %w", err)
	}
	if d.cooked, err = term.MakeRaw(d.fd); err != nil {
		d.release()
		unix.Close(d.fd)
		return device{}, fmt.Errorf("put the terminal in raw mode: %w", err)
	}
	return d, nil
}

func reopen(stdin int) (device, error) {
	for _, name := range deviceNames(stdin) {
		if fd, err := unix.Open(name, unix.O_RDWR|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0); err == nil {
			return device{fd: fd}, nil
		}
	}
	return borrow(stdin)
}

// borrow is the last resort, for `su -c`: the terminal is another user's and
// not the controlling one, so no name opens it.
func borrow(stdin int) (device, error) {
	flags, err := unix.FcntlInt(uintptr(stdin), unix.F_GETFL, 0)
	if err != nil {
		return device{}, err
	}
	fd, err := unix.FcntlInt(uintptr(stdin), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return device{}, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return device{}, err
	}
	return device{fd: fd, borrowed: flags&unix.O_NONBLOCK == 0}, nil
}

// release gives the terminal back as it was. Failing means that it has hung up.
func (d device) release() {
	if d.cooked != nil {
		_ = term.Restore(d.fd, d.cooked)
	}
	if d.borrowed {
		_ = unix.SetNonblock(d.fd, false)
	}
}

// patience is how long a terminal may go without reading, or take to answer.
const patience = 500 * time.Millisecond

// write reports whether the terminal took all of p.
func (d device) write(p []byte) bool {
	deadline := time.Now().Add(patience)
	for len(p) > 0 {
		n, err := unix.Write(d.fd, p)
		if n > 0 {
			p, deadline = p[n:], time.Now().Add(patience)
		} else if !d.retry(err, true, deadline) {
			return false
		}
	}
	return true
}

func (d device) readByte(deadline time.Time) (byte, bool) {
	var b [1]byte
	for time.Now().Before(deadline) {
		n, err := unix.Read(d.fd, b[:])
		if n == 1 {
			return b[0], true
		}
		if !d.retry(err, false, deadline) {
			break
		}
	}
	return 0, false
}

// retry waits until a read or write that failed with err is worth another try.
// It uses select because poll does not work on macOS's terminals.
func (d device) retry(err error, writing bool, deadline time.Time) bool {
	left := time.Until(deadline)
	if left <= 0 || d.fd >= unix.FD_SETSIZE || !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
		return false
	}
	var readable, writable unix.FdSet
	if writing {
		writable.Set(d.fd)
	} else {
		readable.Set(d.fd)
	}
	timeout := unix.NsecToTimeval(left.Nanoseconds())
	_, err = unix.Select(d.fd+1, &readable, &writable, nil, &timeout)
	return err == nil || errors.Is(err, unix.EINTR)
}
