package life

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/store"
)

// Event is one of the types below. Each knows what it changes, and lies beside the part that it concerns.
type Event interface{ apply(*step) }

// What the user, the process and the clock do.
type (
	// Typed is a key, a run of text or a paste.
	Typed struct{ Key draft.Key }
	// Dictated is a prompt that the user has chosen to send without typing it.
	Dictated struct{ Text string }
	// Used is use that is not typing, such as a click.
	Used struct{}
	// Seen means that the user has looked at the session.
	Seen struct{}
	// Observed is a fresh report. One comes before each Asked, and before each result of an effect.
	Observed struct{ Report hooks.Report }
	// Prompted means that a person's prompt has entered the conversation.
	Prompted struct{}
	// Exited is the end of the process, whoever caused it.
	Exited struct {
		ByUser bool
		// Cause is what to tell of it, if it fails a wake.
		Cause error
	}
	// Tick is the time that SetTimer named.
	Tick struct{}
	// Asked is a request. It gets exactly one Reply, unless its ID is zero.
	Asked struct {
		ID      RequestID
		Request Request
		patience
	}
	// Withdrawn means that a caller has given up.
	Withdrawn struct{ ID RequestID }
)

// The results of effects.
type (
	// Spawned follows Spawn, before any other event. It may come again, if the program had to be started another way.
	Spawned struct {
		Process Process
		Err     error
	}
	// Claimed follows Claim. A wake may hold the lease and still have an error.
	Claimed struct {
		Held bool
		// Record is as stored, and zero if there is none.
		Record store.Record
		Draft  store.Draft
		// Prepared is the record for a wake to start from.
		Prepared store.Record
		GoneDirs []string
		Err      error
	}
	// Persisted follows Persist.
	Persisted struct{ Err error }
	// Obeyed follows Tell.
	Obeyed struct {
		Ticket Ticket
		Err    error
	}
	// TreeStopped follows StopTree.
	TreeStopped struct {
		Freed uint64
		// Survived means that the program itself still runs.
		Survived bool
		Err      error
	}
	// Offered follows Offer: with no error, the taker is ready.
	Offered struct{ Err error }
	// Committed follows Commit: with no error, the taker has the pane.
	Committed struct{ Err error }
	// Arrived follows Fetch.
	Arrived struct {
		Carried Carried
		// Keys were typed at the giver while the pane moved.
		Keys    []draft.Key
		Process Process
		Err     error
	}
)

func (e Typed) apply(s *step) { s.hold(e.Key) }
func (Used) apply(s *step)    { s.Record.LastUsed = s.now }
func (Seen) apply(s *step)    { s.Unseen = false }
func (Tick) apply(s *step)    { s.alarm = time.Time{} }
func (e Asked) apply(s *step) { s.enqueue(e) }

func (e Dictated) apply(s *step) {
	s.holdKeys()
	s.hold(draft.Key{Edit: draft.Insert, Raw: e.Text, Text: e.Text})
	s.hold(draft.Key{Edit: draft.Submit, Raw: "\r"})
}

func (Prompted) apply(s *step) {
	s.Record.Turns++
	s.Record.LastUsed, s.Unseen = s.now, false
	s.Record.Note, s.Record.StoppedAt = "", time.Time{} // both were about where it stood
}
