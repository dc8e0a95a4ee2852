package life

import (
	"cmp"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/policy"
)

func (wake Wake) serve(s *step, asked *Asked) verdict {
	switch p := s.Phase.(type) {
	case Live:
		return answered(nil)
	case Waking:
		asked.begun = true
	case Stopping:
		if asked.begun {
			return answered(cmp.Or(p.Err, error(ErrCancelled)))
		}
	case Stopped:
		if s.awaits(isLeaving) && s.disk.lease == "" {
			return answered(ErrCancelled)
		}
		asked.begun = true
		s.disk.tryAgain()
		s.keyboard = keyboard{route: toOutbox, typed: s.keyboard.typed, quietFrom: s.now}
		s.enter(Waking{Stage: Claiming, Consent: wake.Consent, Since: s.now})
		s.publish(WakeBegan{})
	}
	return later
}

func (w Waking) advance(s *step) {
	switch d := &s.disk; {
	case w.Stage == Spawning:
	case w.Stage == Claiming && s.Shell:
		w.spawn(s)
	case w.Stage == Claiming && d.err != nil:
		s.failWake(d.err)
	case w.Stage == Claiming:
		if d.busy == nil && s.reached(d.retryAt) {
			s.claim(Claim{Wake: &w.Consent})
		}
	case s.Report.Up && s.Report.Facts.ID != s.Record.ID:
		s.failWake(ErrWokeAnother) // as behind a wrapper script that drops its arguments
	case s.Report.Up && s.Report.Stage != hooks.Loading:
		w.succeed(s)
	default:
		s.watchDialog()
		s.keepStored()
	}
}

// prepared follows a claim that has the lease.
func (w Waking) prepared(s *step, e Claimed) {
	if e.Err != nil {
		s.failWake(e.Err)
		return
	}
	s.Record, w.GoneDirs = e.Prepared, e.GoneDirs
	w.spawn(s)
}

func (w Waking) spawn(s *step) {
	w.Stage = Spawning
	s.enter(w)
	s.emit(Spawn{s.Record})
}

func (e Spawned) apply(s *step) {
	w, waking := s.Phase.(Waking)
	switch {
	case e.Err != nil:
		s.failWake(e.Err)
	case waking && w.Stage == Spawning:
		w.Stage = Loading
		s.enter(w)
		s.attach(e.Process)
	default:
		s.Record.PID, s.Record.ProcStart = e.Process.PID, e.Process.Start
	}
}

func (w Waking) succeed(s *step) {
	before := s.Record
	s.Record = s.Report.Facts.Apply(s.Record, hooks.FactsOf(before))
	s.Record.Name = before.Name // the name that a resume starts with is older than one given here since
	s.Record.CutShort = nil
	s.enter(Live{})
	if s.Shell {
		return
	}
	news := Resumed{ShellWasIn: before.ShellDir, GoneDirs: w.GoneDirs}
	for _, name := range before.CutShort {
		news.CutShort = append(news.CutShort, policy.Blocker(name))
	}
	if before.Timer != s.Record.Timer {
		news.Missed = before.Timer
	}
	s.publish(news)
}

// failWake leaves the session as it was, with what was typed added to its draft. A nil error calls the wake off.
func (s *step) failWake(err error) {
	if _, ok := s.Phase.(Waking); ok {
		s.stop(Unwoken, err)
	}
}
