package transcript

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestARealTranscript(t *testing.T) {
	const id = "0a1b2c3d-1111-4111-8111-111111111111"
	for _, version := range []pinned.Version{pinned.Current, pinned.Older} {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			world := story.New(t, story.Claude(version))
			extra := world.Repo("extra")
			world.API.OnTitle("Retry path")
			world.API.On("first words", api.Call("Write", api.Fields{"file_path": "notes.txt", "content": "secret"}), api.Say("Written."))
			world.API.Handle(func(r api.Request) (api.Reply, bool) {
				return api.Say("Noted."), strings.Contains(r.Text, "</task-notification>")
			})
			world.WriteFile(sandbox.ClaudeSettings, "{}") // A default mode makes it offer another.
			window := world.OpenClaude("--session-id", id, "--worktree", "tree", "--permission-mode", "acceptEdits",
				"--allowedTools", "Bash,CronCreate", "--model", "opus", "--effort", "high")
			window.WaitPrompt()
			window.Submit("first words")
			window.See("Written.")
			window.Submit("timer")
			window.See("Done: Scheduled")
			window.Submit("background: sleep 0.3")
			window.See("Noted.")
			window.Submit("/rename mine")
			window.See("renamed to")
			window.Submit("/add-dir " + extra)
			window.See("Yes, for this session")
			world.Until("the folder to be added", func() bool {
				window.Press("enter") // A dialog ignores keys at first.
				return strings.Contains(window.Screen().String(), "Added")
			})
			path, err := Find(world.Box.Path(".claude"), id)
			if err != nil {
				t.Fatal(err)
			}
			if f, _ := Scan(path); !strings.HasPrefix(f.Model, "claude-opus-") || f.Effort != "high" {
				t.Errorf("model %q and effort %q", f.Model, f.Effort)
			}
			window.Submit("/effort low")
			world.Until("the effort to be set", func() bool {
				window.Press("enter") // It may ask first.
				return strings.Contains(window.Screen().String(), "Set effort level")
			})
			window.Submit("/model sonnet")
			world.Until("the model to be set", func() bool {
				window.Press("enter")
				return strings.Contains(window.Screen().String(), "Set model to")
			})
			_ = syscall.Kill(world.WaitProcesses("claude", 1)[0], syscall.SIGTERM)
			window.WaitExit()

			f, err := Scan(path)
			if err != nil || f.Model != "sonnet" || f.Effort != "low" || f.PermissionMode != "acceptEdits" ||
				!slices.Equal(f.AddDirs, []string{extra}) || !strings.HasSuffix(f.Worktree, "/tree") ||
				f.AITitle != "Retry path" || f.CustomTitle != "mine" || f.LastPrompt != "background: sleep 0.3" ||
				f.ContextTokens == 0 || f.LastTurn.ID == "" || f.LastTurn.At.IsZero() || !f.Timers {
				t.Errorf("got %+v, %v", f, err)
			}
			if first, _ := FirstPrompt(path); first != "first words" {
				t.Errorf("FirstPrompt = %q", first)
			}
			digest, _ := Digest(path)
			if strings.Count(digest, "User: ") != 3 || !strings.Contains(digest, "File: notes.txt") ||
				!strings.Contains(digest, "Claude: Written.") || strings.Contains(digest, "secret") {
				t.Errorf("Digest = %s", digest)
			}
			if messages, _ := Conversation(path, 10_000); !slices.Contains(messages, Message{Role: Command, Text: "/rename mine"}) {
				t.Errorf("Conversation = %v", messages)
			}
		})
	}
}
