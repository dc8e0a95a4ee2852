package roster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/daemon"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

const (
	// orphanExitTimeout is how long the process of a window that was killed gets to notice.
	orphanExitTimeout = 2 * time.Second
	// lastWriteDelay is how long after a stop a transcript may still be written.
	// One that is no newer than that is not scanned for later turns.
	lastWriteDelay = 500 * time.Millisecond
)

func outsideRow(running state.Running) (Row, bool) {
	id, err := store.ParseID(conversationOf(running))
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
	row.State, row.Outside = policy.StateOf(verdict.Activity), true
	row.Background, row.Remote = verdict.Background, verdict.Remote
	if row.Daemon = running.InDaemon(); row.Daemon {
		row.Worker, row.Unwatched = daemon.RootOf(running.Process), running.Unwatched
	}
	return row, true
}

func conversationOf(running state.Running) string {
	if running.InDaemon() {
		return daemon.Conversation(running)
	}
	return running.SessionID
}

// measuredOutsideRow adds the memory figures that a window has published.
func measuredOutsideRow(running state.Running, windows []*Window) (Row, bool) {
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
	return row, true
}

// inPane errs on the side of yes. A process that is exiting has no environment.
func inPane(running state.Running) bool {
	if running.InDaemon() { // it has the environment of the pane that started the daemon
		return false
	}
	env, err := running.Process.Environ()
	return err != nil || len(env) == 0 || slices.ContainsFunc(env, func(entry string) bool {
		return strings.HasPrefix(entry, plugin.SocketVariable+"=")
	})
}

// ResumedSince reports whether a stopped session's record is obsolete because
// the session has had a turn since, which it can only have had without parkmux.
// A script that has asked it something has not taken it up again.
func ResumedSince(from *store.Store, r store.Record) bool {
	if r.Live || r.StoppedAt.IsZero() || r.Transcript == "" {
		return false
	}
	if info, err := os.Stat(r.Transcript); err != nil || !info.ModTime().After(r.StoppedAt.Add(lastWriteDelay)) || hasUserInput(from, r) {
		return false
	}
	facts, err := transcript.Scan(r.Transcript)
	// LastTurn covers a reply that was flushed as the session stopped.
	return err == nil && !facts.LastTurn.Scripted && facts.LastTurn.At.After(r.LastTurn) && facts.LastTurn.At.After(r.StoppedAt)
}

// resumedBy reports whether a stopped session's record is obsolete because a
// process outside parkmux has the session open.
func resumedBy(from *store.Store, e store.Entry, running state.Running) bool {
	// Until it has a status, Claude Code may yet refuse to resume. And one that
	// a pane started is a wake whose window has died.
	return !e.Held && e.PID != running.PID && running.Status != "" && !inPane(running) && !hasUserInput(from, e.Record)
}

// hasUserInput keeps a record from being obsolete: a note, a pin or a draft goes only at the user's wish.
func hasUserInput(from *store.Store, r store.Record) bool {
	draft, err := from.Draft(r.ID)
	return r.Annotated() || err != nil || !draft.Empty()
}

// RunningOutside returns the process that has a session open, if any does but own.
func RunningOutside(record store.Record, own procmem.Process) (Row, bool) {
	registry := state.ReadRegistry(record.ConfigDir)
	for _, running := range registry {
		if running.Spare || running.MovedTo != "" || conversationOf(running) != string(record.ID) || running.Process.Within(own) {
			continue
		}
		showsIt := func(r state.Running) bool { return r.MovedTo == running.Job && r.Process.Within(own) }
		if running.InDaemon() && slices.ContainsFunc(registry, showsIt) {
			continue
		}
		if inPane(running) {
			ctx, cancel := context.WithTimeout(context.Background(), orphanExitTimeout)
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

// Orphaned reports whether the row's process was in the pane of a parkmux that has died,
// and so is on its way out. That can take ten seconds, if a killed Claude Code has left a lock.
func (r *Row) Orphaned(answers func(socket string) bool) bool {
	env, _ := r.Process().Environ() // without it, it is no known orphan
	socket := launch.Getenv(env, plugin.SocketVariable)
	return socket != "" && !r.Daemon && !answers(socket)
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
	r.Record.Transcript, r.Record.Model, r.Record.Effort = path, facts.Model, facts.Effort
}
