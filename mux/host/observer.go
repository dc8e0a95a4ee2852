package host

import "github.com/parkmux/parkmux/mux/session"

// observer hands what sessions do to the parts of the host, and to the Listener.
type observer struct{ host *Host }

func (o observer) Frame(s *session.Session)  { o.host.feed.listener.Frame(s) }
func (o observer) Output(s *session.Session) { o.host.feed.listener.Output(s) }

func (o observer) Event(s *session.Session, event session.Event) {
	h := o.host
	if left, ok := event.(session.Left); ok { // it may come after the session was removed
		h.cards.afterStop(left.Record)
		return
	}
	if !h.Sessions.Has(s) {
		return
	}
	if forward, ok := event.(session.Forward); ok {
		h.feed.listener.Forward(s, forward.Event)
		return
	}
	h.feed.emit(SessionEvent{s, event})
	switch e := event.(type) {
	case session.Prompted:
		h.cards.cancelIdleCard(s)
	case session.Finished:
		h.cards.afterTurn(s)
		h.Monitor.sampleSoon()
	case session.Resumed:
		h.Monitor.sampleSoon()
	case session.Parked:
		h.cards.cancelIdleCard(s)
		h.Monitor.sampleSoon()
	case session.Exited:
		if !e.Kept {
			h.Sessions.Remove(s)
		} else if h.Sessions.Len() == 1 {
			h.Shutdown.apply(lastPaneInterrupted)
		}
	case session.Moved:
		if e.Whole {
			h.Shutdown.apply(layoutTaken)
		}
		h.Sessions.Remove(s)
	case session.Arrived:
		h.Shutdown.arrived(s)
	case session.SaveAsked:
		if !e.List {
			h.cards.save(s)
		}
	case session.OpenAsked:
		h.requests.serve(e)
	}
}
