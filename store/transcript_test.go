package store_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/parkmux/parkmux/store"
)

func TestTranscriptSurvivesItsDeletion(t *testing.T) {
	// On Linux /dev/shm is another file system, so no hard link can be made.
	elsewhere := map[string]string{"linux": "/dev/shm"}[runtime.GOOS]
	for _, parent := range []string{"", elsewhere} {
		config := must(os.MkdirTemp(parent, "claude"))
		defer os.RemoveAll(config)
		s, r := newStore(t), record(1)
		lease := acquire(t, s, 1)
		r.Transcript = config + "/projects/p/session.jsonl"
		agent := config + "/projects/p/session/subagents/a.jsonl"
		wantError(t, lease.KeepTranscript(r), store.ErrNotFound)
		wantError(t, lease.RestoreTranscript(r), store.ErrNotFound)
		wantAbsent(t, config+"/projects")

		write(t, r.Transcript, "one\n")
		write(t, agent, "agent\n")
		check(t, lease.KeepTranscript(r))
		check(t, os.Remove(r.Transcript))
		write(t, r.Transcript, "one\ntwo\n")
		longAgo := time.Now().AddDate(0, -2, 0)
		check(t, os.Chtimes(r.Transcript, longAgo, longAgo))
		check(t, lease.KeepTranscript(r))
		first := must(os.Stat(pathOf(s, 1, "transcript.jsonl")))
		check(t, lease.KeepTranscript(r))
		if !os.SameFile(first, must(os.Stat(pathOf(s, 1, "transcript.jsonl")))) {
			t.Error("an unchanged transcript was copied again")
		}
		if parent == "" && !os.SameFile(first, must(os.Stat(s.TranscriptPath(r)))) {
			t.Error("the copy is not a hard link")
		}

		check(t, os.RemoveAll(config+"/projects"))
		check(t, lease.KeepTranscript(r))
		wantContent(t, s.TranscriptPath(r), "one\ntwo\n")
		check(t, lease.RestoreTranscript(r))
		if age := time.Since(must(os.Stat(r.Transcript)).ModTime()); age > time.Hour {
			t.Errorf("the restored transcript is %v old", age)
		}
		check(t, lease.Remove())
		wantContent(t, r.Transcript, "one\ntwo\n")
		wantContent(t, agent, "agent\n")
		if files := must(os.ReadDir(filepath.Dir(r.Transcript))); len(files) != 2 {
			t.Errorf("Claude Code's folder holds %v", files)
		}
	}
}

func TestRestoreOverwritesNothingAndAFailedKeepLosesNothing(t *testing.T) {
	s, r := newStore(t), record(1)
	lease := acquire(t, s, 1)
	r.Transcript = t.TempDir() + "/session.jsonl"
	write(t, r.Transcript, "kept")
	check(t, lease.KeepTranscript(r))
	check(t, os.Remove(r.Transcript))
	write(t, r.Transcript, "newer")
	check(t, lease.RestoreTranscript(r))
	wantContent(t, r.Transcript, "newer")

	check(t, os.Remove(r.Transcript))
	check(t, os.Mkdir(r.Transcript, 0o700))
	_ = wantType[*store.InvalidError](t, lease.KeepTranscript(r))
	wantContent(t, s.TranscriptPath(r), "kept")
}

func TestKeepingNeedsNoLeaseAndBringsNoRemovedSessionBack(t *testing.T) {
	s, r := newStore(t), record(1)
	r.Transcript = t.TempDir() + "/session.jsonl"
	write(t, r.Transcript, "kept")
	park(t, s, r)
	check(t, s.KeepTranscript(r))
	wantContent(t, pathOf(s, 1, "transcript.jsonl"), "kept")

	check(t, acquire(t, s, 1).Remove())
	wantError(t, s.KeepTranscript(r), store.ErrNotFound)
	wantAbsent(t, pathOf(s, 1, ""))
}
