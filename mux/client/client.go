// Package client is the one way to act on a session, whether it is in this
// process, in another, parked, or outside parkmux.
//
// Whoever owns the session runs the request through its life cycle. For one that
// has no owner, the client becomes the owner for as long as the request takes.
package client

import (
	"context"
	"errors"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
)

// Client belongs to its pool's loop, where it calls each done exactly once.
// A request whose context ends first has no effect, unless it is past undoing.
type Client struct {
	Pool *session.Pool
	// Here returns the session of a row if this process has a pane for it.
	Here func(*roster.Row) *session.Session
	// Terminal names this process's, for one that loses a pane to it.
	Terminal func() string
}

// Forcible reports whether force would get a park past its error.
func Forcible(err error) bool {
	return errors.Is(err, life.ErrRefused) || errors.Is(err, life.ErrOutside)
}

// Park stops a session, and gives done the memory freed.
func (c *Client) Park(ctx context.Context, row *roster.Row, park life.Park, done func(freed uint64, err error)) {
	if row.Outside {
		c.parkOutside(ctx, *row, park, done)
		return
	}
	c.send(ctx, row, control.Request{Park: &park}, func(result control.Result, err error) { done(result.Freed, err) })
}

// Edit changes a session's pin, note or name.
func (c *Client) Edit(ctx context.Context, row *roster.Row, edit life.Edit, done func(error)) {
	if row.Outside {
		done(life.ErrUnmanaged)
		return
	}
	c.send(ctx, row, control.Request{Edit: &edit}, func(_ control.Result, err error) { done(err) })
}

// Trace gives done a session's recent events: those of its pane, or else those that were stored as it stopped.
func (c *Client) Trace(ctx context.Context, row *roster.Row, done func(trace string, err error)) {
	c.send(ctx, row, control.Request{Trace: true}, func(result control.Result, err error) {
		if err != nil || result.Trace != "" {
			done(result.Trace, err)
			return
		}
		stored, err := c.Pool.Store.Trace(row.Record.ID)
		done(string(stored), err)
	})
}

// Ring asks the window that runs a session to draw the user's attention.
func (c *Client) Ring(ctx context.Context, row *roster.Row, done func(error)) {
	loop.Async(c.Pool.Loop, func() error {
		_, err := control.Ask(ctx, row.Socket, control.Request{Ring: true})
		return err
	}, done)
}

// Wake starts a pane's session again. The pane's own events tell how that goes.
func (c *Client) Wake(s *session.Session, consent hooks.Consent) {
	s.Ask(life.Wake{Consent: consent}, nil)
}

// CancelWake leaves a waking session parked, with what was typed at it.
func (c *Client) CancelWake(s *session.Session) { s.Ask(life.CancelWake{}, nil) }

// CancelPark takes back a park that waits for its blockers to go.
func (c *Client) CancelPark(s *session.Session) { s.Ask(life.CancelPark{}, nil) }

// Take brings the process at a socket into a stopped pane, which keeps what is
// typed meanwhile. whole is set if all of that window's panes are being taken.
// The error is life.ErrNotRunning if the session has stopped since.
func (c *Client) Take(socket string, into *session.Session, whole, attended bool, done func(error)) {
	into.Take(socket, control.Take{Where: c.Terminal(), Whole: whole}, attended, done)
}
