package hooks

import "github.com/parkmux/parkmux/store"

// The first three are the errors of Program.Prepare that the user can do something about.

// FolderGone is a wake of a session whose folder no longer exists.
type FolderGone struct {
	Dir, Home string
	Consent   Consent // what would let it go on
}

func (e *FolderGone) Error() string { return e.Dir + " is gone" }

// OtherEndpoint is a wake that would send the conversation somewhere new.
type OtherEndpoint struct {
	Was, Now string
	Consent  Consent // what would let it go on
}

func (e *OtherEndpoint) Error() string { return "the endpoint is " + e.Now + ", not " + e.Was }

// ConversationGone is a wake of a conversation that the program no longer has.
type ConversationGone struct{ ID store.ID }

func (e *ConversationGone) Error() string { return string(e.ID) + " is gone" }

// Survived is the error of Agent.Stop if the program itself still runs.
type Survived struct{ Err error }

func (e Survived) Error() string { return e.Err.Error() }
func (e Survived) Unwrap() error { return e.Err }

// EarlyExit is the end of a process that was not yet up.
type EarlyExit struct {
	Status  int
	Printed string
}

func (e *EarlyExit) Error() string { return e.Printed }
