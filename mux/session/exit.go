package session

import (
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
	if s.pane == nil { // its last output has failed a wake already
		return
	}
	output := s.pane.Term.Dump()
	switch {
	case s.waking != nil && Printed(output) == "":
		s.failWake(text.WakeDied.Err(exit.Status))
	case s.waking != nil:
		s.failWake(text.WakeFailed.Err(Printed(output)))
	case s.parking == nil:
		s.ended(exit, output)
	case !s.parking.signalled:
		// Whoever asked for the park may ask again, and must then find no process.
		cutShort := s.takeParking()
		s.ended(exit, output)
		cutShort.done(0, text.NotRunning.Err())
	default: // the park is waiting for the rest of the tree
	}
}

// ended follows an exit that parkmux did not ask for.
func (s *Session) ended(exit panes.Exit, output []byte) {
	worthKeeping := s.used() || s.Record.ID != "" && s.run.hasDraft()
	kept := !s.Shell && s.run.Confirmed && worthKeeping && !s.endedByUser(exit)
	if kept && s.still == nil && s.run.Fullscreen && !s.pane.Term.Modes().AltScreen {
		s.still = StoredScreen(s.host.Store, s.Record.ID) // the live one has been cleared
	}
	s.detach(false)
	s.run.WhenClear = nil
	if kept {
		s.phase = Stopped
		s.markStopped(store.Crash)
		s.saveSeenDraft()
		s.storeStopped(func() {})
		s.StoreTyped()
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

// treeStopper returns a step that ends all that runs in the pane.
func (s *Session) treeStopper() func() error {
	root, claude := s.pane.Process, s.claude()
	return func() error { return procmem.StopWrapped(root, claude, hooks.IsDaemon, stopGrace) }
}

// Close ends the pane. A stopped session stays in the list. A running one is
// ended as the user's own choice, and leaves it.
func (s *Session) Close() {
	s.CancelWake()
	switch {
	case s.pane == nil:
		s.StoreTyped()
	case s.Shell:
		s.detach(false) // a hang-up, as when its terminal window closes
	default:
		s.stopInBackground()
		s.giveUpRecord(s.run.Confirmed)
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
	if s.phase != Live {
		return
	}
	s.FollowShell()
	s.detach(false)
	s.phase = Stopped
	s.emit(Changed{})
}

// FollowShell notes the folder that a shell has changed to, and reports whether it has.
func (s *Session) FollowShell() bool {
	if !s.Shell || s.pane == nil {
		return false
	}
	dir, err := s.pane.Process.Cwd()
	if err != nil || dir == s.Record.Dir {
		return false
	}
	s.locate(dir)
	return true
}
