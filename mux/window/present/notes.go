package present

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/life"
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

// Changes words how a woken session differs from the one that was stopped.
func Changes(news life.Resumed, record store.Record, now time.Time) (parts []string) {
	if timer := news.Missed; !timer.At.IsZero() {
		parts = append(parts, text.MissedTimer.With(text.Ago(timer.At, now), timer.Prompt))
	}
	if len(news.CutShort) > 0 {
		parts = append(parts, text.CutShort(news.CutShort))
	}
	for _, dir := range news.GoneDirs {
		parts = append(parts, text.AddedDirGone.With(text.Path(dir)))
	}
	if news.ShellWasIn != "" {
		parts = append(parts, text.ShellWasIn.With(text.Path(news.ShellWasIn), text.Path(record.Dir)))
	}
	return parts
}

// NoteParts words a resume note.
func NoteParts(note cards.ResumeNote) []string {
	var parts []string
	add := func(label text.Message, value string) {
		if value != "" {
			parts = append(parts, label.With(value))
		}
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

// NotePages returns the parts of a resume note as lines that are shown in turn.
func NotePages(parts []string, width int) []string {
	pages := paginate(parts, width)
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
