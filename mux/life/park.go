package life

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/store"
)

const (
	// A reply is on the screen a moment before its turn has ended. A park by hand waits that out.
	turnPatience   = 400 * time.Millisecond
	endingPatience = 3 * time.Second // once the end is known to be near, or the turn may not exist
	// parkRetry is the pause between the tries of a park that nobody is there to repeat.
	parkRetry = time.Minute
)

func (park Park) serve(s *step, asked *Asked) verdict {
	if s.Shell && !park.leaves() {
		return answered(ErrShell)
	}
	switch p := s.Phase.(type) {
	case Live:
		return s.beginPark(asked, park)
	case Stopping:
		if p.Cause == ByPark && !asked.begun { // it shares the success of the one under way
			s.Record.Note, asked.begun = cmp.Or(park.Note, s.Record.Note), true
		}
	case Waking:
		atDialog := s.Report.Stage == hooks.Dialog
		if park.leaves() || park.Force && atDialog {
			asked.begun = true
			s.failWake(nil)
		} else if atDialog {
			return answered(refused(policy.BlockerBlocked))
		}
	case Stopped:
		switch {
		case park.leaves() && !s.storeTyping(asked):
		case park.leaves() || asked.begun:
			return answered(nil)
		default:
			return answered(ErrNotRunning)
		}
	}
	return later
}

func (s *step) beginPark(asked *Asked, park Park) verdict {
	switch {
	case s.Shell:
		s.stop(ByPark, nil)
		return later
	case park.WhenClear:
		s.deferPark(park, time.Time{})
		return answered(nil)
	case s.delivering():
		return later
	}
	err := s.check(park)
	if err == nil && s.Record.ID == "" {
		s.stop(ByExit, nil)
		return later
	}
	// Only the capture can tell whether the last keys have left a draft that can be saved.
	if blockers := BlockersOf(err); err == nil || s.keyboard.unsettled && slices.Equal(blockers, []policy.Blocker{policy.BlockerDraft}) {
		s.holdKeys()
		s.disk.tryAgain()
		s.enter(Parking{Stage: Capturing, By: *asked, Since: s.now})
		s.tell(hooks.Settle{})
		return later
	}
	if park.Reason == store.ByHand && !s.reached(asked.since.Add(s.patienceFor(err))) {
		return later
	}
	s.parkFailed(*asked, err)
	return answered(err)
}

// BlockersOf returns those that an error names.
func BlockersOf(err error) []policy.Blocker {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f.Blockers
	}
	return nil
}

// PassesWithTurn reports whether an error is a refusal that the end of a turn would lift.
func PassesWithTurn(err error) bool {
	return errors.Is(err, ErrRefused) && !slices.ContainsFunc(BlockersOf(err), func(b policy.Blocker) bool {
		return b != policy.BlockerWorking && b != policy.BlockerUnsaved
	})
}

func outlastsActivity(b policy.Blocker) bool {
	return b != policy.BlockerWorking && b != policy.BlockerBlocked && b != policy.BlockerUnsaved
}

func (s State) patienceFor(err error) time.Duration {
	switch {
	case s.Report.Hooks && slices.Equal(BlockersOf(err), []policy.Blocker{policy.BlockerBackground}): // most are brief
		return endingPatience
	case s.Report.Presumed && !slices.ContainsFunc(BlockersOf(err), outlastsActivity):
		return endingPatience
	case !PassesWithTurn(err) || s.Report.Limited:
		return 0
	case s.Report.TurnEnding:
		return endingPatience
	}
	return turnPatience
}

// parkFailed keeps trying a park that nobody is there to ask for again.
func (s *step) parkFailed(asked Asked, err error) {
	park := asked.Request.(Park)
	wasDeferred := asked.ID == 0
	switch {
	case errors.Is(err, ErrRefused) && (wasDeferred || park.Reason == store.HangUp):
		s.deferPark(park, time.Time{})
	case park.Reason == store.HangUp || wasDeferred && park.leaves():
		s.deferPark(park, s.now.Add(parkRetry))
	case wasDeferred:
		s.Deferred = nil
		s.publish(Failed{err})
	}
}

func (s *step) deferPark(park Park, notBefore time.Time) {
	park.WhenClear = false
	s.Deferred, s.deferredAt, s.moved = &park, notBefore, true
}

func (s *step) tryDeferred() {
	switch {
	case s.Deferred == nil || s.awaits(is[Park]):
	case s.check(*s.Deferred) != nil:
		s.deferredAt = time.Time{}
	case s.deferredAt.IsZero():
		s.deferredAt, s.moved = s.now.Add(state.RestAfter), true
	case s.reached(s.deferredAt):
		s.deferredAt = time.Time{}
		s.enqueue(Asked{Request: *s.Deferred})
	}
}

func (p Parking) captured(s *step, err error) {
	// Claude Code answers nothing while it waits for an editor.
	park := p.By.Request.(Park)
	if err != nil && !park.Force && (!park.unattended() || s.Report.Stage != hooks.Dialog && s.now.Before(park.Until)) {
		p.abort(s, refused(policy.BlockerUnknown))
		return
	}
	p.Stage = Captured
	s.enter(p)
}

// advance checks the blockers again at every step, the last time just before the signal.
func (p Parking) advance(s *step) {
	park := p.By.Request.(Park)
	if p.Stage == Capturing {
		return
	}
	switch err := s.check(park); {
	case err != nil && s.disk.busy == nil && park.Reason == store.ByHand && s.now.Before(p.By.since.Add(s.patienceFor(err))):
		s.enter(Live{}) // the request waits on
	case err != nil && s.disk.busy == nil:
		p.abort(s, err)
	case s.disk.err != nil && park.unattended() && (!s.draftUnstored() || !s.now.Before(park.Until)):
		// The store may never work, and the conversation is in the program's own files.
		s.markStopped(park.Reason, p.Since)
		s.stop(ByPark, nil)
	case s.disk.err != nil:
		p.abort(s, ErrNotRecorded.Because(s.disk.err))
	case !s.leased():
	case s.worthStoring() && (p.Stage == Captured || s.draftUnstored()):
		p.Stage = Recording
		s.Phase = p
		s.persistAll(true, Keep)
	default:
		s.markStopped(park.Reason, p.Since)
		s.stop(ByPark, nil)
	}
}

func (p Parking) abort(s *step, err error) {
	s.enter(Live{})
	s.parkFailed(p.By, err)
	s.answer(func(a Asked) bool { return a.ID == p.By.ID && is[Park](a.Request) }, err)
}
