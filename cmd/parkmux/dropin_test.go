package main_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

// dropinLeft returns all that a window's program left on the terminal, once it has ended.
func dropinLeft(t *testing.T, window *story.Window) (left string, status int) {
	t.Helper()
	status = window.WaitExit()
	screen, modes := window.Screen(), window.Terminal.Modes()
	if cooked, err := window.Terminal.Cooked(); !cooked && err == nil || !reflect.ValueOf(modes).IsZero() || !screen.Cursor.Visible {
		t.Errorf("the terminal was left cooked=%v, with modes %+v and cursor %+v", cooked, modes, screen.Cursor)
	}
	return dropinText(append(window.Terminal.Scrollback(), screen.Lines()...)), status
}

func dropinText(lines []string) string { return strings.TrimSpace(strings.Join(lines, "\n")) }

func dropinProgram(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWhatNeedsNoPaneGoesStraightToClaude(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	claude := filepath.Join(world.Box.Bin, "claude")
	for _, args := range [][]string{{"--version"}, {"mcp", "get", "missing"}, {"-p", "hello"}, {"--no-such-flag"}} {
		want, wantStatus := dropinLeft(t, world.OpenClaude(args...))
		if got, status := dropinLeft(t, world.Open(args...)); got != want || status != wantStatus || want == "" {
			t.Errorf("%q on a terminal gave %d %q, and claude %d %q", args, status, got, wantStatus, want)
		}
	}
	piped := func(program string, args []string) story.Result {
		cmd := world.Command(program, args...)
		cmd.Stdin = strings.NewReader("piped in")
		return world.RunCommand(cmd)
	}
	for _, args := range [][]string{nil, {"--", "ls"}, {"mcp", "get", "missing"}} {
		if got, want := piped(world.Parkmux(), args), piped(claude, args); got != want {
			t.Errorf("%q with no terminal gave %+v, and claude %+v", args, got, want)
		}
	}
	help, ofClaude := world.MustRun("--help"), world.RunCommand(world.Command(claude, "--help")).Stdout
	if !strings.HasPrefix(help, world.MustRun("help")) || !strings.HasSuffix(help, ofClaude) {
		t.Errorf("--help gave %q", help)
	}
	if len(world.List()) > 0 || len(world.API.SideCalls()) > 0 {
		t.Error("a -p run left a session or a card")
	}
}

func TestClaudeThatIsMissingOrLeadsBackIsAnError(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	self := world.Parkmux()
	for claude, want := range map[string]string{
		self: "leads back to parkmux",
		dropinProgram(t, world.Box.Path("copy"), world.ReadFile(self)):                  "leads back to parkmux",
		dropinProgram(t, world.Box.Path("wrapper"), "#!/bin/sh\nexec parkmux \"$@\"\n"): "leads back to parkmux",
		"no-such-claude": "npm install -g @anthropic-ai/claude-code",
	} {
		with := world.With("PARKMUX_CLAUDE=" + claude)
		if result := with.Run("-p", "hello"); result.Status != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s with no terminal gave %+v", claude, result)
		}
		if left, status := dropinLeft(t, with.Open()); status != 1 || !strings.Contains(strings.ReplaceAll(left, "\n", ""), want) {
			t.Errorf("%s on a terminal gave %d %q", claude, status, left)
		}
	}
}

func TestSessionInheritsNoOuterIdentity(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	wrapper := dropinProgram(t, world.Box.Path("wrapper"), "#!/bin/sh\nenv >\"$HOME/env\"\nexec claude \"$@\"\n")
	outside := []string{"TMUX=/none,1,0", "TMUX_PANE=%1", "ITERM_SESSION_ID=w0t0", "HERDR_PANE_ID=7", "CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1"}
	window := world.With(append(outside, "PARKMUX_CLAUDE="+wrapper, "MY_TOKEN=kept")...).Open()
	memoryAsk(world, window, "who am I")
	env := "\n" + world.ReadFile("env")
	for _, entry := range outside {
		if strings.Contains(env, "\n"+entry) {
			t.Errorf("the session inherited %s", entry)
		}
	}
	if !strings.Contains(env, "\nMY_TOKEN=kept") {
		t.Error("the session lost the user's own variable")
	}
}

func TestExitLeavesWhatClaudeWouldHave(t *testing.T) {
	t.Parallel()
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		after := func(program string) (string, int) {
			window := world.OpenProgram("/bin/sh", "-c", `echo earlier output; "$0"`, program)
			memoryAsk(world, window, "hello there")
			window.Submit("/exit")
			return dropinLeft(t, window)
		}
		want, _ := after("claude")
		got, status := after(world.Parkmux())
		for _, text := range []string{"earlier output", "claude --resume", "You said: hello", "LIVE"} {
			if strings.Count(got, text) != strings.Count(want, text) || status != 0 {
				t.Errorf("status %d, and as to %q parkmux left:\n%s\nwhere claude left:\n%s", status, text, got, want)
			}
		}

		stopped := world.Open()
		stopped.WaitPrompt()
		if err := stopped.Terminal.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		dropinLeft(t, stopped)

		missing := []string{"--resume", "0e5d7c1a-0000-4000-8000-000000000001"}
		want, wantStatus := dropinLeft(t, world.OpenClaude(missing...))
		if got, status := dropinLeft(t, world.Open(missing...)); got != want || status != wantStatus {
			t.Errorf("a failed start left %d %q, and claude %d %q", status, got, wantStatus, want)
		}
	})
}

func TestNoCallOfAnEarlierParkmuxToItselfReachesClaude(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	if result := world.Run("__hook"); result != (story.Result{}) {
		t.Errorf("__hook gave %+v", result)
	}
	// Its failure is what makes an old session's script go on to the user's editor.
	if result := world.Run("__editor", "prompt.md"); result.Status != 1 || !strings.Contains(result.Stderr, "another version") {
		t.Errorf("__editor gave %+v", result)
	}
	if window := world.Open("__editor", "prompt.md"); window.WaitExit() != 1 || len(world.API.Requests()) > 0 {
		t.Errorf("in a terminal, it led to %d requests", len(world.API.Requests()))
	}
}
