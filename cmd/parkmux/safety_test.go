package main_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/store"
)

// These are the steps that the stories about safe parking share.

const safetyStore = ".local/state/parkmux"

// safetyInEachRelease also tells a story on the release that has no in-band status.
func safetyInEachRelease(t *testing.T, tell func(*testing.T, *story.World), options ...story.Option) {
	for _, version := range []pinned.Version{pinned.Current, pinned.Older} {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			tell(t, story.New(t, append([]story.Option{story.Claude(version)}, options...)...))
		})
	}
}

// safetyStart opens a window with a session that has had one turn.
func safetyStart(world *story.World, args ...string) (*story.Window, story.Session) {
	window := world.Open(args...)
	window.WaitPrompt()
	window.Ask("hello")
	return window, safetyWaitBlockers(world)
}

// safetyWaitBlockers waits for a running session with exactly these blockers.
func safetyWaitBlockers(world *story.World, blockers ...string) story.Session {
	return world.WaitSession(func(s story.Session) bool { return s.PID != 0 && slices.Equal(s.Blockers, blockers) })
}

// safetyRefused checks that the blockers stop a park from the command line.
func safetyRefused(t *testing.T, world *story.World, blockers ...string) {
	t.Helper()
	s := safetyWaitBlockers(world, blockers...)
	if result := world.Run("park", s.ID); result.Status != 3 || !strings.Contains(result.Stderr, "--force") || !world.Running(s.PID) {
		t.Fatalf("with the blockers %v, park gave %+v", blockers, result)
	}
}

// safetyPark parks a session, and waits until its window shows that.
func safetyPark(world *story.World, window *story.Window, id string) {
	world.MustRun("park", id)
	window.SeeMatch(`Parked\. .*wake it`)
}

// safetyWake wakes the pane with Enter, and waits until it takes keys again.
func safetyWake(world *story.World, window *story.Window) story.Session {
	window.Press("enter")
	return safetyAwake(world, window)
}

func safetyAwake(world *story.World, window *story.Window) story.Session {
	s := world.WaitState("idle", "done")
	window.SeeNo("wake it")
	window.SeeNo("Waking")
	return s
}

func safetyFile(id, name string) string { return filepath.Join(safetyStore, "sessions", id, name) }

func safetyRecord(t *testing.T, world *story.World, id string) (record store.Record) {
	t.Helper()
	if err := json.Unmarshal([]byte(world.ReadFile(safetyFile(id, "record.json"))), &record); err != nil {
		t.Fatal(err)
	}
	return record
}

func safetyScript(t *testing.T, world *story.World, path, body string) string {
	t.Helper()
	world.WriteFile(path, "#!/bin/sh\n"+body+"\n")
	path = world.Box.Path(path)
	if result := world.RunCommand(world.Command("chmod", "+x", path)); result.Status != 0 {
		t.Fatal(result.Stderr)
	}
	return path
}
