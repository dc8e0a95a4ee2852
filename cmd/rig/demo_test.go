package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestDemoModelFixesTheClient(t *testing.T) {
	world := story.New(t)
	client := filepath.Join(world.Dir, "client.go")
	world.WriteFile(client, demoClient)
	world.API.Handle(demoScript(client))
	window := world.OpenClaude("--permission-mode", "acceptEdits")
	window.WaitPrompt()

	window.Submit("Why does the retry hammer the server?")
	window.See("a test for the timeout.")
	window.SeeTitle("Fix the retry path")
	if !strings.Contains(world.ReadFile(client), demoFix) {
		t.Error("the file was not edited")
	}
}
