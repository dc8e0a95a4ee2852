package session

import (
	"errors"
	"os"
	"time"

	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

const (
	// checkpointAfter is how long after a change the screen and draft are stored,
	// for the case that parkmux is killed.
	checkpointAfter = 2 * time.Second
	// copyEvery spares a transcript on another file system a copy at every turn.
	// A hard link is always up to date.
	copyEvery = 30 * time.Minute
)

// used reports whether there is a conversation worth a record.
func (s *Session) used() bool { return isUsed(s.Record) }

func isUsed(r store.Record) bool { return r.Turns > 0 || r.Transcript != "" }

// save stores the record of a live session, which is how a crash is noticed later.
func (s *Session) save() {
	s.emit(Changed{})
	if !s.run.Confirmed || !s.used() || s.phase == Parking || s.phase == Moving || s.pane == nil || s.Record.ID == "" {
		return
	}
	s.Record.Live, s.Record.Reason = true, ""
	record := s.Record
	s.ledger.do(func() error {
		if err := s.ledger.acquire(record.ID); err != nil { // whatever kept it from us may have passed
			return err
		}
		return s.ledger.lease.Save(record)
	}, func(err error) {
		if err != nil {
			s.report(err)
			return
		}
		if s.Record.ID != record.ID {
			return
		}
		s.run.Shared = false
		if record.Transcript != "" && time.Since(s.copiedAt) > copyEvery {
			s.keepTranscript(record)
		}
	})
}

// keepTranscript makes the copy that outlasts Claude Code's own cleanup.
func (s *Session) keepTranscript(record store.Record) {
	s.copiedAt = time.Now()
	s.copies.do(func() error { return ignoreMissing(s.host.Store.KeepTranscript(record)) }, s.report)
}

// saveProgress stores the screen, and the draft as far as the screen shows it.
func (s *Session) saveProgress() {
	if s.phase != Live || !s.run.Confirmed || !s.used() {
		return
	}
	picture := s.pane.Term.Still().Snapshot()
	s.saveSeenDraft()
	s.ledger.write(func(lease *store.Lease) error { return lease.SaveScreen(picture) }, s.report)
}

// saveSeenDraft stores what the screen last showed of the draft, unless the
// stored one is more exact.
func (s *Session) saveSeenDraft() {
	// A glimpse of a long draft must not replace the whole of it.
	glimpse := s.run.Restored && s.prompt.Partial
	if !s.run.DraftTyped || s.run.Undelivered != "" || glimpse {
		return
	}
	draft := s.run.SeenDraft
	s.ledger.write(func(lease *store.Lease) error { return lease.SaveDraft(draft) }, s.report)
}

// report tells of a failed write once, and not at every turn on a full disk.
func (s *Session) report(err error) {
	if err != nil && !s.run.Warned && !s.run.Shared {
		s.run.Warned = true
		s.emit(Failed{text.NotRecorded.Wrap(err)})
	}
}

func (s *Session) markStopped(reason store.StopReason) {
	s.Record.Live, s.Record.Reason, s.Record.StoppedAt = false, reason, time.Now()
}

// storeStopped writes the record of a session whose process has ended, with all
// that it flushed to its transcript, and ends the lease.
func (s *Session) storeStopped(done func()) {
	record, hint, scanned := s.Record, s.run.Transcript, s.run.Scanned
	var found reading
	s.ledger.write(func(lease *store.Lease) error {
		found = read(record, hint)
		found.applyTo(&record, scanned)
		if draft, err := s.host.Store.Draft(record.ID); err == nil && draft == "" && !isUsed(record) {
			return errors.Join(lease.Remove(), s.ledger.release())
		}
		return errors.Join(lease.Save(record), s.ledger.release())
	}, func(err error) {
		s.report(err)
		found.applyTo(&s.Record, scanned)
		if record.Transcript != "" {
			s.keepTranscript(record)
			s.emit(Left{record})
		}
		done()
	})
}

// AddRecap puts in a record what cc-recap has written of its session. It blocks.
func AddRecap(r *store.Record) {
	if recap, _ := foreign.ReadRecap(os.Getenv("HOME"), string(r.ID)); recap != (foreign.Recap{}) { // another tool's file may be anything
		r.Goal, r.Now, r.Next = recap.Goal, recap.Now, recap.Next
	}
}
