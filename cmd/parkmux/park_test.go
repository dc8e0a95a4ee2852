package main_test

import (
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestParkAndWake(t *testing.T) {
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		settings := world.ReadFile(".claude/settings.json")
		window := world.Open()
		window.WaitPrompt()
		window.See("Ctrl+\\ ? Help")
		window.Ask("fix the retry path")
		window.SeeMatch(`● fix the retry.* \d+ MB`)
		live := world.WaitState("idle")

		window.Submit("/park check the retry path")
		window.SeeMatch(`Parked\. Freed \d+ MB`)
		window.See("You said: fix the retry path", "○ check the retry path")
		world.WaitGone(live.PID)
		if parked := world.WaitState("parked"); parked.ID != live.ID || parked.Note != "check the retry path" || parked.PID != 0 {
			t.Errorf("parked session = %+v", parked)
		}

		window.Type("and the timeout")
		window.See("❯ and the timeout", live.Model)
		window.SeeNo("blocked by hook")
		if woken := world.WaitState("idle"); woken.ID != live.ID || woken.PID == live.PID {
			t.Errorf("woken session = %+v, was %+v", woken, live)
		}
		window.Press("enter")
		window.See("You said: and the timeout")

		world.WaitState("idle")
		window.Prefix("q")
		if status := window.WaitExit(); status != 0 {
			t.Errorf("status = %d", status)
		}
		monday := world.Open()
		monday.WaitPrompt()
		monday.See("Doing:") // the band grows when the card arrives
		monday.Click("1 parked session")
		monday.See("You said: and the timeout")
		monday.WaitPrompt()
		world.WaitSession(func(s story.Session) bool { return s.ID == live.ID && s.State == "idle" })
		world.Until("the untouched session to be replaced", func() bool { return len(world.List()) == 1 })

		turns := world.API.Turns()
		if len(turns) != 2 || strings.Contains(turns[1].Text, "/park") {
			t.Errorf("the model saw %d turns, or the command:\n%s", len(turns), turns[len(turns)-1].Text)
		}
		if now := world.ReadFile(".claude/settings.json"); now != settings {
			t.Errorf("settings.json became %s", now)
		}
	})
}
