package session

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// stopGrace is how long Claude Code gets to run the user's SessionEnd hooks and
// flush its transcript, before it is killed.
const stopGrace = 5 * time.Second

// parking is a park under way. Its steps are: check, capture, write the record,
// check again, stop. Until the signal, any failure leaves the session running.
type parking struct {
	control.Park
	// byCommand is set for /park, whose hook Claude Code is waiting for.
	byCommand bool
	done      func(freed uint64, err error)
	// What a failure goes back to.
	before     store.Record
	draftTyped bool

	// wakeAsked is set by an Enter that comes when the park is all but done.
	wakeAsked bool
	signalled bool
	// leaving means that the window is closing, so typed text must not wake it again.
	leaving bool
}

// Park stops the session's process and keeps all that is needed to wake it.
// done gets a *Refusal if a blocker stands in the way.
func (s *Session) Park(request control.Park, done func(freed uint64, err error)) {
	if request.Reason == store.ByHand {
		s.parkPatiently(request, time.Now(), done)
		return
	}
	s.park(&parking{Park: request, done: done, leaving: request.Reason == store.Quit || request.Reason == store.HangUp})
}

func (s *Session) park(p *parking) {
	switch {
	case s.Shell:
		p.done(0, text.ShellNotParked.Err())
		return
	case s.parking != nil:
		s.parking.join(s, p)
		return
	case s.phase != Live:
		p.done(0, text.NotRunning.Err())
		return
	}
	s.pane.Drain()
	if err := s.check(p); err != nil {
		p.done(0, err)
		return
	}
	// Text that a dialog has kept from the prompt is part of the draft.
	if e := s.input.echo; e != nil && e.covered {
		s.reclaimEcho()
	}
	s.run.Undelivered, s.input.held, s.input.echo = s.run.Undelivered+s.input.held, "", nil
	p.before = s.Record
	s.parking, s.phase, s.still = p, Parking, s.pane.Term.Still()
	if p.byCommand {
		s.still = screen.StillAtRest(s.pane.Term)
	}
	s.host.pending++
	s.emit(Changed{})
	s.captureDraft(p)
}

// captureDraft reads the draft, exactly if it can, and goes on to record it.
func (s *Session) captureDraft(p *parking) {
	// The last keys may not show yet. Dim text should be a placeholder, but asking costs little.
	expected := s.prompt.HasDraft || time.Since(s.input.typedAt) < echoTimeout
	canAsk := s.run.Editor != "" && s.editing == nil && s.prompt.Shown
	if worthAsking := expected || s.prompt.Hinted; !canAsk || !worthAsking {
		s.cancelEditing()
		s.record(p, s.run.SeenDraft)
		return
	}
	s.edit("", func(draft string, ok bool) {
		s.run.Attachment = expected && !ok || hooks.HasAttachment(draft)
		switch {
		case s.run.Attachment && !p.Force:
			s.abortPark(&Refusal{[]policy.Blocker{policy.BlockerDraft}})
		case ok:
			s.record(p, draft)
		default:
			s.record(p, s.run.SeenDraft)
		}
	})
}

// join makes a second park share the success of the one under way. After a
// failure it has its own try, since it may be forced.
func (p *parking) join(s *Session, second *parking) {
	first := p.done
	p.leaving = p.leaving || second.leaving
	p.done = func(freed uint64, err error) {
		first(freed, err)
		if err != nil {
			s.park(second)
			return
		}
		if second.Note != "" {
			s.Edit(control.Edit{Note: &second.Note})
		}
		second.done(freed, nil)
	}
}

// record makes the session wakeable before it is stopped.
func (s *Session) record(p *parking, draft string) {
	s.Record.Note = cmp.Or(p.Note, s.Record.Note)
	s.markStopped(p.Reason)
	draft = s.run.Undelivered + draft
	p.draftTyped, s.run.DraftTyped = s.run.DraftTyped, false // nothing less exact is to replace it
	record, hint, scanned := s.Record, s.run.Transcript, s.run.Scanned
	picture, process := s.still.Snapshot(), s.pane.Process
	// Hooks keep the record up to date, and the transcript is read after the stop anyway.
	upToDate := s.run.Hooked && record.Transcript != ""
	var found reading
	s.ledger.do(func() error {
		record.Freed = frees(process)
		if !upToDate {
			found = read(record, hint)
		}
		found.applyTo(&record, scanned)
		AddRecap(&record)
		unused := draft == "" && !isUsed(record) // it leaves no record
		if unused && s.ledger.lease == nil {
			return nil
		}
		if err := s.ledger.acquire(record.ID); err != nil {
			return err
		}
		lease := s.ledger.lease
		if err := lease.SaveDraft(draft); err != nil || unused {
			return err
		}
		if err := lease.SaveScreen(picture); err != nil {
			return err
		}
		return lease.Save(record)
	}, func(err error) {
		if s.parking != p {
			return
		}
		s.absorb(found)
		s.Record.Freed, s.Record.Goal, s.Record.Now, s.Record.Next = record.Freed, record.Goal, record.Now, record.Next
		if err != nil {
			s.run.Warned = true // this error says it all
			s.abortPark(text.ParkNotRecorded.Wrap(err))
			return
		}
		s.pane.Drain()
		if err := s.check(p); err != nil {
			s.abortPark(err)
			return
		}
		s.stop(p)
	})
}

func (s *Session) stop(p *parking) {
	p.signalled = true
	process := s.claude()
	s.ledger.do(s.treeStopper(), func(err error) {
		if err != nil && process.Alive() {
			s.abortPark(text.NotStopped.Wrap(err))
			return
		}
		s.storeStopped(func() { s.stopped(p, err) })
	})
}

// stopped completes a park. The socket has lasted until now, so that whoever
// finds it gone also finds the session parked.
func (s *Session) stopped(p *parking, leftovers error) {
	s.detach(false)
	s.phase = Stopped
	freed := s.Record.Freed
	s.ledger.do(func() error { addFreed(s.host.Store, freed); return nil }, nil)
	if p.leaving {
		s.StoreTyped()
	}
	s.takeParking()
	s.run.WhenClear = nil
	s.emit(Changed{})
	p.done(freed, nil)
	s.emit(Parked{})
	if leftovers != nil {
		s.emit(Failed{text.Leftovers.Wrap(leftovers)})
	}
	if (s.input.held != "" || p.wakeAsked && !p.leaving) && !s.input.pasting {
		s.Wake(WakeOptions{})
	}
}

// abortPark leaves the session live again.
func (s *Session) abortPark(err error) {
	p := s.takeParking()
	s.cancelEditing()
	s.phase, s.still = Live, nil
	s.Record.Note, s.Record.StoppedAt, s.Record.Live, s.Record.Reason = p.before.Note, p.before.StoppedAt, true, ""
	s.run.DraftTyped = s.run.DraftTyped || p.draftTyped
	s.save()
	s.host.Loop.Post(s.Refresh)
	p.done(0, err)
}

// takeParking ends the park under way, and returns it for its done to be called.
func (s *Session) takeParking() *parking {
	p := s.parking
	s.parking = nil
	s.host.pending--
	return p
}

func frees(process procmem.Process) uint64 {
	return new(procmem.Sampler).Sample([]procmem.Process{process}, hooks.IsDaemon)[process].Frees
}

// addFreed blocks. The total is a nicety, so a failure is no error.
func addFreed(to *store.Store, freed uint64) {
	_ = to.EditPrefs(func(p *store.Prefs) { p.Freed += freed })
}
