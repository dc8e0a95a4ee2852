package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
)

func TestTheLatestNameIsTheTitle(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.API.OnTitle("Retry path")
	window := world.Open()
	titled := func(title, inSidebar string) {
		t.Helper()
		world.Until("the title "+title, func() bool { return window.Terminal.Title() == "● "+title })
		window.See("▌● "+inSidebar, "1 ● "+inSidebar[:3])
	}
	window.WaitPrompt()
	titled("app", "app")
	window.Ask("look into the retries")
	titled("Retry path", "Retry path")

	world.WriteFile(".local/state/herdr-session-title/state.json", fmt.Sprintf(`{%q: {"name": "From Herdr"}}`, world.WaitState("idle").ID))
	window.Ask("and again")
	titled("From Herdr", "From Herdr")

	window.Prefix(",")
	window.Paste("[red]a\x1b[1m\a")
	window.Press("enter")
	window.SeeTitle("[red]a")
	if cell := cellAt(world, window, "[red]a"); cell.Style.Fg != vt.DefaultColor {
		t.Errorf("a title was read as markup: %+v", cell)
	}
	window.Submit("/rename 一二三四五六七八九十一二三四五")
	titled("一二三四五六七八九十一二三四五", "一二三四五六")
	if row := window.Screen().Cells[1]; row[27].Text != "│" || !strings.Contains(window.Screen().Lines()[1], "…") {
		t.Errorf("a wide title is not cut to fit: %q", window.Screen().Lines()[1])
	}
	window.Prefix(",")
	window.Press("ctrl+u")
	window.Type("mine\r")
	titled("mine", "mine")
}

func TestStatesAtAGlanceAndOneNotificationEach(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Env("TERM_PROGRAM", "ghostty"))
	finish, block := api.NewGate(), api.NewGate()
	world.API.On("think", api.Say("Thought.").HeldBy(finish))
	world.API.On("write", api.Bash("touch notes").HeldBy(block))
	window := world.Open("-n", "thinker")
	notified := func() (all []string) {
		for _, event := range window.Terminal.Events(vt.Notify) {
			all = append(all, event.Text)
		}
		return all
	}
	window.WaitPrompt()
	window.Submit("think")
	world.WaitHeld(finish)
	window.Prefix("c")
	window.SeeNo("❯ think")
	window.WaitPrompt()
	window.Prefix(",")
	window.Type("writer\r")
	window.Submit("write")
	world.WaitHeld(block)
	window.Prefix("t")
	window.See("◐ thinker", "◐ writer", "$ bash")
	yellow := cellAt(world, window, "◐").Style.Fg

	finish.Release()
	window.See("“thinker” has finished", "✓ thinker")
	teal := cellAt(world, window, "✓").Style.Fg
	block.Release()
	window.See("“writer” needs you", "▲ writer")
	window.SeeMatch(`▲ writer.*\n.*Bash: touch`)
	red := cellAt(world, window, "▲").Style.Fg
	if yellow != vt.Indexed(3) || teal != vt.Indexed(6) || red != vt.Indexed(9) {
		t.Errorf("working is %v, done %v and blocked %v", yellow, teal, red)
	}

	window.Prefix("a")
	window.SeeTitle("▲ writer")
	window.SeeNo("needs you")
	window.Prefix("a")
	window.SeeTitle("● thinker")
	window.See("● thinker")
	window.Ask("in view, so no news")
	window.SeeTitle("● thinker")
	if all := notified(); len(all) != 2 || !strings.Contains(all[0], "“thinker” has finished") || !strings.Contains(all[1], "“writer” needs you") {
		t.Errorf("notifications: %q", all)
	}
}

func TestItReadsWithoutColour(t *testing.T) {
	t.Parallel()
	world := standIns(t, story.Env("NO_COLOR", "1"))
	window := world.Open()
	window.See("stand-in 1.")
	window.Prefix("s")
	window.See("Esc Leave")
	screen := window.Screen()
	for y, row := range screen.Cells {
		for x, cell := range row {
			if cell.Style.Fg != vt.DefaultColor || cell.Style.Bg != vt.DefaultColor {
				t.Fatalf("colour at %d,%d: %+v", x, y, cell)
			}
		}
	}
	if cellAt(world, window, "pane-1").Style.Attrs&vt.Reverse == 0 {
		t.Error("the selected row is not marked")
	}
}
