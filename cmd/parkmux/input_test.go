package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
)

func TestInputArrivesByteForByte(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	window := world.Open()
	pane := nthStandIn(t, world, 1)
	window.See("stand-in 1.")

	for _, key := range []string{
		"a", "\r", "\n", "\b", "\x7f", "\x00", "\x03", "\x1a", "\x1b", "\x1b\r", "\x1bb", "\x1b\x1b[A", "\x1bOP", "\x1b[1;5D", "\x1b[Z",
		"\x1b[13;2u", "\x1b[27;2;13~", "\x1b[1089::99;5u", "\x1bж", "注音輸入", "👩‍👩‍👧", "\xff",
	} {
		window.Type(key)
		pane.gets(key)
	}

	window.Paste("not\nmarked")
	pane.gets("not\nmarked")
	pane.print("\x1b[?2004h\x1b[?1004h\x1b[?1002h\x1b[?1006h\x1b[>1u\x1b[5;7H\x1b[?25l")
	world.Until("the terminal to mirror the pane", func() bool { return window.Terminal.Modes().KittyFlags == 1 })
	for _, text := range []string{"", "a\x1cq\r\nb", strings.Repeat("a long paste 字\n", 200_000)} {
		window.Paste(text)
		pane.gets("\x1b[200~" + text + "\x1b[201~")
	}
	window.Press("shift+enter")
	pane.gets("\x1b[13;2u")
	window.Terminal.Focus(false)
	window.Terminal.Focus(true)
	pane.gets("\x1b[O\x1b[I")

	left, _ := window.Find("stand-in 1.")
	if cursor := window.Screen().Cursor; cursor.Visible || cursor.X != left+6 || cursor.Y != 4 {
		t.Errorf("an input method would find the cursor at %+v", cursor)
	}
	window.ClickAt(left+2, 9)
	pane.gets("\x1b[<0;3;10M\x1b[<0;3;10m")
	inputMouse(t, window, outer.WheelUp, left, 0)
	pane.gets("\x1b[<64;1;1M")
	inputMouse(t, window, outer.LeftDown, left+1, 1)
	inputMouse(t, window, outer.LeftDrag, 0, 2) // over the sidebar
	inputMouse(t, window, outer.LeftUp, 0, 2)
	pane.gets("\x1b[<0;2;2M\x1b[<32;1;3M\x1b[<0;1;3m")

	// Legacy, modifyOtherKeys, and kitty's with no lock, Num Lock and Caps Lock.
	for _, prefix := range []string{"\x1c", "\x1b[27;5;92~", "\x1b[92;5u", "\x1b[92;133u", "\x1b[92;69u"} {
		window.Type(prefix)
		window.See("c New", "P Park")
		window.Type(prefix)
		pane.gets(prefix)
		window.SeeNo("c New")
	}
}

func TestKeysBehindACommandAreNotMixedWithOutput(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	window := world.Open()
	pane := nthStandIn(t, world, 1)
	world.OpenProgram("sh", "-c", `exec yes "$1" >"$0/output"`, pane.dir, "flood\r")
	window.See("flood")
	for range 10 {
		window.Type("\x1cP\x1cNtyped right behind a refused park")
		pane.gets("typed right behind a refused park")
	}
}

func TestTheMouseCanBeLeftToTheTerminal(t *testing.T) {
	t.Parallel()
	world := standIns(t, story.Config("mouse = false"))
	window := world.Open()
	window.See("stand-in 1.")
	if mode := window.Terminal.Modes().Mouse; mode != vt.MouseOff {
		t.Errorf("mouse mode = %v", mode)
	}
	nthStandIn(t, world, 1).print("\x1b[?1003h")
	world.Until("the pane to get the mouse", func() bool { return window.Terminal.Modes().Mouse == vt.MouseMotion })
}

func inputMouse(t *testing.T, window *story.Window, action outer.MouseAction, x, y int) {
	t.Helper()
	if err := window.Terminal.Mouse(action, x, y); err != nil {
		t.Fatal(err)
	}
}

