package session

import (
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

// shows reports whether the prompt could be holding that draft.
func shows(p screen.Prompt, draft string) bool { return p.HasDraft || strings.TrimSpace(draft) == "" }
