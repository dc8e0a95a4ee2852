package life

import (
	"errors"
	"slices"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/store"
)

// Carried is the part of a State that moves with its process.
type Carried struct {
	Record store.Record
	Shell  bool
	// Facts are those that Record has taken in.
	Facts    hooks.Facts
	Progress hooks.Progress
	Leased   bool
	// Outbox has no Keys: they come last, with Commit.
	Outbox   Outbox
	Deferred *Park
	Unseen   bool
}

func (Give) serve(s *step, asked *Asked) verdict {
	switch s.Phase.(type) {
	case Stopped:
		return answered(ErrNotRunning)
	case Waking:
		if s.Report.Stage == hooks.Dialog { // that could last for ever
			return answered(ErrBusy)
		}
	case Live:
		d := &s.disk
		if s.delivering() || d.busy != nil || d.lease != "" && d.lease != s.Record.ID {
			break
		}
		asked.begun = true
		s.holdKeys()
		s.enter(Moving{Stage: Offering, By: asked.ID})
		outbox := s.Outbox
		outbox.Keys = nil
		s.emit(Offer{asked.ID, Carried{
			Record: s.Record, Shell: s.Shell, Facts: s.Report.Facts, Progress: s.Report.Progress, Leased: d.lease != "",
			Outbox: outbox, Deferred: s.Deferred, Unseen: s.Unseen,
		}})
	}
	return later
}

func (e Offered) apply(s *step) {
	if e.Err != nil {
		Committed(e).apply(s)
		return
	}
	s.enter(Moving{Stage: Committing, By: s.Phase.(Moving).By})
	s.emit(Commit{s.Outbox.Keys})
}

// Committed must follow Commit before any other event, or a key could fall between the two sides.
func (e Committed) apply(s *step) {
	by, err := s.Phase.(Moving).By, e.Err
	s.enter(Live{})
	if err == nil {
		s.Outbox, s.Report, s.disk = Outbox{}, hooks.Report{}, disk{}
		s.enter(Gone{Moved: true})
		s.publish(Moved{by})
	}
	s.answerOne(by, err)
}

func (Take) serve(s *step, asked *Asked) verdict {
	switch s.Phase.(type) {
	case Live:
		return answered(nil)
	case Waking:
		s.failWake(nil)
	case Stopped:
		if s.disk.lease != "" { // a wake is about to follow a park
			break
		}
		asked.begun = true
		s.keyboard = keyboard{route: toOutbox, typed: s.keyboard.typed, quietFrom: s.now}
		s.enter(Moving{Stage: Taking, By: asked.ID})
		s.emit(Fetch{asked.ID})
	}
	return later
}

func (e Arrived) apply(s *step) {
	by := s.Phase.(Moving).By
	take := s.waiting[slices.IndexFunc(s.waiting, func(a Asked) bool { return a.ID == by })].Request.(Take)
	s.answerOne(by, e.Err)
	if e.Err != nil {
		s.enter(Stopped{})
		if errors.Is(e.Err, ErrNotRunning) && slices.ContainsFunc(s.Outbox.Keys, draft.Key.Adds) {
			s.enqueue(Asked{Request: Wake{}}) // it was parked meanwhile, and so this is typing at a parked pane
		} else {
			s.callOffSubmits()
		}
		return
	}
	c, mine := e.Carried, s.Outbox
	s.Record, s.Shell, s.Deferred, s.Unseen = c.Record, c.Shell, c.Deferred, c.Unseen
	if take.Attended && c.Deferred != nil && c.Deferred.leaves() {
		s.Deferred = nil
	}
	s.Outbox = c.Outbox
	s.Outbox.Keys = slices.Concat(e.Keys, mine.Keys)
	if !mine.Restored.Equal(s.disk.draft) { // more than a copy of what the giver had stored
		s.Outbox.Restored = draft.Join(c.Outbox.Restored, mine.Restored)
	}
	// What the giver last wrote is not known, so all is written again.
	s.disk = disk{checkpointAt: s.now}
	if c.Leased {
		s.disk.lease = c.Record.ID
	}
	s.attach(e.Process)
	s.Record.LastUsed = c.Record.LastUsed
	// Until the first report, it counts as loading, so that nothing is delivered blind.
	s.Report = hooks.Report{Up: true, Facts: c.Facts, Progress: c.Progress}
	s.keyboard.unsettled = true
	if !s.Outbox.Owes() {
		s.keyboard.route = toProcess
	}
	s.enter(Live{})
	s.publish(Taken{})
}
