package session

import (
	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
)

// Observer follows the sessions of a Pool.
type Observer interface {
	// Frame and Output are those of panes.Handler, for what Screen returns.
	Frame(*Session)
	Output(*Session)
	// Event is called after the step that caused it, and so may ask anything of a session.
	Event(*Session, Event)
}

// Event is one of the types below.
type Event interface{ event() }

type (
	// Changed means that the session's Row, Phase or Screen may be different.
	Changed struct{}
	// News is that of the life cycle, other than Ended and Moved.
	News struct{ life.News }
	// Signal is that of the program, other than ParkAsked.
	Signal struct{ hooks.Signal }
	// Forward is something that the program asked of the terminal itself.
	Forward struct{ vt.Event }
	// Exited means that the process ended without being parked. A session that
	// is Kept is now Stopped; any other is Gone.
	Exited struct {
		panes.Exit
		Kept bool
		// Output is what the program would have left on a real terminal.
		Output []byte
	}
	// Moved means that another parkmux has taken the pane.
	Moved struct{ control.Take }
	// ParkRefused is a /park that did not park.
	ParkRefused struct {
		Request life.Park
		Err     error
	}
	// Rung means that another window asks this one to draw attention.
	Rung struct{}
	// OpenAsked is parkmux typed in a shell pane. Reply must be called.
	OpenAsked struct {
		control.Open
		Reply func(error)
	}
)

func (Changed) event()     {}
func (News) event()        {}
func (Signal) event()      {}
func (Forward) event()     {}
func (Exited) event()      {}
func (Moved) event()       {}
func (ParkRefused) event() {}
func (Rung) event()        {}
func (OpenAsked) event()   {}

// eventOf adds to news what only the driver knows.
func (s *Session) eventOf(news life.News) Event {
	switch n := news.(type) {
	case life.Ended:
		exited := s.process.exit
		exited.Kept, s.process.exit = n.Kept, Exited{}
		return exited
	case life.Moved:
		return Moved{s.machine.requests[n.By].take}
	case life.Parked:
		s.disk.addFreed(s.Record().Freed)
	}
	return News{news}
}
