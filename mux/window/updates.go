package window

import "github.com/parkmux/parkmux/panes/loop"

// updates is the way in for all that changes the window: commands, the host's
// events, timers and the results of slow work. Widgets are drawn again whenever
// its count has moved, so no part has to say that it has changed. Only a pane's
// own input and output go round it.
type updates struct {
	loop  *loop.Loop
	count uint64
	// closed drops whatever comes after the terminal has gone.
	closed bool
}

func (u *updates) apply(change func()) {
	if !u.closed {
		u.count++
		change()
	}
}

func (u *updates) timer(fire func()) *loop.Timer { return u.loop.NewTimer(func() { u.apply(fire) }) }

// async runs work off the loop, and applies its result.
func async[T any](u *updates, work func() T, done func(T)) { loop.Async(u.loop, work, later(u, done)) }

// later returns a callback for the host that applies its result.
func later[T any](u *updates, done func(T)) func(T) {
	return func(result T) { u.apply(func() { done(result) }) }
}

// laterWith is later for a result that comes with an error.
func laterWith[T any](u *updates, done func(T, error)) func(T, error) {
	return func(result T, err error) { u.apply(func() { done(result, err) }) }
}
