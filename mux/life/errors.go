package life

import (
	"fmt"

	"github.com/parkmux/parkmux/mux/policy"
)

// Code says why something failed. It crosses sockets as it is, and errors.Is matches it.
type Code string

func (c Code) Error() string { return string(c) }

// The codes.
const (
	ErrRefused      Code = "refused"   // by a blocker
	ErrOutside      Code = "outside"   // it runs without parkmux, and force was not given
	ErrUnmanaged    Code = "unmanaged" // it runs without parkmux, and so has no record to change
	ErrUsedSince    Code = "used_since"
	ErrShell        Code = "shell"
	ErrNotRunning   Code = "not_running"
	ErrRunning      Code = "running"
	ErrMoved        Code = "moved"
	ErrCancelled    Code = "cancelled"
	ErrNotRecorded  Code = "not_recorded" // and so not parked
	ErrNotStored    Code = "not_stored"
	ErrNotStopped   Code = "not_stopped"
	ErrLeftovers    Code = "leftovers"
	ErrDied         Code = "died" // while waking
	ErrWokeAnother  Code = "woke_another"
	ErrNotDelivered Code = "not_delivered"
	// ErrElsewhere is a conversation that another process has open, and ErrInUse
	// one whose lease is held by a park or another step that will soon end.
	ErrElsewhere Code = "elsewhere"
	ErrInUse     Code = "in_use"
	ErrBusy      Code = "busy" // it cannot move now
	ErrVersion   Code = "version"
	ErrNoAnswer  Code = "no_answer"
)

// Failure is a Code with its particulars.
type Failure struct {
	Code     Code
	Blockers []policy.Blocker
	Cause    error
}

func (f *Failure) Error() string { return fmt.Sprint(f.Code, " ", f.Blockers, " ", f.Cause) }

// Unwrap lets errors.Is match both the code and the cause.
func (f *Failure) Unwrap() []error {
	if f.Cause == nil {
		return []error{f.Code}
	}
	return []error{f.Code, f.Cause}
}

// Because returns the code with its cause.
func (c Code) Because(cause error) error { return &Failure{Code: c, Cause: cause} }

func refused(blockers ...policy.Blocker) error { return &Failure{Code: ErrRefused, Blockers: blockers} }
