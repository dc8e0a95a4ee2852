package main_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

func TestTabsSplitsZoomAndResize(t *testing.T) {
	t.Parallel()
	world := standIns(t, story.Size(81, 25))
	window := world.Open()
	first := nthStandIn(t, world, 1)
	first.waitSize(81, 24)

	window.Prefix("v")
	second := nthStandIn(t, world, 2)
	window.Prefix("-")
	third := nthStandIn(t, world, 3)
	window.See("stand-in 1.", "stand-in 2.", "stand-in 3.", "┬", "├")
	first.waitSize(40, 23)
	third.waitSize(40, 11)
	for _, step := range []struct {
		key  string
		pane *standIn
	}{{"k", second}, {"h", first}, {"right", second}, {"j", third}} {
		window.Prefix(step.key)
		window.Type("x")
		step.pane.gets("x")
	}

	window.Prefix("z")
	third.waitSize(81, 24)
	window.See("(zoomed)")
	window.SeeNo("stand-in 1.")
	window.Prefix("z")
	window.Click("stand-in 1.")
	window.SeeTitle("pane-1")
	window.Prefix("r")
	window.Press("l", "l", "enter")
	first.waitSize(44, 23)
	window.Drag(44, 5, 20, 5)
	first.waitSize(20, 23)
	second.waitSize(60, 11)

	window.Prefix("c")
	window.See("stand-in 4.", "1 ? pane-1", "2 ? pane-4")
	for _, step := range [][2]string{{"n", "pane-1"}, {"p", "pane-4"}, {"1", "pane-1"}} {
		window.Prefix(step[0])
		window.SeeTitle(step[1])
	}
	window.Click("pane-4")
	window.See("stand-in 4.")
	window.Prefix("x") // it is untouched, so there is nothing to ask
	window.See("stand-in 1.")
	window.Prefix("x")
	second.waitSize(81, 11)
}

func TestShellPanesAndFolders(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	other := world.Repo("other")
	window := world.Open()
	startsIn := func(n int, dir string) *standIn {
		t.Helper()
		pane := nthStandIn(t, world, n)
		if got := strings.TrimSpace(pane.read("folder")); got != dir {
			t.Errorf("pane %d started in %s, want %s", n, got, dir)
		}
		window.See(fmt.Sprintf("stand-in %d.", n))
		return pane
	}
	startsIn(1, world.Dir)

	window.Prefix("t")
	window.Type("cd ~/other && echo moved-$?\r")
	window.See("moved-0")
	window.Prefix("c")
	startsIn(2, other)

	window.Prefix("C")
	window.Type("nowhere\r")
	window.See("other/nowhere is not a folder. Try again: nowhere")
	window.Press("ctrl+u")
	window.Type(world.Dir)
	window.Click("Enter OK")
	startsIn(3, world.Dir)
	window.Prefix("C")
	window.Type("+--fix\r")
	if args := startsIn(4, world.Dir).read("arguments"); !strings.Contains(args, "--worktree=--fix") {
		t.Errorf("a worktree was asked for with %q", args)
	}

	window.Prefix("2")
	window.Type("parkmux --model opus\r")
	if args := startsIn(5, other).read("arguments"); !strings.Contains(args, "--model opus") {
		t.Errorf("the new pane got %q", args)
	}

	window.Prefix("2")
	window.Type("sh -c 'echo sleeping-$?; exec sleep 100'\r")
	window.See("sleeping-0")
	sleeper := world.WaitProcesses("sleep", 1)[0]
	window.Prefix("x")
	window.See("A program is running in this shell.")
	window.Prefix("N")
	window.SeeNo("A program is running")

	// Keys that come with the question cannot have been meant for it.
	window.Type("\x1cx\x1cy")
	window.See("Too soon.", "y Close")
	if !world.Running(sleeper) {
		t.Fatal("the question was answered before it could be read")
	}
	accept(world, window, "Close")
	world.WaitGone(sleeper)
}

func TestEveryKeyCanBeReboundOrClicked(t *testing.T) {
	t.Parallel()
	world := standIns(t, story.Config("prefix = 'ctrl+a'\n[keys]\nnew_session = 'N'\nhelp = 'H'\n[keys.sidebar]\nleave = 'q'\n"))
	window := world.Open()
	window.PrefixKey = "ctrl+a"
	first := nthStandIn(t, world, 1)
	window.See("Ctrl+A H Help")
	window.Type("\x1c")
	window.Prefix("c")
	window.Prefix("ctrl+a")
	first.gets("\x1c\x01")
	window.Prefix("N")
	window.See("stand-in 2.")
	window.Prefix("s")
	window.See("q Leave")
	window.Press("q")
	window.SeeNo("q Leave")

	window.Click("H Help")
	window.SeeMatch(`N +New session`)
	window.Click("Split side by side")
	window.See("stand-in 2.", "stand-in 3.")
	window.Click(" + ")
	window.See("stand-in 4.")
	window.Click("pane-1") // in the sidebar
	window.See("stand-in 1.")
	window.Press("ctrl+a")
	window.Click("g Find")
	window.Type("pane-3")
	window.See("Find: pane-3")
	window.Click("Enter Open")
	window.SeeTitle("pane-3")
}

