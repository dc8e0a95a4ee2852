package life_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/store"
)

var errDisk = errors.New("the disk is full")

// world is two parkmuxes, one store and the processes that they start, in virtual time.
type world struct {
	rng     *rand.Rand
	now     time.Time
	windows [2]*window
	stored  map[store.ID]*stored
	// processes are those that run.
	processes []*process
	// late are the effects that are yet to happen, in no order.
	late []lateEffect
	// faulty is unset at the end, when things are left to settle.
	faulty bool
	ids    int

	ledger
	log     []string
	logging bool
	broken  string
}

// stored is one conversation in the fake store.
type stored struct {
	record store.Record
	draft  store.Draft
	holder *window
}

type lateEffect struct {
	of  *window // whose crash cuts it off
	run func()
}

func newWorld(seed uint64, logging bool) *world {
	w := &world{
		rng: rand.New(rand.NewPCG(seed, 1)), now: time.Unix(1e9, 0), stored: map[store.ID]*stored{},
		faulty: true, logging: logging, ledger: ledger{excused: map[word]bool{}, repeatable: map[word]bool{}, entered: map[word]bool{}},
	}
	if w.open(0); w.chance(3) {
		w.open(1)
	}
	return w
}

// open gives a window a new session.
func (w *world) open(name int) {
	v := &window{world: w, name: name}
	v.process = w.startProcess(w.newID(), v)
	v.state = life.Started(store.Record{Dir: "/app"}, false, life.Process{}, w.now)
	w.windows[name] = v
}

func (w *world) newID() store.ID {
	w.ids++
	return store.ID(fmt.Sprint("conversation-", w.ids))
}

func (w *world) entry(id store.ID) *stored {
	if w.stored[id] == nil {
		w.stored[id] = &stored{}
	}
	return w.stored[id]
}

func (w *world) chance(oneIn int) bool { return w.rng.IntN(oneIn) == 0 }

func (w *world) fails(oneIn int) bool { return w.faulty && w.chance(oneIn) }

func (w *world) note(format string, args ...any) {
	if w.logging {
		w.log = append(w.log, fmt.Sprintf("%7.3f ", w.now.Sub(time.Unix(1e9, 0)).Seconds())+fmt.Sprintf(format, args...))
	}
}

// fail keeps the first thing that went wrong.
func (w *world) fail(invariant int, format string, args ...any) {
	if w.broken == "" {
		w.broken = fmt.Sprintf("invariant %d: ", invariant) + fmt.Sprintf(format, args...)
		w.note("%s", w.broken)
	}
}

func (w *world) later(of *window, run func()) { w.late = append(w.late, lateEffect{of, run}) }

func (w *world) runLate() {
	at := w.rng.IntN(len(w.late))
	effect := w.late[at]
	w.late = slices.Delete(w.late, at, at+1)
	effect.run()
}

// pass lets time go by, with the ticks that fall due.
func (w *world) pass(span time.Duration) {
	w.now = w.now.Add(span)
	for _, v := range w.windows {
		if v != nil && !v.alarm.IsZero() && !v.alarm.After(w.now) {
			v.alarm = time.Time{}
			v.feedFresh(life.Tick{})
		}
	}
}

// act does one thing at random: a late effect happens, or the user, a program or fate does something.
func (w *world) act() {
	w.pass(time.Duration(1+w.rng.IntN(20)) * time.Millisecond)
	v := w.windows[w.rng.IntN(5)/4] // the first window is the busier
	switch roll := w.rng.IntN(100); {
	case roll < 45 && len(w.late) > 0:
		w.runLate()
	case roll < 60 && len(w.processes) > 0:
		w.processes[w.rng.IntN(len(w.processes))].act()
	case roll < 63:
		w.pass(time.Duration(w.rng.IntN(1200)) * time.Millisecond)
	case v == nil || v.state.Phase == life.Gone{} || v.state.Phase == life.Gone{Moved: true}:
		w.reopen()
	case roll < 82:
		v.typeSomething()
	case roll < 99:
		v.askSomething()
	default:
		v.crash()
	}
}

// reopen shows a stored session in a window that has none, as restore does.
func (w *world) reopen() {
	for name, v := range w.windows {
		if v != nil && (!v.gone() || w.awaited(v)) {
			continue
		}
		for n := w.ids; n > 0; n-- {
			if s := w.stored[store.ID(fmt.Sprint("conversation-", n))]; s != nil && s.record.ID != "" {
				w.note("window %d shows %s", name, s.record.ID)
				w.windows[name] = &window{world: w, name: name, state: life.Stored(s.record, false, s.draft)}
				return
			}
		}
	}
}

func (w *world) awaited(v *window) bool {
	return slices.ContainsFunc(w.late, func(e lateEffect) bool { return e.of == v })
}

// settle runs with no faults until nothing more happens.
func (w *world) settle() {
	w.faulty = false
	for range 400 {
		if w.checkStep(); w.broken != "" {
			return
		}
		busy := slices.IndexFunc(w.processes, func(p *process) bool { return !p.atRest() })
		var alarm time.Time
		for _, v := range w.windows {
			if v != nil && !v.alarm.IsZero() && (alarm.IsZero() || v.alarm.Before(alarm)) {
				alarm = v.alarm
			}
		}
		switch {
		case len(w.late) > 0:
			w.pass(time.Millisecond)
			w.runLate()
		case busy >= 0:
			w.processes[busy].comeToRest()
		case !alarm.IsZero():
			w.pass(max(alarm.Sub(w.now), time.Second))
		default:
			return
		}
	}
	w.fail(5, "it never comes to rest")
}

// play runs one history, and returns what went wrong in it, if anything.
func play(seed uint64, steps int, logging bool) (broken, log string) {
	w := newWorld(seed, logging)
	defer func() {
		if cause := recover(); cause != nil {
			broken, log = fmt.Sprint(cause, "\n", string(debug.Stack())), strings.Join(w.log, "\n")
		}
	}()
	for range steps {
		if w.act(); w.broken == "" {
			w.checkStep()
		}
		if w.broken != "" {
			return w.broken, strings.Join(w.log, "\n")
		}
	}
	w.note("the terminals hang up")
	for _, v := range w.windows {
		if v != nil {
			v.ask(life.Park{Reason: store.HangUp, Until: w.now.Add(12 * time.Hour)})
		}
	}
	w.settle()
	w.checkEnd()
	return w.broken, strings.Join(w.log, "\n")
}
