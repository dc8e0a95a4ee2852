// Package control is the protocol of a pane's socket, over which the program's
// plugin reports, other processes ask for a park, and a pane moves to another parkmux.
//
// The socket belongs to the pane, parked or not, and moves with it. Each connection
// carries one request: JSON from a parkmux, or HTTP from the plugin. Old and new
// versions of parkmux meet here, so fields are only ever added.
package control

import (
	"errors"

	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/store"
)

// Request asks one thing of a pane: exactly one field is set.
type Request struct {
	Park *life.Park `json:"park,omitempty"`
	Edit *life.Edit `json:"edit,omitempty"`
	Open *Open      `json:"open,omitempty"`
	Take *Take      `json:"take,omitempty"`
	// Ring asks the pane's window to draw attention to itself.
	Ring bool `json:"ring,omitzero"`
	// Trace asks for the session's recent events.
	Trace bool `json:"trace,omitzero"`
}

// Open asks the window of a shell pane for a new pane.
type Open struct {
	Args []string `json:"args,omitempty"`
	Dir  string   `json:"dir"`
	Env  []string `json:"env,omitempty"`
	// Wake and Restore ask for those, and not for a new session.
	Wake    store.ID `json:"wake,omitzero"`
	Restore bool     `json:"restore,omitzero"`
}

// Take asks for the pane itself.
type Take struct {
	// Formats are the versions of a pane's state that the taker can read.
	Formats []int `json:"formats"`
	// Where names the taker's terminal, for the window that loses the pane.
	Where string `json:"where,omitzero"`
	// Whole means that the taker has the window's layout, and takes all its panes.
	Whole bool `json:"whole,omitzero"`
}

// Result is what a Request has come to.
type Result struct {
	Freed uint64 `json:"freed,omitzero"`
	Trace string `json:"trace,omitzero"`
}

// response is a Result or an Outcome, after any number that only say that one is coming.
type response struct {
	Pending bool `json:"pending,omitzero"`
	Result
	Outcome
}

// Outcome is an error, or none, as it crosses a socket.
type Outcome struct {
	Code     life.Code        `json:"code,omitzero"`
	Blockers []policy.Blocker `json:"blockers,omitempty"`
	// Cause is in the words of the side that met it: it may be anything, such as a full disk.
	Cause string `json:"error,omitzero"`
}

// OutcomeOf returns an error for sending. describe words its cause.
func OutcomeOf(err error, describe func(error) string) Outcome {
	var outcome Outcome
	if failure, ok := errors.AsType[*life.Failure](err); ok {
		outcome.Code, outcome.Blockers, err = failure.Code, failure.Blockers, failure.Cause
	} else if code, ok := errors.AsType[life.Code](err); ok {
		outcome.Code, err = code, nil
	}
	if err != nil {
		outcome.Cause = describe(err)
	}
	return outcome
}

// Err undoes OutcomeOf.
func (o Outcome) Err() error {
	var cause error
	if o.Cause != "" {
		cause = errors.New(o.Cause)
	}
	if o.Code == "" {
		return cause
	}
	return &life.Failure{Code: o.Code, Blockers: o.Blockers, Cause: cause}
}
