package present

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

func leftOff(note cards.ResumeNote) string {
	left := note.Left
	if note.Source == cards.FromPrompt {
		left = text.YouAsked.With(left)
	}
	if left != "" && note.Reason != "" {
		left = text.Because.With(left, text.NoSummary(note.Reason))
	}
	return left
}

// NoteParts words a resume note.
func NoteParts(note cards.ResumeNote) []string {
	var parts []string
	add := func(label text.Message, value string) {
		if value != "" {
			parts = append(parts, label.With(value))
		}
	}
	if note.ShellWasIn != "" {
		parts = append(parts, text.ShellWasIn.With(text.Path(note.ShellWasIn), text.Path(note.Dir)))
	}
	add(text.NoteOfUser, note.UserNote)
	add(text.Quoted, leftOff(note))
	add(text.NextStep, note.Step)
	if note.Effort != "" {
		add(text.Quoted, text.Parts(note.Model, text.Effort.With(note.Effort)))
	} else {
		add(text.Quoted, note.Model)
	}
	add(text.RecapGoal, note.Goal)
	add(text.RecapNow, note.Now)
	add(text.CardNext, note.Next)
	return parts
}

// NotePages returns a resume note as lines that are shown in turn.
func NotePages(note cards.ResumeNote, width int) []string {
	pages := paginate(NoteParts(note), width)
	for i := range pages {
		pages[i] = "↩ " + pages[i]
	}
	return pages
}

// paginate packs parts into as few lines of a width as keep each part whole.
func paginate(parts []string, width int) []string {
	var pages []string
	for _, part := range parts {
		if last := len(pages) - 1; last >= 0 && vt.Width(text.Parts(pages[last], part)) <= width {
			pages[last] = text.Parts(pages[last], part)
		} else {
			pages = append(pages, part)
		}
	}
	return pages
}

// LastTime returns a resume note in one line, or "".
func LastTime(note cards.ResumeNote, record store.Record, now time.Time) string {
	left := cmp.Or(leftOff(note), note.UserNote)
	if left == "" {
		return ""
	}
	return text.LastTime.With(text.Ago(cmp.Or(note.At, record.StoppedAt, record.LastUsed), now), left)
}

// Cards returns save cards as text to read.
func Cards(found []store.Card, now time.Time) []ui.Paragraph {
	if len(found) == 0 {
		return []ui.Paragraph{{Text: text.NoCards.String()}}
	}
	var paragraphs []ui.Paragraph
	for _, card := range found {
		paragraphs = append(paragraphs, ui.Paragraph{}, ui.Paragraph{Text: text.CardSaved(card, now), Style: ui.Bold})
		for _, line := range text.CardLines(card) {
			paragraphs = append(paragraphs, ui.Paragraph{Text: line})
		}
		paragraphs = append(paragraphs, ui.Paragraph{Text: launch.ResumeLine(string(card.ID)), Style: ui.Accent})
	}
	return paragraphs[1:]
}
