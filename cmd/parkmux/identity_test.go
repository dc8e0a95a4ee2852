package main_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func identityOnly(world *story.World, id, state string) {
	world.Until("session "+id+" alone to be listed, as "+state, func() bool {
		sessions := world.List()
		return len(sessions) == 1 && sessions[0].ID == id && sessions[0].State == state
	})
}

func TestAPaneFollowsClearAndResumeButNoNestedClaude(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, first := safetyStart(world, "--allowedTools=Bash")
		plugin := world.Box.Path(safetyStore) + "/installed/plugin-*/*.zip"
		world.API.On("nest", api.Bash("ANTHROPIC_AUTH_TOKEN=mock claude -p --plugin-dir "+plugin+" --model haiku inner"))
		window.Submit("nest")
		window.See("Done: You said: inner")
		identityOnly(world, first.ID, "idle")
		if record := safetyRecord(t, world, first.ID); record.Turns != 2 || strings.Contains(record.Model, "haiku") {
			t.Errorf("after the nested run: %+v", record)
		}

		window.Submit("/clear")
		second := safetyWaitBlockers(world, "unsaved")
		window.Ask("afresh")
		window.Submit("/park")
		identityOnly(world, second.ID, "parked")
		window.See("Parked.")
		safetyWake(world, window)
		window.See("You said: afresh")
		window.Type("kept for later")
		window.See("❯ kept for later")
		safetyPark(world, window, second.ID)

		// Resumed in another pane, it leaves the parked list and brings its draft.
		other := world.Open("--resume", first.ID)
		other.See("You said: hello")
		other.WaitPrompt()
		other.Submit("/resume " + second.ID)
		other.See("You said: afresh", "❯ kept for later")
		identityOnly(world, second.ID, "idle")

		if result := world.Run("wake", second.ID); result.Status != 3 || !strings.Contains(result.Stderr, "another window") {
			t.Errorf("a second wake gave %+v", result)
		}
		other.Press("ctrl+u")
		other.Submit("/exit")
		other.WaitExit()
		if sessions := world.List(); len(sessions) != 0 {
			t.Errorf("after /exit the list is %+v", sessions)
		}
	})
}

func TestResumingWithoutParkmuxTakesASessionOffTheList(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	safetyPark(world, window, live.ID)
	bare := world.OpenClaude("--resume", live.ID)
	bare.WaitPrompt()
	world.WaitSession(func(s story.Session) bool { return s.Outside && s.State == "idle" })
	identityOnly(world, live.ID, "idle")
	window.Press("enter")
	window.See("running outside parkmux")
	bare.Submit("/exit")
	bare.WaitExit()
	world.Until("an empty list", func() bool { return len(world.List()) == 0 })
}

func TestWithNoModTheCommandNeverReachesTheModelAndTheKeyStillParks(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{
		"bare": {"--bare"}, "safe mode": {"--safe-mode"}, "hooks off": {"--settings", `{"disableAllHooks":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t)
			window, live := safetyStart(world, args...)
			window.Submit("/park")
			window.SeeMatch(`Unknown (command|skill)`)
			window.Type("unsent")
			window.See("❯ unsent")
			window.Prefix("P")
			window.See("Parked.")
			woken := safetyWake(world, window)
			window.See("You said: hello", "❯ unsent")
			if turns := world.API.Turns(); len(turns) != 1 {
				t.Errorf("the model saw %q", turns[len(turns)-1].Prompt)
			}

			// At a shutdown, children get their signal just before parkmux does.
			if err := syscall.Kill(woken.PID, syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			window.WaitExit()
			identityOnly(world, live.ID, "interrupted")
		})
	}
}

func TestASignalInterruptsASessionAndLosesNothing(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	id := live.ID
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		if err := syscall.Kill(live.PID, signal); err != nil {
			t.Fatal(err)
		}
		window.WaitExit()
		identityOnly(world, id, "interrupted")
		window = world.Open("wake", id)
		window.See("You said: hello")
		live = safetyAwake(world, window)
	}
}

func TestNoRouteGivesAConversationASecondProcess(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	_, live := safetyStart(world)
	other := world.Open()
	other.WaitPrompt()
	other.Submit("/resume " + live.ID)
	other.See("Not resumed", "another window")
	for _, args := range [][]string{{"-p", "--resume", live.ID, "again"}, {"-c", "-p", "again"}} {
		if result := world.Run(args...); result.Status != 3 || !strings.Contains(result.Stderr, "--fork-session") {
			t.Errorf("%q gave %+v", args, result)
		}
	}
	world.Open("--continue").See("Take over")
	if copied := world.MustRun("-p", "--resume", live.ID, "--fork-session", "a copy"); !strings.Contains(copied, "You said: a copy") {
		t.Errorf("a fork printed %q", copied)
	}
	lastTurn(t, world, 2)
}

// Where nothing can refuse the resume, the second process is stopped.
func TestAResumeOfALiveConversationIsUndone(t *testing.T) {
	t.Parallel()
	inEach(t, []setUp{releases[1], withoutMod[0]}, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		other := world.Open()
		other.WaitPrompt()
		second := world.WaitSession(func(s story.Session) bool { return s.ID != live.ID && s.PID != 0 })
		other.Submit("/resume " + live.ID)
		world.WaitGone(second.PID)
		other.See("Take over")
		window.Ask("still mine")
		identityOnly(world, live.ID, "idle")
	})
}
