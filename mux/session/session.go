// Package session is the life of what runs in a pane: a Claude Code session as
// it starts, is parked, wakes and moves to another parkmux, or a plain shell.
//
// It draws nothing. Everything here belongs to the goroutine of the Host's loop;
// slow work runs elsewhere and comes back to it.
package session

import (
	"image"
	"time"

	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Phase is where a session is in its life.
type Phase int

// The phases. A Session outlives its process, and goes round the first four.
const (
	Live Phase = iota
	Parking
	Stopped
	Waking
	Moving // to another parkmux
	Gone
)

// Session is one pane's occupant.
type Session struct {
	// Key names the pane for as long as it exists, in whichever window.
	Key   layout.PaneID
	Shell bool
	// Record has no ID until Claude Code has told it. A shell uses only Dir,
	// Title and Name.
	Record store.Record
	Memory roster.Memory

	host   *Host
	env    []string // of the terminal that it was started from
	phase  Phase
	size   image.Point
	pane   *panes.Pane  // nil while nothing runs
	still  *vt.Terminal // the last screen, while the live one is not to be shown
	socket *control.Listener
	ledger ledger
	// copies orders the copying of the transcript, for which no other step waits.
	copies   ledger
	copiedAt time.Time

	run     run
	prompt  screen.Prompt
	verdict state.Verdict
	input   input
	parking *parking
	waking  *waking
	editing *editing

	settle, rest, checkpoint *loop.Timer
}

// Phase returns where the session is in its life.
func (s *Session) Phase() Phase { return s.phase }

// Screen returns what to draw, and whether it is only a picture of the past.
func (s *Session) Screen() (term *vt.Terminal, past bool) {
	if s.still != nil {
		return s.still, true
	}
	return s.pane.Term, false
}

// Process returns the running process, if there is one.
func (s *Session) Process() (procmem.Process, bool) {
	if s.pane == nil {
		return procmem.Process{}, false
	}
	return s.pane.Process, true
}

// Socket returns the path of the pane's socket, or "" while nothing runs.
func (s *Session) Socket() string {
	if s.socket == nil {
		return ""
	}
	return s.socket.Path
}

// Prompt reads the prompt box as it is now.
func (s *Session) Prompt() screen.Prompt {
	if s.phase != Live || s.Shell {
		return screen.Prompt{}
	}
	return screen.Read(s.pane.Term)
}

// Prompted reports whether the session has been given a prompt, or carries on
// an earlier conversation.
func (s *Session) Prompted() bool { return s.run.Touched || s.used() }

// Untouched reports whether closing the session would lose nothing at all.
func (s *Session) Untouched() bool {
	if s.phase != Live || s.Shell || s.Prompted() {
		return false
	}
	mayBeAtWork := s.run.Entered && s.verdict.Activity != state.Idle
	return !mayBeAtWork && !s.Prompt().HasDraft && !s.run.hasDraft() && !s.prompt.Stashed
}

// RunsProgram reports whether a shell has a program in the foreground.
func (s *Session) RunsProgram() bool { return s.Shell && s.pane != nil && s.pane.Busy() }

// Seen notes that the user has looked at the session.
func (s *Session) Seen() {
	if s.run.Unseen {
		s.run.Unseen = false
		s.emit(Changed{})
	}
}

// Resize sets the size of the pane, in cells.
func (s *Session) Resize(size image.Point) {
	s.size = size
	if s.pane != nil && s.phase != Moving {
		s.pane.Resize(size.X, size.Y)
	}
}

// Row returns the session as lists show it.
func (s *Session) Row() roster.Row {
	return roster.Row{
		Facts: s.facts(s.verdict), Record: s.Record, Pane: s.Key, Shell: s.Shell, Socket: s.Socket(),
		Asking: s.verdict.Asking, Evidence: s.run.Tracker.Evidence(), Leaking: s.Memory.Leaking,
		ParkPending: s.run.WhenClear != nil,
	}
}

func (s *Session) facts(v state.Verdict) policy.Facts {
	facts := roster.FactsOf(s.Record)
	if s.pane == nil || s.phase == Waking && !s.run.Confirmed {
		return facts
	}
	facts.State = roster.StateOf(v.Activity)
	switch {
	case facts.State == policy.Idle && s.prompt.Queued:
		facts.State = policy.Working
	case facts.State == policy.Idle && s.run.Unseen:
		facts.State = policy.Done
	}
	facts.Background, facts.Scheduled, facts.Remote = v.Background, v.Scheduled, v.Remote
	facts.UnsavableDraft = s.draftAtRisk(v)
	facts.Unsaved = s.Record.Transcript == "" || s.run.Shared
	s.Memory.Describe(&facts)
	return facts
}

func (s *Session) emit(e Event) { s.host.Observer.Event(s, e) }
