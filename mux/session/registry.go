package session

import (
	"cmp"
	"path/filepath"

	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
)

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
