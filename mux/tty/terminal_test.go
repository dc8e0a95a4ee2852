package tty

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

func environment(pairs string) func(string) string {
	return func(name string) string {
		for pair := range strings.FieldsSeq(pairs) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func darkHost() vt.Host {
	h := vt.Host{
		Foreground: vt.RGB(200, 201, 202), Background: vt.RGB(1, 2, 3), Cursor: vt.RGB(9, 9, 9),
		Theme: vt.ThemeDark, CellWidth: 9, CellHeight: 21,
	}
	for i := range uint8(16) {
		h.Palette[i] = vt.RGB(i, 255, 0)
	}
	return h
}

func emulator(host vt.Host) *vt.Terminal {
	outer := vt.New(80, 24, vt.Options{})
	outer.SetHost(host)
	return outer
}

// exchange writes to the emulator and passes its answers back.
func exchange(t *Terminal, outer *vt.Terminal, output []byte) (changed bool) {
	_, _ = outer.Write(output)
	var s keys.Splitter
	s.Feed(outer.TakeReplies(), func(token keys.Token) {
		changed = token.Kind == keys.KindReply && t.Reply(token.Raw) || changed
	})
	return changed
}

func TestLearnsColoursAndFollowsTheTheme(t *testing.T) {
	terminal, host := new(Terminal), darkHost()
	outer := emulator(host)
	if !exchange(terminal, outer, terminal.Enter(nil)) || !terminal.Answered() || terminal.Host() != host {
		t.Fatalf("got %+v", terminal.Host())
	}
	host.Theme, host.Background = vt.ThemeLight, vt.RGB(255, 255, 255)
	outer.SetHost(host)
	if !exchange(terminal, outer, nil) || terminal.Host() != darkHost() {
		t.Error("the theme changed before its colours were known")
	}
	if !exchange(terminal, outer, terminal.Requery(nil)) || terminal.Host() != host || terminal.Requery(nil) != nil {
		t.Errorf("got %+v", terminal.Host())
	}
}

func TestPlainTerminal(t *testing.T) {
	terminal := new(Terminal)
	for _, reply := range []string{"\x1b]11;rgba:f/ee/dddd/f\a", "\x1b]10;rgb:1/2\a", "\x1b]4;999;rgb:0/0/0\a", "\x1b]4\a", "\x1b[6;0;0t", "\x1b[?1;2c"} {
		terminal.Reply([]byte(reply))
	}
	if got := terminal.Host(); got != (vt.Host{Background: vt.RGB(0xff, 0xee, 0xdd), Theme: vt.ThemeLight, NoKittyKeyboard: true}) {
		t.Errorf("got %+v", got)
	}
	if got := terminal.Mirror(nil, vt.Modes{KittyFlags: 5}); got != nil {
		t.Errorf("sent %q to a terminal without the kitty protocol", got)
	}
}

func TestMirror(t *testing.T) {
	terminal, outer := new(Terminal), emulator(darkHost())
	exchange(terminal, outer, terminal.Enter(nil))
	random := rand.New(rand.NewPCG(7, 8))
	coin := func() bool { return random.IntN(2) == 0 }
	for range 500 {
		want := outer.Modes()
		want.AppCursor, want.AppKeypad, want.BracketedPaste = coin(), coin(), coin()
		want.KittyFlags, want.ModifyOtherKeys = random.IntN(8), random.IntN(3)
		want.Mouse = []vt.MouseMode{vt.MouseOff, vt.MouseClicks, vt.MouseDrag, vt.MouseMotion}[random.IntN(4)]
		exchange(terminal, outer, terminal.Mirror(nil, want))
		if want.MouseSGR = want.Mouse != vt.MouseOff; outer.Modes() != want || terminal.Mirror(nil, want) != nil {
			t.Fatalf("got %+v, want %+v", outer.Modes(), want)
		}
	}
	if exchange(terminal, outer, append(terminal.Mirror(nil, vt.Modes{KittyFlags: 1}), "\x1b[<u"...)); outer.Modes().KittyFlags != 0 {
		t.Error("more than one entry was pushed")
	}
}

func TestNotify(t *testing.T) {
	for env, want := range map[string]string{
		"TERM=xterm":                           "\a",
		"TERM=xterm-kitty ZELLIJ=0":            "\a",
		"LC_TERMINAL=iTerm2":                   "\x1b]9;\u00a04;1: b]0;x\a",
		"TERM=xterm-ghostty KITTY_WINDOW_ID=1": "\x1b]777;notify;4,1;b]0,x\a",
		"TERM=xterm-kitty":                     "\x1b]99;i=parkmux1:e=1:d=0;NDsx\a\x1b]99;i=parkmux1:e=1:p=body;Yl0wO3g=\a",
		"TMUX=x WEZTERM_PANE=0":                "\x1bPtmux;\x1b\x1b]777;notify;4,1;b]0,x\a\x1b\\\a",
	} {
		terminal := &Terminal{notifier: notifierFor(environment(env)), inTmux: strings.Contains(env, "TMUX")}
		if got := terminal.Notify(nil, "4;1\u009c", "b\a\x1b]0;x"); string(got) != want {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}

func TestTitleCopyAndForward(t *testing.T) {
	terminal, outer := new(Terminal), emulator(darkHost())
	forwarded := []vt.Event{
		{Kind: vt.Bell}, {Kind: vt.Progress, Code: 9, Text: "4;1;50"},
		{Kind: vt.Notify, Code: 777, Text: "notify;a;b"}, {Kind: vt.Clipboard, Code: 52, Text: "c;YQ=="},
	}
	buf := terminal.Copy(terminal.Title(terminal.Title(nil, "✳ a\a\x1b[2J"), "✳ a\a\x1b[2J"), "b")
	for _, e := range append(forwarded, vt.Event{Kind: vt.Clipboard, Code: 52, Text: "c;?"}, vt.Event{Kind: vt.OSC, Code: 1337}) {
		buf = terminal.Forward(buf, e)
	}
	exchange(terminal, outer, buf)
	want := append([]vt.Event{{Kind: vt.Title, Text: "✳ a[2J"}, {Kind: vt.Clipboard, Code: 52, Text: "c;Yg=="}}, forwarded...)
	if got := outer.TakeEvents(); !reflect.DeepEqual(got, want) || bytes.Contains(buf, []byte("?")) || outer.ScreenText() != "" {
		t.Errorf("got %+v from %q", got, buf)
	}
}

func TestAnswersAreAwaitedUntilTheLastOrForAWhile(t *testing.T) {
	answering, silent := new(Terminal), new(Terminal)
	queries := answering.Enter(nil)
	if silent.Enter(nil); !answering.Awaiting() {
		t.Error("no answer is awaited")
	}
	exchange(answering, emulator(darkHost()), queries)
	if silent.askedAt = silent.askedAt.Add(-roundTrip); answering.Awaiting() || silent.Awaiting() {
		t.Error("answers are still awaited")
	}
}

func TestDepth(t *testing.T) {
	for env, want := range map[string]render.Depth{
		"TERM=xterm COLORTERM=24bit": render.TrueColor, "TERM=alacritty": render.TrueColor, "TERM=screen TMUX=x": render.TrueColor,
		"TERM=xterm-256color TERM_PROGRAM=Apple_Terminal ITERM_SESSION_ID=x": render.Colors256,
		"TERM=screen STY=x COLORTERM=truecolor":                              render.Colors256, "TERM=linux": render.Colors16,
	} {
		if got := Depth(environment(env)); got != want {
			t.Errorf("%s: got %v, want %v", env, got, want)
		}
	}
}

// openPty returns a pty's master, and its slave as a shell would hold it.
func openPty(t *testing.T) (master *os.File, shell int) {
	t.Helper()
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { slave.Close(); master.Close() })
	return master, int(slave.Fd())
}

func mustOpen(t *testing.T, shell int) *Terminal {
	t.Helper()
	terminal, err := open(shell, environment(""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	return terminal
}

// settings first polls for input, which clears the PENDIN that macOS sets on leaving raw mode.
func settings(fd int) *term.State {
	var readable unix.FdSet
	readable.Set(fd)
	_, _ = unix.Select(fd+1, &readable, nil, nil, &unix.Timeval{})
	state, _ := term.GetState(fd)
	return state
}

func blocks(fd int) bool {
	flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return flags&unix.O_NONBLOCK == 0
}

func TestRestoreLeavesNoTrace(t *testing.T) {
	master, shell := openPty(t)
	cooked, _ := term.GetState(shell)
	terminal, outer := mustOpen(t, shell), emulator(darkHost())
	if cols, rows := terminal.Size(); !blocks(shell) || blocks(terminal.Fd()) || cols != 80 || rows != 24 {
		t.Error("want a non-blocking descriptor of its own, and the default size")
	}
	_, _ = outer.Write([]byte("\x1b]2;mine\a$ parkmux\r\n"))
	modes := outer.Modes()
	exchange(terminal, outer, terminal.Enter(nil))
	terminal.Reply([]byte("\x1b[?997;2n"))
	buf := terminal.Mirror(nil, vt.Modes{AppCursor: true, AppKeypad: true, BracketedPaste: true, Mouse: vt.MouseMotion, KittyFlags: 5, ModifyOtherKeys: 2})
	buf = terminal.Requery(terminal.Title(buf, "busy"))
	terminal.device.write(append(buf, "\x1b[?2026h\x1b[?25l\x1b[5 q\x1b[1mframe\x1b]8;;cut"...))

	var wg sync.WaitGroup
	wg.Go(func() {
		for p := make([]byte, 4096); !strings.Contains(outer.ScreenText(), "bye"); {
			n, err := master.Read(p)
			if err != nil {
				t.Error(err)
				return
			}
			_, _ = outer.Write(p[:n])
			if replies := outer.TakeReplies(); replies != nil {
				_, _ = master.Write(append([]byte("\x1b[<35;1;1M"), replies...))
			}
		}
	})
	for range 2 {
		wg.Go(func() { terminal.Restore([]byte("bye\r\n")) })
	}
	wg.Wait()

	if c := outer.Cursor(); outer.Modes() != modes || outer.Title() != "mine" || !c.Visible || c.Shape != 0 {
		t.Errorf("left %+v, %+v, title %q", outer.Modes(), c, outer.Title())
	}
	if outer.ScreenText() != "$ parkmux\nbye" || outer.CellAt(0, 1) != (vt.CellInfo{Text: "b", Width: 1}) {
		t.Errorf("left %q", outer.ScreenText())
	}
	if !reflect.DeepEqual(settings(shell), cooked) {
		t.Error("the terminal is still raw")
	}
	_, _ = master.WriteString("ls\n")
	line := make([]byte, 4096)
	if n, _ := unix.Read(shell, line); string(line[:n]) != "ls\n" {
		t.Errorf("the shell reads %q", line[:n])
	}
}

func TestRestoreGivesUpOnADeafTerminal(t *testing.T) {
	_, shell := openPty(t)
	cooked, _ := term.GetState(shell)
	terminal := mustOpen(t, shell)
	terminal.Enter(nil)
	began := time.Now()
	terminal.Restore(make([]byte, 1<<20))
	if !reflect.DeepEqual(settings(shell), cooked) || time.Since(began) > 20*patience {
		t.Errorf("still raw, or slow: %v", time.Since(began))
	}
}

func TestHungUpTerminal(t *testing.T) {
	master, shell := openPty(t)
	terminal := mustOpen(t, shell)
	terminal.Enter(nil)
	master.Close()
	terminal.Restore([]byte("bye"))
	if err := errors.Join(terminal.Close(), terminal.Close()); err != nil {
		t.Error(err)
	}
}

func TestBorrowedDescriptorBlocksAgain(t *testing.T) {
	_, shell := openPty(t)
	d, err := borrow(shell)
	if err != nil || blocks(d.fd) {
		t.Fatalf("got a blocking descriptor, or %v", err)
	}
	if err := (&Terminal{device: d}).Close(); err != nil || !blocks(shell) {
		t.Errorf("the shell's descriptor is left non-blocking, or %v", err)
	}
}

func TestName(t *testing.T) {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer slave.Close()
	if got := nameOf(int(slave.Fd())); "/dev/"+got != slave.Name() || nameOf(-1) != "" {
		t.Errorf("got %q for %s", got, slave.Name())
	}
}

func TestNotATerminal(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	if _, err := open(int(null.Fd()), environment("")); !errors.Is(err, ErrNotTerminal) {
		t.Errorf("got %v", err)
	}
}
