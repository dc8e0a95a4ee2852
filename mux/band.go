package mux

import (
	"image"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
)

const widestBand = 100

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
