package outer

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/panes/vt"
)

func shell(t *testing.T, options Options, script string) *Terminal {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	terminal, err := Start(cmd, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(terminal.Close)
	return terminal
}

func eventually(t *testing.T, terminal *Terminal, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Fatalf("timed out, %s:\n%s", terminal.State(), terminal.Screen())
		}
	}
}

func see(t *testing.T, terminal *Terminal, text string) {
	t.Helper()
	eventually(t, terminal, func() bool { return terminal.Screen().Shows(text) })
}

var small = Options{Cols: 60, Rows: 10}

func TestEventsAndStatus(t *testing.T) {
	terminal := shell(t, small, `printf '\033]2;✳ hi\007\033]52;c;Y29weQ==\007\033]9;done\007中 last' >/dev/tty; exit 3`)
	<-terminal.Exited()
	if terminal.Status() != 3 || terminal.Title() != "✳ hi" || terminal.Clipboard() != "copy" {
		t.Errorf("status %d, title %q, clipboard %q", terminal.Status(), terminal.Title(), terminal.Clipboard())
	}
	if events := terminal.Events(vt.Notify); len(events) != 1 || events[0].Text != "done" {
		t.Errorf("notifications = %v", events)
	}
	if x, y, found := terminal.Screen().Find("last"); x != 3 || y != 0 || !found {
		t.Errorf("Find = %d, %d, %v", x, y, found)
	}
}

func TestAnswersColourQueries(t *testing.T) {
	for light, want := range map[bool]string{true: "rgb:ffff/ffff/ffff", false: "rgb:1b1b/1d1d/2323"} {
		terminal := shell(t, Options{60, 10, light}, `stty raw -echo; printf '\033]11;?\007'; exec cat -uv`)
		see(t, terminal, want)
		if cooked, err := terminal.Cooked(); cooked || err != nil {
			t.Errorf("Cooked = %v, %v", cooked, err)
		}
	}
}

func TestResizeAndHangUp(t *testing.T) {
	terminal := shell(t, small, `echo ready; read line; stty size; exec sleep 60`)
	see(t, terminal, "ready")
	if err := terminal.Resize(70, 12); err != nil {
		t.Fatal(err)
	}
	terminal.Send("\r")
	see(t, terminal, "12 70")
	terminal.HangUp()
	eventually(t, terminal, func() bool { return terminal.Status() == 128+int(syscall.SIGHUP) })
}

func TestStalledTerminalLosesNothing(t *testing.T) {
	terminal := shell(t, small, `read line; seq 50000`)
	terminal.SetReading(false)
	terminal.Send("\r")
	select {
	case <-terminal.Exited():
		t.Fatal("the program was not held up")
	case <-time.After(100 * time.Millisecond):
	}
	terminal.SetReading(true)
	<-terminal.Exited()
	if lines := strings.Count(string(terminal.Raw()), "\n"); lines != 50001 || !terminal.Screen().Shows("50000") {
		t.Errorf("got %d lines", lines)
	}
}

func TestEncodeKey(t *testing.T) {
	legacy, kitty, xterm := vt.Modes{}, vt.Modes{KittyFlags: 5}, vt.Modes{ModifyOtherKeys: 2}
	for _, c := range []struct {
		key   string
		modes vt.Modes
		want  string
	}{
		{`ctrl+\`, legacy, "\x1c"},
		{`ctrl+\`, kitty, "\x1b[92;5u"},
		{`ctrl+\`, xterm, "\x1b[27;5;92~"},
		{"shift+enter", legacy, "\r"},
		{"shift+enter", kitty, "\x1b[13;2u"},
		{"shift+tab", legacy, "\x1b[Z"},
		{"enter", kitty, "\r"},
		{"esc", kitty, "\x1b[27u"},
		{"P", kitty, "P"},
		{"+", legacy, "+"},
		{"alt+ctrl+c", legacy, "\x1b\x03"},
		{"up", vt.Modes{AppCursor: true}, "\x1bOA"},
		{"ctrl+left", legacy, "\x1b[1;5D"},
		{"pgup", legacy, "\x1b[5~"},
	} {
		if got, err := encodeKey(c.key, c.modes); got != c.want || err != nil {
			t.Errorf("%s in %+v = %q, %v; want %q", c.key, c.modes, got, err, c.want)
		}
	}
	for _, key := range []string{"", "ctrl", "ctrl+", "Enter"} {
		if _, err := encodeKey(key, legacy); err == nil {
			t.Errorf("%q passes for a key", key)
		}
	}
}
