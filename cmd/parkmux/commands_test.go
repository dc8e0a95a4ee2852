package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

// commandsExpect runs a command line, whose words are split at spaces.
func commandsExpect(t *testing.T, world *story.World, line string, status int, want string) {
	t.Helper()
	result := world.Run(strings.Fields(line)...)
	output := result.Stdout
	if status != 0 {
		output = result.Stderr
	}
	if result.Status != status || !strings.Contains(output, want) {
		t.Errorf("parkmux %s gave %+v, want status %d and %q", line, result, status, want)
	}
}

func TestCommandsWithNoSession(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"ls --json", 0, "[]\n"},
		{"cards --json", 0, "[]\n"},
		{"version", 0, "Claude Code 2."},
		{"help", 0, "parkmux forget ID…"},
		{"help park", 0, "--suggested"},
		{"park --help", 0, "--note"},
		{"completion bash", 0, "__start_parkmux"},
		{"__complete fo", 0, "forget"},
		{"why nothing", 1, "There is no session “nothing”"},
		{"restore", 1, "needs a terminal"},
		{"park", 2, "Usage: parkmux park"},
		{"park x --suggested", 2, "Usage: parkmux park"},
		{"park x --note", 2, "--note needs a value"},
		{"ls --jsno", 2, "no flag “jsno”"},
		{"wake a b", 2, "Usage: parkmux wake"},
		{"wake a b", 2, "“b” is an argument too many for wake"},
		{"why", 2, "why needs a session's ID"},
		{"help nope", 2, "no command “nope”"},
		{"help me fix this", 2, "put -- before them"},
		{"help me", 2, "put -- before them"},
		{"completion csh", 2, "bash|zsh|fish"},
	} {
		commandsExpect(t, world, c.line, c.status, c.want)
	}

	world.WriteFile(sandbox.ParkmuxConfig, "[park]\nidle_afer = '1h'\n")
	commandsExpect(t, world, "ls", 1, "config.toml:2: there is no setting park.idle_afer. Did you mean park.idle_after?")
	world.WriteFile(sandbox.ParkmuxConfig, "\n\n[park]\nmode = 'always'\n")
	if left, status := dropinLeft(t, world.Open()); status != 1 || !strings.Contains(left, "config.toml:4: park.mode cannot be “always”") {
		t.Errorf("a window with a bad config gave %d %q", status, left)
	}
}

func TestCommandsTakeASessionThroughItsLife(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	elsewhere := world.In(world.Repo("other"))
	window := world.Open()
	live := memoryAsk(world, window, "retry-timeouts")
	id := live.ID

	var fields []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(world.MustRun("ls", "--json")), &fields); err != nil {
		t.Fatal(err)
	}
	for _, name := range strings.Fields(`id title dir branch state pid outside detached memory_bytes frees_bytes
		idle_seconds suggested note model effort blockers`) {
		if value := string(fields[0][name]); value == "" || value == "null" {
			t.Errorf("ls --json has %s = %q", name, value)
		}
	}
	if live.Dir != world.Dir || live.Branch == "" || len(elsewhere.List()) != 1 || len(elsewhere.List("--here")) != 0 || len(world.List("--here")) != 1 {
		t.Errorf("--here does not tell the folders apart for %+v", live)
	}

	commandsExpect(t, world, "ls", 0, id[:7]+"  idle")
	commandsExpect(t, world, "__complete park "+id[:2], 0, id+"\tretry-timeouts")
	commandsExpect(t, world, "forget "+id, 3, "Park it first")
	commandsExpect(t, world, "wake "+id, 3, "live in another window")
	commandsExpect(t, world, "park retry-timeouts nothing", 1, "no session “nothing”")
	window.Submit("run: touch file")
	world.WaitState("blocked")
	commandsExpect(t, world, "park retry-timeouts", 3, "blocked")
	window.Answer("Do you want to proceed?", "esc")
	world.WaitState("idle")
	commandsExpect(t, elsewhere, "park "+strings.ToUpper(id[:6])+" --note later", 0, "Parked “retry-timeouts”. Freed")
	commandsExpect(t, world, "park "+id, 0, "is not running")
	commandsExpect(t, world, "ls", 0, "later")
	commandsExpect(t, world, "park "+id+" --note sooner", 0, "note is updated")
	commandsExpect(t, world, "why "+id, 0, "parked by hand")
	commandsExpect(t, world, "wake retry-timeouts", 1, "needs a terminal")
	if out := world.MustRun("__complete", "park", ""); strings.Contains(out, id) {
		t.Errorf("a parked session is offered for parking: %q", out)
	}

	woken := elsewhere.Open("wake", id[:8])
	woken.See("You said: retry-timeouts")
	if again := world.WaitState("idle"); again.ID != id || again.Dir != world.Dir {
		t.Errorf("woken session = %+v", again)
	}
	world.MustRun("park", id)
	commandsExpect(t, world, "forget retry-timeouts", 0, "Forgot")
	commandsExpect(t, world, "ls --json", 0, "[]\n")
}
