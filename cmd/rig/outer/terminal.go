// Package outer plays the terminal that a user sits at. It runs a program on a
// pty, emulates what the program draws, answers its queries, and can misbehave
// as real terminals do: stop reading, or vanish.
package outer

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/parkmux/parkmux/panes/vt"
	"golang.org/x/sys/unix"
)

// Options describes a terminal.
type Options struct {
	Cols, Rows int
	// Light chooses dark text on white.
	Light bool
}

// Chunk is the output that one read brought.
type Chunk struct {
	At   time.Time
	Data []byte
}

// Terminal is a terminal with a program in it. It is safe for concurrent use.
type Terminal struct {
	cmd     *exec.Cmd
	master  *os.File
	drained chan struct{}
	exited  chan struct{}

	mu       sync.Mutex
	changed  sync.Cond // of input, stalled or closed
	emulator *vt.Terminal
	theme    *vt.Host
	events   []vt.Event
	output   []Chunk
	emulated int // how many chunks the emulator has seen
	input    []byte
	barriers barriers
	deferred bool
	stalled  bool
	closed   bool
}

// Start runs cmd as the leader of a new session, with the terminal as its
// controlling one. The caller must Close it.
func Start(cmd *exec.Cmd, options Options) (*Terminal, error) {
	t := &Terminal{cmd: cmd, drained: make(chan struct{}), exited: make(chan struct{})}
	t.changed.L = &t.mu
	t.emulator, t.theme = newEmulator(options), theme(options.Light)
	blocking, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(options.Cols), Rows: uint16(options.Rows)})
	if err != nil {
		return nil, err
	}
	if t.master, err = nonBlocking(blocking); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	go t.read()
	go t.write()
	go t.wait()
	return t, nil
}

// nonBlocking trades a file for one that Close can interrupt, as a hang-up needs.
func nonBlocking(file *os.File) (*os.File, error) {
	defer file.Close()
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), file.Name()), nil
}

func (t *Terminal) read() {
	defer close(t.drained)
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		chunk := Chunk{time.Now(), bytes.Clone(buffer[:n])}
		t.mu.Lock()
		for t.stalled && !t.closed {
			t.changed.Wait()
		}
		t.output = append(t.output, chunk)
		t.emulate()
		t.mu.Unlock()
	}
}

// write is apart from Send so that a program which does not read blocks nobody.
func (t *Terminal) write() {
	for {
		t.mu.Lock()
		for len(t.input) == 0 && !t.closed {
			t.changed.Wait()
		}
		input := t.input
		t.input = nil
		t.mu.Unlock()
		if _, err := t.master.Write(input); err != nil {
			return
		}
	}
}

func (t *Terminal) wait() {
	_ = t.cmd.Wait() // The status tells.
	select {
	case <-t.drained:
	case <-time.After(time.Second): // Another process still has the pty open.
	}
	close(t.exited)
}

// update changes the terminal's state and lets its goroutines know.
func (t *Terminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.changed.Broadcast()
}

// Send queues bytes for the program, as if typed.
func (t *Terminal) Send(input string) {
	t.update(func() {
		t.input = append(t.input, input...)
		t.barriers.inputs++
	})
}

// SetReading stops or resumes reading. While it is stopped, the program's writes
// block once the pty is full.
func (t *Terminal) SetReading(reading bool) { t.update(func() { t.stalled = !reading }) }

// Output returns the output so far. The caller must not change it.
func (t *Terminal) Output() []Chunk {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output
}

// Raw returns the output so far, in one piece.
func (t *Terminal) Raw() []byte { return Join(t.Output()) }

// Join returns the data of chunks in one piece.
func Join(chunks []Chunk) (data []byte) {
	for _, chunk := range chunks {
		data = append(data, chunk.Data...)
	}
	return data
}

// Resize changes the size, and so sends SIGWINCH.
func (t *Terminal) Resize(cols, rows int) error {
	t.update(func() {
		t.emulator.Resize(cols, rows)
		t.barriers.inputs++
	})
	return t.control(func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

// Cooked reports whether the pty echoes and edits lines, as a program must leave it.
func (t *Terminal) Cooked() (cooked bool, err error) {
	err = t.control(func(fd int) error {
		settings, err := unix.IoctlGetTermios(fd, getTermios)
		cooked = err == nil && settings.Lflag&(unix.ECHO|unix.ICANON) == unix.ECHO|unix.ICANON
		return err
	})
	return cooked, err
}

// control lends the descriptor. File.Fd would make it blocking.
func (t *Terminal) control(use func(fd int) error) error {
	conn, err := t.master.SyscallConn()
	if err != nil {
		return err
	}
	if closed := conn.Control(func(fd uintptr) { err = use(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// HangUp closes the window. The screen can still be read.
func (t *Terminal) HangUp() {
	_ = t.master.Close()
	t.update(func() { t.closed = true })
}

// Close hangs up, kills the program and waits for it.
func (t *Terminal) Close() {
	_ = t.Signal(syscall.SIGKILL) // It may have ended.
	t.HangUp()
	<-t.exited
}

// PID is the program's process id.
func (t *Terminal) PID() int { return t.cmd.Process.Pid }

// Signal signals the program alone, not its group.
func (t *Terminal) Signal(signal syscall.Signal) error { return t.cmd.Process.Signal(signal) }

// Exited is closed once the program has ended and its output has been read.
func (t *Terminal) Exited() <-chan struct{} { return t.exited }

// Status returns the program's [ExitStatus], or -1 while it runs.
func (t *Terminal) Status() int {
	select {
	case <-t.exited:
		return ExitStatus(t.cmd.ProcessState)
	default:
		return -1
	}
}

// State says in words whether the program runs.
func (t *Terminal) State() string {
	if status := t.Status(); status >= 0 {
		return fmt.Sprint("exited with status ", status)
	}
	return "running"
}

// ExitStatus is what a shell would report: 128 plus the signal, if one ended the process.
func ExitStatus(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
