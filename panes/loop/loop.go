// Package loop runs descriptors, timers and the results of slow work on one
// goroutine, so that the state they touch needs no locks and a key reaches its
// pane without waking a second thread.
//
// Only Post and Go may be called from other goroutines.
package loop

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// hurriedTurns lasts a few milliseconds under a flood.
const hurriedTurns = 64

// Loop is an event loop. Its owner calls Turn until it is done.
type Loop struct {
	poller  poller
	ready   []readiness
	hurried int // turns left
	watches map[int]*Watch
	timers  []*Timer // soonest first
	buffer  []byte   // shared by all streams; nil while one has it

	mu       sync.Mutex
	posted   []func()
	deadline time.Time
}

type readiness struct {
	fd                 int
	readable, writable bool
}

// New returns an empty loop.
func New() (*Loop, error) {
	l := &Loop{watches: map[int]*Watch{}}
	if err := l.poller.open(); err != nil {
		return nil, fmt.Errorf("event loop: %w", err)
	}
	return l, nil
}

// Close releases the loop. Work that is still running is never reported.
func (l *Loop) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.poller.close()
}

// Turn waits until something happens and runs all that is then due.
func (l *Loop) Turn() {
	var next time.Time
	if len(l.timers) > 0 {
		next = l.timers[0].due
	}
	l.mu.Lock()
	if len(l.posted) == 0 {
		l.setDeadline(next)
	}
	deadline := l.deadline
	l.mu.Unlock()
	l.ready = l.poller.wait(l.ready[:0], deadline)

	l.hurried = max(l.hurried-1, 0)
	for _, r := range l.ready {
		if w := l.watches[r.fd]; w != nil {
			w.ready(r.readable, r.writable)
		}
	}
	l.runPosted()
	for now := time.Now(); len(l.timers) > 0 && !l.timers[0].due.After(now); {
		t := l.timers[0]
		t.Stop()
		t.fire()
	}
	l.runPosted() // what those have posted, so that a turn ends with its notifications delivered
}

func (l *Loop) runPosted() {
	l.mu.Lock()
	posted := l.posted
	l.posted = nil
	l.mu.Unlock()
	for _, f := range posted {
		f()
	}
}

func (l *Loop) setDeadline(t time.Time) {
	if !t.Equal(l.deadline) {
		l.deadline = t
		l.poller.setDeadline(t)
	}
}

// Hurry keeps the next turns short, so that the answer to a key does not wait
// behind a flood. That costs the flood a fifth of its speed meanwhile.
func (l *Loop) Hurry() { l.hurried = hurriedTurns }

// Post runs f on the loop.
func (l *Loop) Post(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.posted = append(l.posted, f)
	l.setDeadline(time.Unix(1, 0))
}

// Go runs work on a goroutine of its own. A panic there is raised again on the
// loop, whose owner can restore the terminal.
func (l *Loop) Go(work func()) {
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				report := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
				l.Post(func() { panic(report) })
			}
		}()
		work()
	}()
}

// Async runs work off the loop and hands its result to done on the loop.
func Async[T any](l *Loop, work func() T, done func(T)) {
	l.Go(func() {
		result := work()
		l.Post(func() { done(result) })
	})
}

// Timer calls a function on the loop, once each time it is set.
type Timer struct {
	loop *Loop
	fire func()
	due  time.Time // zero while not set
}

// NewTimer returns a timer that is not set.
func (l *Loop) NewTimer(fire func()) *Timer { return &Timer{loop: l, fire: fire} }

// After returns a timer that is set to fire after d.
func (l *Loop) After(d time.Duration, fire func()) *Timer {
	t := l.NewTimer(fire)
	t.Set(d)
	return t
}

// Set makes t fire after d, in place of any earlier setting.
func (t *Timer) Set(d time.Duration) {
	t.Stop()
	t.due = time.Now().Add(d)
	at, _ := slices.BinarySearchFunc(t.loop.timers, t.due, func(other *Timer, due time.Time) int {
		return other.due.Compare(due)
	})
	t.loop.timers = slices.Insert(t.loop.timers, at, t)
}

// Ensure sets t unless it is set already.
func (t *Timer) Ensure(d time.Duration) {
	if !t.Pending() {
		t.Set(d)
	}
}

// Pending reports whether t is set. A nil timer is not.
func (t *Timer) Pending() bool { return t != nil && !t.due.IsZero() }

// Stop unsets t.
func (t *Timer) Stop() {
	if t.Pending() {
		at := slices.Index(t.loop.timers, t)
		t.loop.timers = slices.Delete(t.loop.timers, at, at+1)
		t.due = time.Time{}
	}
}

// Watch reports on one descriptor for as long as it is ready.
type Watch struct {
	loop    *Loop
	fd      int
	ready   func(readable, writable bool)
	writing bool
}

// Watch calls ready whenever fd can be read. A call may be spurious.
func (l *Loop) Watch(fd int, ready func(readable, writable bool)) (*Watch, error) {
	if err := l.poller.add(fd); err != nil {
		return nil, fmt.Errorf("event loop: %w", err)
	}
	w := &Watch{loop: l, fd: fd, ready: ready}
	l.watches[fd] = w
	return w, nil
}

func (w *Watch) wantWrite(on bool) {
	if w.writing != on {
		w.writing = on
		w.loop.poller.wantWrite(w.fd, on)
	}
}

// Stop ends the watch. It must come before the descriptor is closed, because
// another process may hold a copy that keeps it registered.
func (w *Watch) Stop() {
	if w != nil && w.loop.watches[w.fd] == w {
		delete(w.loop.watches, w.fd)
		w.loop.poller.remove(w.fd)
	}
}
