package life_test

import (
	"errors"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/store"
)

// window is a parkmux with one pane: a fake of the driver in mux/session.
type window struct {
	world   *world
	name    int
	state   life.State
	process *process
	lease   store.ID
	alarm   time.Time
	crashed bool

	asked    life.RequestID
	open     map[life.RequestID]life.Request
	lastWord word
	stalled  bool
	// diskFails is set if the last claim or write has failed.
	diskFails bool
	// heldAt is when a key was last kept from the process.
	heldAt time.Time

	// paused is set while the pane is on offer, and exit is one that came meanwhile.
	paused  bool
	exit    *life.Exited
	taker   *window
	carried life.Carried
	// gives are the takers that wait for a request of this window.
	gives map[life.RequestID]*window
}

func (v *window) gone() bool {
	_, gone := v.state.Phase.(life.Gone)
	return gone
}

func (v *window) observe() {
	if p := v.process; p != nil && !v.paused && !v.crashed {
		report := p.report()
		if v.state.Phase != (life.Live{}) && !p.up || !p.up && v.state.Record.ID != "" {
			report.Facts = hooks.FactsOf(v.state.Record)
		}
		v.feed(life.Observed{Report: report})
	}
}

// feedFresh reports first, as the driver does, unless the process has gone unheard.
func (v *window) feedFresh(event life.Event) {
	if v.process != nil && v.process.running() {
		v.observe()
	}
	v.feed(event)
}

func (v *window) feed(event life.Event) {
	if v.crashed {
		return
	}
	w, before := v.world, v.state
	switch e := event.(type) {
	case life.Claimed:
		v.diskFails = e.Err != nil
	case life.Persisted:
		v.diskFails = e.Err != nil
	}
	var effects []life.Effect
	v.state, effects = life.Step(v.state, event, w.now)
	if w.logging {
		w.note("window %d: %.160s\n\t\t→ %s %s typed %q", v.name, show(event), show(v.state.Phase), showAll(effects), v.state.Typed().Text)
	}
	var next life.Event
	for _, effect := range effects {
		if result := v.run(effect, before); result != nil {
			next = result
		}
	}
	if next != nil {
		v.feed(next)
	} else if !v.state.Running() {
		v.process = nil
	}
}

func (v *window) exited(exit life.Exited) {
	if v.paused {
		v.exit = &exit
	} else {
		v.feed(exit)
	}
}

// stalls never fails twice running, since a prompt that keeps refusing is given up on.
func (v *window) stalls() bool {
	v.stalled = !v.stalled && v.world.fails(8)
	return v.stalled
}

// run returns the effect's result, if that has to come before any other event.
func (v *window) run(effect life.Effect, before life.State) life.Event {
	w, p := v.world, v.process
	switch e := effect.(type) {
	case life.Spawn:
		if w.fails(12) {
			return life.Spawned{Err: errDisk}
		}
		v.process = w.startProcess(e.Record.ID, v)
		return life.Spawned{}
	case life.Write:
		w.checkWrite(v, e)
		if p.input = append(p.input, e.Key); !p.running() {
			p.vanish()
		}
	case life.Tell:
		w.later(v, func() {
			if _, stopping := v.state.Phase.(life.Stopping); p.running() && v.process == p && !stopping && !v.paused {
				v.feedFresh(life.Obeyed{Ticket: e.Ticket, Err: p.obey(e.Order)})
			}
		})
	case life.StopTree:
		w.checkStop(v, before)
		w.later(v, func() { v.stopTree(p) })
	case life.Claim:
		w.later(v, func() { v.claim(e) })
	case life.Persist:
		w.later(v, func() { v.persist(e) })
	case life.Offer:
		v.offer(e)
	case life.Commit:
		return v.commit(e)
	case life.Fetch:
		w.later(v, v.fetch)
	case life.SetTimer:
		v.alarm = e.At
	case life.Reply:
		v.replied(e)
	case life.Publish:
		if dropped, ok := e.News.(life.Dropped); ok {
			w.excuse(dropped.Draft.Text) // the user is shown it
		}
	}
	return nil
}

