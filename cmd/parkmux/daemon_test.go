package main_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

// moveToDaemon presses ←, and comes back to the conversation.
func moveToDaemon(world *story.World, window *story.Window) {
	window.Press("left")
	window.See("moved to the background")
	world.WaitSession(func(s story.Session) bool { return s.Daemon && s.State != "unknown" })
	window.Answer("moved to the background", "esc")
	// On a busy machine, Claude Code may show a worker that has just started as nothing but
	// the change to its footer. It does so without parkmux too, until it has to draw again.
	world.Until("the conversation or that change", func() bool {
		screen := window.Screen()
		if screen.Shows("shor cuts") {
			window.Resize(screen.Cols+1, screen.Rows)
			return true
		}
		return screen.Shows("You said: hello")
	})
	window.See("You said: hello")
	window.WaitPrompt()
}

func TestAConversationIsFollowedIntoTheDaemon(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	gate := api.NewGate()
	world.API.On("long job", api.Say("Under way.").HeldBy(gate))
	window, before := safetyStart(world)
	world.MustRun("pin", before.ID)
	moveToDaemon(world, window)
	window.Ask("in the daemon")
	moved := world.WaitSession(func(s story.Session) bool { return s.ID != before.ID && slices.Equal(s.Blockers, []string{"pinned"}) })
	if len(world.List()) != 1 || moved.Outside || moved.Title != "hello" || moved.FreesBytes < before.FreesBytes*3/2 {
		t.Errorf("it was %+v, and the list is %+v", before, world.List())
	}
	window.SeeMatch(`daemon +\d+ MB`)

	window.Submit("long job")
	world.WaitHeld(gate)
	world.WaitState("working")
	window.Prefix("q")
	window.Click("Stop now")
	window.WaitExit()
	if parked := world.List(); len(parked) != 1 || parked[0].State != "parked" || !parked[0].Pinned {
		t.Fatalf("the list is %+v", parked)
	}

	window = world.Open("restore")
	window.See("Parked.")
	window.Type("afterwards\r")
	window.See("You said: afterwards")
	for _, earlier := range []string{"You said: hello", "You said: in the daemon", "long job"} {
		if turn := wakingLastTurn(world); !strings.Contains(turn.Text, earlier) {
			t.Errorf("%q is missing from:\n%s", earlier, turn.Text)
		}
	}
}

func TestAConversationWithNoTurnInTheDaemonParksAloneAndWakesWhole(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := safetyStart(world)
	moveToDaemon(world, window)
	world.MustRun("--bg", "another") // the daemon that serves it is a child of this pane
	other := world.WaitSession(func(s story.Session) bool { return s.Outside })
	window.Type("a draft")
	window.See("❯ a draft")
	window.Terminal.HangUp()
	world.WaitProcesses("parkmux", 0)
	parked := world.WaitState("parked")
	world.Open("wake", parked.ID).See("You said: hello", "❯ a draft")
	if !world.Running(other.PID) {
		t.Error("a session that was not asked for has been stopped")
	}
}

func TestBackgroundSessionsAreListedAndOnlyTheOneAskedForStops(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	start := func(prompt string) story.Session {
		world.MustRun("--bg", "--name", prompt, "--append-system-prompt", "Be brief.", prompt)
		return world.WaitSession(func(s story.Session) bool {
			return s.Title == prompt && s.State == "idle" && len(s.Blockers) == 0 && slices.ContainsFunc(world.API.Turns(), func(r api.Request) bool { return r.Prompt == prompt })
		})
	}
	first, second := start("first"), start("second")
	if list := world.MustRun("ls"); len(world.List()) != 2 || !first.Daemon || first.MemoryBytes == 0 || !strings.Contains(list, "daemon holds") {
		t.Errorf("%+v is listed in:\n%s", first, list)
	}
	window := world.Open("wake", first.ID)
	window.See("You said: first")
	window.WaitPrompt()
	window.Ask("again")
	if turn := wakingLastTurn(world); turn.SessionID != first.ID || !strings.Contains(turn.System, "Be brief.") {
		t.Errorf("it woke as %s", turn.SessionID)
	}
	if world.Running(first.PID) || !world.Running(second.PID) {
		t.Errorf("the list is %+v", world.List())
	}
}

func TestATurnThatMovesToTheDaemonOutlivesAHangUp(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := safetyStart(world)
	gate := api.NewGate()
	world.API.Handle(func(r api.Request) (api.Reply, bool) { return api.Say("Under way.").HeldBy(gate), r.Kind == api.Turn })
	window.Submit("long job")
	world.WaitHeld(gate)
	window.Press("left")
	window.See("moved to the background")
	window.Terminal.HangUp()
	world.WaitTurns(3)
	world.WaitState("working")
	gate.Release()
	parked := world.WaitState("parked")
	world.Open("wake", parked.ID).See("Under way.")
}

func TestAParkInTheDaemonStopsItsBackgroundShells(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Settings(`{"permissions":{"allow":["Bash"]}}`))
	world.MustRun("--bg", "background: sleep 1000")
	world.WaitProcesses("sleep", 1)
	world.MustRun("park", "--force", safetyWaitBlockers(world, "background").ID)
	world.WaitProcesses("sleep", 0)
}

func TestAParkJustAfterTheArrowKeepsTheConversation(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	moveToDaemon(world, window)
	window.Prefix("P")
	if parked := world.WaitState("parked"); parked.ID != live.ID {
		t.Errorf("it is parked as %s, which has no turn", parked.ID)
	}
	window.Type("again\r")
	if sent := lastTurn(t, world, 2).Text; !strings.Contains(sent, "You said: hello") {
		t.Errorf("the model got:\n%s", sent)
	}
}

func TestAPinOutlivesTheBackgroundCommand(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	world.MustRun("pin", live.ID)
	window.Submit("/background")
	window.WaitExit()
	moved := world.WaitSession(func(s story.Session) bool { return s.Daemon && s.State == "idle" })
	world.MustRun("park", "--force", moved.ID)
	if listed := world.List(); len(listed) != 1 || !listed[0].Pinned {
		t.Errorf("the list is %+v", listed)
	}
	world.Open("wake", live.ID).See("You said: hello")
}
