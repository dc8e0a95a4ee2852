package window

import (
	"image"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/store"
)

const (
	// continueWithin is how long Continue waits for an empty prompt, looking every continueRetry.
	continueWithin = 30 * time.Second
	continueRetry  = 100 * time.Millisecond
)

// startOffer decides what the start band offers: the repo's newest card, the
// sessions that wait, and the last window. It ends at the first prompt.
type startOffer struct {
	updates   *updates
	store     *store.Store
	place     store.Place
	listing   *host.Listing
	workspace *workspace
	notices   *ui.Notices

	// pane and band are nil unless there is an offer.
	pane    *pane
	band    *ui.StartBand
	stored  storedOffer
	waiting waitingWork
}

// storedOffer is what the store has for the offer.
type storedOffer struct {
	cards []store.Card
	// resumable has a record for each card whose conversation still exists.
	resumable map[store.ID]store.Record
	// windowPanes counts those of the last window.
	windowPanes int
}

// waitingWork is what could be taken up, given the sessions that run.
type waitingWork struct {
	card             *store.Card
	cardSession      *roster.Row
	parked, detached []*roster.Row
}

func (o *startOffer) begin(p *pane) { o.pane, o.band = p, ui.NewStartBand(time.Now) }
func (o *startOffer) end() {
	o.pane, o.band, o.stored, o.waiting = nil, nil, storedOffer{}, waitingWork{}
}

// review follows a change of the other sessions, and reads the store again if asked.
func (o *startOffer) review(read bool) {
	if o.band == nil {
		return
	}
	live := o.listing.Live()
	o.waiting = findWaiting(o.stored, live, o.listing.Stopped(live, false))
	if read {
		async(o.updates, o.read, func(stored storedOffer) {
			if o.band != nil {
				o.stored = stored
				o.review(false)
			}
		})
	}
}

// read blocks. What cannot be read is not offered.
func (o *startOffer) read() storedOffer {
	stored := storedOffer{resumable: map[store.ID]store.Record{}}
	stored.cards, _ = o.store.Cards(o.place)
	for _, card := range stored.cards {
		if record, ok := cards.Resumable(o.store, card, o.listing.ConfigDir()); ok {
			stored.resumable[card.ID] = record
		}
	}
	// A single pane is offered as a session.
	if window, err := host.FindWindow(o.store, o.place.Dir); err == nil && window.Len() > 1 {
		stored.windowPanes = window.Len()
	}
	return stored
}

func findWaiting(stored storedOffer, live, parked []*roster.Row) waitingWork {
	w := waitingWork{parked: parked}
	isLive := func(id store.ID) bool {
		return slices.ContainsFunc(live, func(row *roster.Row) bool { return row.Record.ID == id })
	}
	if card, ok := cards.Offer(stored.cards, time.Now(), isLive); ok {
		w.card = &card
		if record, ok := stored.resumable[card.ID]; ok {
			w.cardSession = &roster.Row{Facts: roster.FactsOf(record), Record: record}
		}
	}
	var blocked, others, shells []*roster.Row
	for _, row := range live {
		switch {
		case !row.Detached():
		case row.Shell:
			shells = append(shells, row)
		case row.State == policy.Blocked:
			blocked = append(blocked, row)
		default:
			others = append(others, row)
		}
	}
	if w.detached = slices.Concat(blocked, others); len(w.detached) == 0 {
		w.detached = shells // they are offered only if there is nothing else
	}
	return w
}

func (w waitingWork) blocked() bool {
	return len(w.detached) > 0 && w.detached[0].State == policy.Blocked
}

// resumeTarget is the session that Resume brings into the pane.
func (w waitingWork) resumeTarget() *roster.Row {
	switch {
	case w.blocked():
		return w.detached[0]
	case w.cardSession != nil:
		return w.cardSession
	case len(w.parked) > 0:
		return w.parked[0]
	case len(w.detached) > 0:
		return w.detached[0]
	}
	return nil
}

// refresh gives the band its view model.
func (o *startOffer) refresh() {
	if !o.workspace.has(o.pane) {
		o.end()
		return
	}
	w := o.waiting
	var offer ui.Offer
	choice := func(action keys.Action, label text.Message, then ui.Command) {
		offer.Choices = append(offer.Choices, ui.Choice{Action: action, Label: label.String(), Command: takeOffer{then}})
	}
	count := func(rows []*roster.Row, message text.Plural, style ui.Style) {
		if len(rows) == 0 {
			return
		}
		var click ui.Command = takeOffer{openRow{rows[0]}}
		if len(rows) > 1 {
			click = ui.Do{Action: keys.FocusSidebar}
		}
		offer.Waiting = append(offer.Waiting, ui.Span{Text: message.With(len(rows)), Style: style, Click: click})
	}
	if w.card != nil {
		offer.Card, offer.Saved = text.CardLines(*w.card), text.CardSaved(*w.card, time.Now())
		choice(keys.Accept, text.Continue, continueCard{o.pane, cards.ContinuePrompt(*w.card)})
	}
	if row := w.resumeTarget(); row != nil {
		if row != w.cardSession {
			offer.Target = row.Label()
		}
		choice(keys.ResumeOffered, text.Resume, openRow{row})
	}
	if w.blocked() {
		count(w.detached, text.DetachedBlocked, ui.Red)
	} else {
		count(w.detached, text.DetachedCount, ui.Accent)
	}
	count(w.parked, text.ParkedSessions, ui.Accent)
	if panes := o.stored.windowPanes; panes > 0 {
		restore := restoreWindow{o.place.Dir}
		offer.Waiting = append(offer.Waiting, ui.Span{Text: text.LastWindow.With(panes), Click: takeOffer{restore}})
		choice(keys.RestoreOffered, text.Restore, restore)
	}
	choice(keys.Dismiss, text.Dismiss, nil)
	o.band.Set(offer)
}

// shown returns the band, or nil if it is not to be seen now.
func (o *startOffer) shown() *ui.StartBand {
	if o.band == nil || o.band.Empty() || o.pane != o.workspace.focused() || o.pane.session.Prompted() {
		return nil
	}
	return o.band
}

func (o *startOffer) nextChange() (at time.Time) {
	if band := o.shown(); band != nil {
		at = band.NextChange()
	}
	return at
}

func (o *startOffer) answer(action keys.Action) ui.Command {
	if band := o.shown(); band != nil {
		return band.Answer(action)
	}
	return nil
}

// panel finds the band a place in the pane's blank rows, so that it hides
// nothing. It has none while the program shows a dialog.
func (o *startOffer) panel(k ui.Keys, cols int) *ui.Panel {
	band := o.shown()
	if band == nil || o.pane.reader != nil || !o.pane.session.Ready() {
		return nil
	}
	top, rows := longestBlank(o.pane.screen())
	return band.Fit(k, cols, image.Rect(0, top, o.pane.area.Dx(), top+rows).Add(o.pane.area.Min))
}

// continueFrom sends a card as the first prompt, once the prompt box is ready and empty.
func (o *startOffer) continueFrom(p *pane, prompt string) {
	deadline := time.Now().Add(continueWithin)
	var try func()
	try = func() {
		switch {
		case !o.workspace.has(p):
		case p.session.Prompted() || p.session.Submit(prompt):
			o.notices.Withdraw(p.tag())
		case time.Now().After(deadline):
			o.notices.Toast(text.NotContinued.String())
		default:
			if !p.session.State().Typed().Empty() && !o.notices.HasToast() {
				o.notices.Show(&ui.Notice{Text: text.ContinueWaits.String(), About: p.tag()})
			}
			o.updates.timer(try).Set(continueRetry)
		}
	}
	try()
}
