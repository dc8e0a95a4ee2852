package ui

import (
	"image"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

const widestBand = 100

// Offer is what the start band shows.
type Offer struct {
	// Card is the paragraphs of a save card, if there is one, and Saved says when it was made.
	Card  []string
	Saved string
	// Waiting is what else waits for the user, and Target names the one that would be resumed.
	Waiting []Span
	Target  string
	// Choices end with the one that dismisses it. The first also answers to Accept.
	Choices []Choice
}

// StartBand is the one thing said when a window opens.
type StartBand struct {
	now   func() time.Time
	offer Offer
	// primary is the action that Accept stands for, and primaryAt since when.
	primary   keys.Action
	primaryAt time.Time
}

// NewStartBand returns a band with nothing to offer.
func NewStartBand(now func() time.Time) *StartBand { return &StartBand{now: now} }

// Set replaces the offer.
func (b *StartBand) Set(offer Offer) {
	b.offer = offer
	primary := keys.Action(0)
	if !b.Empty() {
		primary = offer.Choices[0].Action
	}
	if primary != b.primary {
		b.primary, b.primaryAt = primary, b.now()
	}
}

// Empty reports whether there is nothing to do but dismiss it.
func (b *StartBand) Empty() bool { return len(b.offer.Choices) < 2 }

// NextChange returns when the band will look different by itself, or the zero time.
func (b *StartBand) NextChange() time.Time {
	if b.acceptDisabled() {
		return b.primaryAt.Add(answerDelay)
	}
	return time.Time{}
}

func (b *StartBand) acceptDisabled() bool { return b.now().Sub(b.primaryAt) < answerDelay }

// Answer takes an action's key.
func (b *StartBand) Answer(action keys.Action) Command {
	if b.Empty() || action == keys.Accept && b.acceptDisabled() {
		return nil
	}
	for i, c := range b.offer.Choices {
		if c.Action == action || i == 0 && action == keys.Accept {
			return c.Command
		}
	}
	return nil
}

func (b *StartBand) buttons(k Keys, cols int) []Span {
	var buttons []button
	for _, c := range b.offer.Choices {
		buttons = append(buttons, button{key: k.Name(c.Action), label: c.Label, click: c.Command})
	}
	if len(buttons) > 0 {
		buttons[0].key, buttons[0].keyDisabled = k.Name(keys.Accept), b.acceptDisabled()
	}
	return k.prefixed(cols, buttons...)
}

func (b *StartBand) waiting() (spans []Span) {
	for i, span := range b.offer.Waiting {
		if i > 0 {
			spans = append(spans, Span{Text: " · ", Style: Dim})
		}
		spans = append(spans, span)
	}
	return spans
}

// line is the offer in one row, for when it has no place of its own.
func (b *StartBand) line(k Keys, cols int) Line {
	left := append([]Span{{Text: " "}}, b.waiting()...)
	if len(b.offer.Card) > 0 {
		left = append(left, Span{Text: " " + text.Parts(b.offer.Saved, b.offer.Card[0])})
	}
	return Line{Left: left, Right: b.buttons(k, cols)}
}

// Fit lays the band out in blank rows of a terminal of cols columns. It returns
// nil if they are too few or too narrow.
func (b *StartBand) Fit(k Keys, cols int, blank image.Rectangle) *Panel {
	width, room := min(blank.Dx()-2, widestBand), blank.Dy()
	var lines []Line
	if waiting := b.waiting(); len(waiting) > 0 {
		if b.offer.Target != "" {
			waiting = append(waiting, Span{Text: "  " + b.offer.Target, Style: Dim})
		}
		lines = append(lines, Line{Left: waiting})
	}
	buttons := b.buttons(k, cols)
	lines = append(lines, Line{Left: buttons})
	heading := text.WelcomeBack.String()
	if len(b.offer.Card) > 0 {
		heading = b.offer.Saved
		lines = slices.Concat(fitted(b.offer.Card, width-FrameColumns, room-len(lines)-FrameRows), lines)
	}
	height := len(lines) + FrameRows
	if room < height || width < Width(buttons)+FrameColumns {
		return nil
	}
	corner := blank.Min.Add(image.Pt(1, min(room-height, 1)))
	return &Panel{image.Rectangle{corner, corner.Add(image.Pt(width, height))}, heading, lines}
}

// fitted wraps paragraphs, and cuts the longest short until they fit in room
// rows or have one each.
func fitted(paragraphs []string, width, room int) []Line {
	for most := room - len(paragraphs) + 1; ; most-- {
		var lines []Line
		for _, paragraph := range paragraphs {
			rows := wrap(paragraph, width)
			if last := max(most, 1) - 1; len(rows) > last+1 {
				rows = append(rows[:last], strings.Join(rows[last:], "")) // drawing cuts it
			}
			for _, row := range rows {
				lines = append(lines, Plain(row, 0))
			}
		}
		if len(lines) <= room || most <= 1 {
			return lines
		}
	}
}
