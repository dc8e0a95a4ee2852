package main_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
)

// seeEnv has the session's Bash tool print something, and waits for that.
func seeEnv(world *story.World, window *story.Window, expression, want string) {
	window.WaitPrompt()
	window.Submit("run: echo \"is " + expression + " now\"")
	window.See("Done: is " + want + " now")
	world.Until("the turn to end", func() bool { return strings.HasPrefix(window.Terminal.Title(), "●") })
}

func TestAWakeRestoresWhatIsNotSecretAndAsksAboutTheRest(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(160, 30), story.Config("[cards]\nenabled = false")) // a card's call is a claude too
	world.WriteFile("app/.venv/bin/python", "")
	world.WriteFile("b/.venv/bin/python", "")
	project := func(name, venv string) *story.World {
		return world.With("DATABASE_URL=postgres://db/"+name, "AWS_PROFILE="+name, "VIRTUAL_ENV="+world.Box.Path(venv),
			"PARKMUX_CLAUDE="+safetyScript(t, world, "claude-"+name, "export PROGRAM="+name+"; exec claude \"$@\""))
	}
	live := leaveParked(project("a", "app/.venv"), "--allowedTools=Bash")
	if paths := stored(t, world, "postgres://"); len(paths) > 0 {
		t.Errorf("the address of the database is in %v", paths)
	}

	window := project("b", "b/.venv").Open("wake", live.ID)
	window.See("This terminal has another DATABASE_URL than it had.")
	if running := world.Processes("claude"); len(running) > 0 {
		t.Errorf("%v started before the answer", running)
	}
	window.Click("Wake anyway")
	safetyAwake(world, window)
	seeEnv(world, window, "$PROGRAM $AWS_PROFILE ${VIRTUAL_ENV#~} $DATABASE_URL", "a a /app/.venv postgres://db/b")
}

func TestAWakeAsksBeforeItRunsAnotherProgramOrAccount(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(160, 30), story.Login("max"))
	wrapper := safetyScript(t, world, "claude-work", `exec claude "$@"`)
	live := leaveParked(world.With("PARKMUX_CLAUDE=" + wrapper))
	wakingMust(t, os.Remove(wrapper))
	wakingMust(t, world.Box.SetAccount("other@example.invalid"))

	window := world.Open("wake", live.ID)
	window.See("It ran ~/claude-work, which is gone")
	window.Click("Wake anyway")
	window.See("It ran as user@example.invalid", "other@example.invalid")
	window.Click("Wake anyway")
	safetyAwake(world, window)
}

func TestThereIsAWayOnWhenAFlagNamesSomethingThatIsGone(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(160, 30))
	world.WriteFile("strict.json", `{"permissions":{"deny":["Bash"]}}`)
	world.WriteFile(".claude/agents/reviewer.md", "---\nname: reviewer\ndescription: Reviews\n---\nReview.")
	world.WriteFile("servers.json", `{"mcpServers":{}}`)
	world.Repo("lib")
	live := leaveParked(world, "--settings=../strict.json", "--agent=reviewer", "--mcp-config=../servers.json", "--add-dir=../lib")
	for _, path := range []string{"strict.json", ".claude/agents", "lib"} {
		wakingMust(t, os.RemoveAll(world.Box.Path(path)))
	}
	world.WriteFile("servers.json", "{")

	window := world.Open("wake", live.ID)
	window.See("--settings ~/strict.json, --agent reviewer, which is gone", "may have restricted")
	window.Click("Wake without it")
	window.See("refuses --mcp-config")
	window.Click("Wake without it")
	window.See("The added folder ~/lib is gone")
	safetyAwake(world, window)
	window.See("You said: hello")
}

func TestASessionFollowsItsRenamedRepository(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	renamed := world.Box.Path("renamed")
	wakingMust(t, world.Box.Trust(renamed))
	world.WriteFile("app/style.md", "Be brief.")
	live := leaveParked(world, "--append-system-prompt-file", "style.md")
	wakingMust(t, os.Rename(world.Dir, renamed))

	world = world.In("renamed")
	window := world.Open("wake", live.ID)
	window.See("The folder ~/app is gone.")
	accept(world, window, "Wake in ~/renamed")
	if woken := safetyAwake(world, window); woken.Dir != renamed {
		t.Errorf("it woke in %s", woken.Dir)
	}
	window.Ask("again")
	if turn := lastTurn(t, world, 2); !strings.Contains(turn.Text, "You said: hello") || !strings.Contains(turn.System, "Be brief.") {
		t.Errorf("it woke with:\n%s", turn.Text)
	}
}

func TestABadConfigOrStoreKeepsNothingFromRunning(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	mine := safetyScript(t, world, "mine", `echo mine; exec claude "$@"`)
	world.WriteFile(sandbox.ParkmuxConfig, "claude = '"+mine+"'\nscrollback = five\n")
	world.WriteFile(".local/state", "a file in the place of the folder stops even root")
	if result := world.Run("-p", "hi"); result.Status != 0 || result.Stdout != "mine\nYou said: hi\n" || !strings.Contains(result.Stderr, "scrollback") {
		t.Errorf("-p gave %+v", result)
	}
	if status := world.Open("mcp", "list").WaitExit(); status != 0 {
		t.Errorf("a subcommand in a terminal gave %d", status)
	}

	world.WriteFile(sandbox.ParkmuxConfig, "")
	window := world.Open()
	window.See("cannot park")
	window.WaitPrompt()
	window.Ask("hello")
	window.Terminal.HangUp()
	world.WaitProcesses("parkmux", 0)
	world.WaitProcesses("claude", 0)
}

func TestAFatalSignalGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGABRT, syscall.SIGSEGV} {
		window := standIns(t).Open()
		window.See("? Help")
		wakingMust(t, window.Terminal.Signal(signal))
		status := window.WaitExit()
		if modes := window.Terminal.Modes(); status == 0 || modes.AltScreen || modes.Mouse != vt.MouseOff || modes.BracketedPaste {
			t.Errorf("after %v the status is %d, and the modes are %+v", signal, status, modes)
		}
	}
}
