package session

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/foreign"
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

// askMargin is what a park may take besides its two waits, on a slow disk.
const askMargin = 10 * time.Second

// A reply is on the screen a moment before its turn has ended, and a prompt
// before its wake has. A park by hand waits that out.
const (
	turnPatience   = 400 * time.Millisecond
	endingPatience = 3 * time.Second // once the end is known to be near
	patienceTick   = 15 * time.Millisecond
)

// parking is a park under way. Its steps are: check, capture, write the record,
// check again, stop. Until the signal, any failure leaves the session running.
type parking struct {
	control.Park
	// byCommand is set for /park, whose hook Claude Code is waiting for.
	byCommand bool
	done      func(freed uint64, err error)
	before    store.Record
	signalled bool
}

// Park stops the session's process and keeps all that is needed to wake it.
// done gets a *Refusal if a blocker stands in the way.
func (s *Session) Park(request control.Park, done func(freed uint64, err error)) {
	if request.Reason != store.ByHand {
		s.park(&parking{Park: request, done: done})
		return
	}
	s.parkPatiently(request, time.Now(), done)
}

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
	if s.waking != nil && s.waking.dialogAt.IsZero() || s.phase == Live && s.exchanging() {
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
	if request := s.run.WhenClear; request != nil {
		s.Park(*request, func(_ uint64, err error) {
			if _, refused := errors.AsType[*Refusal](err); err != nil && !refused {
				s.run.WhenClear = nil
				s.emit(Failed{err})
			}
		})
	}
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

	// The last keys may not show yet. Dim text should be a placeholder, but asking costs little.
	expected := s.prompt.HasDraft || time.Since(s.input.typedAt) < echoTimeout
	if s.run.Editor == "" || s.editing != nil || !s.prompt.Shown || !expected && !s.prompt.Hinted {
		s.cancelEditing()
		s.record(p, s.run.SeenDraft)
		return
	}
	s.edit("", func(draft string, ok bool) {
		switch s.run.Attachment = !ok && expected || hooks.HasAttachment(draft); {
		case s.run.Attachment && !p.Force:
			s.endPark(0, &Refusal{[]policy.Blocker{policy.BlockerDraft}})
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
	p.done = func(freed uint64, err error) {
		if first(freed, err); err != nil {
			s.park(second)
			return
		}
		if second.Note != "" {
			s.Edit(control.Edit{Note: &second.Note})
		}
		second.done(freed, nil)
	}
}

// check is the one guard of every park.
func (s *Session) check(p *parking) error {
	s.Refresh()
	if s.Record.ID == "" || s.run.Shared {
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
	facts.UnsavableDraft = facts.UnsavableDraft || s.exchanging() || s.run.Editor == "" && time.Since(s.input.typedAt) < settleAfter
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
	if s.Refresh(); s.phase != Live || s.Shell || s.Untouched() {
		return nil
	}
	return standing(policy.Blockers(s.facts(s.verdict)), store.Quit)
}

// record makes the session wakeable before it is stopped.
func (s *Session) record(p *parking, draft string) {
	s.Record.Note = cmp.Or(p.Note, s.Record.Note)
	s.markStopped(p.Reason)
	draft = s.run.Undelivered + draft
	record, hint, scanned := s.Record, s.run.Transcript, s.run.Scanned
	picture, process := s.still.Snapshot(), s.pane.Process
	var found reading
	s.ledger.do(func() error {
		record.Freed = frees(process)
		found = read(record, hint)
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
			s.endPark(0, text.ParkNotRecorded.Wrap(err))
			return
		}
		s.pane.Drain()
		if err := s.check(p); err != nil {
			s.endPark(0, err)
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
			s.endPark(0, text.NotStopped.Wrap(err))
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
	if p.Reason == store.Quit || p.Reason == store.HangUp {
		s.storeHeld()
	}
	s.endPark(freed, nil)
	s.emit(Parked{})
	if leftovers != nil {
		s.emit(Failed{text.Leftovers.Wrap(leftovers)})
	}
	if s.input.held != "" && !s.input.pasting {
		s.Wake(WakeOptions{})
	}
}

// endPark finishes the park. After an error the session is live again.
func (s *Session) endPark(freed uint64, err error) {
	p := s.parking
	s.parking = nil
	s.host.pending--
	if err == nil {
		s.run.WhenClear = nil
	} else {
		s.cancelEditing()
		s.phase, s.still = Live, nil
		s.Record.Note, s.Record.StoppedAt, s.Record.Live, s.Record.Reason = p.before.Note, p.before.StoppedAt, true, ""
		s.save()
		s.host.Loop.Post(s.Refresh)
	}
	s.emit(Changed{})
	p.done(freed, err)
}

func frees(process procmem.Process) uint64 {
	return new(procmem.Sampler).Sample([]procmem.Process{process}, hooks.IsDaemon)[process].Frees
}

// AddRecap puts in a record what cc-recap has written of its session. It blocks.
func AddRecap(r *store.Record) {
	if recap, _ := foreign.ReadRecap(os.Getenv("HOME"), string(r.ID)); recap != (foreign.Recap{}) { // another tool's file may be anything
		r.Goal, r.Now, r.Next = recap.Goal, recap.Now, recap.Next
	}
}
