package control

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/parkmux/parkmux/mux/life"
	"golang.org/x/sys/unix"
)

const (
	// maxTraffic bounds what one connection may send. A pane with a full
	// scrollback is a few megabytes.
	maxTraffic = 1 << 30
	maxFiles   = 3
	// A pane that has a request says so every Heartbeat, and counts as stalled after silenceLimit.
	Heartbeat    = 250 * time.Millisecond
	silenceLimit = 3 * time.Second
)

// Conn is one conversation on a pane's socket. Its calls block.
type Conn struct {
	conn    *net.UnixConn
	reader  *bufio.Reader
	decoder *json.Decoder
}

func newConn(conn *net.UnixConn) *Conn {
	reader := bufio.NewReader(io.LimitReader(conn, maxTraffic))
	return &Conn{conn, reader, json.NewDecoder(reader)}
}

// Dial connects to a pane. The whole conversation must end within limit.
func Dial(path string, limit time.Duration) (*Conn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	c := newConn(conn)
	c.Limit(limit)
	return c, nil
}

// Ask sends a request and waits for its result, for as long as the pane says that
// it is coming. If Ask gives up, the pane drops the request unless it is past undoing.
func Ask(ctx context.Context, path string, request Request) (Result, error) {
	c, err := Dial(path, silenceLimit)
	if err != nil {
		return Result{}, Unanswered(err)
	}
	defer c.Close()
	defer context.AfterFunc(ctx, c.Close)()
	for err = Send(c, request); err == nil; c.Limit(silenceLimit) {
		var answer response
		if answer, err = Receive[response](c); err == nil && !answer.Pending {
			return answer.Result, answer.Err()
		}
	}
	if ctx.Err() != nil {
		return Result{}, life.ErrCancelled
	}
	return Result{}, Unanswered(err)
}

// Unanswered tells a pane that has gone from one that is stalled.
func Unanswered(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, unix.EAGAIN) {
		return life.ErrNoAnswer
	}
	return life.ErrMoved
}

// Answers reports whether a pane still listens on a socket.
func Answers(path string) bool {
	conn, err := Dial(path, silenceLimit)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// Reply answers a request and ends the conversation. It does not block: a
// response is far smaller than a socket's buffer.
func (c *Conn) Reply(result Result, outcome Outcome) {
	c.Limit(silenceLimit)
	_ = Send(c, response{Result: result, Outcome: outcome}) // a client that has gone needs no answer
	c.Close()
}

// KeepWaiting tells the caller that its answer is coming. It is due every Heartbeat.
func (c *Conn) KeepWaiting() {
	c.Limit(silenceLimit)
	_ = Send(c, response{Pending: true})
}

// Abandoned reports whether the caller has hung up.
func (c *Conn) Abandoned() (abandoned bool) {
	raw, err := c.conn.SyscallConn()
	return err != nil || raw.Control(func(fd uintptr) {
		n, _, err := unix.Recvfrom(int(fd), make([]byte, 1), unix.MSG_PEEK|unix.MSG_DONTWAIT)
		abandoned = n == 0 && err == nil || errors.Is(err, unix.ECONNRESET)
	}) != nil || abandoned
}

// Limit gives the rest of the conversation this long, or for ever if it is 0.
func (c *Conn) Limit(limit time.Duration) {
	var deadline time.Time
	if limit > 0 {
		deadline = time.Now().Add(limit)
	}
	_ = c.conn.SetDeadline(deadline)
}

// Close ends the conversation.
func (c *Conn) Close() { _ = c.conn.Close() }

// Send writes one message.
func Send[T any](c *Conn, message T) error { return json.NewEncoder(c.conn).Encode(message) }

// Receive reads one message.
func Receive[T any](c *Conn) (T, error) {
	var message T
	err := c.decoder.Decode(&message)
	return message, err
}

// SendFiles passes descriptors, or none. They stay open here too. It must come
// before any message in that direction.
func (c *Conn) SendFiles(fds ...int) error {
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	_, _, err := c.conn.WriteMsgUnix([]byte{'\n'}, rights, nil)
	return err
}

// ReceiveFiles returns the descriptors of a SendFiles.
func (c *Conn) ReceiveFiles() ([]int, error) {
	rights := make([]byte, unix.CmsgSpace(maxFiles*4))
	_, n, flags, _, err := c.conn.ReadMsgUnix(make([]byte, 1), rights)
	if err != nil || n == 0 {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(rights[:n])
	if err != nil {
		return nil, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if flags&unix.MSG_CTRUNC != 0 {
		err = errors.Join(err, unix.EMFILE)
	}
	return fds, err
}
