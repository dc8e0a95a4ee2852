package session

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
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
	case s.verdict.Activity == state.Idle, !s.run.Confirmed && s.pane.Term.Modes().BracketedPaste && time.Since(s.run.Started) < startup:
		s.settle.Ensure(settleAfter)
	}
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
	if title = vt.Truncate(title, 200); title != "" && title != r.Title && title != r.AutoName && title != r.Name && s.phase != Parking {
		r.Title = title
		s.emit(Changed{})
	}
}

// hook takes an event of the session's own process.
func (s *Session) hook(e hooks.Event) hooks.Answer {
	now, r := time.Now(), &s.Record
	typed := e.Name == hooks.PromptSubmit && transcript.Typed(e.Prompt) && !s.run.Tracker.FromTimer(e.Prompt)
	s.run.Tracker.Hook(e, now)
	s.run.Hooked, s.run.EndedByUser = true, e.EndedByUser()
	if e.Editor != s.run.Editor {
		s.run.Editor = ""
	}
	if e.AgentID != "" || e.Name == hooks.SessionEnd {
		s.Refresh()
		return hooks.Answer{}
	}
	s.identify(e.SessionID)
	if filepath.IsAbs(e.Transcript) && filepath.Base(e.Transcript) == string(r.ID)+".jsonl" {
		s.run.Transcript = e.Transcript
	}
	r.Model, r.Effort = cmp.Or(e.ToModel, e.Model, r.Model), cmp.Or(e.Effort.Level, r.Effort)
	r.PermissionMode = cmp.Or(e.PermissionMode, r.PermissionMode)
	s.Refresh()

	var answer hooks.Answer
	switch {
	case typed:
		prompt := vt.Truncate(vt.Sanitize(e.Prompt), 300)
		r.Turns++
		r.FirstPrompt, r.LastPrompt, r.LastUsed = cmp.Or(r.FirstPrompt, prompt), prompt, now
		r.Note, r.StoppedAt = "", time.Time{} // both were about where it stood
		answer.Title, s.run.PendingName = s.run.PendingName, ""
		s.run.Touched, s.run.Confirmed, s.run.Unseen = true, true, false
		s.save()
		s.emit(Prompted{})
	case e.Name == hooks.Stop, e.Name == hooks.StopFailure:
		r.LastTurn = now
		s.scan(s.Refresh)
	case e.Name == hooks.DirectoryAdded && filepath.IsAbs(e.Directory):
		addDir(r, e.Directory)
		s.save()
	case e.Name == hooks.ModelSwitch:
		s.save()
	}
	return answer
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
	if s.advanceWake(); s.pane == nil {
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
	if request := s.run.WhenClear; request != nil && len(standing(policy.Blockers(s.facts(s.verdict)), request.Reason)) == 0 {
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

// claude returns the process that is Claude Code itself.
func (s *Session) claude() procmem.Process { return cmp.Or(s.run.Claude, s.pane.Process) }

// findClaude looks for the topmost process of the pane that has registered.
func (s *Session) findClaude() {
	if _, ok := state.ReadEntry(s.Record.ConfigDir, s.pane.Process); ok {
		s.run.Claude = s.pane.Process
		return
	}
	for _, running := range state.ReadRegistry(s.Record.ConfigDir) {
		if running.InTerminal() && descends(running.Process, s.pane.Process) {
			s.run.Claude = running.Process
		}
	}
}

func descends(p, ancestor procmem.Process) bool {
	for err := error(nil); err == nil && p.PID > 1; p, err = p.Parent() {
		if p == ancestor {
			return true
		}
	}
	return false
}

func (s *Session) readRegistry() {
	if s.run.Claude.PID == 0 {
		s.findClaude()
	}
	entry, ok := state.ReadEntry(s.Record.ConfigDir, s.claude())
	old := s.run.Tracker.Registry
	if !ok || entry == old { // a file that is half written is followed by another change
		return
	}
	s.run.Tracker.SetRegistry(entry)
	if entry.SessionID != old.SessionID {
		s.identify(entry.SessionID)
	}
	if entry.Dir != old.Dir && filepath.IsAbs(entry.Dir) {
		s.locate(entry.Dir)
	}
	r := &s.Record
	if name := entry.UserName(); name != "" && name != old.UserName() && name != r.AutoName && name != r.Name {
		// The name that a resume starts with is older than one given here since.
		if s.run.Confirmed || r.Name == "" {
			r.Name, s.run.PendingName = vt.Sanitize(name), ""
		}
	}
	if entry.Name != "" && entry.Name == s.run.PendingName {
		s.run.PendingName = ""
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
	switch s.Refresh(); {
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
	if turn := s.run.Scanned.LastTurn; !s.run.Hooked && turn.ID != s.run.CountedTurn {
		s.run.CountedTurn, s.run.Touched = turn.ID, true
		s.Record.Turns++
		s.emit(Prompted{})
	}
	s.emit(Finished{})
	s.Refresh()
}
