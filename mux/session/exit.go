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

// exited takes the end of the process, whoever caused it.
func (s *Session) exited(exit panes.Exit) {
	switch {
	case s.parking != nil && s.parking.signalled:
		return // the park is waiting for the rest of the tree
	case s.parking != nil:
		s.endPark(0, text.NotRunning.Err())
	case s.waking != nil && !s.run.Confirmed:
		s.failWake(text.WakeFailed.Err(Printed(s.pane.Term.Dump())))
		return
	}
	s.stopWaking()
	output := s.pane.Term.Dump()
	if s.still == nil && s.used() && !s.pane.Term.Modes().AltScreen && s.run.Fullscreen {
		s.still = StoredScreen(s.host.Store, s.Record.ID) // the live one has been cleared
	}
	s.detach(false)

	// A signal is never the user's choice, even one that Claude Code handles
	// tidily: at a shutdown, children die just before parkmux does.
	ended := s.run.EndedByUser || exit.Known && exit.Status == 0 && s.run.Tracker.LastHook != hooks.SessionEnd ||
		!exit.Known && !s.run.Hooked && s.run.Tracker.Root.State == "" && s.run.Confirmed
	kept := !s.Shell && !ended && s.run.Confirmed && s.used()
	if kept {
		s.phase = Stopped
		s.markStopped(store.Crash)
		s.storeStopped(nil)
	} else {
		s.phase = Gone
		s.giveUpRecord(s.run.Confirmed)
	}
	s.emit(Exited{Exit: exit, Kept: kept, Output: output})
}

func (s *Session) markStopped(reason store.StopReason) {
	s.Record.Live, s.Record.Reason, s.Record.StoppedAt = false, reason, time.Now()
}

// storeStopped writes the record of a session whose process has ended, with all
// that it flushed to its transcript, and ends the lease.
func (s *Session) storeStopped(done func(error)) {
	record, hint, scanned := s.Record, s.run.Transcript, s.run.Scanned
	s.ledger.write(func(lease *store.Lease) error {
		read(record, hint).applyTo(&record, scanned)
		err := lease.Save(record)
		if record.Transcript != "" {
			err = errors.Join(err, ignoreMissing(lease.KeepTranscript(record)))
		}
		return errors.Join(err, s.ledger.release())
	}, func(err error) {
		s.report(err)
		if s.pane == nil {
			s.Record = record
		}
		if record.Transcript != "" {
			s.emit(Left{record})
		}
		if done != nil {
			done(err)
		}
	})
}

// Close ends the pane. A stopped session stays in the list. A running one is
// ended as the user's own choice, and leaves it.
func (s *Session) Close() {
	if s.waking != nil {
		s.CancelWake()
	}
	if s.pane != nil {
		process := s.pane.Process
		if s.Shell {
			s.detach(false) // a hang-up, as when its terminal window closes
		} else {
			s.stopInBackground(process)
			s.giveUpRecord(s.run.Confirmed)
		}
	}
	s.phase = Gone
}

// stopInBackground lets go of the process at once, and ends its tree off the
// loop. The pty stays open until then: a hang-up would orphan the children.
func (s *Session) stopInBackground(process procmem.Process) {
	release := s.pane.Abandon()
	s.detach(false)
	s.ledger.do(func() error {
		defer release()
		return procmem.Stop(process, hooks.IsDaemon, stopGrace)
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
