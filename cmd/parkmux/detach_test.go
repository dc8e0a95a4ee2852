package main_test

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
)

// detachSession waits for the session with that title to be in a state.
func detachSession(world *story.World, title, state string) story.Session {
	return world.WaitSession(func(s story.Session) bool {
		return s.Title == title && (s.State == state || state == "idle" && s.State == "done")
	})
}

// detachTalk gives the focused session its first turn.
func detachTalk(world *story.World, window *story.Window, prompt string) story.Session {
	window.SeeNo("You said")
	window.WaitPrompt()
	window.Ask(prompt)
	return detachSession(world, prompt, "idle")
}

func TestHangUpLetsATurnFinish(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	gate := api.NewGate()
	world.API.On("long job", api.Say("The job is done.").HeldBy(gate))
	window := world.Open()
	resting := detachTalk(world, window, "resting")
	world.MustRun("pin", resting.ID)
	window.Type("half a thought")
	window.See("half a thought")
	window.Prefix("c")
	window.SeeNo("You said")
	window.WaitPrompt()
	window.Submit("long job")
	world.WaitHeld(gate)
	window.Prefix("c")
	world.WaitProcesses("claude", 3)
	window.Prefix("t")
	window.Submit("sleep 600")
	world.WaitProcesses("sleep", 1)

	window.Terminal.HangUp()
	detachSession(world, "resting", "parked")
	working := world.WaitSession(func(s story.Session) bool { return s.Detached && s.State == "working" })
	if left := world.WaitProcesses("claude", 1); left[0] != working.PID {
		t.Errorf("process %d is left, and not the working session's %d", left[0], working.PID)
	}
	world.WaitProcesses("sleep", 0)

	gate.Release()
	detachSession(world, "long job", "parked")
	world.WaitProcesses("parkmux", 0)
	if sessions := world.List(); len(sessions) != 2 {
		t.Errorf("the untouched session left a record: %+v", sessions)
	}

	again := world.Open("restore")
	again.See("1 ○ resting", "2 ○ long job", "3 $", "not started")
	again.Prefix("2")
	again.See("The job is done.")
	again.Prefix("1")
	again.Press("enter")
	again.WaitPrompt()
	again.See("❯ half a thought")
}

func TestHangUpCanStopEverythingAtOnce(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*story.Window){
		"on_hangup": func(w *story.Window) { w.Terminal.HangUp() },
		"logout":    func(w *story.Window) { _ = w.Terminal.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			world := story.New(t, story.Config("[park]\non_hangup = \"park\"\n"))
			gate := api.NewGate()
			world.API.On("long job", api.Say("Under way.").HeldBy(gate))
			window := world.Open()
			window.WaitPrompt()
			window.Submit("long job")
			world.WaitHeld(gate)
			end(window)
			world.WaitProcesses("parkmux", 0)
			world.WaitProcesses("claude", 0)
			again := world.Open("wake", world.WaitState("parked").ID)
			again.WaitPrompt()
			again.See("❯ long job")
		})
	}
}

func TestATerminalThatStopsReadingStallsNoPane(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	window.WaitPrompt()
	window.Prefix("t")
	window.Submit(`read go; for i in $(seq 60); do head -c 9000 /dev/urandom | base64; sleep 0.02; done; touch finished; echo "all"done`)
	window.Terminal.SetReading(false)
	window.Type("\n") // a CR that comes while bash still edits the line would not end the read
	world.Until("the shell to finish", func() bool {
		_, err := os.Stat(world.Dir + "/finished")
		return err == nil
	})
	window.Terminal.SetReading(true)
	window.See("alldone")
}

