package host

import (
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Listener follows a host.
type Listener interface {
	// Frame and Output are those of session.Observer.
	Frame(*session.Session)
	Output(*session.Session)
	// Forward gets what a program asked of the terminal itself.
	Forward(*session.Session, vt.Event)
	// Event gets all else. Nothing that a host shows changes without one.
	Event(Event)
}

// Event is one of the types below.
type Event any

type (
	// Changed means that a row, a figure or a preference may be different.
	Changed struct{}
	// PeersChanged follows a new reading of the other sessions.
	PeersChanged struct{ Cards bool }
	// SessionEvent passes on a session's event, before the host acts on it.
	SessionEvent struct {
		Session *session.Session
		Event   session.Event
	}

	// Opened is a session that the Listener did not add itself.
	Opened struct{ Session *session.Session }
	// Restored is the sessions of a saved window, and how that placed them.
	Restored struct {
		Sessions  []*session.Session
		Placement Placement
	}
	// Removed means that a session has been closed, or has gone.
	Removed struct{ Session *session.Session }
	// ShowAsked is `parkmux wake` typed in a shell pane.
	ShowAsked struct {
		Row *roster.Row
		Dir string // where it was typed
	}

	// Problem is an error for the user to acknowledge. Session may be nil.
	Problem struct {
		Session *session.Session
		Err     error
	}
	// TypingDropped is what was typed at a pane that closed before it could be stored.
	TypingDropped struct{ Draft store.Draft }
	// Warning is an error that is only worth a mention.
	Warning struct{ Err error }

	// CardSaved answers a session.SaveAsked.
	CardSaved struct {
		Session *session.Session
		Result  cards.Result
	}
	// NightCardSaved comes once a night, for all windows together.
	NightCardSaved struct{}

	// ProposalWithdrawn takes back the last Proposal.
	ProposalWithdrawn struct{}
	// Relieved ends a round of parking that memory pressure called for.
	Relieved struct {
		Parked, Skipped int
		Freed           uint64
		Automatic       bool
	}

	// HandingOver means that a detached host has been started for the running sessions.
	HandingOver struct{ Running int }
	// HandOverFailed means that they stay here after all.
	HandOverFailed struct{ Err error }
	// AllParked means that a quit or a detach has left nothing running.
	AllParked struct{ Parked int }
)

// feed carries events to the Listener, and counts them. What is derived from
// the host's state is up to date for as long as the count stays the same.
type feed struct {
	listener Listener
	revision uint64
	// ownRevision leaves PeersChanged out. Publishing causes that event, so it must not follow it.
	ownRevision uint64
}

func (f *feed) emit(e Event) {
	f.revision++
	if _, ofPeers := e.(PeersChanged); !ofPeers {
		f.ownRevision++
	}
	f.listener.Event(e)
}

func (f *feed) report(err error) {
	if err != nil {
		f.emit(Problem{Err: err})
	}
}
