package main_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func wakingLastTurn(world *story.World) api.Request {
	turns := world.API.Turns()
	return turns[len(turns)-1]
}

func wakingMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestASessionWakesAsItWasParked(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		extra := world.Repo("extra")
		window := world.Open("--model", "sonnet", "--effort", "low", "--append-system-prompt", "Be brief.",
			"--permission-mode", "acceptEdits", "-n", "retry", "--", "only once")
		window.See("You said: only once")
		first, live := wakingLastTurn(world), safetyWaitBlockers(world)
		window.Submit("/add-dir " + extra)
		window.See("this session")
		window.Press("enter")
		window.See("Added")
		window.Press("shift+tab")
		window.See("plan mode on")
		safetyWaitBlockers(world)

		safetyPark(world, window, live.ID)
		safetyWake(world, window)
		window.See("plan mode on")
		window.Ask("again")
		again := wakingLastTurn(world)
		if again.SessionID != live.ID || again.Model != first.Model || again.Effort != "low" || len(world.API.Turns()) != 2 ||
			!strings.Contains(again.System, "Be brief.") {
			t.Errorf("woke as %s with %s at %q, after %d turns", again.SessionID, again.Model, again.Effort, len(world.API.Turns()))
		}
		safetyWaitBlockers(world)
		window.Submit("/effort high")
		window.SeeMatch(`(?i)effort.* to high|Change effort`)
		if window.Screen().Shows("Change effort") {
			window.Press("enter")
		}
		window.SeeMatch(`(?i)effort.* to high`)
		safetyWaitBlockers(world)
		safetyPark(world, window, live.ID)
		if woken := safetyWake(world, window); woken.Effort != "high" {
			t.Errorf("the last effort is lost: %+v", woken)
		}
		if dirs := safetyRecord(t, world, live.ID).AddDirs; len(dirs) != 1 || dirs[0] != extra {
			t.Errorf("added folders = %q", dirs)
		}
	})
}

func TestPermissionsNeverComeBackLooser(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world, "--dangerously-skip-permissions")
		for _, mode := range []string{"bypass permissions on", "auto mode on"} {
			if window.Screen().Shows(mode) {
				window.Press("shift+tab")
				window.SeeNo(mode)
			}
		}
		// Only the screen has told of the change, and a crash leaves no time to store it.
		world.Until("the mode to be stored", func() bool { return safetyRecord(t, world, live.ID).PermissionMode == "default" })
		window.Terminal.Close()
		world.WaitState("interrupted")

		window = world.Open("wake", live.ID)
		window.See("You said: hello")
		safetyAwake(world, window)
		window.Submit("run: touch file")
		window.See("Do you want to proceed?")
	}, story.Env("IS_SANDBOX", "1"), story.Settings(`{"skipDangerousModePermissionPrompt":true}`))
}

func TestAWorktreeSessionWakesThereOrWhereItIsListed(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world, "-w", "feature")
	if !strings.HasSuffix(live.Dir, "/feature") {
		t.Fatalf("the session is in %s", live.Dir)
	}
	safetyPark(world, window, live.ID)
	if _, err := os.Stat(live.Dir); err != nil {
		t.Fatal(err)
	}
	safetyWake(world, window)
	window.Submit("run: pwd")
	window.See("Done: " + live.Dir)
	safetyWaitBlockers(world)

	safetyPark(world, window, live.ID)
	wakingMust(t, os.RemoveAll(live.Dir))
	window.Type("still here")
	window.See("feature is gone")
	window.Click("Wake in ~/app")
	window.See("You said: hello", "❯ still here")
	if woken := safetyAwake(world, window); woken.ID != live.ID || woken.Dir != world.Dir {
		t.Errorf("woke as %+v", woken)
	}
}

func TestAWakeElsewhereKeepsTheConfigFolderAndAsksAboutTheEndpoint(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.WriteFile("work/.claude.json", world.ReadFile(".claude.json"))
	world.WriteFile("work/settings.json", world.ReadFile(".claude/settings.json"))
	const secret = "secret-4f9a1c"
	work := world.With("CLAUDE_CONFIG_DIR="+world.Box.Path("work"), "ANTHROPIC_AUTH_TOKEN="+secret)
	window, live := safetyStart(work)
	safetyPark(work, window, live.ID)
	window.Press("ctrl+c")
	window.WaitExit()

	wakingMust(t, filepath.WalkDir(world.Box.Path(safetyStore), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
			t.Errorf("%s holds the credential", path)
		}
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))

	home := world.Open()
	home.See("none yet")
	home.Prefix("s")
	home.Press("tab")
	home.SeeMatch(`(?s)○ hello.*work`)

	other, err := api.Start()
	wakingMust(t, err)
	t.Cleanup(other.Close)
	window = world.With("ANTHROPIC_BASE_URL="+other.URL, "ANTHROPIC_AUTH_TOKEN=other").Open("wake", live.ID)
	window.See("would send it to", "You said: hello")
	window.Click("Wake anyway")
	safetyAwake(world, window)
	window.Ask("from here")
	if turn := other.Turns()[0]; turn.SessionID != live.ID || turn.Header.Get("Authorization") != "Bearer other" {
		t.Errorf("session %s came with %q", turn.SessionID, turn.Header.Get("Authorization"))
	}
	if path := safetyRecord(t, world, live.ID).Transcript; !strings.HasPrefix(path, world.Box.Path("work")) {
		t.Errorf("the transcript is %s", path)
	}
}

// faithfulWrapper stays as the parent of Claude Code.
const faithfulWrapper = "claude \"$@\"\nexit $?"

func TestBehindAWrapperClaudeCodeHasTimeForItsLastHook(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Settings(`{"hooks":{"SessionEnd":[{"hooks":[{"type":"command","command":"sleep 0.2; echo done > ~/ended"}]}]}}`))
	window, _ := safetyStart(world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "wrapper", faithfulWrapper)))
	window.Submit("/park")
	window.See("Parked.")
	window.SeeNo("hook")
	window.SeeNo("esc to interrupt")
	if world.ReadFile("ended") != "done\n" {
		t.Error("Claude Code had no time to end")
	}
}

func TestAWakeThatGoesWrongKeepsTheRecordAndTheText(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	wrap := func(body string) string { return safetyScript(t, world, "wrapper", body) }
	window, live := parkedWith(world.With("PARKMUX_CLAUDE="+wrap(faithfulWrapper)), "")
	stillParked := func() {
		t.Helper()
		world.Until("the one parked session", func() bool {
			sessions := world.List()
			return len(sessions) == 1 && sessions[0].ID == live.ID && sessions[0].State == "parked"
		})
	}

	wrap("echo 'No licence today'; exit 1")
	window.Type("one ")
	window.See("Not woken", "No licence today")
	stillParked()

	wrap("exec sleep 1000")
	window.Type("two ")
	window.See("Esc cancels")
	window.Press("esc")
	window.SeeNo("Esc cancels")
	world.WaitProcesses("sleep", 0)
	stillParked()

	wrap("exec claude")
	window.Type("three ")
	window.See("opened another conversation")
	stillParked()

	wrap(faithfulWrapper)
	window.Type("four\r")
	window.See("You said: one two three four")
}
