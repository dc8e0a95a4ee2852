package control

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/panes/loop"
	"golang.org/x/sys/unix"
)

// Handler serves a socket's requests on the loop. Each must be answered or closed.
type Handler struct {
	Request func(Request, *Conn)
	Call    func(hooks.Call)
}

// Listener serves a pane's socket on the loop.
type Listener struct {
	Path string

	loop    *loop.Loop
	fd      int
	watch   *loop.Watch
	handler Handler
	reading int    // connections whose request is still on its way
	paused  func() // waits for reading to reach 0
}

// Listen creates a socket.
func Listen(l *loop.Loop, path string, handler Handler) (*Listener, error) {
	syscall.ForkLock.RLock()
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	listener := Adopt(l, path, fd, handler)
	for _, step := range []func() error{
		func() error { return unix.SetNonblock(fd, true) },
		func() error { return unix.Bind(fd, &unix.SockaddrUnix{Name: path}) },
		func() error { return unix.Chmod(path, 0o600) },
		func() error { return unix.Listen(fd, 128) },
		listener.Resume,
	} {
		if err := step(); err != nil {
			listener.Close()
			return nil, &os.PathError{Op: "listen", Path: path, Err: err}
		}
	}
	return listener, nil
}

// Adopt takes on another process's Fd. It is paused until Resume.
func Adopt(l *loop.Loop, path string, fd int, handler Handler) *Listener {
	return &Listener{Path: path, loop: l, fd: fd, handler: handler}
}

// Reachable reports whether the socket's file is still there.
func (s *Listener) Reachable() bool { return unix.Access(s.Path, unix.F_OK) == nil }

// Fd returns the listening descriptor.
func (s *Listener) Fd() int { return s.fd }

// Resume accepts connections.
func (s *Listener) Resume() (err error) {
	s.watch, err = s.loop.Watch(s.fd, func(_, _ bool) { s.accept() })
	return err
}

// Pause leaves new connections waiting, and calls done once every earlier
// request has been served.
func (s *Listener) Pause(done func()) {
	s.watch.Stop()
	if s.reading == 0 {
		done()
	} else {
		s.paused = done
	}
}

// Release closes the socket in this process only.
func (s *Listener) Release() {
	s.watch.Stop()
	_ = unix.Close(s.fd)
}

// Close removes the socket.
func (s *Listener) Close() {
	_ = os.Remove(s.Path)
	s.Release()
}

func (s *Listener) accept() {
	fd, _, err := unix.Accept(s.fd) // children are forked on this goroutine, so none can inherit it
	if err != nil {
		return
	}
	unix.CloseOnExec(fd)
	s.reading++
	s.loop.Go(func() {
		serve := s.handler.read(os.NewFile(uintptr(fd), s.Path))
		s.loop.Post(func() {
			serve()
			if s.reading--; s.reading == 0 && s.paused != nil {
				done := s.paused
				s.paused = nil
				done()
			}
		})
	})
}

// read blocks until a connection's request has come, and returns how to serve it.
func (h Handler) read(file *os.File) (serve func()) {
	accepted, err := net.FileConn(file)
	_ = file.Close()
	if err != nil {
		return func() {}
	}
	conn := newConn(accepted.(*net.UnixConn))
	conn.Limit(silenceLimit)
	if first, _ := conn.reader.Peek(1); string(first) != "{" {
		if call, err := conn.receiveCall(); err == nil {
			return func() { h.Call(call) }
		}
	} else if request, err := Receive[Request](conn); err == nil {
		return func() { h.Request(request, conn) }
	}
	return conn.Close
}

// Sweep removes the sockets that killed processes left in a folder. It blocks.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir) // what stays now goes another time
	for _, entry := range entries {
		// A new one refuses too, between its bind and its listen.
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if conn, err := Dial(path, silenceLimit); err == nil {
			conn.Close()
		} else if errors.Is(err, unix.ECONNREFUSED) {
			_ = os.Remove(path)
		}
	}
}
