package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestWorkIsNeverStoppedAndNothingStaysBusy(t *testing.T) {
	t.Parallel()
	inEach(t, everySetUp, func(t *testing.T, world *story.World) {
		gate := api.NewGate()
		world.API.On("think", api.Say("Let me see.").HeldBy(gate))
		window := world.Open()
		window.WaitPrompt()
		safetyRefused(t, world, "unsaved")
		window.Ask("hello")

		window.Submit("think")
		world.WaitHeld(gate)
		safetyRefused(t, world, "working")
		window.Press("esc")
		world.WaitState("idle")
		window.Press("ctrl+u") // an early Esc puts the prompt back

		window.Submit("run: touch file")
		window.See("Do you want to proceed?")
		safetyRefused(t, world, "blocked")
		window.Answer("Do you want to proceed?", "esc")
		safetyWaitBlockers(world)

		window.Submit("question")
		safetyRefused(t, world, "blocked")
		window.Answer("Type something", "esc")
		safetyWaitBlockers(world)

		window.Submit("error")
		window.See("API Error")
		safetyWaitBlockers(world)

		window.Submit("/model")
		window.See("Select model")
		if result := world.Run("park", world.List()[0].ID); result.Status != 3 {
			t.Fatalf("park with a dialog open gave %+v", result)
		}
		window.Answer("Select model", "esc")
		safetyWaitBlockers(world)
	})
}

func TestATimerStopsAParkAlsoAfterAWake(t *testing.T) {
	t.Parallel()
	inEach(t, everySetUp, func(t *testing.T, world *story.World) {
		window := world.Open("timer")
		safetyRefused(t, world, "scheduled")
		live := world.List()[0]
		if why := world.MustRun("why", live.ID); !strings.Contains(why, "timer") || !strings.Contains(why, "--force") {
			t.Errorf("why says:\n%s", why)
		}
		world.MustRun("park", "--force", live.ID)
		window.See("Parked.")
		safetyWake(world, window)
		safetyRefused(t, world, "scheduled")
	})
}

func TestRemoteControlStopsAParkAndAPinDoesNot(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	// With no account, Remote Control can only be played through the registry.
	entry := fmt.Sprintf(".claude/sessions/%d.json", live.PID)
	plain := world.ReadFile(entry)
	world.WriteFile(entry, strings.Replace(plain, "{", `{"bridgeSessionId":"session_1",`, 1))
	safetyRefused(t, world, "remote")
	world.WriteFile(entry, plain)

	world.MustRun("pin", live.ID)
	safetyWaitBlockers(world, "pinned")
	safetyPark(world, window, live.ID)
	safetyWake(world, window)
	safetyWaitBlockers(world, "pinned")
}

func TestBackgroundWorkStopsAPark(t *testing.T) {
	t.Parallel()
	inEach(t, everySetUp, func(t *testing.T, world *story.World) {
		gate := api.NewGate()
		world.API.On("dig", api.Say("Digging.").HeldBy(gate))
		world.API.On("delegate", api.Subagent("dig"))
		window, live := safetyStart(world, "--allowedTools=Bash")
		window.Submit("delegate")
		world.WaitHeld(gate)
		if result := world.Run("park", live.ID); result.Status != 3 {
			t.Fatalf("park with a subagent at work gave %+v", result)
		}
		gate.Release()
		safetyWaitBlockers(world)

		window.Submit("background: sleep 1000")
		safetyRefused(t, world, "background")
	})
}

func TestForceEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.MCP("store", story.Hog{MB: 1, Stubborn: true}))
	window, live := safetyStart(world, "--allowedTools=Bash")
	window.Submit("background: " + safetyScript(t, world, "stubborn", "trap '' TERM HUP; sleep 1000"))
	sleeper := world.WaitProcesses("sleep", 1)[0]
	safetyRefused(t, world, "background")
	window.Submit("/park")
	window.See("Not parked", "Park anyway")
	server := world.WaitProcesses("hog", 1)[0]
	world.MustRun("park", "--force", live.ID)
	for _, pid := range []int{live.PID, sleeper, server} {
		if world.Running(pid) {
			t.Errorf("process %d outlived the park", pid)
		}
	}
}

