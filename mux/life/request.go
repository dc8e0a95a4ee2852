package life

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/store"
)

// RequestID names a request among those of one session.
type RequestID uint64

// Request is one of the types below. One that comes at a bad moment waits for its turn.
type Request interface {
	// serve may change the phase, but not the list of requests.
	serve(*step, *Asked) verdict
}

type (
	// Park stops the process and keeps all that is needed to wake it. With the reason
	// Quit or HangUp it winds down a pane of any kind, in any phase.
	Park struct {
		Note   string           `json:"note,omitzero"`
		Reason store.StopReason `json:"reason"`
		// Force overrides blockers.
		Force bool `json:"force,omitzero"`
		// WhenClear is answered at once, and parks as soon as the blockers have gone.
		WhenClear bool `json:"when_clear,omitzero"`
		// IdleSince goes with the reason Auto: any use after it is a refusal.
		IdleSince time.Time `json:"idle_since,omitzero"`
		// Until marks a park that nobody is there to be asked about. Only work holds that up, and a timer only until then.
		Until time.Time `json:"until,omitzero"`
	}
	// CancelPark takes back a park that waits for its blockers to go.
	CancelPark struct{}
	// Wake starts a stopped session again.
	Wake struct{ Consent hooks.Consent }
	// CancelWake leaves a waking session parked.
	CancelWake struct{}
	// Edit changes what is said about a session. A nil field stays as it is.
	Edit struct {
		Pinned *bool   `json:"pinned,omitempty"`
		Note   *string `json:"note,omitempty"`
		Name   *string `json:"name,omitempty"`
		// AutoName is the model's name for the conversation Of. Even an empty one uses up its one try.
		AutoName *string  `json:"-"`
		Of       store.ID `json:"-"`
	}
	// Close ends the pane. A stopped session stays in the list.
	Close struct {
		// End is the user's choice to end a running session, which leaves the list.
		End bool
	}
	// Give passes the pane to another parkmux.
	Give struct{}
	// Take brings the process of a stopped pane's session from another parkmux.
	Take struct {
		// Attended means that a user is there, for whom a hang-up's park no longer waits.
		Attended bool
	}
)

func (CancelPark) serve(s *step, _ *Asked) verdict {
	s.Deferred = nil
	return answered(nil)
}

func (CancelWake) serve(s *step, _ *Asked) verdict {
	s.failWake(nil)
	return answered(nil)
}

// patience is what a request has been through while it waits.
type patience struct {
	since time.Time
	// begun is set once it has had an effect, and waits only for that to end.
	begun bool
}

func (park Park) leaves() bool { return park.Reason == store.Quit || park.Reason == store.HangUp }

func (park Park) unattended() bool { return !park.Until.IsZero() }

func is[R Request](request Request) bool {
	_, ok := request.(R)
	return ok
}

func isLeaving(request Request) bool {
	park, ok := request.(Park)
	return ok && park.leaves() || is[Close](request)
}

func (s State) awaits(kind func(Request) bool) bool {
	return slices.ContainsFunc(s.waiting, func(a Asked) bool { return kind(a.Request) })
}

func (s *step) enqueue(asked Asked) {
	asked.since = s.now
	s.waiting, s.moved = append(slices.Clip(s.waiting), asked), true
}

// answer replies to every waiting request that matches.
func (s *step) answer(matches func(Asked) bool, err error) {
	var rest []Asked
	for _, asked := range s.waiting {
		switch {
		case !matches(asked):
			rest = append(rest, asked)
		case asked.ID != 0:
			s.emit(Reply{asked.ID, err})
		}
	}
	s.waiting = rest
}

func (s *step) answerAll(kind func(Request) bool, err error) {
	s.answer(func(a Asked) bool { return kind(a.Request) }, err)
}

func (s *step) answerOne(id RequestID, err error) {
	s.answer(func(a Asked) bool { return a.ID == id }, err)
}

