// Package life is one session's life cycle, as a pure function.
//
// Step reads no clock or file, starts nothing and words nothing. A driver runs
// the effects that it returns, and feeds their results back as events. Any of
// them may be late, fail, or be cut off by a crash.
//
// An event only changes what is known. What to do next is then worked out from
// the whole state, so that no order of events can skip a step.
// docs/architecture.md has the diagram.
package life

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// State is a session. Step never changes one in place.
type State struct {
	Phase  Phase
	Record store.Record
	// Shell marks a pane that has no conversation, and so is never stored or parked.
	Shell bool
	// Report is the last word of the process, and zero while there is none.
	Report hooks.Report
	Outbox Outbox
	// Deferred is a park that waits for its blockers to go.
	Deferred *Park
	// Unseen is set from the end of a turn until the user has looked.
	Unseen bool

	keyboard keyboard
	disk     disk
	order    order
	waiting  []Asked // oldest first
	// deferredAt is when Deferred is to be tried, and zero while it has blockers.
	deferredAt time.Time
	alarm      time.Time
	tickets    Ticket
}

// Process is what a record says of a running session.
type Process struct {
	procmem.Process
	Socket string
}

// Started returns a session whose first process has just been started.
func Started(record store.Record, shell bool, process Process, now time.Time) State {
	s := step{State: State{Phase: Live{}, Record: record, Shell: shell}, now: now}
	s.attach(process)
	return s.State
}

// Stored returns a stopped session, as it was read from the store.
func Stored(record store.Record, shell bool, draft store.Draft) State {
	return State{Phase: Stopped{}, Record: record, Shell: shell, Outbox: Outbox{Restored: draft}, disk: disk{record: record, draft: draft}}
}

// Step is the whole life cycle.
func Step(state State, event Event, now time.Time) (State, []Effect) {
	s := step{State: state, now: now}
	if typed, ok := event.(Typed); ok && s.passesKeys() {
		s.pass(typed.Key) // the fast path: nothing else can follow from it
		return s.State, s.effects
	}
	event.apply(&s)
	for s.moved = true; s.moved; {
		s.moved, s.due = false, time.Time{}
		s.serveRequests()
		s.Phase.advance(&s)
	}
	if !s.due.Equal(s.alarm) {
		s.alarm = s.due
		s.emit(SetTimer{s.due})
	}
	return s.State, s.effects
}

// step is a Step under way.
type step struct {
	State
	now     time.Time
	effects []Effect
	// moved calls for another look at the state.
	moved bool
	// due is the first time at which something changes by itself.
	due time.Time
}

func (s *step) enter(phase Phase) { s.Phase, s.moved = phase, true }

func (s *step) emit(effect Effect) { s.effects = append(s.effects, effect) }

func (s *step) publish(news News) { s.emit(Publish{news}) }

// reached reports whether a time has come, and otherwise asks for a Tick then.
func (s *step) reached(t time.Time) bool {
	if !s.now.Before(t) {
		return true
	}
	if s.due.IsZero() || t.Before(s.due) {
		s.due = t
	}
	return false
}

func (s *step) attach(process Process) {
	r := &s.Record
	r.PID, r.ProcStart, r.Socket, r.LastUsed = process.PID, process.Start, process.Socket, s.now
	s.Report = hooks.Report{Facts: hooks.FactsOf(*r)}
}
