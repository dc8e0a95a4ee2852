package story_test

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestConversation(t *testing.T) {
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		window := world.OpenClaude()
		window.WaitPrompt()
		fullscreen := strings.HasSuffix(t.Name(), string(story.Fullscreen))
		if modes := window.Terminal.Modes(); modes.AltScreen != fullscreen {
			t.Errorf("modes = %+v", modes)
		}

		window.Ask("fix the 重試 path")
		window.SeeTitle("fix the 重試 path")
		window.Paste("first line\nsecond line")
		window.See("second line")
		window.Press("shift+enter")
		window.Submit("third line")
		turns := world.WaitTurns(2)
		if got := turns[1]; got.Prompt != "first line\nsecond line\nthird line" || got.Model == "" || got.SessionID != turns[0].SessionID {
			t.Errorf("second turn: prompt %q, model %q, session %q", got.Prompt, got.Model, got.SessionID)
		}

		window.See("You said: first line")
		window.Submit("/exit")
		if status := window.WaitExit(); status != 0 {
			t.Errorf("status = %d", status)
		}
		window.See("claude --resume " + turns[0].SessionID)
	})
}

func TestKeywords(t *testing.T) {
	for _, version := range []pinned.Version{pinned.Current, pinned.Older} {
		t.Run(string(version), func(t *testing.T) {
			world := story.New(t, story.Claude(version), story.Size(120, 70))
			window := world.OpenClaude()
			window.WaitPrompt()
			window.See(string(version))

			window.Submit("error")
			window.See("scripted failure")

			window.Submit("slow: 0.5")
			window.See("Step 2", "Finished.")

			window.Submit("timer")
			window.See("Done: Scheduled")

			window.Submit("background: sleep 600")
			world.WaitProcesses("sleep", 1)
			window.See("Done: Command running in background")

			window.Submit("subagent: count the files")
			world.Until("the subagent's turn", func() bool {
				return slices.ContainsFunc(world.API.Turns(), func(r api.Request) bool { return r.Prompt == "count the files" })
			})
		})
	}
}

func TestDialogs(t *testing.T) {
	for prompt, shown := range map[string]string{"run: touch made": "Do you want to proceed?", "question": "Which database"} {
		t.Run(prompt, func(t *testing.T) {
			window := story.New(t).OpenClaude()
			window.WaitPrompt()
			window.Submit(prompt)
			window.See(shown)
			if window.Terminal.AtClaudePrompt() {
				t.Error("a dialog passes for the prompt")
			}
			window.Press("esc")
			window.WaitPrompt()
		})
	}
}

func TestHeldReply(t *testing.T) {
	world := story.New(t)
	gate := api.NewGate()
	world.API.On("think", api.Bash("echo released").HeldBy(gate), api.Say("All thought out."))
	window := world.OpenClaude()
	window.WaitPrompt()

	window.Submit("think hard")
	world.WaitHeld(gate)
	window.See("esc to interrupt")
	gate.Release()
	window.See("All thought out.")

	requests := world.API.Requests()
	if !slices.ContainsFunc(requests, func(r api.Request) bool {
		return slices.Equal(r.Results, []api.ToolResult{{Tool: "Bash", Text: "released"}})
	}) {
		t.Error("no request reported the tool's result")
	}
	if turns := world.API.Turns(); len(turns) != 1 {
		t.Errorf("%d turns, want 1", len(turns))
	}
}

func TestSideCall(t *testing.T) {
	world := story.New(t)
	call := func() map[string]string {
		cmd := world.Command("claude", "-p", "--model", "haiku", "--safe-mode", "--tools", "", "--no-session-persistence",
			"--system-prompt", "Summarise.", "--output-format", "json",
			"--json-schema", `{"type":"object","properties":{"next":{"type":"string"}},"required":["next"]}`)
		cmd.Stdin = strings.NewReader("the conversation")
		result := world.RunCommand(cmd)
		var answer struct {
			Output map[string]string `json:"structured_output"`
		}
		if err := json.Unmarshal([]byte(result.Stdout), &answer); err != nil {
			t.Fatalf("%v: %+v", err, result)
		}
		return answer.Output
	}

	if got := call()["next"]; got != api.SampleText("next") {
		t.Errorf("unscripted: %q", got)
	}
	world.API.OnSideCall("next", api.Structured(api.Fields{"next": "ship it"}))
	if got := call()["next"]; got != "ship it" {
		t.Errorf("scripted: %q", got)
	}

	calls := world.API.SideCalls()
	if len(calls) != 2 || len(world.API.Turns()) != 0 {
		t.Fatalf("%d side calls and %d turns", len(calls), len(world.API.Turns()))
	}
	if c := calls[0]; !strings.Contains(c.Model, "haiku") || !strings.HasSuffix(c.System, "Summarise.") || c.Prompt != "the conversation" {
		t.Errorf("model %q, system %q, prompt %q", c.Model, c.System, c.Prompt)
	}
}

func TestStubbornMCPServer(t *testing.T) {
	world := story.New(t, story.MCP("index", story.Hog{MB: 20, Stubborn: true}),
		story.Settings(`{"permissions":{"allow":["mcp__index__held"]}}`))
	world.API.On("how much", api.Call("mcp__index__held", api.Fields{}))
	window := world.OpenClaude()
	window.WaitPrompt()
	hog := world.WaitProcesses("hog", 1)[0]
	window.Submit("/mcp")
	window.See("1 tool")
	window.Press("esc")
	window.WaitPrompt()

	if err := syscall.Kill(hog, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	window.Submit("how much")
	window.See("Done: holding 20 MB")
	if !world.Running(hog) {
		t.Error("the server did not outlive SIGTERM")
	}
}

func TestMouse(t *testing.T) {
	world := story.New(t, story.Size(80, 24))
	world.API.On("list", api.Say(strings.Repeat("- item\n", 40)+"- the last"))
	window := world.OpenClaude()
	window.WaitPrompt()
	window.Submit("list them")
	window.See("the last")
	window.SeeNo("Claude Code v")
	window.Wheel(-100)
	window.See("Claude Code v")

	window.Type("one three")
	window.Click("three")
	window.Type("two ")
	window.See("one two three")
}
