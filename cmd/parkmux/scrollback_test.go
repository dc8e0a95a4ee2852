package main_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestScrollSearchSelectAndCopy(t *testing.T) {
	t.Parallel()
	world := standIns(t, story.Size(80, 24))
	window := world.Open()
	pane := nthStandIn(t, world, 1)
	copied := func(want string) {
		t.Helper()
		world.Until("the clipboard to hold "+want, func() bool { return window.Terminal.Clipboard() == want })
	}
	long := "needle " + strings.Repeat("wraps ", 30) + "end"
	pane.print(long + "\r\n")
	for i := range 100 {
		pane.print(fmt.Sprintf("line %03d\r\n", i))
	}
	window.See("line 099")

	window.Wheel(-5)
	window.See("line 063", "Scrolled back 15")
	pane.print("more\r\n")
	window.See("line 063", "Scrolled back 16")
	window.Type("x") // as in a terminal, typing returns to the bottom
	pane.gets("x")
	window.See("more")

	window.Prefix("[")
	window.Type("?needle\r")
	window.See("needle wraps")
	window.Type("Vy")
	copied(long)
	window.See("Copied", "line 099")

	x, y := window.Find("line 097")
	window.Drag(x+5, y, x+3, y+1)
	copied("097\nline")
	window.Type("y")
	pane.gets("y")
}

func TestAParkedPaneScrollsItsConversationWithoutWaking(t *testing.T) {
	t.Parallel()
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		var reply strings.Builder
		for i := range 80 {
			fmt.Fprintf(&reply, "Point %03d.\n\n", i)
		}
		world.API.On("list", api.Say(reply.String()))
		window := world.Open()
		window.WaitPrompt()
		window.Submit("list them")
		window.See("Point 079.")
		live := safetyWaitBlockers(world)
		world.Until("the reply to reach the transcript", func() bool {
			data, _ := os.ReadFile(safetyRecord(t, world, live.ID).Transcript)
			return strings.Contains(string(data), "Point 079.")
		})
		window.Type("\x1c[?Point 003\r")
		window.See("Point 003.")
		window.Type("q")
		window.Prefix("P")
		window.See("Parked.")

		window.Wheel(-1)
		window.See("Scrolled back 3 of")
		window.Prefix("[")
		window.Type("?Point 007\r")
		window.See("Point 007.")
		window.Type("q")
		window.See("Point 079.")
		if parked := world.WaitState("parked"); parked.PID != 0 {
			t.Errorf("scrolling woke it: %+v", parked)
		}

		window.Press("enter")
		window.WaitPrompt()
		window.Prefix("[")
		window.Type("g")
		window.See("❯ list them")
		window.Type("VGy")
		window.See("Copied")
		if history := window.Terminal.Clipboard(); strings.Count(history, "Point 079.") != 1 || strings.Count(history, "Point 007.") != 1 {
			t.Errorf("the scrollback after a wake:\n%s", history)
		}
	})
}