func (v *window) stopTree(p *process) {
	if p.running() {
		if v.state.Phase.(life.Stopping).Cause == life.ByPark && v.world.fails(20) {
			v.feedFresh(life.TreeStopped{Survived: true, Err: errDisk})
			return
		}
		p.vanish()
		v.observe()
		v.world.crashed(p.box, v.state.Typed().Text)
	}
	v.feed(life.TreeStopped{})
}

func (v *window) claim(c life.Claim) {
	w, s := v.world, v.world.entry(c.Record.ID)
	isRival := func(p *process) bool { return p.id == c.Record.ID && p.owner != v }
	result := life.Claimed{Held: true, Prepared: c.Record}
	switch {
	case s.holder == v:
	case w.fails(15):
		result = life.Claimed{Err: errDisk}
	case s.holder != nil && s.record.Live, s.holder == nil && slices.ContainsFunc(w.processes, isRival):
		result = life.Claimed{Err: life.ErrElsewhere}
	case s.holder != nil:
		result = life.Claimed{Err: life.ErrInUse}
	default:
		if v.lease != "" {
			w.fail(4, "window %d claims %s while it holds %s", v.name, c.Record.ID, v.lease)
		}
		s.holder, v.lease, result.Record, result.Draft = v, c.Record.ID, s.record, s.draft
		if s.record.ID != "" {
			result.Prepared = s.record
		}
	}
	if c.Wake != nil && result.Held && w.fails(15) {
		result.Err = &hooks.Obstacle{}
	}
	w.later(v, func() {
		v.feedFresh(result)
		if p := v.process; p != nil && p.id == c.Record.ID && errors.Is(result.Err, life.ErrElsewhere) {
			p.unchecked = false
		}
	})
}

// persist writes the parts in order. A failure or a crash may come between them.
func (v *window) persist(p life.Persist) {
	w := v.world
	if v.lease == "" || p.Record != nil && p.Record.ID != v.lease {
		w.fail(4, "window %d writes without the lease", v.name)
		return
	}
	s := w.entry(v.lease)
	var err error
	if w.fails(12) {
		err = errDisk
		w.unstored(v, s)
	} else if p.Draft != nil {
		s.draft = *p.Draft
	}
	w.later(v, func() {
		if err == nil && w.fails(25) {
			err = errDisk
			w.unstored(v, s)
		} else if err == nil && p.Record != nil {
			s.record = *p.Record
		}
		if p.Then == life.Remove {
			*s = stored{}
		}
		if p.Then != life.Keep {
			s.holder, v.lease = nil, ""
		}
		w.later(v, func() { v.feedFresh(life.Persisted{Err: err}) })
	})
}

func (v *window) fetch() {
	giver := v.world.windows[1-v.name]
	if giver == nil || giver.crashed || giver.state.Record.ID != v.state.Record.ID || giver.open[0] != nil {
		v.feed(life.Arrived{Err: life.ErrMoved})
		return
	}
	if giver.gives == nil {
		giver.gives = map[life.RequestID]*window{}
	}
	giver.gives[giver.asked+1] = v
	giver.ask(life.Give{})
}

func (v *window) offer(e life.Offer) {
	v.paused, v.taker, v.carried = true, v.gives[e.To], e.Carried
	v.world.later(v, func() {
		if v.taker.crashed || v.world.fails(6) {
			v.feed(life.Offered{Err: life.ErrBusy})
			v.resume()
		} else {
			v.feed(life.Offered{})
		}
	})
}

func (v *window) resume() {
	v.paused = false
	if exit := v.exit; exit != nil {
		v.exit = nil
		v.feed(*exit)
	} else {
		v.observe()
	}
}

