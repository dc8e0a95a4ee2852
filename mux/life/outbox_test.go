package life_test

import (
	"errors"
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/store"
)

func TestAPromptThatNeverTakesItsDraftGetsTheKeyboardBack(t *testing.T) {
	now := time.Unix(0, 0)
	s := life.Started(store.Record{}, false, life.Process{}, now)
	s.Outbox.Restored = store.Draft{Text: "kept"}
	var told error
	for events := []life.Event{life.Observed{Report: hooks.Report{Up: true, Stage: hooks.Ready}}}; len(events) > 0; events = events[1:] {
		var effects []life.Effect
		s, effects = life.Step(s, events[0], now)
		for _, effect := range effects {
			switch e := effect.(type) {
			case life.Tell:
				events = append(events, life.Obeyed{Ticket: e.Ticket, Err: hooks.ErrCovered})
			case life.SetTimer:
				if !e.At.IsZero() {
					now, events = e.At, append(events, life.Tick{})
				}
			case life.Publish:
				told = e.News.(life.Failed).Err
			}
		}
	}
	if !errors.Is(told, life.ErrNotDelivered) || s.Typed().Text != "kept" || now.After(time.Unix(10, 0)) {
		t.Fatalf("after %v it told %v, and holds %q", now.Sub(time.Unix(0, 0)), told, s.Typed().Text)
	}
	key := draft.Key{Edit: draft.Insert, Text: "x"}
	if _, effects := life.Step(s, life.Typed{Key: key}, now); len(effects) != 1 || effects[0] != (life.Write{Key: key}) {
		t.Errorf("a key led to %+v", effects)
	}
}
