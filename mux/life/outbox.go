package life

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/store"
)

const (
	// typingPause is how long the user must have stopped typing before a key
	// reaches a dialog: anything sooner was meant for the prompt.
	typingPause = 800 * time.Millisecond
	// A prompt that refuses its draft is asked again until deliveryLimit has passed.
	deliveryRetry = 100 * time.Millisecond
	deliveryLimit = 5 * time.Second
)

// Outbox is the one home of all input that has not been sent. Its parts are in order.
type Outbox struct {
	// Restored is the draft of an earlier process, which is yet to be put back.
	Restored store.Draft
	// Box is what the prompt holds.
	Box store.Draft
	// Keys were typed while they could not go straight to the prompt.
	Keys []draft.Key
	// Overwrite is set while a Put may have changed the prompt. Box then stays as it was before.
	Overwrite bool
}

func (o Outbox) through(keys int) store.Draft {
	return draft.Apply(draft.Join(o.Restored, o.Box), o.Keys[:keys])
}

func (o Outbox) all() store.Draft { return o.through(len(o.Keys)) }

// Owes reports whether there is anything that the prompt is yet to get.
func (o Outbox) Owes() bool { return o.Overwrite || len(o.Keys) > 0 || !o.Restored.Empty() }

// line returns the number of keys before the first Submit.
func (o Outbox) line() int {
	if at := slices.IndexFunc(o.Keys, func(k draft.Key) bool { return k.Edit == draft.Submit }); at >= 0 {
		return at
	}
	return len(o.Keys)
}

// continues reports whether the newest line ends in a way that makes Enter part of its text.
func (o Outbox) continues() bool {
	last := len(o.Keys) - 1
	return last >= 0 && o.Keys[last].Edit != draft.Submit && o.Keys[last].Edit != draft.Break && draft.Continues(o.all())
}

// keyboard says where keys go.
type keyboard struct {
	route route
	// typed is set if an Enter would have something to send that was typed for it.
	typed bool
	// unsettled is set while keys that went straight to the process may not show in Box.
	unsettled bool
	// quietFrom is the later of the last held key and the opening of a dialog.
	quietFrom time.Time
	// failingSince is set while the prompt is ready and does not take its draft.
	failingSince, retryAt time.Time
}

type route int

const (
	toProcess route = iota
	toOutbox
	// toDialog lets the user answer a dialog, while the outbox waits behind it.
	toDialog
	// pastOutbox has given up on the outbox until the next process. It is still stored.
	pastOutbox
)

// order is the one that the agent is carrying out, if it has a ticket.
type order struct {
	ticket Ticket
	what   hooks.Order
	// keys is how many a Put includes, and overwrote what Overwrite was before it.
	keys      int
	overwrote bool
}

// Holding reports whether keys wait in the outbox, in place of going to the process.
func (s State) Holding() bool { return !s.passesKeys() }

func (s State) passesKeys() bool {
	switch s.Phase.(type) {
	case Live, Waking:
		return s.keyboard.route != toOutbox
	}
	return false
}

func (s *step) pass(key draft.Key) {
	s.Record.LastUsed, s.keyboard.unsettled = s.now, true
	s.emit(Write{Key: key})
}

// holdKeys starts to keep keys in the outbox.
func (s *step) holdKeys() {
	if k := &s.keyboard; k.route == toProcess || k.route == toDialog {
		k.route, k.quietFrom = toOutbox, s.now
	}
}

// hold takes a key that cannot go to the process now.
func (s *step) hold(key draft.Key) {
	k, o := &s.keyboard, &s.Outbox
	moving, isMoving := s.Phase.(Moving)
	_, stopping := s.Phase.(Stopping)
	_, parking := s.Phase.(Parking)
	asleep := (s.Phase == Stopped{} || stopping) && !s.awaits(is[Wake])
	s.Record.LastUsed, k.quietFrom = s.now, s.now
	if (asleep || parking && !s.awaits(is[Wake])) && (key.Adds() || key.Edit == draft.Submit) {
		s.enqueue(Asked{Request: Wake{}})
	}
	keys := []draft.Key{key}
	switch {
	case (key.Edit == draft.Other || key.Edit == draft.Cancel) && s.lineHasGone():
		s.pass(key)
		return
	case key.Edit == draft.Submit && o.continues() && !s.Shell:
		keys = []draft.Key{{Edit: draft.DeleteLeft}, {Edit: draft.Insert, Text: "\n"}}
	case isMoving && moving.Stage != Taking: // the user sees the live screen, and every key is meant for it
	case key.Edit == draft.Submit && !k.typed && s.Phase != Live{}, asleep && !key.Adds():
		return
	case key.Edit == draft.Cancel && !isMoving:
		s.callOffSubmits()
		s.answerAll(is[Wake], ErrCancelled)
		if w, ok := s.Phase.(Waking); ok && (w.Stage != Loading || s.Report.Stage != hooks.Dialog) {
			s.failWake(nil)
		}
		return
	case key.Edit == draft.Other && !isMoving:
		return
	}
	last := keys[len(keys)-1]
	k.typed = last.Adds() || k.typed && last.Edit != draft.Submit
	o.Keys = slices.Concat(o.Keys, keys)
}