func (v *window) commit(e life.Commit) life.Event {
	taker, w := v.taker, v.world
	v.process.owner = taker
	taker.paused, taker.exit, v.paused, v.exit = true, v.exit, false, nil
	if taker.lease, v.lease = v.lease, ""; taker.lease != "" {
		w.entry(taker.lease).holder = taker
	}
	arrived, p := life.Arrived{Carried: v.carried, Keys: e.Keys}, v.process
	w.inTransit = v.state.Typed().Text
	w.later(taker, func() {
		w.inTransit, taker.process = "", p
		taker.feed(arrived)
		taker.resume()
	})
	return life.Committed{}
}

func (v *window) ask(request life.Request) {
	if v.asked++; v.open == nil {
		v.open = map[life.RequestID]life.Request{}
	}
	v.open[v.asked] = request
	v.feedFresh(life.Asked{ID: v.asked, Request: request})
}

func (v *window) replied(e life.Reply) {
	if v.open[e.To] == nil {
		v.world.fail(5, "window %d answers request %d, which is not open", v.name, e.To)
	}
	delete(v.open, e.To)
	if taker := v.gives[e.To]; taker != nil && e.Err != nil {
		v.world.later(taker, func() { taker.feed(life.Arrived{Err: e.Err}) })
	}
	delete(v.gives, e.To)
}

func (v *window) typeSomething() {
	w := v.world
	key := draft.Key{Edit: draft.Submit}
	switch {
	case w.chance(20):
		key = draft.Key{Edit: draft.Cancel}
	case w.chance(4):
		w.entered[v.lastWord] = true
	default:
		v.lastWord = w.newWord(v)
		key = draft.Key{Edit: draft.Insert, Text: string(v.lastWord)}
	}
	if v.state.Holding() {
		v.heldAt = w.now
	}
	v.feed(life.Typed{Key: key})
}

func (v *window) askSomething() {
	w := v.world
	switch roll := w.rng.IntN(20); {
	case roll < 6:
		v.ask(life.Park{Reason: store.ByHand, Force: roll == 0})
	case roll < 7:
		v.ask(life.Park{Reason: store.ByHand, WhenClear: true})
	case roll < 9:
		v.ask(life.Park{Reason: store.Auto, IdleSince: v.state.Record.LastUsed})
	case roll < 10:
		v.ask(life.Park{Reason: store.Quit})
	case roll < 12:
		v.ask(life.Wake{})
	case roll < 13:
		v.ask(life.CancelWake{})
	case roll < 14:
		v.ask(life.Edit{Pinned: new(w.chance(2))})
	case roll < 15:
		v.ask(life.Close{})
	case roll < 16 && v.asked > 0 && v.gives[v.asked] == nil:
		v.feed(life.Withdrawn{ID: v.asked})
	case v.state.Phase == life.Stopped{} && !slices.ContainsFunc(w.windows[:], (*window).taking):
		v.ask(life.Take{Attended: true})
	}
}

func (v *window) taking() bool {
	if v == nil {
		return false
	}
	for _, request := range v.open {
		if _, ok := request.(life.Take); ok {
			return true
		}
	}
	return false
}

// crash kills the parkmux, and with it its process, its lease and all its effects under way.
func (v *window) crash() {
	w := v.world
	w.note("window %d crashes", v.name)
	v.crashed, w.windows[v.name] = true, nil
	w.late = slices.DeleteFunc(w.late, func(e lateEffect) bool { return e.of == v })
	unsaved := v.state.Typed().Text
	for _, p := range slices.Clone(w.processes) {
		if p.owner == v {
			unsaved += p.box + w.inTransit
			p.vanish()
			w.inTransit = ""
		}
	}
	if v.paused {
		unsaved, w.inTransit = unsaved+w.inTransit, ""
	}
	kept := ""
	if v.lease != "" {
		s := w.entry(v.lease)
		s.holder, kept = nil, s.draft.Text
	}
	w.crashed(unsaved, kept)
	for _, taker := range v.gives {
		w.later(taker, func() { taker.feed(life.Arrived{Err: life.ErrMoved}) })
	}
}
