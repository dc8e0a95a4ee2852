package main_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestAWindowLeftByTheFirstReleaseComesBack(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	project := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(world.Dir, "-")
	moveHere := strings.NewReplacer("/home/me/app", world.Dir, "/home/me", world.Box.Home, "-home-me-app", project)
	frozen := os.DirFS("../../store/testdata/format1")
	err := fs.WalkDir(frozen, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(frozen, name)
		world.WriteFile(path.Join(safetyStore, name), moveHere.Replace(string(data)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	// Claude Code's clean-up has taken the transcript, and left the folder.
	if err := os.MkdirAll(path.Join(world.Box.Home, ".claude", "projects"), 0o700); err != nil {
		t.Fatal(err)
	}

	window := world.Open("restore")
	window.See("已修正 in retry.go")
	window.Prefix("2")
	window.SeeTitle("logs")
	window.Prefix("1")
	window.Press("enter")
	window.Click("Wake anyway") // the rig's API is another endpoint
	window.See("The backoff is in place.", "❯ and the timeout", "plan mode on")
	if s := world.WaitState("idle"); s.Title != "retry" || s.Note != "check the timeout" || s.Effort != "low" {
		t.Errorf("session = %+v", s)
	}
}
