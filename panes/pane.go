// Package panes runs one program on one pty and keeps its screen.
//
// A Pane belongs to the goroutine of its loop. It never assumes that it is the
// program's parent, so it can be passed to another process.
package panes

import (
	"context"
	"os"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"golang.org/x/sys/unix"
)

const (
	// frameTimeout is how long a program may hold back drawing with mode 2026.
	frameTimeout = 200 * time.Millisecond
	// Replies are dropped while this much input is unread: whoever asked is not listening.
	maxUnread = 1 << 20
	// drainReads bounds the draining of a pty that something keeps filling.
	drainReads = 64
)

// Handler receives what a pane's program does.
type Handler struct {
	// Frame is called between two frames of one read: the screen is whole now,
	// and may not be at the next Output.
	Frame  func()
	Output func()
	Event  func(vt.Event)
	Exit   func(Exit)
}

// Exit is how a program ended.
type Exit struct {
	// Known is false if the program was another process's child.
	Known bool
	// Status is what a shell would report.
	Status int
}

// Pane is a program and its screen.
type Pane struct {
	Term    *vt.Terminal
	Process procmem.Process

	loop     *loop.Loop
	handler  Handler
	master   int // -1 once closed
	stream   *loop.Stream
	paused   bool
	unsent   []byte // input that waits for Resume
	exit     *Exit  // an exit that waits for Resume
	longSync *loop.Timer
	unwatch  context.CancelFunc
}

// Start runs a command on a new pty of term's size.
func Start(l *loop.Loop, command Command, term *vt.Terminal, h Handler) (*Pane, error) {
	master, pid, err := spawn(command, term)
	if err != nil {
		return nil, err
	}
	process, _ := procmem.Find(pid) // it fails only if the program has exited already
	p := newPane(l, master, process, term, h)
	l.Go(func() {
		_ = process.Wait(context.Background()) // unlike wait4, this holds no thread
		exit := reap(pid)
		l.Post(func() { p.exited(exit) })
	})
	if err := p.Resume(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Adopt takes on the pane that another process paused. It stays paused until Resume.
func Adopt(l *loop.Loop, master int, process procmem.Process, term *vt.Terminal, unsent []byte, h Handler) *Pane {
	p := newPane(l, master, process, term, h)
	p.unsent = unsent
	ctx, cancel := context.WithCancel(context.Background())
	p.unwatch = cancel
	l.Go(func() {
		if process.Wait(ctx) == nil {
			l.Post(func() { p.exited(Exit{}) })
		}
	})
	return p
}

// Foreign stands for a program on some other terminal. It shows nothing, and reports nothing.
func Foreign(process procmem.Process) *Pane {
	return &Pane{Term: vt.New(1, 1, vt.Options{}), Process: process, master: -1, paused: true}
}

func newPane(l *loop.Loop, master int, process procmem.Process, term *vt.Terminal, h Handler) *Pane {
	p := &Pane{Term: term, Process: process, loop: l, handler: h, master: master, paused: true, unwatch: func() {}}
	p.longSync = l.NewTimer(func() {
		term.EndSync()
		h.Output()
	})
	return p
}

func reap(pid int) Exit {
	var status syscall.WaitStatus
	for {
		_, err := syscall.Wait4(pid, &status, 0, nil)
		switch {
		case err == syscall.EINTR:
		case err != nil:
			return Exit{}
		case status.Signaled():
			return Exit{Known: true, Status: 128 + int(status.Signal())}
		default:
			return Exit{Known: true, Status: status.ExitStatus()}
		}
	}
}

func (p *Pane) output(data []byte) {
	for {
		data = data[p.Term.WriteFrame(data):]
		if len(data) == 0 {
			break
		}
		p.longSync.Stop()
		p.handler.Frame()
	}
	if p.Term.Modes().Sync {
		p.longSync.Ensure(frameTimeout)
	} else {
		p.longSync.Stop()
	}
	p.reply()
	for _, event := range p.Term.TakeEvents() {
		p.handler.Event(event)
	}
	p.handler.Output()
}

func (p *Pane) reply() {
	if replies := p.Term.TakeReplies(); replies != nil && len(p.stream.Queued()) < maxUnread {
		p.Send(replies)
	}
}

func (p *Pane) exited(exit Exit) {
	switch {
	case p.master < 0:
	case p.paused:
		p.exit = &exit
	default:
		p.Drain()
		p.Close()
		p.handler.Exit(exit)
	}
}

// Drain takes in all that the program has written so far.
func (p *Pane) Drain() {
	for range drainReads {
		if p.paused || !p.stream.Read() {
			return
		}
	}
}

// Send gives input to the program. It never waits.
func (p *Pane) Send(input []byte) {
	if p.paused {
		p.unsent = append(p.unsent, input...)
	} else {
		p.stream.Write(input)
	}
}

// SetHost tells the pane about the outer terminal.
func (p *Pane) SetHost(host vt.Host) {
	p.Term.SetHost(host)
	if !p.paused {
		p.reply()
	}
}

// Resize changes the size of the screen and tells the program.
func (p *Pane) Resize(cols, rows int) {
	if oldCols, oldRows := p.Term.Size(); (cols != oldCols || rows != oldRows) && p.master >= 0 {
		p.Term.Resize(cols, rows)
		_ = setSize(p.master, p.Term) // it fails only once the program has gone
	}
}

// Busy reports whether the program has put another in the foreground, as a shell does.
func (p *Pane) Busy() bool {
	group, err := unix.IoctlGetInt(p.master, unix.TIOCGPGRP)
	return err == nil && group > 0 && group != p.Process.PID
}

// Pause stops reading and writing, so that Term is the whole state. It returns
// the pty's descriptor and the input that the program has not taken yet.
func (p *Pane) Pause() (master int, unsent []byte) {
	if !p.paused {
		p.paused, p.unsent = true, p.stream.Queued()
		p.stream.Stop()
		p.longSync.Stop()
	}
	return p.master, p.unsent
}

// Resume goes on reading and writing.
func (p *Pane) Resume() error {
	stream, err := p.loop.Stream(p.master, loop.Handler{Data: p.output, End: func() {}})
	if err != nil {
		return err
	}
	p.stream, p.paused = stream, false
	p.Send(p.unsent)
	p.unsent = nil
	if exit := p.exit; exit != nil {
		p.loop.Post(func() { p.exited(*exit) })
	}
	return nil
}

// Close lets go of the pty. That hangs the program up, unless another process
// holds the pty too. Nothing is reported after it.
func (p *Pane) Close() {
	if p.master >= 0 {
		p.Pause()
		p.unwatch()
		_ = unix.Close(p.master)
		p.master = -1
	}
}

func setSize(master int, term *vt.Terminal) error {
	cols, rows := term.Size()
	err := unix.IoctlSetWinsize(master, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	return os.NewSyscallError("set the pty's size", err)
}
