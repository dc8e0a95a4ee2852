package roster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

const (
	// orphanExit is how long the process of a window that was killed gets to notice.
	orphanExit = 2 * time.Second
	// stopWrites spares most transcripts a reading for what was written as they stopped.
	stopWrites = 500 * time.Millisecond
)

func outsideRow(running state.Running) (Row, bool) {
	id, err := store.ParseID(running.SessionID)
	if err != nil || !filepath.IsAbs(running.Dir) {
		return Row{}, false
	}
	place := store.Locate(running.Dir)
	record := store.Record{
		ID: id, Dir: place.Dir, RepoRoot: place.RepoRoot, Branch: place.Branch, ConfigDir: running.ConfigDir,
		Title: vt.Sanitize(running.Title()), Name: vt.Sanitize(running.UserName()), LastUsed: running.Since(),
		PID: running.Process.PID, ProcStart: running.Process.Start,
	}
	var tracker state.Tracker
	tracker.SetRegistry(running.Entry)
	verdict := tracker.Verdict(time.Now())
	row := Row{Facts: FactsOf(record), Record: record, Asking: verdict.Asking, Evidence: tracker.Evidence()}
	row.State, row.Outside = StateOf(verdict.Activity), true
	row.Background, row.Remote = verdict.Background, verdict.Remote
	return row, true
}

func (r *Reader) outside(running state.Running, windows []*Window) (Row, bool) {
	row, ok := outsideRow(running)
	if !ok {
		return Row{}, false
	}
	for _, w := range windows {
		if memory, measured := w.Outside[running.PID]; measured {
			memory.Describe(&row.Facts)
			row.Leaking = memory.Leaking
		}
	}
	// Until it has a status, Claude Code may yet refuse to resume. And one that
	// a pane started is a wake whose window has died.
	if e, listed := r.entries[row.Record.ID]; listed && !e.Held && running.Status != "" && !inPane(running.Process) {
		unlist(r.Store, e.ID, func(stored store.Record) bool { return stored.PID != running.PID })
	}
	return row, true
}

// inPane errs on the side of yes. A process that is exiting has no environment.
func inPane(p procmem.Process) bool {
	env, err := p.Environ()
	return err != nil || len(env) == 0 || slices.ContainsFunc(env, func(entry string) bool {
		return strings.HasPrefix(entry, hooks.SocketVariable+"=")
	})
}

// unlist removes the record of a session that was resumed without parkmux. One
// with a draft stays, since only a wake can bring that back.
func unlist(from *store.Store, id store.ID, resumed func(store.Record) bool) bool {
	if draft, err := from.Draft(id); err != nil || draft != "" {
		return false
	}
	lease, err := from.Acquire(id)
	if err != nil {
		return false
	}
	defer lease.Close()
	record, err := lease.Load()
	return err == nil && resumed(record) && lease.Remove() == nil
}

// carriedOn reports whether a parked session has had a turn since, which it can
// only have had while no parkmux was there to see it.
func carriedOn(r store.Record) bool {
	if r.Live || r.StoppedAt.IsZero() || r.Transcript == "" {
		return false
	}
	if info, err := os.Stat(r.Transcript); err != nil || !info.ModTime().After(r.StoppedAt.Add(stopWrites)) {
		return false
	}
	facts, err := transcript.Scan(r.Transcript)
	// LastTurn covers a reply that was flushed as the session stopped.
	return err == nil && facts.LastTurn.At.After(r.LastTurn) && facts.LastTurn.At.After(r.StoppedAt)
}

// RunningOutside returns the process that has a stopped session open, if any does.
func RunningOutside(record store.Record) (Row, bool) {
	for _, running := range state.ReadRegistry(record.ConfigDir) {
		if running.SessionID != string(record.ID) || running.MovedTo != "" {
			continue
		}
		if inPane(running.Process) {
			ctx, cancel := context.WithTimeout(context.Background(), orphanExit)
			err := running.Process.Wait(ctx)
			cancel()
			if !errors.Is(err, context.DeadlineExceeded) {
				continue
			}
		}
		return outsideRow(running)
	}
	return Row{}, false
}

// Complete adds what only its transcript tells of a session outside parkmux.
func (r *Row) Complete() {
	if !r.Outside {
		return
	}
	path, err := transcript.Find(r.Record.ConfigDir, r.ID)
	var facts transcript.Facts
	if err == nil {
		facts, err = transcript.Scan(path)
	}
	r.Unsaved, r.Scheduled, r.ContextTokens = err != nil, facts.Timers, facts.ContextTokens
	r.Record.Model, r.Record.Effort = facts.Model, facts.Effort
}
