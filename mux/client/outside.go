package client

import (
	"context"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// parkOutside stops a process whose screen parkmux cannot see, and so whose draft
// it cannot save. That takes a transcript to wake from, and force unless no terminal shows it.
func (c *Client) parkOutside(ctx context.Context, row roster.Row, park life.Park, done func(uint64, error)) {
	loop.Async(c.Pool.Loop, func() roster.Row {
		row.Complete()
		return row
	}, func(row roster.Row) {
		allowed := park.Force || row.Unwatched && park.Reason == store.ByHand
		switch blockers := policy.ByHand(policy.Blockers(row.Facts)); {
		case allowed && !park.Force && len(blockers) > 0:
			done(0, &life.Failure{Code: life.ErrRefused, Blockers: blockers})
			return
		case !allowed:
			done(0, &life.Failure{Code: life.ErrOutside, Blockers: blockers})
			return
		case row.Unsaved:
			done(0, &life.Failure{Code: life.ErrRefused, Blockers: []policy.Blocker{policy.BlockerUnsaved}})
			return
		}
		s, err := c.Pool.Foreign(row.Record)
		if err != nil {
			done(0, life.ErrNotStopped.Because(err))
			return
		}
		serve(ctx, s, control.Request{Park: &park}, func(result control.Result, err error) {
			s.Drop()
			done(result.Freed, err)
		})
	})
}
