package main_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

// These are stories in which one thing happens in the middle of another.

func signalClaude(t *testing.T, live story.Session, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(live.PID, signal); err != nil {
		t.Fatal(err)
	}
}

// stallPark begins a park that waits for a frozen Claude Code to hand over the draft "early".
func stallPark(t *testing.T, world *story.World) (*story.Window, story.Session) {
	window, live := safetyStart(world)
	window.Type("early")
	window.See("❯ early")
	signalClaude(t, live, syscall.SIGSTOP)
	window.Prefix("P")
	window.See("Parking…")
	return window, live
}

func hangUpAndWait(world *story.World, window *story.Window) {
	window.Terminal.HangUp()
	world.WaitSession(func(s story.Session) bool { return s.Detached })
}

func TestClaudeCodeDiesWhileTwoParksWaitForIt(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := stallPark(t, world)
	hangUpAndWait(world, window)
	signalClaude(t, live, syscall.SIGKILL)
	world.WaitProcesses("parkmux", 0)
	world.WaitState("interrupted")
	if draft := world.ReadFile(safetyFile(live.ID, "draft")); draft != "early" {
		t.Errorf("draft = %q", draft)
	}
}

func TestTextTypedDuringAParkOutlivesAHangUp(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := stallPark(t, world)
	window.Type(", late")
	window.Prefix("g")
	window.See("Esc") // so the text has been read
	hangUpAndWait(world, window)
	signalClaude(t, live, syscall.SIGCONT)
	world.WaitProcesses("parkmux", 0)
	world.WaitState("parked")
	if draft := world.ReadFile(safetyFile(live.ID, "draft")); draft != "early, late" {
		t.Errorf("draft = %q", draft)
	}
}

func TestAFirstPromptOutlivesTheProcessThatItWasTypedIn(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	window.WaitPrompt()
	window.Type("not sent yet")
	window.See("❯ not sent yet")
	for range 2 { // the second time, it has come from the store
		live := safetyWaitBlockers(world, "unsaved")
		if result := world.Run("park", live.ID); result.Status != 3 { // which has the prompt read
			t.Fatalf("park gave %+v", result)
		}
		signalClaude(t, live, syscall.SIGTERM)
		window.See("is kept")
		window.WaitExit()
		window = world.Open("wake", world.WaitState("interrupted").ID)
		window.See("❯ not sent yet")
		window.SeeNo("Waking")
	}
}

func TestClosingAPaneDuringItsParkWaitsForThePark(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := stallPark(t, world)
	window.Prefix("x")
	window.See("Parking…")
	signalClaude(t, live, syscall.SIGCONT)
	if status := window.WaitExit(); status != 0 || world.ReadFile(safetyFile(live.ID, "draft")) != "early" {
		t.Errorf("status %d", status)
	}
	window.See("stays parked")
	identityOnly(world, live.ID, "parked")
}

func TestAWakeDuringAParkWaitsForThePark(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	_, live := stallPark(t, world)
	other := world.Open("wake", live.ID)
	other.See("Waking")
	signalClaude(t, live, syscall.SIGCONT)
	world.WaitGone(live.PID)
	safetyAwake(world, other)
	other.See("You said: hello", "❯ early")
	world.WaitProcesses("claude", 1)
}

func TestAParkThatASuspendedWindowNeverHeardHasNoLaterEffect(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	wakingMust(t, window.Terminal.Signal(syscall.SIGSTOP))
	if result := world.Run("park", live.ID); result.Status != 1 || !strings.Contains(result.Stderr, "does not answer") {
		t.Errorf("park gave %+v", result)
	}
	wakingMust(t, window.Terminal.Signal(syscall.SIGCONT))
	window.Ask("still here")
	if now := safetyWaitBlockers(world); now.PID != live.PID {
		t.Errorf("it was parked after all:\n%s", world.MustRun("why", live.ID, "--trace"))
	}
}
