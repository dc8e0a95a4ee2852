package life_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/store"
)

// These check the invariants, which docs/architecture.md lists under the same numbers.

// word is one key. No two are alike: each is a letter of its own, and later ones are greater.
type word rune

const firstWord word = '一'

// stream is one window's typing at one conversation, within which order counts.
type stream struct {
	window int
	id     store.ID
}

// ledger follows every key that the user has typed.
type ledger struct {
	// typedIn has the stream of each word, from firstWord on.
	typedIn []stream
	sent    []word
	// entered are the words that the user pressed Enter after.
	entered map[word]bool
	// excused are the words that a crash came too soon for, and repeatable those
	// that it, or a failed write, has left in two places.
	excused, repeatable map[word]bool
	inTransit           string
}

func (l *ledger) newWord(v *window) word {
	l.typedIn = append(l.typedIn, stream{v.name, v.state.Record.ID})
	return firstWord + word(len(l.typedIn)-1)
}

func wordsOf(text string) []word { return []word(strings.ReplaceAll(text, "\n", "")) }

func (l *ledger) excuse(text string) {
	for _, w := range wordsOf(text) {
		l.excused[w] = true
	}
}

// crashed allows for the difference between what there was and what had been kept of it.
func (l *ledger) crashed(was, kept string) {
	for _, w := range wordsOf(was) {
		l.excused[w] = l.excused[w] || !strings.ContainsRune(kept, rune(w))
	}
	for _, w := range wordsOf(kept) {
		l.repeatable[w] = l.repeatable[w] || slices.Contains(l.sent, w)
	}
}

// unstored allows for a write that failed, which may leave the store with a copy that its window has moved on from.
func (w *world) unstored(v *window, s *stored) {
	for _, word := range wordsOf(s.draft.Text + v.state.Typed().Text) {
		w.repeatable[word] = true
	}
}

func (w *world) submitted(text string) {
	w.sent = append(w.sent, wordsOf(text)...)
	w.checkOnceInOrder("sent", w.sent)
}

func (w *world) checkOnceInOrder(where string, words []word) {
	last := map[stream]word{}
	for _, word := range words {
		if w.repeatable[word] || w.excused[word] {
			continue
		}
		in := w.typedIn[word-firstWord]
		if word <= last[in] {
			w.fail(1, "%c is %s twice, or out of order: %s", word, where, string(words))
		}
		last[in] = word
	}
}

// checkStep is what must hold at every moment.
func (w *world) checkStep() {
	found := make([]bool, len(w.typedIn))
	mark := func(text string) {
		for _, r := range text {
			if word(r) >= firstWord {
				found[word(r)-firstWord] = true
			}
		}
	}
	mark(w.inTransit)
	for _, word := range w.sent {
		found[word-firstWord] = true
	}
	for _, s := range w.stored {
		mark(s.draft.Text)
	}
	for i, p := range w.processes {
		mark(p.box)
		for _, key := range p.input {
			mark(key.Text)
		}
		for _, other := range w.processes[:i] {
			if other.id == p.id && !p.passing() && !other.passing() {
				w.fail(4, "%s has two processes", p.id)
			}
		}
	}
	for _, v := range w.windows {
		if v != nil {
			typed := v.state.Typed().Text
			mark(typed)
			w.checkOnceInOrder("in the outbox", wordsOf(typed))
			w.checkAtRest(v, typed)
		}
	}
	for i, found := range found {
		if word := firstWord + word(i); !found && !w.excused[word] {
			w.fail(1, "%c is lost", word)
		}
	}
}

// passing reports whether a process may share its conversation for now.
func (p *process) passing() bool {
	_, stopping := p.owner.state.Phase.(life.Stopping)
	return p.unchecked || stopping
}

// checkAtRest checks a window that waits for nothing, and so must have stored all that it has.
func (w *world) checkAtRest(v *window, typed string) {
	if w.awaited(v) || !v.alarm.IsZero() || v.paused {
		return
	}
	switch id := v.state.Record.ID; {
	case v.state.Phase == life.Live{} && id != "" && w.entry(id).draft.Text != typed:
		w.fail(1, "window %d has %q, and the store %q", v.name, typed, w.entry(id).draft.Text)
	case (v.state.Phase == life.Stopped{} || v.gone()) && v.lease != "":
		w.fail(4, "window %d has stopped, and still has its lease", v.name)
	}
}

// checkSubmit checks an Enter that parkmux presses.
func (w *world) checkSubmit(box string) {
	words := wordsOf(box)
	for _, word := range words {
		if w.entered[word] {
			return
		}
	}
	if !w.entered[0] && len(words) > 0 && !w.enteredSince(words[len(words)-1]) {
		w.fail(2, "%q was sent, with no Enter typed for it", box)
	}
}

