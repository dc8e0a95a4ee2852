package control

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/panes/loop"
	"golang.org/x/sys/unix"
)

// patience is how long a client may take to send its request or read the response.
const patience = 2 * time.Second

// Listener serves a pane's socket on the loop.
type Listener struct {
	Path string

	loop    *loop.Loop
	fd      int
	watch   *loop.Watch
	serve   func(Request, *Conn)
	reading int    // connections whose request is still on its way
	paused  func() // waits for reading to reach 0
}

// Listen creates a socket. serve is called on the loop, and must Reply or close.
func Listen(l *loop.Loop, path string, serve func(Request, *Conn)) (*Listener, error) {
	syscall.ForkLock.RLock()
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	listener := Adopt(l, path, fd, serve)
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
func Adopt(l *loop.Loop, path string, fd int, serve func(Request, *Conn)) *Listener {
	return &Listener{Path: path, loop: l, fd: fd, serve: serve}
}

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

// Pausing reports whether a Pause is still to call its done. There can be only one.
func (s *Listener) Pausing() bool { return s.paused != nil }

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
		conn, request := readRequest(os.NewFile(uintptr(fd), s.Path))
		s.loop.Post(func() {
			if conn != nil {
				s.serve(request, conn)
			}
			if s.reading--; s.reading == 0 && s.paused != nil {
				done := s.paused
				s.paused = nil
				done()
			}
		})
	})
}

func readRequest(file *os.File) (*Conn, Request) {
	accepted, err := net.FileConn(file)
	_ = file.Close()
	if err != nil {
		return nil, Request{}
	}
	conn := newConn(accepted.(*net.UnixConn))
	conn.Limit(patience)
	request, err := Receive[Request](conn)
	if err != nil {
		conn.Close()
		return nil, Request{}
	}
	return conn, request
}

// Reply answers a request and ends the conversation. It does not block: a
// response is far smaller than a socket's buffer.
func (c *Conn) Reply(response Response) {
	c.Limit(patience)
	_ = Send(c, response) // a client that has gone needs no answer
	c.Close()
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
		if conn, err := Dial(path, patience); err == nil {
			conn.Close()
		} else if errors.Is(err, unix.ECONNREFUSED) {
			_ = os.Remove(path)
		}
	}
}
