package session

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Observer follows the sessions of a Host.
type Observer interface {
	// Frame and Output are those of panes.Handler, for what Screen returns.
	Frame(*Session)
	Output(*Session)
	Event(*Session, Event)
}

// Event is one of the types below.
type Event interface{ event() }

type (
	// Changed means that the session's Row, Phase or Screen may be different.
	Changed struct{}
	// Forward is something that the program asked of the terminal itself.
	Forward struct{ vt.Event }
	// Prompted means that a person has typed a prompt.
	Prompted struct{}
	// Finished means that a turn has ended and no other follows.
	Finished struct{}
	// Blocked means that the session has begun to wait for an answer.
	Blocked struct{}
	// WakeBegan means that a wake is under way.
	WakeBegan struct{}
	// Resumed means that an earlier conversation is open again, by any route.
	Resumed struct{}
	// Parked means that the process has been stopped, for Record.Reason.
	Parked struct{}
	// Left means that a conversation is no longer running here.
	Left struct{ Record store.Record }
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
	// Arrived means that the pane has come from another parkmux, and runs here now.
	Arrived struct{}
	// Failed is an error that no caller is waiting for.
	Failed struct{ Err error }
	// Suspended means that Ctrl+Z was undone.
	Suspended struct{}
	// SaveAsked is /save, or /save list.
	SaveAsked struct{ List bool }
	// Rung means that another window asks this one to draw attention.
	Rung struct{}
	// OpenAsked is parkmux typed in a shell pane. Reply must be called.
	OpenAsked struct {
		control.Open
		Reply func(error)
	}
)

func (Changed) event()   {}
func (Forward) event()   {}
func (Prompted) event()  {}
func (Finished) event()  {}
func (Blocked) event()   {}
func (WakeBegan) event() {}
func (Resumed) event()   {}
func (Parked) event()    {}
func (Left) event()      {}
func (Exited) event()    {}
func (Moved) event()     {}
func (Arrived) event()   {}
func (Failed) event()    {}
func (Suspended) event() {}
func (SaveAsked) event() {}
func (Rung) event()      {}
func (OpenAsked) event() {}
