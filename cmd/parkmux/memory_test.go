package main_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

// memoryAsk has a first turn, and returns the session once it is at rest.
func memoryAsk(world *story.World, window *story.Window, prompt string) story.Session {
	window.WaitPrompt()
	window.Ask(prompt)
	return world.WaitSession(func(s story.Session) bool {
		return s.Title == prompt && (s.State == "idle" || s.State == "done") && !slices.Contains(s.Blockers, "unsaved")
	})
}

// memoryNewTab opens another session, and has its first turn.
func memoryNewTab(world *story.World, window *story.Window, prompt string) story.Session {
	window.Prefix("c")
	window.SeeNo("You said:")
	return memoryAsk(world, window, prompt)
}

func TestMemoryIsShownAndAnIdleHeavySessionSuggested(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.MCP("indexer", story.Hog{MB: 200}), story.Config("[park]\nidle_after = '2s'\nheavy_above = '200MB'"))
	window := world.Open()
	heavy := memoryAsk(world, window, "heavy work")
	hog := world.WaitProcesses("hog", 1)[0]
	window.SeeMatch(`heavy work +[2-5]\d\d MB`)
	window.SeeMatch(`idle \d+s, frees [2-5]\d\d MB`)
	window.SeeMatch(`sessions +[2-5]\d\d MB.*\n.*available +[\d.]+ [GM]B.*\n.*freed so far +0 `)

	window.Prefix("m")
	window.SeeMatch(strconv.Itoa(hog) + ` MCP server indexer \(hog\) +2[01]\d MB`)
	window.See("Memory by process", fmt.Sprint(heavy.PID, " claude"), "▁")
	window.Press("esc")
	window.SeeNo("Memory by process")

	world.MustRun("pin", heavy.ID)
	world.WaitSession(func(s story.Session) bool { return !s.Suggested && slices.Equal(s.Blockers, []string{"pinned"}) })
	if out := world.MustRun("park", "--suggested"); !strings.Contains(out, "No session is suggested") {
		t.Errorf("with a pin, park --suggested said %q", out)
	}
	world.MustRun("unpin", heavy.ID)
	world.WaitSession(func(s story.Session) bool { return s.Suggested })
	if out := world.MustRun("park", "--suggested"); !strings.Contains(out, "Parked “heavy work”") {
		t.Errorf("park --suggested said %q", out)
	}
	world.WaitGone(hog)
	window.SeeMatch(`sessions +0 .*\n.*\n.*freed so far +[2-5]\d\d MB`)
}

func TestOutsideSessionIsMeasuredButNeverSuggested(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[park]\nmode = 'auto'\nidle_after = '1s'\nheavy_above = '1MB'"))
	bare := world.OpenClaude()
	bare.WaitPrompt()
	bare.Ask("plain claude")
	outside := world.WaitSession(func(s story.Session) bool { return s.State == "idle" && s.IdleSeconds >= 1 })
	if !outside.Outside || outside.Suggested || outside.MemoryBytes < 20e6 || outside.Model == "" {
		t.Errorf("outside session = %+v", outside)
	}
	window := world.Open()
	window.SeeMatch(`\d+ MB *│.*\n +outside`)

	if refused := world.Run("park", outside.ID); refused.Status != 3 || !strings.Contains(refused.Stderr, "--force") || !world.Running(outside.PID) {
		t.Errorf("park without --force: %+v", refused)
	}
	world.MustRun("park", "--force", outside.ID)
	world.WaitGone(outside.PID)
	window.Click("1 parked session")
	window.See("You said: plain claude")
	world.WaitSession(func(s story.Session) bool { return s.ID == outside.ID && s.State == "idle" && !s.Outside })
}

func TestLeakingSessionIsRestartedInPlace(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.MCP("leaky", story.Hog{MB: 1, GrowMB: 20}), story.Config("[pressure]\nidle_after = '2s'"))
	window := world.Open()
	before := memoryAsk(world, window, "watch it grow")
	hog := world.WaitProcesses("hog", 1)[0]
	world.Patience *= 2
	window.See("leaking memory", "keeps growing while idle")

	window.Prefix("R")
	world.WaitGone(hog)
	world.WaitSession(func(s story.Session) bool { return s.ID == before.ID && s.State == "idle" && s.PID != before.PID })
	window.See("You said: watch it grow")
	window.SeeNo("leaking memory")
}
