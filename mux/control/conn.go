package control

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxTraffic bounds what one connection may send. A pane with a full
	// scrollback is a few megabytes.
	maxTraffic = 1 << 30
	maxFiles   = 3
)

// Conn is one conversation on a pane's socket. Its calls block.
type Conn struct {
	conn    *net.UnixConn
	decoder *json.Decoder
}

func newConn(conn *net.UnixConn) *Conn {
	return &Conn{conn, json.NewDecoder(io.LimitReader(conn, maxTraffic))}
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

// Call sends one request and returns its response.
func Call(path string, request Request, limit time.Duration) (Response, error) {
	c, err := Dial(path, limit)
	if err != nil {
		return Response{}, err
	}
	defer c.Close()
	if err := Send(c, request); err != nil {
		return Response{}, err
	}
	return Receive[Response](c)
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
