package life_test

import (
	"slices"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/store"
)

// process is a fake agent. It reads its input, and is heard from, only when it gets round to it.
type process struct {
	world *world
	owner *window
	id    store.ID

	up, dialog, working, used bool
	// unchecked is set from a /resume that nothing could stop, until parkmux has learnt who else has the conversation.
	unchecked bool
	box       string
	input     []draft.Key
}

func (w *world) startProcess(id store.ID, owner *window) *process {
	p := &process{world: w, owner: owner, id: id, used: w.entry(id).record.Used()}
	w.processes = append(w.processes, p)
	return p
}

func (p *process) running() bool { return slices.Contains(p.world.processes, p) }

func (p *process) report() hooks.Report {
	r := hooks.Report{Up: p.up, Draft: store.Draft{Text: p.box}, Facts: hooks.Facts{Place: store.Place{Dir: "/app"}}}
	r.Activity = state.Unknown
	if p.up {
		r.Stage, r.Activity, r.Facts.ID = hooks.Ready, state.Idle, p.id
	}
	if p.working {
		r.Activity = state.Working
	}
	if p.dialog {
		r.Stage, r.Activity = hooks.Dialog, state.Blocked
	}
	if p.used {
		r.Facts.Transcript, r.Progress = "/transcripts/"+string(p.id), hooks.Begun
	} else if len(p.input) > 0 {
		r.Progress = hooks.Touched
	}
	return r
}

// readKey takes the oldest key off the pty.
func (p *process) readKey() {
	key := p.input[0]
	p.input = p.input[1:]
	switch {
	case p.dialog:
		p.world.excuse(key.Text) // the user typed at a dialog that was on the screen
		p.dialog = key.Edit != draft.Submit
	case key.Edit == draft.Submit:
		p.submit()
	default:
		p.box += key.Text
	}
}

func (p *process) readAll() {
	for p.up && len(p.input) > 0 {
		p.readKey()
	}
}

func (p *process) submit() {
	if p.box != "" {
		p.world.submitted(p.box)
		p.box, p.working, p.used = "", true, true
	}
}

func (p *process) act() {
	w := p.world
	switch roll := w.rng.IntN(40); {
	case roll == 0:
		w.note("the process of window %d is killed", p.owner.name)
		p.exit(false)
		return
	case !p.up && roll > 4:
		p.up = true
	case roll < 4:
		p.dialog = !p.dialog && len(p.input) == 0
	case roll < 6:
		p.working = true // a timer has fired
	case roll < 8 && p.atRest() && p.owner.state.Phase == life.Live{} && p.owner.state.Typed().Empty():
		if roll == 6 {
			w.note("/exit")
			p.exit(true)
			return
		}
		if other := w.processes[w.rng.IntN(len(w.processes))]; other.id != p.id && other.used {
			w.note("/resume")
			p.id, p.used, p.unchecked = other.id, true, true
			break
		}
		w.note("/clear")
		p.id, p.used = w.newID(), false
	case len(p.input) > 0:
		p.readKey()
	default:
		p.working = false
	}
	if !w.chance(4) {
		p.owner.observe()
	}
}

func (p *process) atRest() bool {
	return p.up && !p.dialog && !p.working && len(p.input) == 0 && (p.owner.paused || p.owner.state.Report.Activity == state.Idle && p.owner.state.Report.Draft.Text == p.box)
}

func (p *process) comeToRest() {
	p.up, p.dialog = true, false
	p.readAll()
	p.working = false
	p.owner.observe()
}

// vanish ends the process. What it had not reported is beyond saving.
func (p *process) vanish() {
	w := p.world
	w.processes = slices.DeleteFunc(w.processes, func(other *process) bool { return other == p })
	for _, key := range p.input {
		w.excuse(key.Text)
	}
	p.input = nil
}

func (p *process) exit(byUser bool) {
	p.vanish()
	if byUser {
		p.owner.observe()
	} else {
		p.world.crashed(p.box, p.owner.state.Typed().Text)
	}
	p.owner.exited(life.Exited{ByUser: byUser})
}

// obey carries out an order, some time after it was given.
func (p *process) obey(order hooks.Order) error {
	w := p.world
	switch order := order.(type) {
	case hooks.Settle:
		if p.owner.stalls() {
			return hooks.ErrNoAnswer
		}
		p.readAll()
	case hooks.Put:
		p.readAll()
		if p.dialog {
			return hooks.ErrCovered
		}
		if p.owner.stalls() {
			p.box = order.Draft.Text[:w.rng.IntN(2)*len(order.Draft.Text)]
			return hooks.ErrNoAnswer
		}
		p.box = order.Draft.Text
	case hooks.Submit:
		if p.dialog {
			return hooks.ErrCovered
		}
		w.checkSubmit(p.box)
		p.submit()
	}
	return nil
}
