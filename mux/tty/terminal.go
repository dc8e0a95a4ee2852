// Package tty looks after the outer terminal: its descriptor, its modes and what
// is known about it.
//
// Only Restore reads or writes. The other methods append to a buffer, which the
// caller must write in order, and the caller passes the terminal's answers to
// Reply. Restore and Close may be called from any goroutine; the rest from one.
package tty

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/parkmux/parkmux/panes/vt"
)

// Terminal is the terminal that parkmux was started in.
type Terminal struct {
	device   device
	notifier notifier
	inTmux   bool
	barriers bool

	answers answers
	askedAt time.Time
	modes   vt.Modes
	title   string
	// notices counts notifications, to give each an id.
	notices int

	// What Restore needs, which is all that another goroutine may look at.
	changes    atomic.Uint32
	unanswered atomic.Int32
	leave      sync.Once
	close      sync.Once
}

// change is something that Restore undoes only if it was done, because some
// terminals take the undoing sequence for another.
type change uint32

const (
	entered change = 1 << iota
	pushedKitty
	setOtherKeys
	setTitle
	showedProgress
	// chatty marks a terminal that answers, and was asked for reports that need
	// no key press, so that some may be on their way at any time.
	chatty
)

func (t *Terminal) note(c change)     { t.changes.Or(uint32(c)) }
func (t *Terminal) did(c change) bool { return change(t.changes.Load())&c != 0 }

// Open puts the terminal on standard input in raw mode.
func Open() (*Terminal, error) { return open(unix.Stdin, os.Getenv) }

func open(stdin int, getenv func(string) string) (*Terminal, error) {
	d, err := openDevice(stdin)
	if err != nil {
		return nil, err
	}
	return &Terminal{device: d, notifier: notifierFor(getenv), inTmux: getenv("TMUX") != "", barriers: getenv(BarrierVariable) != ""}, nil
}

// Fd returns a non-blocking descriptor for reading, writing, epoll and kqueue.
func (t *Terminal) Fd() int { return t.device.fd }

// Size returns the size in cells, taking 80 and 24 for what the terminal does not tell.
func (t *Terminal) Size() (cols, rows int) {
	cols, rows, _ = term.GetSize(t.device.fd)
	if cols <= 0 {
		cols = 80
	}
	if rows <= 0 {
		rows = 24
	}
	return cols, rows
}

// Enter appends what takes over the screen and asks the terminal about itself.
func (t *Terminal) Enter(buf []byte) []byte {
	t.note(entered)
	buf = append(buf, "\x1b[?1049h\x1b[?7l\x1b[22;0t"+plainInput+"\x1b[?1004h\x1b[?2031h"...)
	if t.barriers {
		buf = append(buf, BarriersOn...)
	}
	return t.ask(buf, "\x1b[?u\x1b[?996n")
}

// Restore gives the terminal back as Open found it, with farewell written on
// the main screen. The terminal is still raw then, so lines must end in CRLF.
// It gives up on a terminal that does not read or answer in time.
// Only the first call does anything; the descriptor stays open until Close.
func (t *Terminal) Restore(farewell []byte) {
	t.leave.Do(func() {
		defer t.device.release()
		if !t.did(entered) || t.silence() && t.device.write(t.appendLeave(nil)) {
			t.device.write(farewell)
		}
	})
}

// Close closes the descriptor without writing to it, as suits a terminal that
// has hung up. Restore does nothing afterwards.
func (t *Terminal) Close() error {
	t.leave.Do(t.device.release)
	var err error
	t.close.Do(func() { err = unix.Close(t.device.fd) })
	return err
}

// silence turns all reports off and swallows those still on their way. It comes
// before the screen is left, so that nothing typed for the shell is swallowed.
func (t *Terminal) silence() bool {
	// CAN ends any sequence that a frame cut short has left open.
	buf := []byte("\x18\x1b[?2026l\x1b[?1004l\x1b[?2031l" + plainInput)
	if t.barriers { // before the last query, so that a barrier on its way is swallowed too
		buf = append(buf, BarriersOff...)
	}
	if t.did(pushedKitty) {
		buf = append(buf, "\x1b[<u"...)
	}
	if t.did(setOtherKeys) {
		buf = append(buf, "\x1b[>4m"...)
	}
	waiting, limit := t.unanswered.Load(), patience
	if t.did(chatty) || t.barriers {
		buf = append(buf, askAttributes...)
		waiting, limit = waiting+1, roundTrip // a later answer would reach the shell
	}
	if !t.device.write(buf) {
		return false
	}
	// Byte by byte, to leave whatever follows the last answer for the shell.
	var sequence []byte
	for deadline := time.Now().Add(limit); waiting > 0; {
		b, ok := t.device.readByte(deadline)
		if !ok {
			break
		}
		if b == '\x1b' {
			sequence = sequence[:0]
		}
		if sequence = append(sequence, b); isAttributes(string(sequence)) {
			waiting--
			sequence = sequence[:0]
		}
	}
	return true
}

func (t *Terminal) appendLeave(buf []byte) []byte {
	if t.did(showedProgress) {
		buf = t.Progress(buf, "")
	}
	if t.did(setTitle) { // For terminals that keep no stack of titles.
		buf = append(buf, osc("0;")...)
	}
	return append(buf, "\x1b[23;0t\x1b]8;;\x1b\\\x1b[m\x1b[0 q\x1b[?1049l\x1b[?7h\x1b[?25h"...)
}
