package host

import (
	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/session"
)

// observer hands what sessions do to the parts of the host, and to the Listener.
type observer struct{ host *Host }

func (o observer) Frame(s *session.Session)  { o.host.feed.listener.Frame(s) }
func (o observer) Output(s *session.Session) { o.host.feed.listener.Output(s) }

func (o observer) Event(s *session.Session, event session.Event) {
	h := o.host
	if news, ok := event.(session.News); ok { // these two may come after the session was removed
		switch e := news.News.(type) {
		case life.Left:
			h.cards.afterStop(e.Record)
		case life.Dropped:
			h.feed.emit(TypingDropped{e.Draft})
		}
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
	case session.News:
		o.news(s, e.News)
	case session.Signal:
		o.signal(s, e.Signal)
	case session.Exited:
		if !e.Kept {
			h.Sessions.remove(s)
		} else if h.Sessions.Len() == 1 {
			h.Shutdown.apply(lastPaneInterrupted)
		}
	case session.Moved:
		if e.Whole {
			h.Shutdown.apply(layoutTaken)
		}
		h.Sessions.remove(s)
	case session.OpenAsked:
		h.requests.serve(e)
	}
}

func (o observer) news(s *session.Session, news life.News) {
	switch h := o.host; news.(type) {
	case life.Resumed:
		h.Monitor.sampleSoon()
	case life.Parked:
		h.cards.cancelIdleCard(s)
		h.Monitor.sampleSoon()
	case life.Taken:
		h.Shutdown.arrived(s)
		h.Monitor.sampleSoon()
	}
}

func (o observer) signal(s *session.Session, signal hooks.Signal) {
	switch h := o.host; e := signal.(type) {
	case hooks.Prompted:
		h.cards.cancelIdleCard(s)
	case hooks.Finished:
		h.cards.afterTurn(s)
		h.Monitor.sampleSoon()
	case hooks.SaveAsked:
		if !e.List {
			h.cards.save(s)
		}
	}
}
