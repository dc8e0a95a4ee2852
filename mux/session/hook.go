package session

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

func (s *Session) serveHook(e hooks.Event, conn *control.Conn) {
	block := func(reason string) { conn.Reply(control.Response{Answer: hooks.Answer{Block: reason}}) }
	command, argument := e.Command()
	if !s.owns(e.PID) {
		if command != "" {
			block(text.CommandUnreachable.String())
		} else {
			conn.Reply(control.Response{})
		}
		return
	}
	answer := s.hook(e)
	switch command {
	case hooks.Park:
		s.parkByCommand(argument, conn, block)
	case hooks.Save:
		s.emit(SaveAsked{List: argument == "list"})
		block(text.SaveShown.String())
	default:
		conn.Reply(control.Response{Answer: answer})
	}
}

// owns reports whether a hook was run by the pane's own Claude Code, which may
// stand behind a wrapper script, and not by one that the session started.
func (s *Session) owns(pid int) bool {
	if s.run.Claude.PID == 0 {
		s.findClaude()
	}
	// A wrapper may choose a config folder of its own, and with it another registry.
	if p, err := procmem.Find(pid); s.run.Claude.PID == 0 && err == nil && descends(p, s.pane.Process) {
		s.run.Claude = p
	}
	return pid == s.claude().PID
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
		s.awaitTranscript(transcriptTries)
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

// parkByCommand stops Claude Code while it waits for the hook, which leaves no
// trace of the command in the conversation. Any answer would.
func (s *Session) parkByCommand(note string, conn *control.Conn, block func(reason string)) {
	request := control.Park{Note: note, Reason: store.ByHand}
	s.input.commanding = true
	s.park(&parking{Park: request, byCommand: true, done: func(_ uint64, err error) {
		s.input.commanding = false
		refusal, refused := errors.AsType[*Refusal](err)
		switch {
		case err == nil:
			conn.Close()
		case refused && slices.Equal(refusal.Blockers, []policy.Blocker{policy.BlockerWorking}):
			s.ParkWhenClear(&request)
			block(text.ParkDeferred.String())
		default:
			block(text.Describe(err))
			s.emit(Failed{&CommandRefused{err, request}})
		}
	}})
}
