package session

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	// settleAfter is how soon after a key or a repaint the prompt box is read.
	settleAfter = 200 * time.Millisecond
	// restAfter outlasts the moment of idleness between two queued turns.
	restAfter = 250 * time.Millisecond
	// startup is how long a process that has reported nothing is checked on.
	startup = 20 * time.Second
)

func (s *Session) paneHandler() panes.Handler {
	return panes.Handler{
		Frame: func() {
			if s.still == nil {
				s.host.Observer.Frame(s)
			}
		},
		Output: s.output,
		Event:  s.paneEvent,
		Exit:   s.exited,
	}
}

func (s *Session) output() {
	if s.pane == nil {
		return
	}
	if s.still == nil {
		s.host.Observer.Output(s)
	}
	switch {
	case s.Shell, s.pane.Term.Modes().Sync:
	case s.waking != nil || s.exchanging():
		s.Refresh()
	case s.verdict.Activity == state.Idle, s.starting():
		s.settle.Ensure(settleAfter)
	}
}

// starting reports whether Claude Code takes input, and may soon say that it is up.
func (s *Session) starting() bool {
	return !s.run.Confirmed && s.pane.Term.Modes().BracketedPaste && time.Since(s.run.Started) < startup
}

func (s *Session) paneEvent(e vt.Event) {
	switch {
	case e.Kind == vt.Title:
		s.retitle(e.Text)
	case e.Kind == vt.OSC && e.Code == state.StatusCode && !s.Shell:
		s.run.Tracker.Status(e.Text)
		s.Refresh()
	case e.Kind != vt.OSC && e.Kind != vt.Dir:
		s.emit(Forward{e})
	}
}

func (s *Session) retitle(title string) {
	r := &s.Record
	if !s.Shell {
		title = hooks.Title(title)
	}
	// Claude Code also uses a name as its title. That is kept apart, so that a
	// name made by the model displaces nothing.
	title = vt.Truncate(title, 200)
	isName := title == r.AutoName || title == r.Name
	if title != "" && title != r.Title && !isName && s.phase != Parking {
		r.Title = title
		s.emit(Changed{})
	}
}

// Refresh reads the registry and the screen, and acts on the state that results.
func (s *Session) Refresh() {
	if s.pane == nil || s.Shell || s.phase == Moving {
		return
	}
	before, was := s.Row(), s.verdict
	s.readRegistry()
	s.verdict = s.run.Tracker.Verdict(time.Now())
	s.advanceEditing()
	if s.phase == Parking || s.pane == nil {
		return
	}
	s.readPrompt()
	s.confirm()
	s.advanceDelivery()
	s.advanceWake()
	if s.pane == nil { // the wake has failed
		return
	}
	s.react(was)
	s.publish(before)
}

// confirm notes that Claude Code is up.
func (s *Session) confirm() {
	if !s.run.Confirmed && (s.run.Tracker.Registry.Status != "" || s.verdict.Activity == state.Idle) {
		s.run.Confirmed = true
		s.save()
	}
}

// react acts on the state, given the one before.
func (s *Session) react(was state.Verdict) {
	switch now := s.verdict.Activity; {
	case now == state.Blocked && was.Activity != state.Blocked:
		s.emit(Blocked{})
	case now == state.Idle && was.Activity > state.Unknown:
		s.run.Unseen, s.run.Worked = true, true
		s.rest.Set(restAfter)
	case now == state.Working && !s.run.Hooked && s.run.Entered:
		s.run.Touched = true
	case now == state.Working && time.Since(s.run.Tracker.PromptedAt) < state.PromptGrace:
		s.settle.Ensure(state.PromptGrace)
	}
	if s.run.Resumed && s.run.Confirmed && s.phase == Live {
		s.run.Resumed = false
		s.emit(Resumed{})
	}
	if request := s.run.WhenClear; request != nil && s.recordable() && len(s.blockersFor(request.Reason)) == 0 {
		s.rest.Ensure(restAfter)
	}
}

// publish stores what a wake needs, and announces what a list shows, if changed.
func (s *Session) publish(before roster.Row) {
	was, now, after := &before.Record, &s.Record, s.Row()
	if now.PermissionMode != was.PermissionMode || now.Effort != was.Effort || now.Name != was.Name {
		s.save()
	} else if after.Facts != before.Facts || after.Asking != before.Asking || after.Evidence != before.Evidence {
		s.emit(Changed{})
	}
}

func (s *Session) readPrompt() {
	if s.editing != nil {
		return
	}
	s.prompt = screen.Read(s.pane.Term)
	if !s.prompt.Shown {
		return
	}
	if s.input.commanding && s.input.typedAt.IsZero() && !s.prompt.Submits() {
		s.prompt.Text, s.prompt.HasDraft = "", false // the box is yet to be drawn without the command
	}
	r := &s.Record
	s.run.Fullscreen = s.pane.Term.Modes().AltScreen
	r.PermissionMode = cmp.Or(s.prompt.PermissionMode, r.PermissionMode)
	if s.prompt.Effort != s.run.SeenEffort && s.prompt.Effort != "" {
		r.Effort, s.run.SeenEffort = s.prompt.Effort, s.prompt.Effort
	}
	if s.prompt.Text != s.run.SeenDraft {
		s.run.SeenDraft, s.run.Attachment = s.prompt.Text, false
		if s.prompt.Text == "" {
			s.run.Restored = false
			s.checkpoint.Set(0) // a draft that was sent must not come back
		} else {
			s.checkpoint.Set(checkpointAfter)
		}
	}
}

// rested runs once the session has stayed idle for a moment.
func (s *Session) rested() {
	s.Refresh()
	switch {
	case s.phase != Live || s.verdict.Activity != state.Idle:
	case s.run.Worked:
		s.run.Worked = false
		s.saveProgress()
		s.scan(s.finished)
	default:
		s.parkIfClear()
	}
}

// finished follows the last of a run of turns, once the transcript has been read.
func (s *Session) finished() {
	turn := s.run.Scanned.LastTurn
	if !s.run.Hooked && turn.ID != s.run.CountedTurn && turn.At.After(s.run.Started) {
		s.run.CountedTurn, s.run.Touched = turn.ID, true
		s.Record.Turns++
		s.emit(Prompted{})
	}
	s.emit(Finished{})
	s.Refresh()
}
