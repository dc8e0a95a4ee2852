package main_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/store"
)

// These are the steps that the stories about safe parking share.

const safetyStore = ".local/state/parkmux"

// setUp is an installation of Claude Code that tells parkmux more or less.
type setUp struct {
	name   string
	option story.Option
}

var (
	releases = []setUp{{string(pinned.Current), story.Claude(pinned.Current)}, {string(pinned.Older), story.Claude(pinned.Older)}}
	// Under the last two, a mod gets fewer events.
	withMod    = append(slices.Clip(releases), setUp{"team login", story.TeamLogin()}, setUp{"managed", story.Managed(`{"cleanupPeriodDays":20}`)})
	withoutMod = []setUp{{"mods switched off", story.ModsSwitchedOff()}, {"no plugin", story.Managed(`{"disableSideloadFlags":true}`)}}
	everySetUp = slices.Concat(withMod, withoutMod)
)

var otherSetUps = flag.Bool("other-set-ups", false, "tell the stories that name set-ups in all but the usual one")

func inEach(t *testing.T, setUps []setUp, tell func(*testing.T, *story.World), options ...story.Option) {
	setUps = slices.DeleteFunc(slices.Clone(setUps), func(s setUp) bool { return (s.name != string(pinned.Current)) != *otherSetUps })
	if len(setUps) == 0 {
		t.Skip("make test-set-ups tells this one")
	}
	for _, s := range setUps {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			tell(t, story.New(t, append([]story.Option{s.option}, options...)...))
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
	window.Sync() // keys that the command overtook would wake it again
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
	return writeScript(t, world, path, "#!/bin/sh\n"+body+"\n")
}

// lastTurn waits until the API has seen n turns, and checks that it has seen no more.
func lastTurn(t *testing.T, world *story.World, n int) api.Request {
	t.Helper()
	turns := world.WaitTurns(n)
	if len(turns) != n {
		t.Fatalf("the model has had %d turns, not %d, the last being %q", len(turns), n, turns[len(turns)-1].Prompt)
	}
	return turns[n-1]
}

// crash kills Claude Code, and wakes its session in a new window.
func crash(t *testing.T, world *story.World, window *story.Window, live story.Session) *story.Window {
	t.Helper()
	signalClaude(t, live, syscall.SIGKILL)
	window.WaitExit()
	sigkillUnlock(world)
	window = world.Open("wake", live.ID)
	safetyAwake(world, window)
	return window
}

// transcriptOf waits until a live session's record names its transcript.
func transcriptOf(t *testing.T, world *story.World, id string) string {
	t.Helper()
	world.Until("the transcript to be on record", func() bool {
		record, _ := os.ReadFile(world.Box.Path(safetyFile(id, "record.json"))) // it may be on its way
		return bytes.Contains(record, []byte(`"transcript_stamp"`))
	})
	return safetyRecord(t, world, id).Transcript
}