func TestParkingDuringATurnWaitsForAllThatIsQueued(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		duringTurn := func(prompt string, act func()) {
			gate := api.NewGate()
			world.API.On(prompt, api.Say("Answering "+prompt+".").HeldBy(gate))
			window.Submit(prompt)
			world.WaitHeld(gate)
			act()
			gate.Release()
			world.WaitState("parked")
			window.See("Parked.", "Answering "+prompt)
		}

		duringTurn("first", func() {
			window.Submit("/park for lunch")
			window.Type("half a thought")
			window.See("❯ half a thought")
		})
		safetyWake(world, window)
		window.See("❯ half a thought")
		window.SeeNo("hook")
		window.Press("ctrl+u")

		duringTurn("second", func() {
			window.Submit("/park")
			window.Submit("behind it")
		})
		window.See("You said: behind it")
		safetyWake(world, window)

		duringTurn("third", func() {
			window.Prefix("P")
			window.Click("hen the turn ends")
			window.See("when the turn ends. ")
		})
		safetyWake(world, window)

		// The reply shows before the turn has ended, for as long as the user's hooks take.
		world.WriteFile("linger", "")
		window.Ask("fourth")
		world.Until("the hook to start", func() bool { return world.ReadFile("linger") != "" })
		world.MustRun("park", live.ID)
		for _, turn := range world.API.Turns() {
			if strings.Contains(turn.Text, "/park") {
				t.Fatalf("the model saw the command:\n%s", turn.Text)
			}
		}
	}, story.Settings(`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"[ ! -e ~/linger ] || { echo now > ~/linger; sleep 0.7; }"}]}]}}`))
}

func TestASessionKeepsRunningIfItsRecordCannotBeWritten(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	window.Type("a draft")
	window.See("❯ a draft")

	// A file in the place of the folder stops even root.
	sessions := world.Box.Path(safetyStore + "/sessions")
	world.Until("the store to be broken", func() bool {
		return os.RemoveAll(sessions) == nil && os.WriteFile(sessions, nil, 0o600) == nil
	})
	window.Prefix("P")
	window.See("Not parked, and still running")
	window.Type(" goes on")
	window.See("❯ a draft goes on")

	if err := os.Remove(sessions); err != nil {
		t.Fatal(err)
	}
	window.Prefix("P")
	world.WaitState("parked")
	if draft := world.ReadFile(safetyFile(live.ID, "draft")); draft != "a draft goes on" {
		t.Errorf("draft = %q", draft)
	}
}

func TestCheckReportsRecordsThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	if report := world.MustRun("check"); !strings.Contains(report, "2.1.358") {
		t.Errorf("check says:\n%s", report)
	}
	id := func(n int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", n) }
	good, _ := json.Marshal(map[string]any{"format": 1, "id": id(1), "dir": world.Dir, "reason": "by_hand"})
	const newer = `{"format":99}`
	for n, record := range []string{string(good), `{"format":1,"id":`, newer} {
		world.WriteFile(safetyFile(id(n+1), "record.json"), record)
	}
	if sessions := world.List(); len(sessions) != 1 || sessions[0].ID != id(1) {
		t.Errorf("listed %+v", sessions)
	}
	result := world.Run("check")
	if result.Status != 1 || !strings.Contains(result.Stdout, "set aside") || !strings.Contains(result.Stdout, "newer parkmux") {
		t.Errorf("check gave %+v", result)
	}
	if now := world.ReadFile(safetyFile(id(3), "record.json")); now != newer {
		t.Errorf("the newer record became %s", now)
	}
}

func TestOnlyRealUseResetsTheIdleClock(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	// Claude Code reminds of an idle session after this long.
	world.WriteFile(".claude.json", strings.Replace(world.ReadFile(".claude.json"), "{", `{"messageIdleNotifThresholdMs":500,`, 1))
	window, _ := safetyStart(world)
	cols := 120
	world.WaitSession(func(s story.Session) bool {
		window.Terminal.Focus(false)
		window.Terminal.Focus(true)
		if err := window.Terminal.Mouse(outer.Hover, 60, 10); err != nil {
			t.Fatal(err)
		}
		cols ^= 1
		window.Resize(cols, 40)
		return s.State == "idle" && s.IdleSeconds >= 3
	})
	window.Type("x")
	world.WaitSession(func(s story.Session) bool { return s.State == "idle" && s.IdleSeconds < 2 })
}

func TestASessionIsSavedFromItsFirstPromptOn(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	window.WaitPrompt()
	window.Submit("run: touch file")
	safetyRefused(t, world, "blocked")
}