// lineHasGone reports whether the last line has been sent, and only its receipt is
// due. The user sees the live screen then, and may want to interrupt the turn.
func (s State) lineHasGone() bool {
	return s.Report.Submitting && s.Phase == Live{} && !s.Outbox.Owes() && s.Report.Stage == hooks.Ready
}

// callOffSubmits keeps the text of every line that was to be sent, and says so.
func (s *step) callOffSubmits() {
	o := &s.Outbox
	if o.line() == len(o.Keys) {
		return
	}
	o.Keys = slices.Clone(o.Keys)
	for i := range o.Keys {
		if o.Keys[i].Edit == draft.Submit {
			o.Keys[i] = draft.Key{Edit: draft.Break}
		}
	}
	s.publish(NotSent{})
}

// watchDialog keeps typing from a dialog until the user has had time to see it.
func (s *step) watchDialog() {
	k := &s.keyboard
	if s.Report.Stage != hooks.Dialog {
		if k.route == toDialog {
			s.holdKeys()
		}
		return
	}
	s.callOffSubmits()
	k.failingSince = time.Time{}
	if k.route == toOutbox && s.order.ticket == 0 && s.reached(k.quietFrom.Add(typingPause)) {
		k.route = toDialog
		// A key that comes just as the dialog closes lands in the box, and belongs after all of this.
		if o := &s.Outbox; o.Box.Empty() && !o.Overwrite {
			*o = Outbox{Restored: o.all()}
		}
	}
}

// deliver empties the outbox into a live process, a line at a time.
func (s *step) deliver() {
	k, o := &s.keyboard, &s.Outbox
	if k.route == pastOutbox {
		return
	}
	if k.route == toProcess && o.Owes() {
		s.holdKeys()
	}
	s.watchDialog()
	switch stage := s.Report.Stage; {
	case k.route != toOutbox || s.order.ticket != 0 || stage == hooks.Dialog:
	case stage == hooks.Plain || stage == hooks.Loading && !s.Report.Up:
		for _, key := range o.Keys {
			s.emit(Write{Key: key, Late: true})
		}
		o.Keys, s.keyboard = nil, keyboard{unsettled: true}
	case !o.Owes():
		s.keyboard = keyboard{unsettled: k.unsettled}
	case stage == hooks.Loading || !s.reached(k.retryAt):
	case k.unsettled:
		s.tell(hooks.Settle{})
	case o.line() > 0 || o.Overwrite || !o.Restored.Empty():
		s.tell(hooks.Put{Draft: o.through(o.line())})
		s.order.keys, s.order.overwrote, o.Overwrite = o.line(), o.Overwrite, true
	default:
		// The key leaves before its effect is known: a second Enter would be worse than none.
		o.Keys, s.moved = o.Keys[1:], true
		if strings.TrimSpace(o.Box.Text) != "" {
			s.tell(hooks.Submit{})
		}
	}
}

func (s *step) tell(what hooks.Order) {
	s.tickets++
	s.order = order{ticket: s.tickets, what: what}
	s.emit(Tell{s.tickets, what})
}

func (e Obeyed) apply(s *step) {
	done, k, o := s.order, &s.keyboard, &s.Outbox
	if e.Ticket != done.ticket {
		return
	}
	s.order = order{}
	switch done.what.(type) {
	case hooks.Settle:
		k.unsettled = e.Err != nil
		if p, ok := s.Phase.(Parking); ok {
			p.captured(s, e.Err)
			return
		}
	case hooks.Submit:
		if k.unsettled = e.Err != nil; e.Err != nil {
			if o.line() == len(o.Keys) {
				s.publish(NotSent{})
			}
			o.Keys = slices.Concat([]draft.Key{{Edit: draft.Break}}, o.Keys)
			s.callOffSubmits()
		}
		return
	case hooks.Put:
		if e.Err == nil {
			*o = Outbox{Box: s.Report.Draft, Keys: o.Keys[done.keys:]}
		} else if errors.Is(e.Err, hooks.ErrCovered) && s.Report.Draft.Equal(o.Box) {
			o.Overwrite = done.overwrote
		}
	}
	s.paceDelivery(e.Err)
}

// paceDelivery gives the keyboard back if the prompt keeps refusing.
func (s *step) paceDelivery(err error) {
	k, o := &s.keyboard, &s.Outbox
	switch {
	case err == nil:
		k.failingSince = time.Time{}
	case k.failingSince.IsZero():
		k.failingSince = s.now
		fallthrough
	case s.now.Sub(k.failingSince) < deliveryLimit:
		k.retryAt = s.now.Add(deliveryRetry)
	default:
		if !o.Overwrite {
			o.Box = store.Draft{} // the prompt still has that part
		}
		*o, k.route = Outbox{Restored: o.all(), Box: s.Report.Draft}, pastOutbox
		s.publish(Failed{ErrNotDelivered.Because(err)})
	}
}

// delivering reports whether the outbox is on its way to the prompt.
func (s State) delivering() bool {
	return s.order.ticket != 0 || s.Outbox.Owes() && s.keyboard.route != pastOutbox && s.Report.Stage == hooks.Ready
}
