// Package session drives the life cycle of what runs in a pane. It runs the effects
// of mux/life on the pty, the store and timers, and feeds their results back as events.
//
// It decides nothing and draws nothing. Everything here belongs to the goroutine
// of the Pool's loop; slow work runs elsewhere and comes back to it.
package session

import (
	"image"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Session is one pane's occupant. It outlives its process.
type Session struct {
	// Key names the pane within its window.
	Key layout.PaneID

	pool    *Pool
	machine machine
	process process
	disk    disk
	input   input
	screen  screen
	socket  socket
	memory  roster.Memory
}

// State returns where the session stands.
func (s *Session) State() *life.State { return &s.machine.state }

// Record returns the session's record, which has no ID until its program has told it.
// That of a shell has only its folder, title and name.
func (s *Session) Record() store.Record { return s.State().Record }

// Shell reports whether the pane is a shell's.
func (s *Session) Shell() bool { return s.State().Shell }

// Screen returns what to draw, and whether it is only a picture of the past.
func (s *Session) Screen() (term *vt.Terminal, past bool) {
	if !s.screen.live {
		return s.screen.last, true
	}
	return s.process.pane.Term, false
}

// Process returns the running process, if there is one.
func (s *Session) Process() (procmem.Process, bool) {
	if s.process.pane == nil {
		return procmem.Process{}, false
	}
	return s.process.pane.Process, true
}

// Env returns the environment that the session was started or woken with.
func (s *Session) Env() []string { return s.process.env }

// Socket returns the pane's address, or "" if it could not be given one.
func (s *Session) Socket() string { return s.socket.path() }

// Ready reports whether the program's prompt is on the screen, and takes keys.
func (s *Session) Ready() bool { return s.screen.live && s.State().Report.Stage == hooks.Ready }

// Prompted reports whether the session has been given a prompt, or carries on an earlier conversation.
func (s *Session) Prompted() bool {
	return s.State().Report.Progress >= hooks.Begun || s.Record().Used()
}

// Untouched reports whether ending the session would lose nothing at all.
func (s *Session) Untouched() bool {
	s.Refresh()
	return s.State().Untouched()
}

// RunsProgram reports whether a shell has a program in the foreground.
func (s *Session) RunsProgram() bool {
	return s.Shell() && s.process.pane != nil && s.process.pane.Busy()
}

// Waking returns since when the session has been waking, or zero.
func (s *Session) Waking() time.Time {
	waking, _ := s.State().Phase.(life.Waking)
	return waking.Since
}

// Closing reports whether the pane is past saving.
func (s *Session) Closing() bool {
	stopping, _ := s.State().Phase.(life.Stopping)
	return stopping.Cause == life.ByClose || s.Phase() == Gone
}

// Seen notes that the user has looked at the session.
func (s *Session) Seen() {
	if s.State().Unseen {
		s.feed(life.Seen{})
	}
}

// Used resets the idle clock, for use that is not typing.
func (s *Session) Used() { s.feed(life.Used{}) }

// Resize sets the size of the pane, in cells.
func (s *Session) Resize(size image.Point) {
	s.screen.size, s.screen.sized = size, true
	if _, moving := s.State().Phase.(life.Moving); s.process.pane != nil && !moving {
		s.process.pane.Resize(size.X, size.Y)
	}
}

// Memory returns the last measure of the session's processes.
func (s *Session) Memory() roster.Memory { return s.memory }

// SetMemory takes a new one.
func (s *Session) SetMemory(memory roster.Memory) { s.memory = memory }

// Row returns the session as lists show it.
func (s *Session) Row() roster.Row {
	state := s.State()
	row := roster.Row{
		Facts: roster.FactsOf(state.Record), Record: state.Record, Pane: s.Key, Shell: state.Shell, Socket: s.Socket(),
		Asking: state.Report.Asking, Evidence: state.Report.Evidence, Leaking: s.memory.Leaking,
		Worker: state.Report.Worker, Daemon: state.Report.Away,
		Parking: s.Phase() == Parking, ParkPending: state.Deferred != nil,
	}
	state.Describe(&row.Facts)
	s.memory.Describe(&row.Facts)
	return row
}

// Phase is as much of life.Phase as a window shows.
type Phase int

// The phases.
const (
	Live     Phase = iota
	Parking        // until it is stored
	Stopping       // for any other cause
	Stopped
	Waking
	Moving
	Gone
)

// Phase returns where the session is in its life.
func (s *Session) Phase() Phase {
	switch p := s.State().Phase.(type) {
	case life.Live:
		return Live
	case life.Parking:
		return Parking
	case life.Stopping:
		if p.Cause == life.ByPark && !s.Shell() {
			return Parking
		} else if p.Cause != life.Unstored {
			return Stopping
		}
	case life.Waking:
		return Waking
	case life.Moving:
		return Moving
	case life.Gone:
		return Gone
	}
	return Stopped
}
