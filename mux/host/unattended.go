package host

import (
	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/vt"
)

// unattended is the Listener of a host that has no window.
type unattended struct {
	sessions *Sessions
	client   *client.Client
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
	s := u.sessions.Find(row)
	if s == nil && (row.State.Stopped() || row.Detached()) {
		s = u.sessions.AddStopped(row)
	}
	if row.Detached() {
		u.client.Take(row.Socket, s, false, false, nil)
	} else if s != nil {
		u.client.Wake(s, hooks.Consent{})
	}
}
