package main_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

var long = flag.Bool("long", false, "tell the stories that wait for minutes")

// hangUp closes a window's terminal, and waits until its session goes on without one.
func hangUp(world *story.World, window *story.Window) {
	window.Sync()
	window.Terminal.HangUp()
	world.WaitSession(func(s story.Session) bool { return s.Detached })
}

// allEnds waits until nothing runs and the one session is parked.
func allEnds(world *story.World) {
	world.WaitProcesses("parkmux", 0)
	world.WaitProcesses("claude", 0)
	world.WaitState("parked")
}

func TestWaitingOutAUsageLimitIsWork(t *testing.T) {
	t.Parallel()
	inEach(t, []setUp{releases[0], withoutMod[0]}, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		window.Submit("limit")
		window.See("Continuing automatically", "usage limit")
		safetyRefused(t, world, "working")
		window.Press("ctrl+o")
		window.SeeNo("Continuing automatically")
		hangUp(world, window)

		window = world.Open("wake", live.ID)
		window.See("hit your limit")
		window.Press("ctrl+o")
		window.See("Continuing automatically")
		window.Press("esc")
		if now := safetyWaitBlockers(world); now.PID != live.PID {
			t.Errorf("it was stopped while it waited: %+v", now)
		}
	}, story.Login("max"))
}

func TestLongASessionGoesOnAtTheResetAfterItsTerminalHasClosed(t *testing.T) {
	if t.Parallel(); !*long {
		t.Skip("make test-long tells this one")
	}
	world := story.New(t, story.Login("max"))
	window, _ := safetyStart(world)
	var once sync.Once
	world.API.Handle(func(r api.Request) (reply api.Reply, limited bool) {
		if r.Kind == api.Turn {
			once.Do(func() { reply, limited = api.UsageLimit(time.Now().Add(5*time.Second)), true })
		}
		return reply, limited
	})
	window.Submit("finish the job")
	window.See("Continuing automatically")
	hangUp(world, window)
	world.Patience = 4 * time.Minute
	allEnds(world)
	if turn := lastTurn(t, world, 3); !strings.Contains(turn.Text, "finish the job") {
		t.Errorf("it went on with %q", turn.Text)
	}
}

func TestAHookThatRunsAtRestIsWorkAndAStatusLineIsNot(t *testing.T) {
	t.Parallel()
	const hook = `[ -e ~/hold ] || exit 0; while [ -e ~/hold ]; do sleep 0.05; done; echo the tests failed >&2; exit 2`
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, _ := safetyStart(world)
		world.WriteFile("hold", "")
		window.Ask("change it")
		safetyWaitBlockers(world, "background")
		hangUp(world, window)
		wakingMust(t, os.Remove(world.Box.Path("hold")))
		allEnds(world)
		if turn := lastTurn(t, world, 3); !strings.Contains(turn.Text, "the tests failed") {
			t.Errorf("the hook's finding is missing from %q", turn.Text)
		}
	}, story.Settings(`{"statusLine":{"type":"command","command":"sleep 1000"},
		"hooks":{"Stop":[{"hooks":[{"type":"command","asyncRewake":true,"command":"`+hook+`"}]}]}}`))
}

func TestAChatChannelStopsAPark(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.Open("--channels", "plugin:chat@market", "--", "hello").See("You said: hello")
	safetyRefused(t, world, "remote")
}

func TestSessionEndHooksGetTheirTimeWhileTheWindowGoesOn(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Settings(`{"hooks":{"SessionEnd":[{"hooks":[
		{"type":"command","timeout":30,"command":"sleep 5.5; echo done > ~/slow"},
		{"type":"command","async":true,"command":"while [ ! -e ~/go ]; do sleep 0.1; done; echo done > ~/async"}]}]}}`))
	window, _ := safetyStart(world)
	window.Prefix("P")
	window.See("Parking…")
	window.Prefix("t")
	window.Submit(`echo "mean"while`)
	window.See("meanwhile")
	if _, err := os.Stat(world.Box.Path("slow")); err == nil {
		t.Error("the window stood still until the hook had ended")
	}
	window.See("1 ○ hello")
	world.WriteFile("go", "")
	world.Until("the asynchronous hook to finish", func() bool {
		_, err := os.Stat(world.Box.Path("async"))
		return err == nil
	})
	if world.ReadFile("slow") != "done\n" {
		t.Error("the slow hook was cut off")
	}
}

