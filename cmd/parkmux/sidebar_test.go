package main_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/store"
)

func TestTheSidebarListsThisFoldersParkedSessions(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	ago := func(d time.Duration) time.Time { return time.Now().Add(-d) }
	below, link := filepath.Join(world.Dir, "below"), world.Box.Path("link")
	world.WriteFile(filepath.Join(below, "file"), "")
	if err := os.Symlink(world.Dir, link); err != nil {
		t.Fatal(err)
	}
	seedParked(t, world,
		store.Record{Title: "older", Branch: "fix/tls", StoppedAt: ago(50 * time.Hour)},
		store.Record{Title: "newest", Note: "a note", Branch: "main", StoppedAt: ago(3 * time.Hour)},
		store.Record{Title: "orphan", Dir: filepath.Join(world.Dir, "gone"), RepoRoot: world.Dir, StoppedAt: ago(100 * time.Hour)},
		store.Record{Title: "subfolder", Dir: below, RepoRoot: world.Dir, StoppedAt: ago(200 * time.Hour)})
	window := world.In(link).With("PWD=" + link).Open()
	window.SeeMatch(`(?s)LIVE.*pane-1.*PARKED.*○ a note.*3h ago · main.*○ older.*2d ago · fix/tls.*○ orphan`)
	window.SeeNo("subfolder")
	window.Click("this folder")
	window.See("○ subfolder")

	window.Prefix("s")
	window.Press("tab", "space")
	window.See("╭ newest")
	window.SeeNo("subfolder")
	window.Press("j")
	window.See("╭ older")
	window.Type(" *ewhy it waits\r")
	window.SeeMatch(`○ why it waits +\*`)
	world.WaitSession(func(s story.Session) bool { return s.Note == "why it waits" })

	window.Press("d")
	window.See("Removed “why it waits”")
	window.SeeNo("○ why it waits")
	window.Press("u")
	window.See("○ why it waits")
	window.Click("○ a note")
	window.SeeMatch(`○ a note.*\n.*Resume  Remove`)
	window.Click("Remove")
	window.SeeNo("○ a note")
	window.Click("undoes it")
	window.See("○ a note")
}

func TestResumingReplacesOnlyAnUntouchedPane(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	window.WaitPrompt()
	window.Ask("first job")
	world.WaitState("idle")
	window.Prefix("s")
	window.Press("p")
	window.See("○ first job")
	window.Prefix("x")
	window.WaitExit()

	window = world.Open()
	window.WaitPrompt()
	window.See("1 parked session")
	fresh := world.WaitSession(func(s story.Session) bool { return s.PID != 0 && s.ID != "" })
	window.Submit("/clear")
	world.WaitSession(func(s story.Session) bool { return s.PID == fresh.PID && s.ID != fresh.ID })
	window.See("1 parked session")
	window.Ask("second job")
	window.SeeNo("1 parked session")
	window.Click("○ first job")
	window.Click("Space Preview")
	window.See("╭ first job", "Claude Code v", "You said: first job", "manual mode")
	window.Click("Resume")
	window.See("You said: first job", "second job  2 ● first job")

	window.Prefix("x")
	accept(world, window, "Park and close")
	window.See("You said: second job", "○ first job")
	window.Prefix("c")
	window.SeeNo("You said: second job")
	window.WaitPrompt()
	window.Prefix("s")
	window.Press("enter")
	window.See("You said: first job", "2 ● first job")
	window.SeeNo(" 3 ")
}

func TestTheSidebarMakesRoom(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	window := world.Open()
	pane := nthStandIn(t, world, 1)
	for _, widths := range [][2]int{{200, 172}, {165, 144}, {130, 110}, {100, 72}, {99, 99}} {
		window.Resize(widths[0], 30)
		pane.waitSize(widths[1], 29)
	}
	window.SeeNo("LIVE")
	window.See("? pane-1", "? Help")
	window.Click("pane-1")
	window.See("LIVE")
	pane.waitSize(99, 29)
	window.Press("esc")
	window.SeeNo("LIVE")
	window.See("stand-in 1.")

	window.Resize(120, 40)
	window.See("LIVE")
	window.Prefix("b")
	pane.waitSize(120, 39)
	window.Prefix("x")
	window.WaitExit()
	next := world.Open()
	nthStandIn(t, world, 2).waitSize(120, 39)
	next.Prefix("b")
	next.See("LIVE")
}
