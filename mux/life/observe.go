package life

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/store"
)

func (e Observed) apply(s *step) {
	report := e.Report
	if !s.Running() {
		return
	}
	before := s.Report
	s.Report = report
	if report.Stage == hooks.Dialog && before.Stage != hooks.Dialog {
		s.keyboard.quietFrom = s.now
	}
	if report.Activity == state.Blocked && before.Activity != state.Blocked {
		s.publish(Blocked{})
	}
	if !s.Outbox.Overwrite {
		s.Outbox.Box = report.Draft
	}
	// The process of a wake may yet turn out to have another conversation, or none.
	_, waking := s.Phase.(Waking)
	if p, stopping := s.Phase.(Stopping); waking || stopping && (p.Cause == Unwoken || p.Cause == Duplicate) {
		return
	}
	if report.Facts.ID != s.Record.ID && s.Record.ID != "" && report.Continues != s.Record.ID {
		s.changeConversation()
		before = hooks.Report{Facts: hooks.Facts{Name: s.Record.Name}}
	}
	s.Record = report.Facts.Apply(s.Record, before.Facts)
	if report.Progress == hooks.Resumed && before.Progress != hooks.Resumed {
		s.disk.announce = true
	}
	if report.Activity == state.Idle && before.Activity > state.Unknown {
		s.Unseen = true
		s.disk.checkpointBy(s.now.Add(state.RestAfter))
	}
}

// changeConversation follows /clear or /resume. The user has moved on from the
// old conversation, whose record keepStored then removes.
func (s *step) changeConversation() {
	old := s.Record
	if old.Used() {
		s.publish(Left{old})
	}
	s.Record = store.Record{LastUsed: old.LastUsed, PID: old.PID, ProcStart: old.ProcStart, Socket: old.Socket}
	s.disk.tryAgain()
	switch p := s.Phase.(type) {
	case Parking:
		p.abort(s, refused(policy.BlockerWorking))
	case Stopping: // too late to call the stop off, and so it is the new conversation's
		s.Record.Reason, s.Record.StoppedAt = old.Reason, old.StoppedAt
	}
}

// inherit takes over what was stored of a conversation that the program resumed
// by itself. How it runs now is for this process to say.
func inherit(r, stored store.Record) store.Record {
	r.Transcript = cmp.Or(r.Transcript, stored.Transcript)
	r.Title, r.Name = cmp.Or(stored.Title, r.Title), cmp.Or(stored.Name, r.Name)
	r.AutoName, r.NameTried = stored.AutoName, stored.NameTried
	r.FirstPrompt, r.Note, r.Pinned = cmp.Or(stored.FirstPrompt, r.FirstPrompt), stored.Note, stored.Pinned
	r.Turns, r.StoppedAt = r.Turns+stored.Turns, cmp.Or(r.StoppedAt, stored.StoppedAt)
	r.Goal, r.Now, r.Next = stored.Goal, stored.Now, stored.Next
	if r.LastTurn.Before(stored.LastTurn) {
		r.LastTurn = stored.LastTurn
	}
	if r.Name == r.AutoName {
		r.Name = ""
	}
	return r
}

// Describe puts in facts how a running session stands. It leaves those of any other as they are.
func (s State) Describe(facts *policy.Facts) {
	r := s.Report
	_, waking := s.Phase.(Waking)
	if !s.Running() || waking && r.Stage != hooks.Dialog {
		return
	}
	facts.State = policy.StateOf(r.Activity)
	switch {
	case waking:
		facts.State = policy.Blocked
	case facts.State == policy.Idle && s.Unseen:
		facts.State = policy.Done
	}
	facts.Pinned, facts.Background, facts.Scheduled, facts.Remote = s.Record.Pinned, r.Background, r.Scheduled, r.Remote
	facts.Limited = r.Limited
	facts.UnsavableDraft, facts.Unsaved = r.Inexact || r.Secret, r.Unsaved || s.Record.Transcript == ""
}

func (e Exited) apply(s *step) {
	switch s.Phase.(type) {
	case Waking:
		s.failWake(ErrDied.Because(e.Cause))
	case Live, Parking:
		if e.ByUser && (!s.Report.Outlives || !s.Record.Annotated()) { // else its note and pin are still wanted
			s.stop(ByExit, nil)
			return
		}
		if s.Report.Up && s.Report.Activity == state.Working && !s.Record.Used() { // its first work has left no other trace
			s.Record.Turns++
		}
		s.markStopped(store.Crash, s.now)
		s.stop(ByCrash, nil)
	}
}

func (s *step) markStopped(reason store.StopReason, at time.Time) {
	s.Record.Live, s.Record.Reason, s.Record.StoppedAt = false, reason, at
}
