package main_test

import (
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
)

// pressureAlways makes any machine short of memory, and every session soon idle enough.
const pressureAlways = "[pressure]\nlow_memory = '100000GB'\nidle_after = '1s'\n"

// pressureOutlast waits until a session has been idle for some more samples.
func pressureOutlast(world *story.World, id string) {
	since := world.WaitSession(func(s story.Session) bool { return s.ID == id }).IdleSeconds
	world.WaitSession(func(s story.Session) bool { return s.ID == id && s.IdleSeconds >= since+3 })
}

func TestOnePressurePromptAmongTwoWindows(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config(pressureAlways))
	first := world.Open()
	first.SeeMatch(`Memory is low.* held by \S+ [\d.]+ [MG]B`)
	one := memoryAsk(world, first, "first task")
	first.SeeMatch(`Memory is low \([\d.]+ [MG]B left\)\. Park 1 idle session to free \d+ MB\?`)

	first.Terminal.Focus(false)
	second := world.Open()
	two := memoryAsk(world, second, "second task")
	second.See("Park 2 idle sessions", "first task")
	first.SeeNo("Memory is low")

	first.Terminal.Focus(true)
	first.See("Park 2 idle sessions")
	second.SeeNo("Memory is low")

	// Typing goes to the pane, and that session is no longer idle.
	first.Type("y")
	first.See("❯ y")
	first.Press("backspace")
	pressureOutlast(world, one.ID)
	first.See("Park 2 idle sessions")
	first.Click("Choose")
	first.See("[x] first task", "[x] second task")
	first.Click("[x] first task")
	first.See("[ ] first task")
	first.Press("enter")
	first.SeeMatch(`Parked 1 session and freed \d+ MB`)
	world.WaitGone(two.PID)
	second.See("Parked. Type or press Enter")

	first.See("Park 1 idle session")
	first.Prefix("N")
	first.SeeNo("Memory is low")
	second.Terminal.Focus(true)
	pressureOutlast(world, one.ID)
	if first.Screen().Shows("Memory is low") || second.Screen().Shows("Memory is low") || !world.Running(one.PID) {
		t.Error("a snoozed prompt came back, or parked its session")
	}
	if calls := world.API.SideCalls(); len(calls) > 0 {
		t.Errorf("%d side calls were made under pressure", len(calls))
	}
}

func TestOverBudgetTheFewestSessionsAreProposed(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(80, 24), story.MCP("big", story.Hog{MB: 400}), story.Env("TERM_PROGRAM", "iTerm.app"),
		story.Config("[pressure]\nbudget = '850MB'\nidle_after = '1s'"))
	window := world.Open()
	memoryAsk(world, window, "first task")
	pressureOutlast(world, world.List()[0].ID)
	window.Terminal.Focus(false)
	world.OpenClaude().WaitPrompt()
	window.SeeMatch(`Park 1 .*to free [45]\d\d MB\?.*Snooze`)
	world.Until("a notification", func() bool {
		events := window.Terminal.Events(vt.Notify)
		return len(events) == 1 && strings.Contains(events[0].Text, "over the 850 MB budget")
	})

	accept(world, window, "Park")
	window.SeeMatch(`Parked 1 session and freed [45]\d\d MB`)
}

func TestAutoModeSparesThePaneInView(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[park]\nmode = 'auto'\n"+pressureAlways))
	window := world.Open()
	hidden := memoryAsk(world, window, "first task")
	window.Prefix("c")
	window.SeeMatch(`Parked 1 idle session automatically and freed \d+ MB`)
	world.WaitGone(hidden.PID)

	watched := memoryAsk(world, window, "second task")
	window.See("Park 1 idle session")
	if !world.Running(watched.PID) {
		t.Error("the pane in view was parked")
	}
}

func TestOffModeOnlyMeasures(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[park]\nmode = 'off'\nidle_after = '1s'\nheavy_above = '1MB'\n"+pressureAlways))
	window := world.Open()
	live := memoryAsk(world, window, "some task")
	pressureOutlast(world, live.ID)
	window.SeeMatch(`some task +\d+ MB`)
	if screen := window.Screen(); screen.Shows("Memory is low") || screen.Shows("frees") || world.List()[0].Suggested {
		t.Error("off mode made a suggestion")
	}
}
