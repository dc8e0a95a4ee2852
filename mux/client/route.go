package client

import (
	"context"
	"errors"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
)

// maxHops bounds how often a request follows a session that changes hands under it.
const maxHops = 4

type reply func(control.Result, error)

// send brings a request to the session's owner.
func (c *Client) send(ctx context.Context, row *roster.Row, request control.Request, done reply) {
	hops, tried := 0, map[string]bool{}
	var answered reply
	seek := func() {
		loop.Async(c.Pool.Loop, func() []string { return roster.Addresses(c.Pool.Store, row.Record.ID) }, func(addresses []string) {
			for _, address := range addresses {
				if !tried[address] {
					tried[address] = true
					c.sendTo(ctx, address, request, answered)
					return
				}
			}
			s := c.Pool.Unshown(row.Record)
			serve(ctx, s, request, func(result control.Result, err error) {
				s.Drop()
				answered(result, err)
			})
		})
	}
	answered = func(result control.Result, err error) {
		live, elsewhere := errors.AsType[*session.LiveElsewhere](err)
		changedHands := errors.Is(err, life.ErrMoved) || elsewhere && !live.Row.Outside
		if hops++; changedHands && hops < maxHops && row.Record.ID != "" && ctx.Err() == nil {
			seek()
		} else {
			done(result, err)
		}
	}
	switch s := c.Here(row); {
	case s != nil:
		serve(ctx, s, request, answered)
	case row.Socket != "":
		c.sendTo(ctx, row.Socket, request, answered)
	default:
		seek()
	}
}

func (c *Client) sendTo(ctx context.Context, address string, request control.Request, done reply) {
	var result control.Result
	loop.Async(c.Pool.Loop, func() (err error) {
		result, err = control.Ask(ctx, address, request)
		return err
	}, func(err error) { done(result, err) })
}

// serve is sendTo for a session of this process.
func serve(ctx context.Context, s *session.Session, request control.Request, done reply) {
	if ctx.Err() != nil {
		done(control.Result{}, life.ErrCancelled)
		return
	}
	s.Serve(ctx, request, done)
}