func TestCtrlZLeavesNoDeadPane(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	window.WaitPrompt()
	world.WaitState("idle")
	window.Press("ctrl+z")
	window.See("Sessions are not suspended here")
	window.WaitPrompt()
	window.Ask("still there?")
}

func TestAHiddenPaneIsAnsweredAndFollowsTheTheme(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	window := world.Open()
	hidden := nthStandIn(t, world, 1)
	window.Prefix("c")
	window.See("stand-in 2.")

	hidden.print("\x1b[3;4H\x1b[6n")
	hidden.gets("\x1b[3;4R")
	hidden.print("\x1b[?2031h\x1b]11;?\a")
	hidden.gets("\x1b]11;rgb:1b1b/1d1d/2323\a")
	dark := cellAt(world, window, "? Help").Style.Bg
	window.Terminal.SetLight(true)
	hidden.gets("\x1b[?997;2n")
	hidden.print("\x1b]11;?\a")
	hidden.gets("\x1b]11;rgb:ffff/ffff/ffff\a")
	world.Until("the status row to turn light", func() bool { return cellAt(world, window, "? Help").Style.Bg != dark })

	// The stand-in that is in view begins a frame and never ends it.
	nthStandIn(t, world, 2).print("\x1b[?2026hhalf a frame")
	window.See("half a frame")
}

func TestATerminalWithoutTrueColourGetsTheNearest(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	for i, terminal := range []struct {
		term, colorTerm string
		want            vt.Color
	}{
		{"xterm-256color", "truecolor", vt.RGB(250, 5, 5)},
		{"xterm-256color", "", vt.Indexed(196)},
		{"xterm", "", vt.Indexed(9)},
	} {
		window := world.With("TERM="+terminal.term, "COLORTERM="+terminal.colorTerm).Open()
		nthStandIn(t, world, i+1).print("\x1b[38;2;250;5;5mscarlet")
		if got := cellAt(world, window, "scarlet").Style.Fg; got != terminal.want {
			t.Errorf("%+v shows %v", terminal, got)
		}
	}
}

func TestTheTerminalGetsWhatABareOneWould(t *testing.T) {
	t.Parallel()
	world := standIns(t, story.Size(60, 20))
	window := world.Open()
	pane, terminal := nthStandIn(t, world, 1), window.Terminal
	last := func(kind vt.EventKind) string {
		events := terminal.Events(kind)
		if len(events) == 0 {
			return ""
		}
		return fmt.Sprint(events[len(events)-1].Code, ";", events[len(events)-1].Text)
	}

	for _, notification := range []string{"9;built", "99;;built", "777;notify;make;built"} {
		pane.print("\x1b]" + notification + "\a")
		world.Until(notification, func() bool { return last(vt.Notify) == notification })
	}
	pane.print("\x1b]52;c;" + strings.Repeat("YWJj", 2_000_000) + "\a")
	world.Until("a large clipboard", func() bool { return len(terminal.Clipboard()) == 6_000_000 })

	pane.print("\x1b]52;c;?\a\a\x1b[5 q\x1b]9;4;1;40\a\x1b]8;;https://example.com/\a" + strings.Repeat("-", 60) + "wrapped\x1b]8;;\a")
	if link := cellAt(world, window, "wrapped").Link; !strings.HasSuffix(link, "https://example.com/") {
		t.Errorf("the link's second row leads to %q", link)
	}
	if shape, bells := window.Screen().Cursor.Shape, len(terminal.Events(vt.Bell)); shape != 5 || bells != 1 {
		t.Errorf("cursor shape %d, %d bells", shape, bells)
	}
	if strings.Contains(string(terminal.Raw()), "52;c;?") {
		t.Error("the pane could ask for the clipboard")
	}

	// The one progress bar, and the cursor's shape, follow the focus.
	world.Until("progress", func() bool { return last(vt.Progress) == "9;4;1;40" })
	window.Prefix("c")
	world.Until("no progress", func() bool { return last(vt.Progress) == "9;4;0;" && window.Screen().Cursor.Shape == 0 })
	window.Prefix("p")
	world.Until("progress again", func() bool { return last(vt.Progress) == "9;4;1;40" })
}
