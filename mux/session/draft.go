package session

import (
	"image"
	"os"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/panes/loop"
)

// These are far above the 25 ms that Claude Code takes, for a machine that swaps.
const (
	editTimeout = 4 * time.Second
	echoTimeout = 2 * time.Second
)

// editing is one round trip through Claude Code's editor key.
type editing struct {
	prefix  string // goes in front of the draft
	done    func(draft string, ok bool)
	timeout *loop.Timer

	called bool
	draft  string
}

// draftAtRisk reports whether parking could lose something that the user has typed.
func (s *Session) draftAtRisk(v state.Verdict) bool {
	p := s.prompt
	if !p.Shown {
		// A viewer or the user's editor has the screen, and may hide a draft.
		return v.Activity == state.Idle || s.run.SeenDraft != ""
	}
	return p.Stashed || p.ShellMode || s.input.pasting ||
		p.HasDraft && (s.run.Editor == "" || s.run.Attachment || hooks.HasAttachment(p.Text))
}

// edit reads the draft exactly, after putting prefix in front of it. done is
// called once the prompt is back, or has failed to come back.
func (s *Session) edit(prefix string, done func(draft string, ok bool)) {
	e := &editing{prefix: prefix, done: done}
	e.timeout = s.host.Loop.After(editTimeout, s.finishEditing)
	s.editing, s.input.editorOwed = e, true
	s.pane.Send([]byte(hooks.EditKey))
}

// offerFile takes the file that Claude Code has handed to the editor, and
// reports whether the user's own editor is to be left out of it.
func (s *Session) offerFile(path string) bool {
	if !s.input.editorOwed || !hooks.IsDraftFile(path) {
		return false
	}
	s.input.editorOwed = false
	e := s.editing
	if e == nil {
		return true // too late to be of use, but the user did not ask for an editor
	}
	contents, err := os.ReadFile(path)
	if err != nil {
		return true
	}
	s.pane.Drain() // up to where the prompt was taken down, so that its return shows
	e.draft = e.prefix + hooks.Draft(string(contents))
	e.called = e.prefix == "" || os.WriteFile(path, []byte(e.draft), 0o600) == nil
	return true
}

func (s *Session) advanceEditing() {
	if e := s.editing; e != nil && e.called && !s.pane.Term.Modes().Sync {
		if p := screen.Read(s.pane.Term); p.Shown && shows(p, e.draft) {
			s.finishEditing()
		}
	}
}

func (s *Session) finishEditing() {
	e := s.editing
	s.cancelEditing()
	if e.called && hooks.NeedsNewlineKey(e.draft) {
		s.pane.Send([]byte(hooks.NewlineKey))
	}
	e.done(e.draft, e.called)
}

func (s *Session) cancelEditing() {
	if s.editing != nil {
		s.editing.timeout.Stop()
		s.editing = nil
	}
}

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

// shows reports whether the prompt could be holding that draft.
func shows(p screen.Prompt, draft string) bool { return p.HasDraft || strings.TrimSpace(draft) == "" }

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
	switch e.covered = !s.ready(); {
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

// ready reports whether typing would now go into the prompt.
func (s *Session) ready() bool {
	return s.run.Confirmed && s.prompt.Shown && s.prompt.Focused && s.verdict.Activity != state.Blocked
}