// A request that is past undoing is left to be answered as it ends.
func (e Withdrawn) apply(s *step) {
	id := e.ID
	at := slices.IndexFunc(s.waiting, func(a Asked) bool { return a.ID == id })
	if at < 0 || s.waiting[at].begun {
		return
	}
	s.answerOne(id, ErrCancelled)
	if p, ok := s.Phase.(Parking); ok && p.By.ID == id {
		s.enter(Live{})
	}
}

// verdict is what serving a request came to.
type verdict struct {
	answered bool
	err      error
}

var later verdict

func answered(err error) verdict { return verdict{true, err} }

// serveRequests gives each waiting request a look, in order.
func (s *step) serveRequests() {
	if len(s.waiting) == 0 {
		return
	}
	s.waiting = slices.Clone(s.waiting)
	for i := 0; i < len(s.waiting); i++ {
		asked := &s.waiting[i]
		if v := s.serve(asked); v.answered {
			if asked.ID != 0 {
				s.emit(Reply{asked.ID, v.err})
			}
			s.waiting, s.moved = slices.Delete(s.waiting, i, i+1), true
			i--
		}
	}
}

func (s *step) serve(asked *Asked) verdict {
	if gone, ok := s.Phase.(Gone); ok {
		switch {
		case isLeaving(asked.Request):
			return answered(nil)
		case gone.Moved:
			return answered(ErrMoved)
		}
		return answered(ErrNotRunning)
	}
	return asked.Request.serve(s, asked)
}

// Apply returns the record with the change.
func (e Edit) Apply(r store.Record) store.Record {
	if e.Pinned != nil {
		r.Pinned = *e.Pinned
	}
	if e.Note != nil {
		r.Note = *e.Note
	}
	if e.Name != nil {
		r.Name = *e.Name
	}
	if e.AutoName != nil && e.Of == r.ID && r.Name == "" {
		r.AutoName, r.NameTried = *e.AutoName, true
	}
	return r
}

// An Edit is answered once the change is stored. It changes only a record that was
// read under the lease, since another process may have changed it before.
func (e Edit) serve(s *step, asked *Asked) verdict {
	d := &s.disk
	_, moving := s.Phase.(Moving)
	switch failed := d.err != nil && !d.failedAt.Before(asked.since); {
	case moving || d.busy != nil:
	case s.Record.ID == "":
		s.Record = e.Apply(s.Record)
		return answered(nil)
	case failed:
		return answered(ErrNotStored.Because(d.err))
	case asked.begun && (!s.recordUnstored() || !s.worthStoring()):
		return answered(nil)
	case d.lease == s.Record.ID && !asked.begun:
		s.Record, asked.begun, s.moved = e.Apply(s.Record), true, true
		d.tryAgain()
	case s.Phase == Stopped{}:
		asked.begun = false
		s.stop(Unstored, nil)
	case d.err != nil:
		d.tryAgain()
	}
	return later
}

func (c Close) serve(s *step, asked *Asked) verdict {
	switch s.Phase.(type) {
	case Live:
		// One that has waited was meant for a park that has since failed.
		if !c.End || asked.begun {
			return answered(ErrRunning)
		}
		s.stop(ByClose, nil)
	case Parking:
		asked.begun = true
	case Waking:
		s.failWake(nil)
	case Stopped:
		if s.storeTyping(asked) {
			s.enter(Gone{})
		}
	}
	return later
}

// storeTyping has one try at storing what was typed at a stopped pane that is
// about to go, and reports whether that is over.
func (s *step) storeTyping(asked *Asked) bool {
	switch {
	case s.Record.ID == "" || !s.draftUnstored():
	case s.disk.failedAt.Before(asked.since):
		s.stop(Unstored, nil)
		return false
	default:
		s.publish(Dropped{s.Typed()})
		s.Outbox = Outbox{Restored: s.disk.draft}
	}
	return true
}
