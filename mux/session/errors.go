package session

import (
	"errors"
	"strings"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
)

// Refusal is a park that a guard stopped.
type Refusal struct{ Blockers []policy.Blocker }

func (e *Refusal) Error() string { return text.NotParked.With(text.Blockers(e.Blockers)) }

// Forcible reports whether force overrides the error of a park.
func Forcible(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	_, outside := errors.AsType[*OutsideRefusal](err)
	return refused || outside
}

// LiveElsewhere is a wake of a session that is running already.
type LiveElsewhere struct{ Row roster.Row }

func (e *LiveElsewhere) Error() string {
	if e.Row.Outside {
		return text.LiveOutside.With(e.Row.Record.PID, e.Row.Record.ID.Short())
	}
	return text.LiveInWindow.With(e.Row.Place())
}

// FolderGone is a wake of a session whose folder no longer exists.
type FolderGone struct {
	Dir, Home string
	Options   WakeOptions
}

func (e *FolderGone) Error() string { return text.FolderGone.With(text.Path(e.Dir), text.Path(e.Home)) }

// OtherEndpoint is a wake that would send the conversation somewhere new.
type OtherEndpoint struct {
	Was, Now string
	Options  WakeOptions
}

func (e *OtherEndpoint) Error() string { return text.OtherEndpoint.With(e.Now, e.Was) }

// Printed returns the end of what a program left on the screen, as one line.
func Printed(output []byte) string {
	term := vt.New(500, 8, vt.Options{})
	_, _ = term.Write(output)
	return strings.Join(strings.Fields(term.ScreenText()), " ")
}

// CommandRefused is a /park that did not park.
type CommandRefused struct {
	Err     error
	Request control.Park
}

func (e *CommandRefused) Error() string { return text.Describe(e.Err) }
