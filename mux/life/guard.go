package life

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/store"
)

func (s State) facts() policy.Facts {
	facts := policy.Facts{State: policy.Parked}
	s.Describe(&facts)
	return facts
}

// Blockers returns what stands in the way of a park for that reason.
func (s State) Blockers(reason store.StopReason) []policy.Blocker {
	facts := s.facts()
	switch reason {
	case store.Auto:
		return policy.Blockers(facts)
	case store.Quit, store.HangUp:
		// With no transcript there may still be a draft, which a park keeps.
		facts.Unsaved = s.Report.Unsaved
	}
	return policy.ByHand(policy.Blockers(facts))
}

// work returns what keeps a session alive when its user has gone.
func (s *step) work(until time.Time) []policy.Blocker {
	f, r := s.facts(), s.Report
	f.Pinned, f.UnsavableDraft, f.Unsaved, f.Background = false, false, false, r.Background && !r.Standby
	// A dialog before the conversation has opened, such as the one about trust, is no turn's question.
	if r.Menu || !r.Up && (r.Stage == hooks.Dialog || f.State == policy.Blocked) {
		f.State = policy.Idle
	}
	if (f.Scheduled || f.State == policy.Unknown) && s.reached(until) {
		if f.Scheduled = false; f.State == policy.Unknown {
			f.State = policy.Idle
		}
	}
	return policy.Blockers(f)
}

// check is the one guard of every park.
func (s *step) check(park Park) error {
	blockers := s.Blockers(park.Reason)
	if park.unattended() {
		blockers = s.work(park.Until)
	}
	switch {
	case s.Record.ID == "" && len(blockers) == 0 && park.unattended(): // there is nothing to record
	case s.Record.ID == "" && len(blockers) == 0: // with no record to write, force cannot help
		return refused(policy.BlockerUnsaved)
	case s.Record.ID == "", len(blockers) > 0 && !park.Force:
		return refused(blockers...)
	case park.Reason == store.Auto && s.Record.LastUsed.After(park.IdleSince):
		return ErrUsedSince
	}
	return nil
}

// cutShort returns the blockers that stand for something which a stop now would lose.
func (s State) cutShort() (names []string) {
	for _, blocker := range s.Blockers(store.Quit) {
		switch blocker {
		case policy.BlockerScheduled, policy.BlockerRemote, policy.BlockerUnknown: // a wake brings the first two back
		case policy.BlockerBlocked:
			if !s.Report.Menu {
				names = append(names, string(blocker))
			}
		default:
			names = append(names, string(blocker))
		}
	}
	return names
}