// enteredSince allows an Enter that was typed after a word which has since been lost to a dialog or a crash.
func (w *world) enteredSince(last word) bool {
	for word := range w.entered {
		if word > last && w.excused[word] {
			return true
		}
	}
	return false
}

// checkWrite checks that no key typed ahead reaches a dialog.
func (w *world) checkWrite(v *window, e life.Write) {
	const pause = 800 * time.Millisecond
	if v.state.Report.Stage == hooks.Dialog && (e.Late || v.state.Outbox.Owes() && w.now.Sub(v.heldAt) < pause) {
		w.fail(2, "a key that was typed ahead goes to a dialog")
	}
	if v.state.Report.Stage == hooks.Dialog { // the user typed it at a dialog that was on the screen
		w.excuse(e.Key.Text)
	}
	if _, waking := v.state.Phase.(life.Waking); waking && v.state.Report.Stage != hooks.Dialog && e.Key.Edit != draft.Cancel {
		w.fail(2, "a key goes to a process that is still loading")
	}
}

func (w *world) checkStop(v *window, before life.State) {
	stopping, p := v.state.Phase.(life.Stopping), v.process
	if stopping.Cause != life.ByPark {
		return
	}
	forced := false
	for _, request := range v.open {
		park, _ := request.(life.Park)
		forced = forced || park.Force
	}
	s := w.entry(p.id)
	switch {
	case !forced && p.running() && (p.working || p.dialog || len(p.input) > 0):
		w.fail(3, "a process is stopped that works, asks or has keys unread")
	case v.diskFails && v.state.Record.Reason == store.HangUp && s.draft.Text == v.state.Typed().Text: // a bad disk keeps nothing alive
	case s.holder != v:
		w.fail(3, "a process is stopped without the lease")
	case (p.used || p.box != "") && !forced && (s.record.ID != p.id || s.record.Live || s.record.Reason == ""):
		w.fail(3, "a process is stopped with the record %+v", s.record)
	case s.draft.Text != v.state.Typed().Text:
		w.fail(3, "a process is stopped with the draft %q stored as %q", before.Typed().Text, s.draft.Text)
	}
}

// checkEnd is what must hold after a hang-up, once no work is left.
func (w *world) checkEnd() {
	if len(w.processes) > 0 {
		w.fail(6, "the process of window %d still runs", w.processes[0].owner.name)
	}
	for _, v := range w.windows {
		switch {
		case v == nil:
		case len(v.open) > 0:
			w.fail(5, "window %d leaves %d requests unanswered", v.name, len(v.open))
		case v.state.Busy():
			w.fail(6, "window %d stays busy", v.name)
		}
	}
	// Now that the windows exit, only what was sent and what is stored remain.
	for _, s := range w.stored {
		w.checkOnceInOrder("sent or stored", append(w.sent[:len(w.sent):len(w.sent)], wordsOf(s.draft.Text)...))
	}
	w.windows = [2]*window{}
	w.checkStep()
}

func show[T any](value T) string {
	switch v := any(value).(type) {
	case life.Observed:
		return fmt.Sprintf("Observed{%s %s activity %d box %q}", v.Report.Facts.ID, v.Report.Stage, v.Report.Activity, v.Report.Draft.Text)
	case life.Claimed:
		return fmt.Sprintf("Claimed{held %t draft %q %v}", v.Held, v.Draft.Text, v.Err)
	case life.Claim, life.Spawn, life.Offer, life.SetTimer:
		return fmt.Sprintf("%T", v)
	case life.Persist:
		return fmt.Sprintf("Persist{record %t draft %q %s}", v.Record != nil, cmp.Or(v.Draft, &store.Draft{Text: "-"}).Text, v.Then)
	case life.Arrived:
		return fmt.Sprintf("Arrived{%v}", v.Err)
	case life.Asked:
		if _, hasPointers := v.Request.(life.Edit); hasPointers {
			return fmt.Sprintf("Asked{%d Edit}", v.ID)
		}
		return fmt.Sprintf("Asked{%d %T%+v}", v.ID, v.Request, v.Request)
	case life.Publish:
		return fmt.Sprintf("%T", v.News)
	case life.Parking:
		return "Parking " + string(v.Stage)
	}
	return fmt.Sprintf("%T%+v", value, value)
}

func showAll(effects []life.Effect) string {
	var shown []string
	for _, effect := range effects {
		shown = append(shown, show(effect))
	}
	return "[" + strings.Join(shown, ", ") + "]"
}
