package life

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/store"
)

// Phase is where a session is in its life: one of the types below.
type Phase interface {
	// advance does what the phase calls for now.
	advance(*step)
}

type (
	// Live has a process that takes keys. It is still starting until Report.Up.
	Live struct{}

	// Parking makes the session wakeable. Any failure leaves it Live.
	Parking struct {
		Stage ParkStage
		By    Asked
		Since time.Time
	}

	// Stopping ends the process, for whatever cause, and stores what it leaves.
	Stopping struct {
		Stage StopStage
		Cause Cause
		// Err is why a wake failed.
		Err error
	}

	// Stopped has no process and no lease.
	Stopped struct{}

	// Waking starts a process for a stopped session. Any failure leaves it as it was.
	Waking struct {
		Stage    WakeStage
		Consent  hooks.Consent
		GoneDirs []string
		Since    time.Time
	}

	// Moving passes the process between two parkmuxes.
	Moving struct {
		Stage MoveStage
		By    RequestID
	}

	// Gone is the end: the session was ended, closed, or is another parkmux's.
	Gone struct{ Moved bool }
)

func (Live) advance(s *step) {
	s.deliver()
	s.keepStored()
	s.tryDeferred()
}

// These only wait for an event.
func (Stopped) advance(*step) {}
func (Moving) advance(*step)  {}
func (Gone) advance(*step)    {}

// ParkStage is a step of a park.
type ParkStage string

// The steps of a park.
const (
	Capturing ParkStage = "capturing" // the last keys are taking effect
	Captured  ParkStage = "captured"  // it waits for the disk to be free
	Recording ParkStage = "recording"
)

// StopStage is a step of a stop.
type StopStage string

// The steps of a stop.
const (
	Ending  StopStage = "ending"
	Storing StopStage = "storing"
	Written StopStage = "written" // only what has been typed since is still to be stored
)

// Cause is why a session stops.
type Cause string

// The causes.
const (
	ByPark    Cause = "park"
	ByCrash   Cause = "crash"
	ByExit    Cause = "exit"    // the user ended the program, or left one that had no conversation yet
	ByClose   Cause = "close"   // the user ended the pane
	Unwoken   Cause = "unwoken" // a wake failed, or was called off
	Duplicate Cause = "duplicate"
	// Unstored has no process to end, but typing to store.
	Unstored Cause = "unstored"
)

// WakeStage is a step of a wake.
type WakeStage string

// The steps of a wake.
const (
	Claiming WakeStage = "claiming"
	Spawning WakeStage = "spawning"
	Loading  WakeStage = "loading"
)

// MoveStage is a step of a hand-over.
type MoveStage string

// The giver's steps, and the taker's one.
const (
	Offering   MoveStage = "offering"
	Committing MoveStage = "committing"
	Taking     MoveStage = "taking"
)

// Running reports whether the session has a process.
func (s State) Running() bool {
	switch p := s.Phase.(type) {
	case Live, Parking:
		return true
	case Stopping:
		return p.Stage == Ending
	case Waking:
		return p.Stage == Loading
	case Moving:
		return p.Stage != Taking
	}
	return false
}

// Busy reports whether something is under way that an exit of parkmux would cut off.
func (s State) Busy() bool {
	switch s.Phase.(type) {
	case Parking, Stopping, Moving:
		return true
	}
	return s.disk.busy != nil || s.awaits(isLeaving)
}

// AtDialog reports whether a wake, or what was typed ahead, waits for the user to answer a dialog.
func (s State) AtDialog() bool {
	_, waking := s.Phase.(Waking)
	return s.Report.Stage == hooks.Dialog && (waking || s.Phase == Live{} && s.Outbox.Owes() && s.keyboard.route != pastOutbox)
}

// Typed returns all that the user has typed and not sent, wherever it is now.
func (s State) Typed() store.Draft { return s.Outbox.all() }

// Untouched reports whether ending the session would lose nothing at all.
func (s State) Untouched() bool {
	return s.Phase == Live{} && !s.Shell && s.Report.Progress == hooks.Fresh && !s.Record.Used() && !s.Record.Annotated() && s.Typed().Empty()
}
