package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// purge runs Claude Code's purge, and then deletes what parkmux keeps of the same projects.
// Claude Code may ask which they are, so they are known by what it no longer has.
func (env environment) purge(args []string, purge launch.Purge) error {
	st, err := openStore()
	path, findErr := launch.Find(env.config.Claude)
	if err != nil || findErr != nil {
		return env.execClaude(args)
	}
	configDir := launch.ConfigDir(os.Environ())
	kept, err := keptSessions(st, configDir)
	conclude(err)
	before, had := tracesOf(kept, configDir), map[store.ID]bool{}
	for _, record := range kept {
		had[record.ID] = exists(record.Transcript)
	}

	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = os.Stdin, os.Stdout, os.Stderr, launch.Mark(os.Environ())
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT) // Ctrl+C is for Claude Code, and may come after it has deleted some
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}

	after, purged := tracesOf(kept, configDir), 0
	for _, record := range kept {
		was, now := before[record.Dir], after[record.Dir]
		named := purge.Certain && (purge.All && record.ConfigDir != "" || purge.Dir != "" && store.Locate(purge.Dir).Dir == record.Dir)
		projectWent := !now.transcripts && (was.transcripts || !now.entry && (was.entry || named))
		if !projectWent && (!had[record.ID] || exists(record.Transcript)) { // a session may have moved away from its transcript
			continue
		}
		switch err := removeSession(st, record.ID); {
		case errors.Is(err, store.ErrHeld):
			fmt.Println(text.PurgedRunning.With(roster.Titles{}.Of(record)))
			conclude(errors.Join(st.DropCopies(record.ID), st.Forget(record.ID)))
		case err != nil:
			return err
		default:
			purged++
		}
	}
	if purged > 0 {
		fmt.Println(text.Purged.With(purged))
	}
	if !cmd.ProcessState.Exited() {
		return exitStatus(statusFailed)
	}
	return exitStatus(cmd.ProcessState.ExitCode())
}

// keptSessions returns the records of a config folder, and one for each card or job that has none.
func keptSessions(st *store.Store, configDir string) ([]store.Record, error) {
	entries, _, listErr := st.List()
	cards, cardsErr := st.AllCards()
	jobs, jobsErr := st.Jobs()
	records := map[store.ID]store.Record{}
	for _, card := range cards {
		records[card.ID] = store.Record{ID: card.ID, Dir: card.Dir}
	}
	for _, job := range jobs {
		records[job.ID] = store.Record{ID: job.ID, Dir: job.Dir, ConfigDir: job.ConfigDir}
	}
	for _, entry := range entries {
		records[entry.ID] = entry.Record
	}
	maps.DeleteFunc(records, func(_ store.ID, r store.Record) bool { return cmp.Or(r.ConfigDir, configDir) != configDir })
	return slices.Collect(maps.Values(records)), errors.Join(listErr, cardsErr, jobsErr)
}

// traces is what Claude Code has of a project.
type traces struct{ transcripts, entry bool }

func tracesOf(records []store.Record, configDir string) map[string]traces {
	found, projects := map[string]traces{}, launch.Projects(configDir)
	for _, r := range records {
		if _, done := found[r.Dir]; !done {
			found[r.Dir] = traces{len(transcript.Of(configDir, r.Dir)) > 0, slices.Contains(projects, r.Dir)}
		}
	}
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
