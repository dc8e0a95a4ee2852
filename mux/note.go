package mux

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const resumeNoteFor = 8 * time.Second

// readNote gathers where a session stood. It blocks, and does without what it cannot read.
func (a *App) readNote(record store.Record) cards.ResumeNote {
	card, _ := a.store.Card(record.ID)
	facts, _ := transcript.Scan(a.store.TranscriptPath(record))
	session.AddRecap(&record)
	return cards.Note(record, card, facts)
}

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

// noteParts words a resume note.
func noteParts(note cards.ResumeNote) []string {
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

// showResumeNote says where a session stood, first in full and then in one line.
func (a *App) showResumeNote(p *pane) {
	record := p.Record
	loop.Async(a.loop, func() cards.ResumeNote { return a.readNote(record) }, func(note cards.ResumeNote) {
		if !a.work.has(p) || p.Phase() != session.Live || a.display == nil {
			return
		}
		if left := cmp.Or(leftOff(note), note.UserNote); left != "" {
			p.lastTime = text.LastTime.With(text.Ago(cmp.Or(note.At, record.StoppedAt, record.LastUsed), time.Now()), left)
		}
		pages := paginate(noteParts(note), a.display.size.X-4)
		a.showPages(p, pages, resumeNoteFor/time.Duration(max(len(pages), 1)))
	})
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

func (a *App) showPages(p *pane, pages []string, each time.Duration) {
	if len(pages) > 0 {
		a.showToast(&notice{
			text: "↩ " + pages[0], style: a.theme().Green, about: p, lasts: each,
			expired: func() { a.showPages(p, pages[1:], each) },
		})
	}
}