func TestDetachAndComeBack(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	shell := world.OpenShell()
	shell.Submit("parkmux")
	first := detachTalk(world, shell, "first")
	shell.Prefix("t")
	shell.Submit(`kept=yes; echo "before"detach`)
	shell.See("beforedetach")
	shell.Prefix("c")
	shell.SeeNo("beforedetach")
	shell.WaitPrompt()
	shell.Submit("run: touch file")
	asking := world.WaitState("blocked")

	shell.Prefix("d")
	shell.See("Detached. 3 panes keep running.")
	shell.Submit(`echo "shell"back`)
	shell.See("shellback")
	if modes := shell.Terminal.Modes(); modes.AltScreen || modes.Mouse != vt.MouseOff {
		t.Errorf("modes after the detach: %+v", modes)
	}
	shell.Terminal.HangUp()
	world.Until("both sessions to be detached", func() bool {
		sessions := world.List()
		return len(sessions) == 2 && sessions[0].Detached && sessions[1].Detached
	})

	next := world.Open()
	next.See("Welcome back", "one needs you", "detached")
	next.Click("Restore")
	next.See("Do you want to proceed?", "1 ● first", "2 $")
	next.Answer("Do you want to proceed?", "enter")
	next.See("Done:")
	next.Prefix("2")
	next.Submit(`echo "kept="$kept`)
	next.See("beforedetach", "kept=yes")
	world.Until("the sessions to be here, with the processes that they had", func() bool {
		sessions := world.List()
		return len(sessions) == 2 && !slices.ContainsFunc(sessions, func(s story.Session) bool {
			return s.Detached || s.PID != first.PID && s.PID != asking.PID
		})
	})
	world.WaitProcesses("parkmux", 1)

	// Hooks and the lock have moved too.
	next.Prefix("1")
	next.See("You said: first")
	next.Submit("/park moved twice")
	if parked := detachSession(world, "first", "parked"); parked.Note != "moved twice" {
		t.Errorf("parked session = %+v", parked)
	}
}

func TestADetachedHostEndsWithItsLastSession(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[park]\nmode = \"auto\"\nidle_after = \"2s\"\nheavy_above = \"1MB\"\n"))
	window := world.Open()
	detachTalk(world, window, "first")
	window.Prefix("d")
	window.WaitExit()
	world.WaitState("parked")
	world.WaitProcesses("parkmux", 0)
	world.Open("restore").See("You said: first", "Parked.")
}

func TestQuitAsksAboutWork(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{"Let it finish", "Stop now"} {
		t.Run(answer, func(t *testing.T) {
			world := story.New(t)
			gate := api.NewGate()
			world.API.On("long job", api.Say("Under way.").HeldBy(gate))
			window := world.Open()
			window.WaitPrompt()
			window.Submit("long job")
			world.WaitHeld(gate)
			window.Prefix("q")
			window.See("it is working")
			window.Click(answer)
			if status := window.WaitExit(); status != 0 {
				t.Errorf("status = %d", status)
			}
			window.See("parkmux restore")
			if answer == "Let it finish" {
				world.WaitSession(func(s story.Session) bool { return s.Detached && s.State == "working" })
				gate.Release()
			}
			world.WaitState("parked")
			world.WaitProcesses("parkmux", 0)
		})
	}
}

func TestTakeOverInMidStream(t *testing.T) {
	t.Parallel()
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		gate := api.NewGate()
		steps := "First step.\n\n" + strings.Repeat("More words follow. ", 60) + "\n\nLast step."
		world.API.On("stream", api.Slow(steps, 2e9).HeldBy(gate))
		old := world.Open()
		old.WaitPrompt()
		old.Submit("stream")
		old.See("First step.")
		before := world.WaitState("working")

		taker := world.Open("wake", before.ID)
		taker.See("It is live in another window")
		taker.Click("Take over")
		old.See("has moved to another window")
		if status := old.WaitExit(); status != 0 {
			t.Errorf("the old window's status = %d", status)
		}
		gate.Release()
		taker.See("First step.", "Last step.")
		if after := world.WaitState("idle"); after.PID != before.PID || len(world.List()) != 1 {
			t.Errorf("the session was %+v, and the list is %+v", before, world.List())
		}

		// The end is noticed although the process is not the taker's child.
		taker.Submit("/exit")
		taker.WaitExit()
		if left := world.List(); len(left) != 0 {
			t.Errorf("a session that the user ended is listed: %+v", left)
		}
	})
}

