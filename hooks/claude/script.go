package claude

import (
	"iter"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/plugin"
)

// answerLimit is far above the few milliseconds that Claude Code takes, for a machine that swaps.
const answerLimit = 3 * time.Second

// script is an order under way. It is a coroutine on the loop, so that steps
// which each wait for Claude Code read in the order that they happen.
type script struct {
	*agent
	pause   func(struct{}) bool
	next    func() (struct{}, bool)
	stop    func()
	running bool
	entered bool // its Enter has been sent
	err     error
	done    func(error)
}

func (a *agent) Do(order hooks.Order, done func(error)) {
	s := &script{agent: a, done: done}
	s.next, s.stop = iter.Pull(func(pause func(struct{}) bool) {
		s.pause = pause
		switch order := order.(type) {
		case hooks.Settle:
			s.err = s.settle()
		case hooks.Put:
			s.err = s.put(order.Draft)
		case hooks.Submit:
			s.err = s.submit()
		}
	})
	a.underWay = s
	a.lookIn(0)
}

// resume runs the script until it has to wait again. A nil one does nothing.
func (s *script) resume() {
	if s == nil || s.running {
		return
	}
	s.running = true
	_, paused := s.next()
	if s.running = false; !paused && s.underWay == s {
		s.underWay = nil
		s.pane.Changed()
		s.done(s.err)
	}
}

// abandon ends the script without a result.
func (s *script) abandon() {
	if s == nil {
		return
	}
	if s.underWay = nil; !s.running {
		s.stop()
	}
}

// await pauses until a condition holds, and reports whether it came to within the limit.
func (s *script) await(limit time.Duration, holds func() bool) bool {
	for began := time.Now(); s.underWay == s; {
		if holds() {
			return true
		}
		if !s.within(limit, began) || !s.pause(struct{}{}) {
			break
		}
	}
	return false
}

// ask has the mod carry out an order, and returns its refusal, if any.
func (s *script) ask(order plugin.Order) (refusal string, err error) {
	answered := false
	id := s.mod.order(order, func(why string) { refusal, answered = why, true })
	if !s.await(answerLimit, func() bool { return answered }) {
		s.mod.withdraw(id)
		return "", hooks.ErrNoAnswer
	}
	return refusal, nil
}

// send gives Claude Code input, provided that its prompt has the keyboard, and waits for the effect.
func (s *script) send(input string, effect func() bool) error {
	if s.underWay != s || s.view.stage != hooks.Ready {
		return hooks.ErrCovered
	}
	s.pane.Send([]byte(input))
	if !s.await(answerLimit, func() bool { return effect() || s.view.stage == hooks.Dialog }) || !effect() {
		return hooks.ErrNoAnswer
	}
	return nil
}
