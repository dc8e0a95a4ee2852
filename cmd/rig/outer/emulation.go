package outer

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/panes/vt"
)

func newEmulator(options Options) *vt.Terminal {
	emulator := vt.New(options.Cols, options.Rows, vt.Options{Scrollback: 10000, Name: "rig 1.0"})
	emulator.SetHost(*theme(options.Light))
	return emulator
}

// Render returns the screen that output leaves on a new terminal.
func Render(options Options, output []byte) Screen {
	emulator := newEmulator(options)
	_, _ = emulator.Write(output)
	return capture(emulator, theme(options.Light))
}

// emulate feeds the emulator what it has not seen. The caller holds the lock.
func (t *Terminal) emulate() {
	for ; !t.deferred && t.emulated < len(t.output); t.emulated++ {
		_, _ = t.emulator.Write(t.output[t.emulated].Data)
		for _, event := range t.emulator.TakeEvents() {
			if t.events = append(t.events, event); event.Kind == vt.OSC {
				t.barriers.note(event)
			}
		}
	}
	t.queueReplies()
}

func (t *Terminal) queueReplies() {
	if replies := t.emulator.TakeReplies(); len(replies) > 0 {
		t.input = append(t.input, replies...)
		t.changed.Broadcast()
	}
}

// SetEmulating puts off emulation, or catches up with it. While it is put off
// the terminal only drains and logs, and so takes no time from a benchmark.
func (t *Terminal) SetEmulating(emulating bool) {
	t.update(func() {
		t.deferred = !emulating
		t.emulate()
	})
}

// SetLight changes the theme, and tells a program that asked to know.
func (t *Terminal) SetLight(light bool) {
	t.update(func() {
		t.theme = theme(light)
		t.emulator.SetHost(*t.theme)
		t.queueReplies()
	})
}

// Screen returns what the terminal shows.
func (t *Terminal) Screen() Screen {
	t.mu.Lock()
	defer t.mu.Unlock()
	return capture(t.emulator, t.theme)
}

// Scrollback returns the rows that have left the top, oldest first.
func (t *Terminal) Scrollback() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for y := -t.emulator.History(); y < 0; y++ {
		lines = append(lines, t.emulator.Text(y))
	}
	return lines
}

// Modes returns the modes that the program has set.
func (t *Terminal) Modes() vt.Modes {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.Modes()
}

// Title returns the window's title.
func (t *Terminal) Title() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.Title()
}

// Events returns all events of a kind so far, such as vt.Notify or vt.Bell.
func (t *Terminal) Events(kind vt.EventKind) []vt.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.events), func(e vt.Event) bool { return e.Kind != kind })
}

// Clipboard returns the text last copied with OSC 52.
func (t *Terminal) Clipboard() string {
	for _, event := range slices.Backward(t.Events(vt.Clipboard)) {
		_, encoded, _ := strings.Cut(event.Text, ";")
		if text, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return string(text)
		}
	}
	return ""
}
