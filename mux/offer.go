package mux

import (
	"image"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const (
	widestBand = 100
	// continueWithin is how long Continue waits for an empty prompt.
	continueWithin = 30 * time.Second
)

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

func (a *App) offerButtons() []ui.Span {
	var buttons []ui.Button
	for i, c := range a.offerChoices() {
		key := a.keyName(c.action)
		if i == 0 {
			key = a.keyName(keys.Accept)
		}
		buttons = append(buttons, ui.Button{Key: key, Label: c.label, Click: func() { a.takeOffer(c) }, Deaf: i == 0 && a.deaf(a.offer.primaryAt)})
	}
	return a.prefixed(buttons)
}

// waiting says what waits for the user, besides a card.
func (a *App) waiting() []ui.Span {
	o := a.offer
	var spans []ui.Span
	add := func(message string, style vt.Style, click func()) {
		if len(spans) > 0 {
			spans = append(spans, ui.Span{Text: " · ", Style: ui.Dim})
		}
		spans = append(spans, ui.Span{Text: message, Style: style, Click: click})
	}
	open := func(rows []*roster.Row) func() {
		if len(rows) > 1 {
			return a.enterSidebar
		}
		return func() { a.takeOffer(choice{run: func() { a.open(rows[0]) }}) }
	}
	if len(o.detached) > 0 && o.detached[0].State == policy.Blocked {
		add(text.DetachedBlocked.With(len(o.detached)), a.theme().Red, open(o.detached))
	} else if len(o.detached) > 0 {
		add(text.DetachedCount.With(len(o.detached)), a.theme().Accent, open(o.detached))
	}
	if len(o.parked) > 0 {
		add(text.ParkedSessions.With(len(o.parked)), a.theme().Accent, open(o.parked))
	}
	if o.layout != nil {
		add(text.LastWindow.With(len(o.layout.panes)), vt.Style{}, func() { a.answerOffer(keys.RestoreOffered) })
	}
	return spans
}

// offerLine is the offer in the status row, for when the band has no place.
func (a *App) offerLine() *ui.Line {
	if !a.offerShown() {
		return nil
	}
	left := append([]ui.Span{{Text: " "}}, a.waiting()...)
	if card := a.offer.card; card != nil {
		left = append(left, ui.Span{Text: " " + text.Parts(text.CardSaved(*card, time.Now()), text.CardLines(*card)[0])})
	}
	return &ui.Line{Left: left, Right: a.offerButtons()}
}

// placeBand finds the band a place in the pane's blank rows, so that it hides
// nothing. It has none while a dialog is up.
func (a *App) placeBand() (*ui.Band, image.Rectangle) {
	if !a.offerShown() || a.offer.pane.reader != nil || !a.offer.pane.Prompt().Shown {
		return nil, image.Rectangle{}
	}
	o := a.offer
	width := min(o.pane.area.Dx()-2, widestBand)
	var lines []ui.Line
	if waiting := a.waiting(); len(waiting) > 0 {
		if row := o.resumeTarget(); row != nil && row != o.resume {
			waiting = append(waiting, ui.Span{Text: "  " + row.Label(), Style: ui.Dim})
		}
		lines = append(lines, ui.Line{Left: waiting})
	}
	buttons := a.offerButtons()
	lines = append(lines, ui.Line{Left: buttons})
	term, _ := o.pane.Screen()
	top, room := longestBlank(term)
	heading := text.WelcomeBack.String()
	if o.card != nil {
		heading = text.CardSaved(*o.card, time.Now())
		lines = append(fitted(text.CardLines(*o.card), width-4, room-len(lines)-2), lines...)
	}
	height := len(lines) + 2
	if room < height || width < ui.Width(buttons)+4 {
		return nil, image.Rectangle{}
	}
	corner := o.pane.area.Min.Add(image.Pt(1, top+min(room-height, 1)))
	return ui.NewBand(heading, lines), image.Rectangle{corner, corner.Add(image.Pt(width, height))}
}

// fitted wraps paragraphs, and cuts the longest short until they fit in room
// rows or have one each.
func fitted(paragraphs []string, width, room int) []ui.Line {
	for most := room - len(paragraphs) + 1; ; most-- {
		var lines []ui.Line
		for _, paragraph := range paragraphs {
			rows := ui.Wrap(paragraph, width)
			if last := max(most, 1) - 1; len(rows) > last+1 {
				rows = append(rows[:last], strings.Join(rows[last:], "")) // drawing cuts it
			}
			for _, row := range rows {
				lines = append(lines, ui.Plain(row, vt.Style{}))
			}
		}
		if len(lines) <= room || most <= 1 {
			return lines
		}
	}
}

func longestBlank(term *vt.Terminal) (top, rows int) {
	_, height := term.Size()
	run := 0
	for y := range height {
		if run++; term.Text(y) != "" {
			run = 0
		} else if run > rows {
			top, rows = y+1-run, run
		}
	}
	return top, rows
}