func TestRingInPlaceOfTakingOver(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	old := world.Open()
	live := detachTalk(world, old, "first")
	other := world.Open("wake", live.ID)
	other.Click("Ring it")
	if status := other.WaitExit(); status != 3 {
		t.Errorf("status = %d", status)
	}
	old.See("“first” is here.")
	world.Until("the bell or a notification", func() bool {
		return len(old.Terminal.Events(vt.Bell))+len(old.Terminal.Events(vt.Notify)) > 0
	})
	if !world.Running(live.PID) {
		t.Error("the session was stopped")
	}
}

func TestRestoreAfterSIGKILL(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(160, 40))
	if result := world.Open("restore"); result.WaitExit() != 1 {
		t.Error("restore with nothing saved did not fail")
	}
	window := world.Open()
	left := detachTalk(world, window, "left")
	window.Prefix("v")
	world.WaitProcesses("claude", 2)
	window.SeeMatch(`(?s)manual mode on.*manual mode on`)
	window.Ask("right")
	right := detachSession(world, "right", "idle")
	window.Prefix(",")
	window.Type("named\r")
	detachSession(world, "named", "idle")
	world.Until("both screens to be stored", func() bool {
		return !slices.ContainsFunc([]string{left.ID, right.ID}, func(id string) bool {
			data, _ := os.ReadFile(world.Box.Path(safetyFile(id, "screen"))) // there is one from before the reply too
			screen, err := vt.Restore(data, vt.Options{})
			return err != nil || !strings.Contains(screen.ScreenText(), "You said")
		})
	})
	if err := window.Terminal.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	world.WaitProcesses("claude", 0)
	detachSession(world, "left", "interrupted")

	again := world.Open("restore")
	again.See("You said: left", "You said: right", "× named", "Interrupted.")
	if running := world.Processes("claude"); len(running) > 0 {
		t.Errorf("processes %v started before a pane was touched", running)
	}
	again.Type("go on")
	again.See("❯ go on")
	if woken := detachSession(world, "named", "idle"); woken.ID != right.ID {
		t.Errorf("the focus was not on the right pane: %+v", woken)
	}
	detachSession(world, "left", "interrupted")
}

func TestSessionsSurviveAnUpgrade(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	binary, err := os.ReadFile(world.Parkmux())
	install := func() {
		t.Helper()
		if err == nil {
			err = os.WriteFile(world.Box.Path("next"), binary, 0o755)
		}
		if err == nil {
			err = os.Rename(world.Box.Path("next"), world.Box.Path("parkmux"))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	install()
	window := world.OpenProgram("/bin/sh", "-c", `until ~/parkmux version >/dev/null 2>&1; do :; done; exec ~/parkmux`)
	live := detachTalk(world, window, "first")
	install()
	window.Prefix("d")
	window.WaitExit()
	next := world.Open("wake", live.ID)
	next.See("You said: first")
	world.WaitSession(func(s story.Session) bool { return s.PID == live.PID && !s.Detached })
	next.Submit("/park upgraded")
	world.WaitSession(func(s story.Session) bool { return s.State == "parked" && s.Note == "upgraded" })
}

func TestResumingALiveSessionTakesItOver(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	old := world.Open()
	live := detachTalk(world, old, "first")

	for _, more := range []string{"--permission-mode=plan", "and a prompt"} {
		refused := world.Open("--resume", live.ID, more)
		refused.See("It is live in another window")
		if status := refused.WaitExit(); status != 3 {
			t.Errorf("with %q, status = %d", more, status)
		}
	}

	taker := world.Open("--resume", live.ID)
	taker.See("It is live in another window")
	taker.Type("typed too soon")
	taker.Prefix("g")
	taker.See("Esc") // so the text has been read
	taker.Press("esc")
	taker.SeeNo("Esc")
	taker.Click("Cancel")
	taker.See("Press Enter to take it over")
	if screen := taker.Screen(); screen.Shows("Interrupted") || screen.Shows("×") || strings.Contains(taker.Terminal.Title(), "×") {
		t.Errorf("a live session is shown as interrupted:\n%s", screen)
	}
	taker.Press("enter")
	taker.Click("Take over")
	old.WaitExit()
	taker.See("You said: first", "❯ typed too soon")
	if running := world.WaitProcesses("claude", 1); running[0] != live.PID {
		t.Errorf("processes %v run, and not %d alone", running, live.PID)
	}
}