func TestNothingOnTheScreenOutlivesTheTerminal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		leave func(*story.Window)
		// woken is what a wake must show.
		woken string
	}{
		"a viewer": {func(w *story.Window) {
			w.Type("half a thought")
			w.See("❯ half a thought")
			w.Press("ctrl+o")
			w.SeeNo("❯ half a thought")
		}, "❯ half a thought"},
		"a menu": {func(w *story.Window) {
			w.Submit("/model")
			w.See("Select model")
		}, "You said: hello"},
		"an editor": {func(w *story.Window) {
			w.Type("half a thought")
			w.See("❯ half a thought")
			w.Press("ctrl+g")
			w.See("editing")
		}, "Lost when it stopped: part of the draft"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t)
			window, live := safetyStart(world.With("EDITOR=" + safetyScript(t, world, "editor", "echo editing; exec sleep 1000")))
			c.leave(window)
			window.Terminal.HangUp()
			allEnds(world)
			world.WaitProcesses("sleep", 0)
			world.Open("wake", live.ID).See(c.woken)
		})
	}
}

func TestATeammateKeepsASessionAliveOnlyWhileItWorks(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		gate := api.NewGate()
		world.API.Handle(func(r api.Request) (api.Reply, bool) {
			return api.Say("Dug it up.").HeldBy(gate), strings.Contains(r.Prompt, "dig deep") && !strings.Contains(r.Text, "teammate: dig deep")
		})
		window, live := safetyStart(world)
		window.Submit("teammate: dig deep")
		world.WaitHeld(gate)
		window.See("Done:")
		hangUp(world, window)
		world.WaitSession(func(s story.Session) bool { return s.PID == live.PID && (s.State == "working" || s.IdleSeconds >= 1) })
		gate.Release()
		allEnds(world)
	}, story.Env("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1"))
}

func TestAnUnansweredStartDialogEndsWithTheTerminal(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.WriteFile("stranger/file", "")
	window := world.In("stranger").Open("do it")
	window.SeeMatch(`(?i)trust`)
	window.Terminal.HangUp()
	world.WaitProcesses("parkmux", 0)
	world.WaitProcesses("claude", 0)
}

func TestATimerOutlivesTheTerminalOnlyUntilTheLimit(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[park]\nhangup_limit = '2s'"))
	window := world.Open("timer")
	safetyWaitBlockers(world, "scheduled")
	began := time.Now()
	hangUp(world, window)
	if allEnds(world); time.Since(began) < 2*time.Second {
		t.Error("the timer did not get its time")
	}
}

func TestAWakeNamesATimerThatItMissed(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open("timer")
	live := safetyWaitBlockers(world, "scheduled")
	world.MustRun("park", "--force", live.ID)
	window.See("Parked.")
	due := safetyRecord(t, world, live.ID).Timer.At
	if due.Month() != time.January && due.Month() != time.December || due.Before(time.Now()) {
		t.Fatalf("the timer is due at %v", due)
	}
	// Two hours after it was due.
	record := safetyFile(live.ID, "record.json")
	past := time.Now().Add(-2 * time.Hour).UTC()
	world.WriteFile(record, strings.Replace(world.ReadFile(record), due.Format(time.RFC3339Nano), past.Format(time.RFC3339), 1))
	window.Press("enter")
	window.See("Missed a timer, due 2h ago: check the build")
}

func TestTheChildrenOfAKilledSessionAreStoppedAndADaemonIsNot(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.MCP("store", story.Hog{MB: 1, Stubborn: true}))
	window, live := safetyStart(world, "--allowedTools=Bash")
	window.Submit("background: setsid -f tail -f /dev/null; sleep 1000")
	world.WaitProcesses("sleep", 1)
	daemon := world.WaitProcesses("tail", 1)[0]
	world.WaitProcesses("hog", 1)
	signalClaude(t, live, syscall.SIGKILL)
	window.WaitExit()
	if left := slices.Concat(world.Processes("sleep"), world.Processes("hog")); len(left) > 0 || !world.Running(daemon) {
		t.Errorf("%v are left, and the daemon runs: %t", left, world.Running(daemon))
	}

	// With parkmux gone too, the next one sees to it.
	sigkillUnlock(world)
	window = world.Open("wake", live.ID)
	live = safetyAwake(world, window)
	world.WaitProcesses("hog", 1)
	world.Until("the new process to be on record", func() bool {
		record := safetyRecord(t, world, live.ID)
		return record.Live && record.PID == live.PID
	})
	signalClaude(t, live, syscall.SIGSTOP)
	wakingMust(t, window.Terminal.Signal(syscall.SIGKILL))
	window.WaitExit()
	_ = syscall.Kill(live.PID, syscall.SIGKILL) // the hang-up may have ended it
	world.WaitGone(live.PID)
	world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "idle", "exec cat")).Open()
	world.WaitProcesses("hog", 0)
}
