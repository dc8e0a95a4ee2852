package launch

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/hooks/transcript"
)

func inEachRelease(t *testing.T, test func(*testing.T, *story.World)) {
	for _, version := range []pinned.Version{pinned.Current, pinned.Older} {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			test(t, story.New(t, story.Claude(version)))
		})
	}
}

func TestTheTablesAgreeWithTheRealHelp(t *testing.T) {
	inEachRelease(t, func(t *testing.T, world *story.World) {
		h := help{text: world.RunCommand(world.Command("claude", "--help")).Stdout, loaded: true}
		options, commands := h.terms("Options:"), h.terms("Commands:")
		if len(options) < 50 || len(commands) < 10 {
			t.Fatalf("found %d options and %d commands", len(options), len(commands))
		}
		for _, term := range options {
			want := boolean
			switch {
			case strings.HasSuffix(term, "...>"):
				want = variadic
			case strings.HasSuffix(term, ">"):
				want = required
			case strings.HasSuffix(term, "]"):
				want = optional
			}
			for name := range strings.FieldsSeq(strings.ReplaceAll(term, ",", "")) {
				if looksLikeFlag(name) && knownFlag(name).arity != want {
					t.Errorf("%s has the wrong arity for %q", name, term)
				}
			}
		}
		for _, term := range commands {
			for name := range strings.SplitSeq(strings.Fields(term)[0], "|") {
				if !knownSubcommand(name) || !h.hasSubcommand(name) {
					t.Errorf("%s is not known", name)
				}
			}
		}
	})
}

func TestASessionWakesAsItWasStopped(t *testing.T) {
	inEachRelease(t, func(t *testing.T, world *story.World) {
		world.WriteFile(sandbox.ClaudeSettings, `{"skipDangerousModePermissionPrompt":true}`)
		world = world.With("IS_SANDBOX=1") // Or root may not bypass permissions.
		extra, gone := world.Repo("extra"), world.Repo("gone")
		args := []string{
			"first words", "--session-id", sessionID, "--model", "claude-sonnet-4-6[1m]", "--effort", "low",
			"--dangerously-skip-permissions", "--append-system-prompt", "-p is no flag",
			"--disallowedTools", "WebFetch", "Write", "--add-dir", extra, gone,
		}
		window := world.OpenClaude(args...)
		window.See("You said: first words", "bypass permissions on")
		mode := func() string { return window.SeeMatch(`(bypass permissions|accept edits|\w+ mode) on`)[1] }
		for before := mode(); before != "accept edits"; before = mode() {
			window.Press("shift+tab")
			world.Until("another mode", func() bool { return mode() != before })
		}
		_ = syscall.Kill(world.WaitProcesses("claude", 1)[0], syscall.SIGTERM)
		window.WaitExit()
		if err := os.RemoveAll(gone); err != nil {
			t.Fatal(err)
		}

		path, _ := transcript.Find(world.Box.Path(".claude"), sessionID)
		facts, err := transcript.Scan(path)
		if err != nil {
			t.Fatal(err)
		}
		window = world.OpenClaude(Resume(Wake{
			ID: sessionID, Flags: Parse(args, Program{}).Lasting, AddDirs: facts.AddDirs,
			Model: facts.Model, Effort: facts.Effort, PermissionMode: facts.PermissionMode,
		}, "")...)
		window.WaitPrompt()
		window.See("accept edits on")
		window.Ask("second words")
		turns := world.API.Turns()
		if len(turns) != 2 {
			t.Fatalf("%d turns, want 2", len(turns))
		}
		turn := turns[1]
		if turn.SessionID != sessionID || turn.Model != "claude-sonnet-4-6" || turn.Effort != "low" ||
			turn.Header.Get("anthropic-beta") != turns[0].Header.Get("anthropic-beta") {
			t.Errorf("woke as %s with %s, %s, %s", turn.SessionID, turn.Model, turn.Effort, turn.Header.Get("anthropic-beta"))
		}
		if !strings.Contains(turn.System, "-p is no flag") || slices.Contains(turn.Tools, "Write") || !slices.Equal(turn.Tools, turns[0].Tools) {
			t.Errorf("a flag was lost; the tools are %v", turn.Tools)
		}
		if !slices.Equal(facts.AddDirs, []string{extra, gone}) {
			t.Errorf("added folders: %q", facts.AddDirs)
		}
	})
}

func TestAToolOfASessionIsNoLoopAndPassesOnNoIdentity(t *testing.T) {
	inEachRelease(t, func(t *testing.T, world *story.World) {
		given := Mark(world.Box.Env())
		cmd := world.Command("claude", "-p", "--allowedTools=Bash", "run: env -0 >~/env")
		cmd.Env = given
		world.RunCommand(cmd)
		inTool := strings.Split(world.ReadFile("env"), "\x00")
		if Getenv(inTool, markVariable) == "" || enclosingSession(inTool) == enclosingSession(given) {
			t.Error("a tool cannot be told from a wrapper")
		}
		for _, entry := range Environ(inTool) {
			if strings.HasPrefix(entry, "CLAUDE") && !slices.Contains(given, entry) {
				t.Errorf("%s is passed on", entry)
			}
		}
	})
}
