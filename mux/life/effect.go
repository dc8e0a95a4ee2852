package life

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/store"
)

// Effect is one of the types below.
type Effect interface{ effect() }

// Ticket tells the result of an order from that of one to an earlier process.
type Ticket uint64

type (
	// Spawn starts the process of a wake.
	Spawn struct{ Record store.Record }
	// Write gives the process a key, as it came.
	Write struct {
		Key draft.Key
		// Late is set if it has waited in the outbox.
		Late bool
	}
	// Tell gives the agent an order.
	Tell struct {
		Ticket Ticket
		Order  hooks.Order
	}
	// Claim takes a conversation's lease, unless that is held already, and reads what is stored.
	Claim struct {
		Record store.Record
		// Wake, if set, also prepares one.
		Wake *hooks.Consent
	}
	// Persist writes under the lease: the draft, the screen, and last the record. A nil part stays as it is.
	Persist struct {
		Record   *store.Record
		Draft    *store.Draft
		Survives store.Durability // for the draft
		Screen   bool
		// Then happens even if a write has failed.
		Then AfterPersist
	}
	// StopTree ends all that runs in the pane.
	StopTree struct{}
	// Offer stops reading the pane, and sends it to the taker that made a request.
	Offer struct {
		To      RequestID
		Carried Carried
	}
	// Commit tells that taker that the pane is its own, with the last keys.
	Commit struct{ Keys []draft.Key }
	// Fetch asks for the pane that a request names.
	Fetch struct{ For RequestID }
	// SetTimer asks for a Tick, in place of any other. A zero time asks for none.
	SetTimer struct{ At time.Time }
	// Reply answers a request.
	Reply struct {
		To  RequestID
		Err error
	}
	// Publish tells whoever follows the session.
	Publish struct{ News News }
)

func (Spawn) effect()    {}
func (Write) effect()    {}
func (Tell) effect()     {}
func (Claim) effect()    {}
func (Persist) effect()  {}
func (StopTree) effect() {}
func (Offer) effect()    {}
func (Commit) effect()   {}
func (Fetch) effect()    {}
func (SetTimer) effect() {}
func (Reply) effect()    {}
func (Publish) effect()  {}

// AfterPersist is what becomes of the lease.
type AfterPersist string

// The lease is kept, released, or ended along with all that is stored.
const (
	Keep    AfterPersist = ""
	Release AfterPersist = "release"
	Remove  AfterPersist = "remove"
)

// News is one of the types below.
type News interface{ news() }

type (
	// WakeBegan means that a wake is under way.
	WakeBegan struct{}
	// Resumed means that an earlier conversation is open again, by any route.
	Resumed struct {
		// ShellWasIn is set if the agent's shell had left the session's folder, where it now is again.
		ShellWasIn string
		// CutShort is what the last stop did not wait for, and Missed a timer that fell due since.
		CutShort []policy.Blocker
		Missed   store.Timer
		// GoneDirs are added folders that it has been woken without.
		GoneDirs []string
	}
	// Blocked means that the session has begun to wait for an answer.
	Blocked struct{}
	// NotSent means that an Enter was not passed on, and its text is kept.
	NotSent struct{}
	// Parked means that the process has been stopped, for Record.Reason.
	Parked struct{}
	// Ended means that the process ended without being parked. A session that is
	// Kept is now Stopped; any other is Gone.
	Ended struct{ Kept bool }
	// Left means that a conversation is no longer running here.
	Left struct{ Record store.Record }
	// Moved means that another parkmux has taken the pane, on that request.
	Moved struct{ By RequestID }
	// Taken means that the pane has come from another parkmux.
	Taken struct{}
	// Dropped is typing that could be neither delivered nor stored before the pane closed.
	Dropped struct{ Draft store.Draft }
	// Failed is an error that no caller is waiting for.
	Failed struct{ Err error }
)

func (WakeBegan) news() {}
func (Resumed) news()   {}
func (Blocked) news()   {}
func (NotSent) news()   {}
func (Parked) news()    {}
func (Ended) news()     {}
func (Left) news()      {}
func (Moved) news()     {}
func (Taken) news()     {}
func (Dropped) news()   {}
func (Failed) news()    {}
