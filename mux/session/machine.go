package session

import (
	"reflect"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/loop"
)

// usedAgainAfter is how stale the announced time of the last key may get.
const usedAgainAfter = 2 * time.Second

// machine steps the life cycle, one event at a time.
type machine struct {
	state life.State
	// events wait for the step under way, if stepping is set.
	events   []life.Event
	stepping bool
	// dropped is set once events are no longer taken.
	dropped bool
	tick    *loop.Timer
	trace   trace

	requests map[life.RequestID]*request
	asked    life.RequestID

	// What the last Changed was about.
	row  roster.Row
	look look
	busy bool
}

// look is what a window shows of a session, besides its row.
type look struct {
	phase         Phase
	stage         hooks.Stage
	progress      hooks.Progress
	owes, holding bool
}

// request is one that is yet to be answered.
type request struct {
	done func(error)
	// caller is set if it came over the socket, and take if it is one side of a hand-over.
	caller *control.Conn
	take   control.Take
	from   string // the giver's socket
}

// Ask makes a request. done, if not nil, gets its result, after the step that decides it.
func (s *Session) Ask(what life.Request, done func(error)) { s.ask(what, &request{done: done}) }

func (s *Session) ask(what life.Request, r *request) life.RequestID {
	m := &s.machine
	if m.asked++; m.requests == nil {
		m.requests = map[life.RequestID]*request{}
	}
	id := m.asked
	m.requests[id] = r
	s.feedFresh(life.Asked{ID: id, Request: what})
	return id
}

// Refresh has the process looked at again.
func (s *Session) Refresh() {
	if p := &s.process; p.pane != nil {
		p.pane.Drain()
		if p.agent != nil {
			p.agent.Refresh()
		}
	}
}

// feedFresh feeds an event on which a park may turn, so it is judged on the facts as they are now.
func (s *Session) feedFresh(event life.Event) {
	s.Refresh()
	s.socket.dropAbandoned()
	s.feed(event)
}

func (s *Session) feed(event life.Event) {
	m := &s.machine
	if m.dropped {
		return
	}
	if m.events = append(m.events, event); m.stepping {
		return
	}
	m.stepping = true
	for len(m.events) > 0 {
		event := m.events[0]
		m.events = slices.Delete(m.events, 0, 1)
		s.step(event)
	}
	m.stepping = false
	s.input.sendUnlessBatching(s)
}

// feedNext feeds the result of an effect that no other event may overtake.
func (s *Session) feedNext(event life.Event) {
	s.machine.events = slices.Insert(s.machine.events, 0, event)
}

func (s *Session) step(event life.Event) {
	m := &s.machine
	_, typed := event.(life.Typed)
	direct := typed && !m.state.Holding()
	var effects []life.Effect
	m.state, effects = life.Step(m.state, event, time.Now())
	if !direct {
		s.screen.follow(s) // before the effects, one of which may end the process
		m.trace.add(event, &m.state, effects)
	}
	for _, effect := range effects {
		s.run(effect)
	}
	if !direct {
		s.afterStep()
	}
}

func (s *Session) run(effect life.Effect) {
	switch e := effect.(type) {
	case life.Write:
		s.input.write(s, e)
	case life.Spawn:
		started, err := s.process.spawn(hooks.Launch{Record: e.Record, Wake: true})
		s.feedNext(life.Spawned{Process: started, Err: err})
	case life.Tell:
		s.process.agent.Do(e.Order, func(err error) { s.feedFresh(life.Obeyed{Ticket: e.Ticket, Err: err}) })
	case life.StopTree:
		s.process.stop()
	case life.Claim:
		s.disk.claim(e)
	case life.Persist:
		s.disk.persist(e)
	case life.Offer:
		s.socket.offer(e)
	case life.Commit:
		s.socket.commit(e)
	case life.Fetch:
		s.socket.fetch(s.machine.requests[e.For])
	case life.SetTimer:
		if s.machine.tick.Stop(); !e.At.IsZero() {
			s.machine.tick.Set(time.Until(e.At))
		}
	case life.Reply:
		r := s.machine.requests[e.To]
		delete(s.machine.requests, e.To)
		if r.done != nil {
			s.pool.notify(func() { r.done(e.Err) })
		}
	case life.Publish:
		s.emit(s.eventOf(e.News))
	}
}

// afterStep lets go of what the session no longer has, and announces what a window would show differently.
func (s *Session) afterStep() {
	m, state := &s.machine, s.State()
	if !state.Running() && len(m.events) == 0 {
		s.process.detach()
	}
	if s.Phase() == Gone {
		s.socket.close()
	}
	if agent := s.process.agent; agent != nil {
		agent.Rename(state.Record.Name, state.Record.AutoName)
	}
	if busy := state.Busy(); busy && !m.busy {
		s.pool.busy++
	} else if !busy && m.busy {
		s.pool.busy--
	}
	m.busy = state.Busy()

	row, look := s.Row(), look{s.Phase(), state.Report.Stage, state.Report.Progress, state.Outbox.Owes(), state.Holding()}
	if row.LastUsed.Sub(m.row.LastUsed) < usedAgainAfter { // else every key would have lists drawn and written
		row.LastUsed, row.Record.LastUsed = m.row.LastUsed, m.row.Record.LastUsed
	}
	if s.screen.takeChanged() || look != m.look || !reflect.DeepEqual(row, m.row) {
		m.row, m.look = row, look
		s.emit(Changed{})
	}
}

func (s *Session) emit(e Event) { s.pool.notify(func() { s.pool.observer.Event(s, e) }) }