func TestThirtyPanesAndFiveHundredParkedSessions(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	records := make([]store.Record, 500)
	for i := range records {
		records[i] = store.Record{Title: fmt.Sprint("task ", i), Branch: "main", StoppedAt: time.Now().Add(-time.Duration(i) * time.Hour)}
	}
	records[300].Note, records[400].Branch, records[450].Dir = "flaky websocket", "hotfix/zebra", world.Repo("quokka")
	seedParked(t, world, records...)
	window := world.Open()
	for n := 1; n < 30; n++ {
		nthStandIn(t, world, n)
		window.Prefix("c")
	}
	window.See("stand-in 30.", "▌? pane-30", "‹", "30 ? pane-30")
	window.Prefix("n")
	window.See("499 parked sessions")
	window.Prefix("N")
	window.See("stand-in 1.", "▌? pane-1 ", "›")

	for query, want := range map[string]string{"flky wbsck": "flaky websocket", "zebra": "task 400", "450 quokka": "task 450", "pane-17": "pane-17"} {
		window.Prefix("g")
		window.Type(query)
		window.SeeMatch(`Find: ` + query + ` .*\n.*\n.*│ . ` + want)
		window.Press("esc")
		window.SeeNo("Find:")
	}
	window.Prefix("g")
	window.Type("pane-17\r")
	window.Type("here")
	nthStandIn(t, world, 17).gets("here")

	window.Prefix("s")
	window.See("○ task 0", "Resume")
	window.Press("end")
	window.See("○ task 499")
	window.Type("/websocket")
	window.See("○ flaky websocket")
	window.SeeNo("task 499")
}

func TestATerminalOfAnySizeBreaksNothing(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	seedParked(t, world, store.Record{Title: "寬字 title", StoppedAt: time.Now()})
	window := world.Open()
	first := nthStandIn(t, world, 1)
	window.Prefix("v")
	second := nthStandIn(t, world, 2)
	window.See("stand-in 2.", "○ 寬字 title")
	cols, rows := first.size()

	for _, view := range []struct{ keys, shows string }{
		{"?", "New session"}, {"g", "Find:"}, {"m", "Memory by process"}, {"s", "Esc Leave"}, {"s ", "╭ 寬字 title"},
		{"s/", "Filter:"}, {",", "Name:"}, {"[", "Scroll 0/"}, {"r", "Resize"}, {"P", "N Cancel"}, {"", "c New"},
	} {
		window.Type("\x1c" + view.keys)
		window.See(view.shows)
		for _, size := range [][2]int{{1, 1}, {2, 3}, {200, 2}, {7, 50}, {30, 6}, {120, 40}} {
			window.Resize(size[0], size[1])
			window.Sync()
		}
		window.See(view.shows)
		if view.keys == "" {
			window.Type("l")
		} else {
			window.Type("\x1cN\x1cl")
		}
		if view.keys == "[" {
			window.Type("q")
		}
		window.See("? Help")
	}
	first.waitSize(cols, rows)
	window.Type("alive")
	second.gets("alive")
	second.print("\x1b[1mand well")
	if cell := cellAt(world, window, "and well"); cell.Style.Attrs != vt.Bold {
		t.Errorf("the pane's text looks like %+v", cell)
	}
}

func TestHerdrIsToldTheTitleAndTheState(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.WriteFile("herdr.log", "")
	herdr := writeScript(t, world, "herdr", "#!/bin/sh\n(IFS='|'; echo \"$*\") >>\"$HOME/herdr.log\"\n")
	window := world.With("HERDR_ENV=1", "HERDR_BIN_PATH="+herdr, "HERDR_PANE_ID=w1:p2").Open()
	told := func(command, rest string) {
		t.Helper()
		want := "pane|" + command + "|w1:p2|--source|parkmux|" + rest + "\n"
		world.Until("Herdr to get "+want, func() bool { return strings.Contains(world.ReadFile("herdr.log"), want) })
	}
	window.WaitPrompt()
	told("report-agent", "--agent|claude|--state|idle")
	window.Prefix(",")
	window.Type("a $(name); here\r")
	told("report-metadata", "--title|a $(name); here")
	window.Submit("run: touch file")
	told("report-agent", "--agent|claude|--state|working")
	told("report-agent", "--agent|claude|--state|blocked")
	window.Prefix("q")
	window.Click("Stop now")
	window.WaitExit()
	if log := world.ReadFile("herdr.log"); !strings.HasSuffix(log, "pane|release-agent|w1:p2|--source|parkmux|--agent|claude\n") {
		t.Errorf("Herdr was not released last:\n%s", log)
	}
}
