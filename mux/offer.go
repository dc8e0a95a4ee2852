package mux

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// continueWithin is how long Continue waits for an empty prompt.
const continueWithin = 30 * time.Second

// offer is the one thing said at the start: the repo's newest card, the
// sessions that wait, and the last window. It goes at the first prompt.
type offer struct {
	pane *pane
	found
	// What follows is worked out from that and from the other sessions.
	card     *store.Card
	resume   *roster.Row
	parked   []*roster.Row
	detached []*roster.Row
	// primary is what Accept does, and since when.
	primary   keys.Action
	primaryAt time.Time
}

// found is what the store has for the offer.
type found struct {
	cards []store.Card
	// resumable has a record for each card whose conversation still exists.
	resumable map[store.ID]store.Record
	layout    *restorable
}

// loadOffer follows a change of the other sessions, and reads the store again if asked.
func (a *App) loadOffer(read bool) {
	o := a.offer
	if o == nil {
		return
	}
	a.reviewOffer()
	if read {
		loop.Async(a.loop, a.findOffer, func(f found) {
			o.found = f
			a.reviewOffer()
		})
	}
}

// findOffer blocks. What cannot be read is not offered.
func (a *App) findOffer() found {
	f := found{resumable: map[store.ID]store.Record{}}
	f.cards, _ = a.store.Cards(a.place)
	for _, card := range f.cards {
		if record, ok := cards.Resumable(a.store, card, a.configDir); ok {
			f.resumable[card.ID] = record
		}
	}
	// A single pane is offered as a session.
	if layout, err := findLayout(a.store, a.place.Dir); err == nil && len(layout.panes) > 1 {
		f.layout = &layout
	}
	return f
}

func (a *App) reviewOffer() {
	o := a.offer
	if o == nil {
		return
	}
	live := a.liveRows()
	o.parked, o.card, o.resume = a.stoppedRows(live, false), nil, nil
	isLive := func(id store.ID) bool {
		return slices.ContainsFunc(live, func(row *roster.Row) bool { return row.Record.ID == id })
	}
	if card, ok := cards.Offer(o.cards, time.Now(), isLive); ok {
		o.card = &card
		if record, ok := o.resumable[card.ID]; ok {
			o.resume = &roster.Row{Facts: roster.FactsOf(record), Record: record}
		}
	}
	o.detached = slices.DeleteFunc(live, func(row *roster.Row) bool { return !row.Detached() })
	isShell := func(row *roster.Row) bool { return row.Shell }
	if sessions := slices.DeleteFunc(slices.Clone(o.detached), isShell); len(sessions) > 0 {
		o.detached = sessions // shells are offered only if there is nothing else
	}
	slices.SortStableFunc(o.detached, func(x, y *roster.Row) int { return blockedFirst(x) - blockedFirst(y) })
	primary := keys.Action(0)
	if choices := a.offerChoices(); len(choices) > 1 {
		primary = choices[0].action
	}
	if primary != o.primary {
		o.primary, o.primaryAt = primary, time.Now()
	}
	if a.display != nil {
		a.display.layout = true
	}
}

func blockedFirst(row *roster.Row) int {
	if row.State == policy.Blocked {
		return 0
	}
	return 1
}

// offerChoices returns what can be done, Dismiss last. The first also answers to Accept.
func (a *App) offerChoices() []choice {
	o := a.offer
	var choices []choice
	if o.card != nil {
		prompt := cards.ContinuePrompt(*o.card)
		choices = append(choices, choice{keys.Accept, text.Continue.String(), func() { a.continueFrom(o.pane, prompt, time.Now()) }})
	}
	if row := o.resumeTarget(); row != nil {
		choices = append(choices, choice{keys.ResumeOffered, text.Resume.String(), func() { a.open(row) }})
	}
	if layout := o.layout; layout != nil {
		choices = append(choices, choice{keys.RestoreOffered, text.Restore.String(), func() { a.restoreNewest(a.place.Dir, a.report) }})
	}
	return append(choices, choice{keys.Dismiss, text.Dismiss.String(), nil})
}

// resumeTarget is the session that Resume brings into the pane.
func (o *offer) resumeTarget() *roster.Row {
	switch {
	case len(o.detached) > 0 && o.detached[0].State == policy.Blocked:
		return o.detached[0]
	case o.resume != nil:
		return o.resume
	case len(o.parked) > 0:
		return o.parked[0]
	case len(o.detached) > 0:
		return o.detached[0]
	}
	return nil
}

func (a *App) offerShown() bool {
	o := a.offer
	return o != nil && o.primary != 0 && o.pane == a.work.focused() && !o.pane.Prompted()
}

func (a *App) answerOffer(action keys.Action) {
	if !a.offerShown() || action == keys.Accept && a.deaf(a.offer.primaryAt) {
		return
	}
	for i, c := range a.offerChoices() {
		if c.action == action || i == 0 && action == keys.Accept {
			a.takeOffer(c)
			return
		}
	}
}

func (a *App) takeOffer(c choice) {
	a.offer, a.display.layout = nil, true
	if c.run != nil {
		c.run()
	}
}

// continueFrom sends a card as the first prompt, once the prompt box is ready and empty.
func (a *App) continueFrom(p *pane, prompt string, asked time.Time) {
	switch {
	case !a.work.has(p) || p.Prompted() || p.Submit(prompt):
		a.withdraw(p)
	case time.Since(asked) > continueWithin:
		a.toast(text.NotContinued.String())
	default:
		if p.Prompt().HasDraft && a.notices.toast == nil {
			a.toast(text.ContinueWaits.String()).about = p
		}
		a.loop.After(100*time.Millisecond, func() { a.continueFrom(p, prompt, asked) })
	}
}
