package host

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// Client acts on a session wherever it is: here, in another window, parked or
// outside parkmux. Each done is called on the loop, at once or later.
type Client struct {
	loop         *loop.Loop
	store        *store.Store
	sessions     *Sessions
	terminalName func() string
}

// Park stops a session, and gives done the memory freed.
func (c *Client) Park(row *roster.Row, request control.Park, done func(freed uint64, err error)) {
	switch s := c.sessions.Find(row); {
	case s == nil:
		target, freed := *row, uint64(0)
		loop.Async(c.loop, func() (err error) {
			target.Complete()
			freed, err = session.ParkRow(c.store, target, request)
			return err
		}, func(err error) { done(freed, err) })
	case request.WhenClear:
		s.ParkWhenClear(&request)
		done(0, nil)
	default:
		s.Park(request, done)
	}
}

// Edit changes a session's pin, note or name.
func (c *Client) Edit(row *roster.Row, edit control.Edit, done func(error)) {
	if s := c.sessions.Find(row); s != nil {
		s.Edit(edit)
		done(nil)
		return
	}
	loop.Async(c.loop, func() error { return session.EditRow(c.store, *row, edit) }, done)
}

// Ring asks the window that has a session to draw the user's attention.
func (c *Client) Ring(row *roster.Row, done func(error)) {
	loop.Async(c.loop, func() error {
		_, err := session.Ask(row.Socket, control.Request{Ring: true})
		return err
	}, done)
}

// CanTake reports whether a live session is in a pane of some other parkmux.
func (c *Client) CanTake(row *roster.Row) bool {
	here := c.sessions.Find(row)
	return row.Socket != "" && (here == nil || here.Socket() != row.Socket)
}

// Take brings a session here from another parkmux. It replaces standIn, or if
// that is nil, any stopped session here that stands for it.
func (c *Client) Take(row *roster.Row, standIn *session.Session, done func(*session.Session, error)) {
	c.sessions.runner.Take(row.Socket, control.Take{Where: c.terminalName()}, func(s *session.Session, err error) {
		if err == nil {
			if standIn == nil {
				standIn = c.sessions.Find(&roster.Row{Facts: row.Facts, Pane: s.Key})
			}
			c.sessions.receive(s, standIn)
		}
		done(s, err)
	})
}

// takeWithLayout is Take for one of the panes of a window that is taken whole.
func (c *Client) takeWithLayout(socket string, done func(*session.Session, error)) {
	c.sessions.runner.Take(socket, control.Take{Where: c.terminalName(), Whole: true}, done)
}
