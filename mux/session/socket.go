package session

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
)

// socket is the pane's address, and the callers that wait there.
type socket struct {
	session   *Session
	listener  *control.Listener
	heartbeat *loop.Timer
	// taker is the other side of a hand-over from here.
	taker *control.Conn
}

func (k *socket) path() string {
	if k.listener == nil {
		return ""
	}
	return k.listener.Path
}

func (k *socket) open() error {
	if k.listener != nil && k.listener.Reachable() {
		return nil
	}
	k.close()
	pool := k.session.pool
	dir, err := pool.Store.SocketDir()
	if err == nil {
		k.listener, err = control.Listen(pool.Loop, filepath.Join(dir, randomName()), k.handler())
	}
	return err
}

func (k *socket) close() {
	if k.listener != nil {
		k.listener.Close()
		k.listener = nil
	}
}

func (k *socket) handler() control.Handler {
	return control.Handler{Request: k.serve, Call: func(call hooks.Call) {
		if agent := k.session.process.agent; agent != nil {
			agent.Serve(call)
		} else {
			call.Reply([]byte("{}"))
		}
	}}
}

func (k *socket) serve(r control.Request, conn *control.Conn) {
	s := k.session
	reply := func(result control.Result, err error) { conn.Reply(result, control.OutcomeOf(err, text.Describe)) }
	switch {
	case conn.Abandoned(): // it waited while this process was stopped
		conn.Close()
	case r.Take != nil:
		k.give(*r.Take, conn)
	default:
		s.serve(r, conn, reply)
		if k.heartbeat == nil {
			k.heartbeat = s.pool.Loop.NewTimer(k.beat)
		}
		k.heartbeat.Ensure(control.Heartbeat)
	}
}

// Serve takes a request as if it had come to the pane's socket, from a caller who hangs up when ctx ends.
func (s *Session) Serve(ctx context.Context, r control.Request, done func(control.Result, error)) {
	stop := func() bool { return true }
	id := s.serve(r, nil, func(result control.Result, err error) {
		stop()
		done(result, err)
	})
	if id != 0 {
		stop = context.AfterFunc(ctx, func() { s.pool.Loop.Post(func() { s.feed(life.Withdrawn{ID: id}) }) })
	}
}

// serve returns the request's id, if it has to wait.
func (s *Session) serve(r control.Request, caller *control.Conn, done func(control.Result, error)) life.RequestID {
	reply := func(err error) { done(control.Result{}, err) }
	switch {
	case r.Park != nil:
		return s.ask(*r.Park, &request{caller: caller, done: func(err error) { done(control.Result{Freed: s.Record().Freed}, err) }})
	case r.Edit != nil:
		return s.ask(*r.Edit, &request{caller: caller, done: reply})
	case r.Open != nil:
		s.emit(OpenAsked{*r.Open, reply})
	case r.Ring:
		s.emit(Rung{})
		reply(nil)
	case r.Trace:
		done(control.Result{Trace: s.machine.trace.String()}, nil)
	default:
		reply(life.ErrVersion)
	}
	return 0
}

func (k *socket) beat() {
	k.dropAbandoned()
	for _, r := range k.session.machine.requests {
		if r.caller != nil && r.take.Formats == nil {
			r.caller.KeepWaiting()
			k.heartbeat.Ensure(control.Heartbeat)
		}
	}
}

// dropAbandoned withdraws the requests whose callers have hung up.
func (k *socket) dropAbandoned() {
	var abandoned []life.RequestID
	for id, r := range k.session.machine.requests {
		if r.caller != nil && r.caller.Abandoned() {
			abandoned = append(abandoned, id)
		}
	}
	slices.Sort(abandoned)
	for _, id := range abandoned {
		k.session.feed(life.Withdrawn{ID: id})
	}
}
