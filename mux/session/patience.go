package session

import (
	"errors"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/policy"
)

// A reply is on the screen a moment before its turn has ended, and a prompt
// before its wake has. A park by hand waits that out.
const (
	turnPatience   = 400 * time.Millisecond
	endingPatience = 3 * time.Second // once the end is known to be near
	patienceTick   = 15 * time.Millisecond
)

// retryAfter is the pause between the tries of a park that fails with no terminal.
const retryAfter = time.Minute

func (s *Session) parkPatiently(request control.Park, asked time.Time, done func(uint64, error)) {
	s.park(&parking{Park: request, done: func(freed uint64, err error) {
		if err == nil || time.Since(asked) >= s.patienceFor(err) {
			done(freed, err)
			return
		}
		s.host.Loop.After(patienceTick, func() { s.parkPatiently(request, asked, done) })
	}})
}

// patienceFor returns how long a park may wait for the cause of its error to pass.
func (s *Session) patienceFor(err error) time.Duration {
	nearlyAwake := s.waking != nil && s.waking.dialogAt.IsZero()
	if nearlyAwake || s.phase == Live && s.exchanging() {
		return endingPatience
	}
	refusal, refused := errors.AsType[*Refusal](err)
	switch {
	case !refused || slices.ContainsFunc(refusal.Blockers, outlastsTurn):
		return 0
	case s.run.Tracker.TurnEnding():
		return endingPatience
	}
	return turnPatience
}

func outlastsTurn(b policy.Blocker) bool {
	return b != policy.BlockerWorking && b != policy.BlockerUnsaved
}

// ParkWhenClear parks the session as soon as nothing but a pin stands in the way.
// A nil request takes that back.
func (s *Session) ParkWhenClear(request *control.Park) {
	s.run.WhenClear = request
	s.Refresh()
	s.emit(Changed{})
}

func (s *Session) parkIfClear() {
	request := s.run.WhenClear
	if request == nil {
		return
	}
	s.Park(*request, func(_ uint64, err error) {
		if _, refused := errors.AsType[*Refusal](err); err == nil || refused {
			return
		}
		s.run.WhenClear = nil
		s.emit(Failed{err})
		if s.host.Headless { // nobody sees the error, and a full disk may get room again
			s.host.Loop.After(retryAfter, func() {
				if s.phase == Live && s.run.WhenClear == nil {
					s.ParkWhenClear(request)
				}
			})
		}
	})
}
