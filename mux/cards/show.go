package cards

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/store"
)

const (
	offerAge    = 14 * 24 * time.Hour
	nightRecent = 30 * time.Minute
	morningHour = 6
)

// Reasons for having no summary, besides those of a failed call.
const (
	// NoCard: none covers the last turn, since cards are off or it is still queued.
	NoCard sidecall.Reason = "no_card"
	// NoText: the end of the transcript holds nothing to summarize.
	NoText sidecall.Reason = "no_text"
)

// NightDue reports whether a session whose last turn was at lastTurn is due its
// night card, and names the night, to be given back as lastNight. A night runs
// from after until 06:00 in now's time zone, and for an hour at least.
func NightDue(now time.Time, after config.TimeOfDay, lastTurn time.Time, lastNight string) (night string, due bool) {
	if after.Off {
		return "", false
	}
	at := func(day time.Time, hour, minute int) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, 0, 0, now.Location())
	}
	start := at(now, after.Hour, after.Minute)
	if start.After(now) {
		start = at(now.AddDate(0, 0, -1), after.Hour, after.Minute)
	}
	morning := at(start, morningHour, 0)
	if !morning.After(start) {
		morning = morning.AddDate(0, 0, 1)
	}
	night = start.Format(time.DateOnly)
	isNight := now.Before(morning) || now.Sub(start) < time.Hour
	return night, isNight && night != lastNight && now.Sub(lastTurn) <= nightRecent
}

// Offer picks the card for the start band from a repo's cards, given newest
// first: the newest under 14 days old whose session is not live.
func Offer(cards []store.Card, now time.Time, live func(store.ID) bool) (store.Card, bool) {
	for _, card := range cards {
		if now.Sub(card.SavedAt) < offerAge && card.Doing != "" && !live(card.ID) {
			return card, true
		}
	}
	return store.Card{}, false
}

// ContinuePrompt returns the first prompt that Continue sends. It is for the
// model, and so is not translated.
func ContinuePrompt(card store.Card) string {
	lines := []string{"Continue where I stopped. Save card:"}
	for _, line := range [][2]string{{"Doing: ", card.Doing}, {"Next: ", card.Next}, {"Open: ", card.Open}} {
		if text := sidecall.Line(line[1], sidecall.CardLineLength); text != "" {
			lines = append(lines, line[0]+text)
		}
	}
	return strings.Join(lines, "\n")
}

// Source is where a note's Left comes from.
type Source uint8

const (
	FromNothing Source = iota // Left is empty
	FromSummary
	FromRecap  // Claude Code's own
	FromPrompt // to be worded as "you asked: …"
)

// ResumeNote is the parts of a resume note. Each is one clean line, or empty.
type ResumeNote struct {
	Left   string // 80 characters at most
	Step   string // 60 at most
	Source Source
	// Reason is why there is no summary, and empty if there is one.
	Reason sidecall.Reason
	// At is the last turn, and zero if that is unknown.
	At time.Time

	UserNote      string
	Model, Effort string
	// Goal, Now and Next are from a recap file.
	Goal, Now, Next string
}

// Note gathers a session's resume note. Any of the three may be zero. A card
// that is behind the transcript is not used.
func Note(r store.Record, card store.Card, facts transcript.Facts) ResumeNote {
	line := func(text string) string { return sidecall.Line(text, sidecall.CardLineLength) }
	note := ResumeNote{
		At:       cmp.Or(facts.LastTurn.At, r.LastTurn, card.SavedAt, r.StoppedAt),
		UserNote: line(r.Note),
		Model:    line(cmp.Or(r.Model, facts.Model)),
		Effort:   line(cmp.Or(r.Effort, facts.Effort)),
		Goal:     line(r.Goal), Now: line(r.Now), Next: line(r.Next),
		Reason: NoCard,
	}
	isCurrent := card.ID != "" && (facts.LastTurn.ID == "" || facts.LastTurn.ID == card.Turn)
	if isCurrent {
		note.Reason = sidecall.Reason(card.Fallback)
	}
	left, isRecap := fallbackText(facts, r.LastPrompt)
	// A recap that came after a failed call is better than that call's fallback.
	if isCurrent && (note.Reason == "" || !isRecap && card.Left != "") {
		left, isRecap, note.Step = card.Left, card.FromRecap, sidecall.Line(card.Step, sidecall.StepLength)
	}
	switch note.Left = sidecall.Line(left, sidecall.LeftLength); {
	case note.Left == "":
	case note.Reason == "":
		note.Source = FromSummary
	case isRecap:
		note.Source = FromRecap
	default:
		note.Source = FromPrompt
	}
	return note
}

func fallbackText(facts transcript.Facts, recordedPrompt string) (text string, isRecap bool) {
	if facts.RecapFresh && facts.Recap != "" {
		return facts.Recap, true
	}
	return cmp.Or(facts.LastPrompt, recordedPrompt), false
}

// ReadNote gathers where a session stood. It blocks, and does without what it cannot read.
func ReadNote(from *store.Store, record store.Record) ResumeNote {
	card, _ := from.Card(record.ID)
	facts, _ := transcript.Scan(from.TranscriptPath(record))
	if recap, _ := foreign.ReadRecap(os.Getenv("HOME"), string(record.ID)); recap != (foreign.Recap{}) {
		record.Goal, record.Now, record.Next = recap.Goal, recap.Now, recap.Next
	}
	return Note(record, card, facts)
}
