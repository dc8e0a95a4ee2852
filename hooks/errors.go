package hooks

import "fmt"

// Hurdle is a kind of Obstacle, or a set of them.
type Hurdle uint

// The hurdles, and what the Obstacle's Names, Was and Now are for each.
const (
	FolderGone        Hurdle = 1 << iota // the folder, and where the session is listed
	OtherProgram                         // the path that is gone, and the one that would be run
	OtherEnvironment                     // the variables, and both endpoints if those differ
	OtherLogin                           // both accounts
	SecretsWithheld                      // the parts of flags
	FilesGone                            // the flags
	FlagRefused                          // the flag, and in Now what the program printed
	TranscriptRemoved                    // there is a copy to put back
	ConversationGone                     // there is none, and so it would start afresh
)

// Obstacle is a wake that cannot bring the session back as it was, and so needs the user's consent.
type Obstacle struct {
	Hurdle   Hurdle
	Names    []string
	Was, Now string
	// Restricts means that what would be left out may have limited what the session could do.
	Restricts bool
	// Consent would let it go on.
	Consent Consent
}

func (o *Obstacle) Error() string { return fmt.Sprint("hurdle ", o.Hurdle, o.Names, o.Was, o.Now) }

// Consent is the user's answers to the obstacles that earlier wakes ran into.
type Consent struct {
	Past Hurdle
	// Dir replaces a folder that is gone.
	Dir string
	// Without are flags to leave out.
	Without []string
}

// Ask returns nil if an obstacle has been consented to, and else the obstacle.
func (c Consent) Ask(o Obstacle) error {
	if c.Past&o.Hurdle != 0 {
		return nil
	}
	o.Consent = c
	o.Consent.Past |= o.Hurdle
	return &o
}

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
