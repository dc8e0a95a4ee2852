package session

import (
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
)

// LiveElsewhere is life.ErrElsewhere, with the process that has the conversation.
type LiveElsewhere struct{ Row roster.Row }

func (e *LiveElsewhere) Error() string {
	if e.Row.Outside && e.Row.Daemon {
		return text.LiveInDaemon.With(e.Row.Record.ID.Short())
	}
	if e.Row.Outside {
		return text.LiveOutside.With(e.Row.Record.PID, e.Row.Record.ID.Short())
	}
	return text.LiveInWindow.With(e.Row.Place())
}

// Is makes errors.Is match the code.
func (e *LiveElsewhere) Is(target error) bool { return target == life.ErrElsewhere }

// inUse is a lease whose holder is expected to let go. If it never does, the session is live there.
type inUse struct{ *LiveElsewhere }

func (e inUse) Is(target error) bool { return target == life.ErrInUse }
func (e inUse) Unwrap() error        { return e.LiveElsewhere }
