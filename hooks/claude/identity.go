package claude

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// speaker is the process that is Claude Code itself: the pane's own, or the one
// that a wrapper script started. It is zero until that has registered or called.
type speaker struct{ procmem.Process }

// find looks for the topmost process under root that has registered.
func (s *speaker) find(configDir string, root procmem.Process) {
	if s.PID != 0 {
		return
	}
	if _, ok := state.ReadEntry(configDir, root); ok {
		s.Process = root
		return
	}
	for _, running := range state.ReadRegistry(configDir) {
		if running.InTerminal() && running.Process.Within(root) && (s.PID == 0 || s.Within(running.Process)) {
			s.Process = running.Process
		}
	}
}

func (a *agent) claude() procmem.Process { return cmp.Or(a.Claude.Process, a.pane.Process) }

// owns reports whether a process is the pane's own Claude Code, and not one that the session or its daemon started.
func (a *agent) owns(p procmem.Process) bool {
	if a.Job != "" { // a worker calls the pane that first started the daemon, and so cannot be relied on
		return false
	}
	a.Claude.find(a.Facts.ConfigDir, a.pane.Process)
	// The first to call is the topmost. It may not have registered yet, or a
	// wrapper may have chosen another config folder, and with it another registry.
	if a.Claude.PID == 0 && p.Within(a.pane.Process) {
		a.Claude.Process = p
	}
	return p == a.Claude.Process
}

func (a *agent) readRegistry() {
	if a.Job != "" {
		a.readWorker()
		return
	}
	a.Claude.find(a.Facts.ConfigDir, a.pane.Process)
	switch entry, ok := state.ReadEntry(a.Facts.ConfigDir, a.claude()); {
	case !ok: // a file that is half written is followed by another change
	case entry.MovedTo != "":
		a.moveToDaemon(entry.MovedTo)
	default:
		old := a.Tracker.Registry
		a.takeEntry(entry)
		// Until it has a status, Claude Code may yet refuse the conversation.
		if entry.Status != "" && (entry.SessionID != old.SessionID || old.Status == "") {
			a.identify(entry.SessionID)
		}
	}
}

func (a *agent) takeEntry(entry state.Entry) {
	old := a.Tracker.Registry
	if entry == old {
		return
	}
	a.Tracker.SetRegistry(entry)
	if entry.Dir != old.Dir && filepath.IsAbs(entry.Dir) {
		a.Facts.Place = store.Locate(entry.Dir)
	}
	if name := entry.UserName(); name != "" && name != old.UserName() && name != a.AutoName {
		a.Facts.Name = vt.Sanitize(name)
	}
}

// identify follows the process to a conversation: its first, or the one after /clear or /resume.
func (a *agent) identify(sessionID string) {
	id, err := store.ParseID(sessionID)
	if err != nil || a.Up && id == a.Facts.ID {
		return
	}
	if f := &a.Facts; f.ID != id && f.ID != "" {
		a.left, f.Conversation, f.ShellDir = f.ID, hooks.Conversation{}, ""
		if f.Name = vt.Sanitize(a.Tracker.Registry.UserName()); f.Name == a.AutoName { // Claude Code keeps a name across /clear
			f.Name = ""
		}
		a.Scanned.LastTurn, a.ExpectedTranscript, a.RewindLost = transcript.Turn{}, "", false
		a.Progress, a.OpenedAt = min(a.Progress, hooks.Begun), time.Now()
	}
	a.Up, a.Facts.ID, a.turn = true, id, turn{}
	opened := a.OpenedAt
	a.scans.scan(func() {
		if last := a.Scanned.LastTurn; last.ID != "" && last.At.Before(opened) {
			a.Progress = hooks.Resumed
		}
	})
}
