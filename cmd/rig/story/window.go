package story

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/picture"
)

// Window is a terminal window with a program in it.
type Window struct {
	// Terminal has the raw output, the modes and the events.
	Terminal *outer.Terminal
	// PrefixKey is what Prefix presses first.
	PrefixKey string

	world *World
}

// Open opens a window that runs parkmux.
func (w *World) Open(args ...string) *Window {
	w.t.Helper()
	return w.OpenProgram(w.Parkmux(), args...)
}

// OpenClaude opens a window that runs bare Claude Code.
func (w *World) OpenClaude(args ...string) *Window {
	w.t.Helper()
	return w.OpenProgram("claude", args...)
}

// OpenShell opens a window with an interactive bash, at its prompt "$ ", that
// has parkmux on its PATH.
func (w *World) OpenShell() *Window {
	w.t.Helper()
	w.Parkmux()
	window := w.With("PS1=$ ").OpenProgram("bash", "--norc", "--noprofile")
	window.See("$")
	return window
}

// OpenProgram opens a window that runs any program.
func (w *World) OpenProgram(program string, args ...string) *Window {
	w.t.Helper()
	terminal, err := outer.Start(w.With(outer.BarrierEnv).Command(program, args...), w.terminal)
	w.check(err)
	window := &Window{Terminal: terminal, PrefixKey: `ctrl+\`, world: w}
	w.shared.windows = append(w.shared.windows, window)
	return window
}

// Type sends text as it is, in one write.
func (w *Window) Type(text string) { w.Terminal.Send(text) }

// Paste pastes text, in brackets if the program asked for them.
func (w *Window) Paste(text string) { w.Terminal.Paste(text) }

// Press presses keys, named as for [outer.Terminal.Press]: "enter", "esc",
// "ctrl+c", "shift+tab", "up", "P".
func (w *Window) Press(keys ...string) {
	w.world.t.Helper()
	for _, key := range keys {
		w.world.check(w.Terminal.Press(key))
	}
}

// Prefix presses parkmux's prefix, then key.
func (w *Window) Prefix(key string) {
	w.world.t.Helper()
	w.Press(w.PrefixKey, key)
}

// Submit types a line, waits for its echo and presses Enter. Claude Code takes
// an Enter that arrives together with text for part of a paste.
func (w *Window) Submit(text string) {
	w.world.t.Helper()
	w.Type(text)
	words := strings.Fields(text)
	if len(words) == 0 {
		w.world.t.Fatal("Submit needs text; Press enter instead")
	}
	// Only the last word is sure to be on the cursor's row.
	echoed := func() bool {
		return strings.HasSuffix(strings.TrimSpace(w.Screen().BeforeCursor()), words[len(words)-1])
	}
	w.world.Until(fmt.Sprintf("the echo of %q", text), echoed)
	w.Press("enter")
	// Keep the next keys apart from the Enter too. A program is free to leave
	// the line in place, so this is no demand.
	poll(time.Second, func() bool { return !echoed() })
}

// Ask submits a prompt and waits for the API's default answer.
func (w *Window) Ask(prompt string) {
	w.world.t.Helper()
	w.Submit(prompt)
	w.See("You said: " + prompt)
}

// Click waits for text and clicks the first cell of its first occurrence.
func (w *Window) Click(text string) {
	w.world.t.Helper()
	w.ClickAt(w.Find(text))
}

// ClickAt clicks a cell, counting from 0.
func (w *Window) ClickAt(x, y int) {
	w.world.t.Helper()
	w.mouse(outer.LeftDown, x, y)
	w.mouse(outer.LeftUp, x, y)
}

// Drag drags the left button from one cell to another.
func (w *Window) Drag(fromX, fromY, toX, toY int) {
	w.world.t.Helper()
	w.mouse(outer.LeftDown, fromX, fromY)
	w.mouse(outer.LeftDrag, toX, toY)
	w.mouse(outer.LeftUp, toX, toY)
}

// Wheel turns the wheel over the middle of the window: up if notches is
// negative, else down.
func (w *Window) Wheel(notches int) {
	w.world.t.Helper()
	screen, action := w.Screen(), outer.WheelDown
	if notches < 0 {
		notches, action = -notches, outer.WheelUp
	}
	for range notches {
		w.mouse(action, screen.Cols/2, screen.Rows/2)
	}
}

func (w *Window) mouse(action outer.MouseAction, x, y int) {
	w.world.t.Helper()
	w.world.check(w.Terminal.Mouse(action, x, y))
}

// Resize resizes the window.
func (w *Window) Resize(cols, rows int) {
	w.world.t.Helper()
	w.world.check(w.Terminal.Resize(cols, rows))
}

// Sync waits until parkmux has handled all that was sent to the window, and has
// drawn the result. Every step that looks at the window does so first. The
// program in a pane may not have answered yet.
func (w *Window) Sync() {
	w.world.t.Helper()
	w.world.Until("parkmux to handle its input", w.Terminal.Barrier())
}

// Screen returns what the window shows, after a Sync.
func (w *Window) Screen() outer.Screen {
	w.world.t.Helper()
	w.Sync()
	return w.Terminal.Screen()
}

// See waits until the screen shows all the texts at once, each within a row.
func (w *Window) See(texts ...string) {
	w.world.t.Helper()
	w.world.Until(fmt.Sprintf("the screen to show %q", texts), func() bool { return w.Screen().Shows(texts...) })
}

// SeeNo waits until the screen does not show text. That may be right after the
// Sync, so if the text would come from a pane's program or from slow work, first
// See something that would follow it.
func (w *Window) SeeNo(text string) {
	w.world.t.Helper()
	w.world.Until(fmt.Sprintf("%q to leave the screen", text), func() bool { return !w.Screen().Shows(text) })
}

// SeeMatch waits until the screen matches a regular expression, and returns
// the match and its groups.
func (w *Window) SeeMatch(pattern string) (groups []string) {
	w.world.t.Helper()
	expression, err := regexp.Compile(pattern)
	w.world.check(err)
	w.world.Until("the screen to match "+pattern, func() bool {
		groups = expression.FindStringSubmatch(w.Screen().String())
		return groups != nil
	})
	return groups
}

// SeeTitle waits until the window's title contains text.
func (w *Window) SeeTitle(text string) {
	w.world.t.Helper()
	w.Sync()
	if !poll(w.world.Patience, func() bool { return strings.Contains(w.Terminal.Title(), text) }) {
		w.world.t.Fatalf("the title is %q, without %q", w.Terminal.Title(), text)
	}
}

// Find waits for text and returns the cell where it first occurs.
func (w *Window) Find(text string) (x, y int) {
	w.world.t.Helper()
	w.world.Until(fmt.Sprintf("the screen to show %q", text), func() (found bool) {
		x, y, found = w.Screen().Find(text)
		return found
	})
	return x, y
}

// WaitPrompt waits until Claude Code's prompt can be typed at. It is there
// during a turn too.
func (w *Window) WaitPrompt() {
	w.world.t.Helper()
	w.Sync()
	w.world.Until("Claude Code's prompt", w.Terminal.AtClaudePrompt)
}

// WaitExit waits until the program has ended and its output is on the screen,
// and returns its status: 128 plus the signal, if one ended it.
func (w *Window) WaitExit() int {
	w.world.t.Helper()
	w.world.waitClosed("the window's program to end", w.Terminal.Exited())
	return w.Terminal.Status()
}

// SavePNG writes a picture of the screen.
func (w *Window) SavePNG(path string) {
	w.world.t.Helper()
	w.world.check(picture.Save(path, w.Screen()))
}

// Answer presses a key at a dialog of Claude Code's until the dialog's text has
// gone, since such a dialog ignores keys in its first moments. It is the only
// step that repeats a key, and refuses to at parkmux's own questions.
func (w *Window) Answer(dialog, key string) {
	w.world.t.Helper()
	if _, y := w.Find(dialog); w.Terminal.ShowsParkmux() && y == w.Screen().Rows-1 {
		w.world.t.Fatalf("“%s” is in parkmux's status row, where a key must work the first time", dialog)
	}
	var pressed time.Time
	w.world.Until("the dialog “"+dialog+"” to take "+key, func() bool {
		gone := !w.Screen().Shows(dialog)
		// A second press must not reach what follows the dialog.
		if !gone && time.Since(pressed) > 3*time.Second {
			pressed = time.Now()
			w.Press(key)
		}
		return gone
	})
}
