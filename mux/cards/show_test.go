package cards

import (
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/store"
)

func TestNightDue(t *testing.T) {
	for _, c := range []struct {
		now         string
		after, idle int
		last, want  string
	}{
		{"00:59", 1, 0, "", ""}, {"01:00", 1, 30, "2027-01-01", "2027-01-02"}, {"01:00", 1, 31, "", ""},
		{"03:00", 1, 0, "2027-01-02", ""}, {"09:00", 1, 0, "", ""},
		{"23:30", 23, 0, "", "2027-01-02"}, {"00:30", 23, 0, "", "2027-01-01"}, {"00:30", 23, 0, "2027-01-01", ""},
	} {
		now, _ := time.ParseInLocation(time.DateTime, "2027-01-02 "+c.now+":00", time.FixedZone("", 8*3600))
		night, due := NightDue(now, config.TimeOfDay{Hour: c.after}, now.Add(-time.Duration(c.idle)*time.Minute), c.last)
		if due != (c.want != "") || due && night != c.want {
			t.Errorf("%+v: got %s, %v", c, night, due)
		}
		if _, due := NightDue(now, config.TimeOfDay{Off: true}, now, ""); due {
			t.Error("due though off")
		}
	}
}

func TestOffer(t *testing.T) {
	now := time.Now()
	cards := []store.Card{{ID: "live", Doing: "a", SavedAt: now}, {ID: "stopped", Doing: "b", SavedAt: now.Add(-time.Hour)}}
	live := func(id store.ID) bool { return id == "live" }
	if card, ok := Offer(cards, now, live); !ok || card.ID != "stopped" {
		t.Errorf("offered %+v", card)
	}
	if card, ok := Offer(cards, now.Add(offerAge), live); ok {
		t.Errorf("offered the old %+v", card)
	}
}

func TestContinuePrompt(t *testing.T) {
	got := ContinuePrompt(store.Card{Doing: "a\r\x1b", Next: "b", Open: "none"})
	if got != "Continue where I stopped. Save card:\nDoing: a\nNext: b\nOpen: none" {
		t.Errorf("got %q", got)
	}
}

func TestNote(t *testing.T) {
	summary := store.Card{ID: "s", Turn: "1", Left: "left", Step: "step"}
	failed := store.Card{ID: "s", Turn: "1", Left: "then", Fallback: string(sidecall.TimedOut)}
	facts := func(turn string, fresh bool) transcript.Facts {
		return transcript.Facts{LastTurn: transcript.Turn{ID: turn}, LastPrompt: "asked", Recap: "recap", RecapFresh: fresh}
	}
	for _, c := range []struct {
		card  store.Card
		facts transcript.Facts
		want  ResumeNote
	}{
		{summary, facts("1", true), ResumeNote{Left: "left", Step: "step", Source: FromSummary}},
		{summary, transcript.Facts{}, ResumeNote{Left: "left", Step: "step", Source: FromSummary}},
		{summary, facts("2", false), ResumeNote{Left: "asked", Source: FromPrompt, Reason: NoCard}},
		{failed, facts("1", false), ResumeNote{Left: "then", Source: FromPrompt, Reason: sidecall.TimedOut}},
		{failed, facts("1", true), ResumeNote{Left: "recap", Source: FromRecap, Reason: sidecall.TimedOut}},
		{store.Card{}, transcript.Facts{}, ResumeNote{Reason: NoCard}},
	} {
		c.want.UserNote, c.want.Model = "my note", "opus"
		if got := Note(store.Record{Note: "my\nnote", Model: "opus"}, c.card, c.facts); got != c.want {
			t.Errorf("got %+v\nwant %+v", got, c.want)
		}
	}
}
