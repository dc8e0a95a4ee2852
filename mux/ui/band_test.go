package ui

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

func someOffer(withCard bool) Offer {
	offer := Offer{
		Waiting: []Span{{Text: text.ParkedSessions.With(2), Style: Accent, Click: "list"}, {Text: text.LastWindow.With(3)}},
		Target:  markup,
		Choices: []Choice{{keys.ResumeOffered, text.Resume.String(), "resume"}, {keys.Dismiss, text.Dismiss.String(), "dismiss"}},
	}
	if withCard {
		offer.Saved, offer.Card = "2h · main", []string{strings.Repeat("The retry path is fixed. ", 6), "下一步：寫更新日誌"}
		offer.Choices = append([]Choice{{keys.Accept, text.Continue.String(), "continue"}}, offer.Choices...)
	}
	return offer
}

func TestBand(t *testing.T) {
	for name, withCard := range map[string]bool{"card": true, "no_card": false} {
		t.Run(name, func(t *testing.T) {
			golden(t, func(canvas *Canvas, area image.Rectangle) {
				c := newClock()
				s, band := statusWith(1, c), NewStartBand(c.now)
				band.Set(someOffer(withCard))
				c.pass(answerDelay)
				area.Max.Y--
				if panel := band.Fit(defaultKeys, area.Dx(), area); panel != nil {
					panel.Draw(canvas)
				} else {
					s.Band = band
				}
				s.Draw(canvas)
			}, image.Pt(110, 10), image.Pt(60, 8), image.Pt(100, 3), image.Pt(24, 3))
		})
	}
}

func TestAcceptWaitsWheneverItsMeaningChanges(t *testing.T) {
	c := newClock()
	band := NewStartBand(c.now)
	expect(t, "with no offer", []any{band.Empty(), band.Answer(keys.Dismiss)}, []any{true, nil})
	band.Set(someOffer(false))
	expect(t, "at once", []any{band.Answer(keys.Accept), band.Answer(keys.ResumeOffered)}, []any{nil, "resume"})
	c.pass(answerDelay)
	band.Set(someOffer(false))
	expect(t, "later", []any{band.Answer(keys.Accept), band.NextChange()}, []any{"resume", time.Time{}})
	band.Set(someOffer(true))
	expect(t, "once a card has come", []any{band.Answer(keys.Accept), band.NextChange()}, []any{nil, c.Add(answerDelay)})
	c.pass(answerDelay)
	expect(t, "later still", []any{band.Answer(keys.Accept), band.Answer(keys.RestoreOffered)}, []any{"continue", nil})
}

func TestClicksInTheBand(t *testing.T) {
	band, c := NewStartBand(newClock().now), newCanvas(100, 12)
	band.Set(someOffer(true))
	band.Fit(defaultKeys, 100, image.Rect(0, 0, 100, 12)).Draw(c)
	for label, want := range map[string]Command{"Continue": "continue", "2 parked": "list", "Dismiss": "dismiss", "The retry": nil} {
		expect(t, label, click(t, c, label), want)
	}
}
