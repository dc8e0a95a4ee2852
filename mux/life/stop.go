package life

import (
	"slices"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/store"
)

// stop is the one way out of a process, and the one way to store a stopped session.
func (s *step) stop(cause Cause, err error) {
	stage := Storing
	if s.Running() {
		if cause == ByPark || cause == ByCrash {
			s.Record.CutShort = s.cutShort()
		}
		stage = Ending
		s.emit(StopTree{})
	}
	if cause != ByPark { // Enter was meant for a process that is not coming
		s.callOffSubmits()
	}
	if cause == ByPark || cause == ByCrash || cause == Unstored {
		s.disk.tryAgain()
	}
	s.order = order{}
	s.keyboard = keyboard{route: toOutbox, typed: s.keyboard.typed && cause == ByPark, quietFrom: s.now}
	s.enter(Stopping{Stage: stage, Cause: cause, Err: err})
}

func (e TreeStopped) apply(s *step) {
	p := s.Phase.(Stopping)
	if e.Survived && p.Cause == ByPark {
		s.enter(Live{})
		err := ErrNotStopped.Because(e.Err)
		for _, asked := range s.waiting {
			if is[Park](asked.Request) {
				s.parkFailed(asked, err)
			}
		}
		s.answerAll(is[Park], err)
		return
	}
	if e.Err != nil {
		s.publish(Failed{ErrLeftovers.Because(e.Err)})
	}
	if p.Cause == ByPark {
		s.Record.Freed = e.Freed
	}
	o := s.Outbox
	if s.Report.Secret {
		o.Box = store.Draft{Stash: o.Box.Stash}
	}
	s.Outbox = Outbox{Restored: draft.Join(o.Restored, o.Box), Keys: o.Keys}
	s.Report, s.Deferred, s.Unseen = hooks.Report{}, nil, false
	p.Stage = Storing
	s.enter(p)
}

// advance stores what the process has left, and what has been typed since.
func (p Stopping) advance(s *step) {
	d := &s.disk
	if s.awaits(isLeaving) {
		s.answerAll(is[Wake], ErrCancelled)
	}
	if p.Stage == Ending || d.busy != nil {
		return
	}
	ran := p.Cause == ByPark || p.Cause == ByCrash
	if p.Cause == ByExit || p.Cause == ByClose || ran && !s.hasContent() {
		if d.lease != "" {
			s.persist(Persist{Then: Remove})
		} else {
			p.conclude(s)
		}
		return
	}
	// The lease is kept for a wake that follows at once, so that no other process comes between.
	then := Keep
	if !s.awaits(is[Wake]) {
		then = Release
		s.callOffSubmits()
	}
	if p.Cause == Unstored && d.lease != "" && d.record.ID == "" { // it has been forgotten, and a name that comes late must not undo that
		if s.answerAll(isAutoName, nil); !s.draftUnstored() && len(s.waiting) == 0 {
			s.persist(Persist{Then: Remove})
			return
		}
	}
	editing := slices.ContainsFunc(s.waiting, func(a Asked) bool { return is[Edit](a.Request) && !a.begun })
	due := ran && p.Stage == Storing || s.draftUnstored() || editing || d.lease != "" && s.recordUnstored() && s.worthStoring()
	switch {
	case due && d.err == nil && s.Record.ID != "" && (d.lease != "" || ran || editing || then == Release):
		if !s.leased() {
			return
		}
		p.Stage = Written
		s.Phase = p
		s.persistAll(ran || s.draftUnstored(), then)
	case d.lease != "" && (then == Release || d.lease != s.Record.ID):
		if !s.draftUnstored() {
			s.Outbox = Outbox{Restored: d.draft}
		}
		s.persist(Persist{Then: Release})
	default:
		p.conclude(s)
	}
}

func isAutoName(r Request) bool {
	edit, ok := r.(Edit)
	return ok && edit.AutoName != nil
}

func (p Stopping) conclude(s *step) {
	s.enter(Stopped{})
	if p.Cause == ByExit || p.Cause == ByClose || p.Cause == ByCrash && !s.hasContent() {
		s.enter(Gone{})
		if p.Cause != ByCrash { // the draft goes with a session that the user ends, but not what came after
			s.Outbox.Restored = store.Draft{}
		}
		if late := s.Typed(); !late.Empty() && !s.Shell {
			s.publish(Dropped{late})
		}
		s.Outbox = Outbox{}
	}
	if s.Record.Used() && p.Cause != Unwoken && p.Cause != Duplicate && p.Cause != Unstored {
		s.publish(Left{s.Record})
	}
	switch {
	case p.Cause == ByPark && !s.Shell:
		s.publish(Parked{})
	case p.Cause == ByExit, p.Cause == ByCrash:
		s.publish(Ended{Kept: s.Phase == Stopped{}})
	case p.Err != nil:
		s.publish(Failed{p.Err})
	}
}
