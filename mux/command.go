package mux

import (
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
)

// Act makes one request from a process that has no panes, and returns its error once all is stored.
func Act(o Options, request func(c *client.Client, done func(error))) (err error) {
	l, err := loop.New()
	if err != nil {
		return err
	}
	defer l.Close()
	pool := session.NewPool(l, session.Options{Store: o.Store, Claude: o.Config.Claude, Self: o.Self}, unobserved{})
	answered := false
	request(&client.Client{Pool: pool, Here: func(*roster.Row) *session.Session { return nil }}, func(result error) {
		answered, err = true, result
	})
	for !answered || pool.Busy() {
		l.Turn()
	}
	return err
}

type unobserved struct{}

func (unobserved) Frame(*session.Session)                {}
func (unobserved) Output(*session.Session)               {}
func (unobserved) Event(*session.Session, session.Event) {}
