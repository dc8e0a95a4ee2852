package session

import (
	"image"
	"strings"
	"time"
	"unicode"

	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
)

// exchanging reports whether keys must wait for parkmux's own input to land.
func (s *Session) exchanging() bool {
	return s.editing != nil || s.input.echo != nil && !s.input.echo.covered
}

// owesText reports whether there is text that is yet to reach the prompt.
func (s *Session) owesText() bool { return s.draftDue() || s.input.held != "" || s.input.echo != nil }

// draftDue reports whether a stored draft is to be put back now. It waits for
// the end of a /resume, which empties the prompt.
func (s *Session) draftDue() bool {
	return s.run.Undelivered != "" && (s.phase == Waking || s.verdict.Activity != state.Working)
}

// ready reports whether typing would now go into the prompt.
func (s *Session) ready() bool {
	return s.run.Confirmed && s.prompt.Shown && s.prompt.Focused && s.verdict.Activity != state.Blocked
}

// advanceDelivery puts a stored draft, and then what was typed while there was
// no prompt, into the prompt. It submits nothing.
func (s *Session) advanceDelivery() {
	s.advanceEcho()
	if s.exchanging() || s.input.pasting || !s.owesText() || !s.ready() || s.wokeAnother() {
		return
	}
	text := s.input.held
	if s.draftDue() {
		if s.run.Editor != "" {
			s.edit(s.run.Undelivered, s.draftPutBack)
			return
		}
		text, s.run.Undelivered = s.run.Undelivered+text, ""
	}
	s.run.DraftTyped = s.run.DraftTyped || s.input.held != ""
	s.input.held, s.input.echo = "", &echo{text: text, before: s.promptMark()}
	s.pane.Send([]byte(paste(text)))
	s.expectEcho()
}

func (s *Session) draftPutBack(draft string, ok bool) {
	switch p := screen.Read(s.pane.Term); {
	case ok && (!p.Shown || shows(p, draft)):
		s.run.Undelivered, s.run.Restored = "", true
	case p.Shown: // or else a dialog took the key, and it is worth another try
		s.run.Editor = ""
	}
	s.host.Loop.Post(s.Refresh)
}

// echo is a paste that the screen does not show yet. Claude Code takes a paste
// in its own time, so a key sent behind it could overtake it.
type echo struct {
	text   string
	before promptMark
	due    time.Time
	// covered is set while a dialog is in the way. One that came up may have
	// swallowed the paste, which is then doubtful.
	covered, doubtful bool
}

func (s *Session) advanceEcho() {
	e := s.input.echo
	if e == nil {
		return
	}
	wasCovered := e.covered
	e.covered = !s.ready()
	switch {
	case e.covered:
		e.doubtful = true
	case e.before != s.promptMark():
		s.input.echo = nil
	case wasCovered:
		s.expectEcho()
	case time.Now().Before(e.due):
	case e.doubtful:
		s.reclaimEcho()
	default:
		s.input.echo = nil
	}
}

func (s *Session) expectEcho() {
	s.input.echo.due = time.Now().Add(echoTimeout)
	s.host.Loop.After(echoTimeout+wakeTick, s.Refresh)
}

// reclaimEcho takes back a paste that never showed.
func (s *Session) reclaimEcho() {
	if e := s.input.echo; e != nil {
		s.input.held, s.input.echo = e.text+s.input.held, nil
	}
}

// promptMark changes with anything that is added to the prompt, even a space.
type promptMark struct {
	text      string
	shellMode bool
	cursor    image.Point
}

func (s *Session) promptMark() promptMark {
	cursor := s.pane.Term.Cursor()
	return promptMark{s.prompt.Text, s.prompt.ShellMode, image.Pt(cursor.X, cursor.Y-s.prompt.Top)}
}

// typedLimit is more than a person types blind, or parkmux writes for them.
const typedLimit = 4000

// paste encodes text so that none of it acts as a key. Words go a line at a time,
// since Claude Code hands a paste of several lines to the model as quoted data.
func paste(text string) string {
	const start, end = "\x1b[200~", "\x1b[201~"
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
			return -1 // an ESC could end the paste early
		}
		return r
	}, text)
	if len(text) > typedLimit {
		return start + text + end
	}
	var pastes strings.Builder
	for line := range strings.Lines(text) {
		pastes.WriteString(start + line + end)
	}
	return pastes.String()
}
