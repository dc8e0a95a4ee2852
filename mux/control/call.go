package control

import (
	"cmp"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/procmem"
)

// A mod can only speak HTTP. Its calls are single POSTs of known length, for
// which net/http would add megabytes to every parkmux and time to every hook.

const (
	maxCallSize = 64 << 20
	// callLimit is the most that a stalled parkmux can hold a command hook up.
	callLimit = time.Second
)

// Call posts to a pane's socket as the plugin does, and returns the reply's body.
func Call(socket, path string, body []byte) ([]byte, error) {
	c, err := Dial(socket, callLimit)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := c.sendHTTP("POST "+path+" HTTP/1.1", body); err != nil {
		return nil, err
	}
	_, reply, err := c.receiveHTTP()
	return reply, err
}

func (c *Conn) receiveCall() (hooks.Call, error) {
	caller, err := c.caller()
	if err != nil {
		return hooks.Call{}, err
	}
	start, body, err := c.receiveHTTP()
	path, _, _ := strings.Cut(strings.TrimPrefix(start, "POST "), " ")
	return hooks.Call{Caller: caller, Path: path, Body: body, Reply: func(reply []byte) {
		go func() { // a long reply to a stalled program would block
			c.Limit(time.Minute)
			_ = c.sendHTTP("HTTP/1.1 200 OK", reply)
			c.Close()
		}()
	}}, err
}

// caller asks the kernel, since anything that a request says of its sender could be inherited.
func (c *Conn) caller() (procmem.Process, error) {
	raw, err := c.conn.SyscallConn()
	if err != nil {
		return procmem.Process{}, err
	}
	pid := 0
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil || err != nil {
		return procmem.Process{}, cmp.Or(controlErr, err)
	}
	return procmem.Find(pid)
}

func (c *Conn) sendHTTP(start string, body []byte) error {
	_, err := c.conn.Write(fmt.Appendf(nil, "%s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", start, len(body), body))
	return err
}

func (c *Conn) receiveHTTP() (start string, body []byte, err error) {
	reader := textproto.NewReader(c.reader)
	if start, err = reader.ReadLine(); err != nil {
		return "", nil, err
	}
	header, err := reader.ReadMIMEHeader()
	if err != nil {
		return "", nil, err
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil || size < 0 || size > maxCallSize {
		return "", nil, fmt.Errorf("a length of %q", header.Get("Content-Length"))
	}
	body = make([]byte, size)
	_, err = io.ReadFull(c.reader, body)
	return start, body, err
}
