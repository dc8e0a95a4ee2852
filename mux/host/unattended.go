package host

import (
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/vt"
)

// unattended is the Listener of a host that has no window.
type unattended struct {
	sessions *Sessions
	client   *Client
}

func (unattended) Frame(*session.Session)             {}
func (unattended) Output(*session.Session)            {}
func (unattended) Forward(*session.Session, vt.Event) {}

func (u unattended) Event(event Event) {
	switch e := event.(type) {
	case Restored:
		if u.sessions.placement.Tabs == nil {
			u.sessions.SetPlacement(e.Placement)
		}
	case ShowAsked:
		u.wake(e.Row)
	}
}

// wake runs a session here, unless that needs the user's consent.
func (u unattended) wake(row *roster.Row) {
	switch s := u.sessions.Find(row); {
	case s != nil:
		s.Wake(session.WakeOptions{})
	case row.State.Stopped():
		u.sessions.AddStopped(row.Record).Wake(session.WakeOptions{})
	case row.Detached():
		u.client.Take(row, nil, func(*session.Session, error) {})
	}
}
