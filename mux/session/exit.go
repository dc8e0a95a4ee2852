package session

import (
	"errors"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// exitAfterKey is how soon an exit follows the key that asked for it.
const exitAfterKey = 2 * time.Second

// exited takes the end of the process, whoever caused it.
func (s *Session) exited(exit panes.Exit) {
	output := s.pane.Term.Dump()
	switch {
	case s.waking != nil && Printed(output) == "":
		s.failWake(text.WakeDied.Err(exit.Status))
		return
	case s.waking != nil:
		s.failWake(text.WakeFailed.Err(Printed(output)))
		return
	case s.parking != nil && s.parking.signalled:
		return // the park is waiting for the rest of the tree
	case s.parking != nil:
		s.endPark(0, text.NotRunning.Err())
	}
	kept := !s.Shell && s.run.Confirmed && s.used() && !s.endedByUser(exit)
	if kept && s.run.Fullscreen && !s.pane.Term.Modes().AltScreen {
		s.still = StoredScreen(s.host.Store, s.Record.ID) // the live one has been cleared
	}
	s.detach(false)
	if kept {
		s.phase = Stopped
		s.markStopped(store.Crash)
		s.storeStopped(func() {})
	} else {
		s.phase = Gone
		s.giveUpRecord(s.run.Confirmed)
	}
	s.emit(Exited{Exit: exit, Kept: kept, Output: output})
}

// endedByUser never takes a signal for the user's choice, even one that Claude
// Code handles tidily: at a shutdown, children die just before parkmux does.
func (s *Session) endedByUser(exit panes.Exit) bool {
	switch {
	case s.run.Tracker.LastHook == hooks.SessionEnd:
		return s.run.EndedByUser
	case exit.Known:
		return exit.Status == 0
	}
	// With no hooks and no status, only the keyboard tells.
	return !s.run.Hooked && time.Since(s.Record.LastUsed) < exitAfterKey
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

// treeStopper returns a step that ends all that runs in the pane.
func (s *Session) treeStopper() func() error {
	root, claude := s.pane.Process, s.claude()
	return func() error { return procmem.StopWrapped(root, claude, hooks.IsDaemon, stopGrace) }
}

// Close ends the pane. A stopped session stays in the list. A running one is
// ended as the user's own choice, and leaves it.
func (s *Session) Close() {
	if s.waking != nil {
		s.CancelWake()
	}
	if s.pane != nil {
		if s.Shell {
			s.detach(false) // a hang-up, as when its terminal window closes
		} else {
			s.stopInBackground()
			s.giveUpRecord(s.run.Confirmed)
		}
	} else if !s.Shell {
		s.storeHeld()
	}
	s.phase = Gone
}

// stopInBackground lets go of the process at once, and ends its tree off the
// loop. The pty stays open until then: a hang-up would orphan the children.
func (s *Session) stopInBackground() {
	stop, release := s.treeStopper(), s.pane.Abandon()
	s.detach(false)
	s.ledger.do(func() error {
		defer release()
		return stop()
	}, nil)
}

// StopShell hangs a shell up, and leaves its pane to start another when touched.
func (s *Session) StopShell() {
	if s.pane == nil {
		return
	}
	if dir, err := s.pane.Process.Cwd(); err == nil {
		s.locate(dir)
	}
	s.detach(false)
	s.phase = Stopped
	s.emit(Changed{})
}
