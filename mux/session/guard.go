package session

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// check is the one guard of every park.
func (s *Session) check(p *parking) error {
	s.Refresh()
	if !s.recordable() {
		return &Refusal{policy.Blockers(s.facts(s.verdict))} // with no record to write, force cannot help
	}
	if p.Force {
		return nil
	}
	verdict := s.verdict
	if p.byCommand {
		verdict = s.run.Tracker.DuringCommand(time.Now())
	}
	facts := s.facts(verdict)
	unreadKeys := s.run.Editor == "" && time.Since(s.input.typedAt) < settleAfter
	facts.UnsavableDraft = facts.UnsavableDraft || unreadKeys || s.exchanging()
	if p.byCommand && s.run.Queued {
		facts.State = policy.Working
	}
	if blockers := standing(policy.Blockers(facts), p.Reason); len(blockers) > 0 {
		return &Refusal{blockers}
	}
	if p.Reason == store.Auto && s.Record.LastUsed.After(p.IdleSince) {
		return text.UsedSince.Err()
	}
	return nil
}

// recordable reports whether the session has a record that is ours to write.
func (s *Session) recordable() bool { return s.Record.ID != "" && !s.run.Shared }

// blockersFor returns what stands in the way of a park for that reason, as of the last Refresh.
func (s *Session) blockersFor(reason store.StopReason) []policy.Blocker {
	return standing(policy.Blockers(s.facts(s.verdict)), reason)
}

// standing returns the blockers that count against a park for that reason.
func standing(blockers []policy.Blocker, reason store.StopReason) []policy.Blocker {
	switch reason {
	case store.Auto:
		return blockers
	case store.Quit, store.HangUp:
		// With no transcript there may still be a draft, which a park keeps.
		blockers = slices.DeleteFunc(blockers, func(b policy.Blocker) bool { return b == policy.BlockerUnsaved })
	}
	return policy.ByHand(blockers)
}

// QuitBlockers returns what a quit would have to wait for.
func (s *Session) QuitBlockers() []policy.Blocker {
	s.Refresh()
	if s.phase != Live || s.Shell || s.Untouched() {
		return nil
	}
	return s.blockersFor(store.Quit)
}
