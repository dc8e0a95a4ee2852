package main_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

var monkeys = flag.Int("monkeys", 2, "how many seeds the monkey test tries")

// monkeyConfig unbinds the keys that end a window on purpose. A shell would run
// what the monkey types, so shell panes get the stand-in too.
const monkeyConfig = "[keys]\nquit = []\ndetach = []\nclose = 'X'\n"

func TestAMonkeyCannotCrashIt(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*monkeys) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			world := standIns(t, story.Config(monkeyConfig), story.Language([]string{"en-US", "zh-TW"}[seed%2]))
			world = world.With("SHELL=" + world.Box.Path("stand-in"))
			seedParked(t, world,
				store.Record{Title: "寬 [red]title", Note: "a\x1b[2J\x00note", StoppedAt: time.Now()},
				store.Record{Title: "crashed", Live: true},
				store.Record{Title: "elsewhere", Dir: "/no/such/folder", Reason: store.Quit})
			m := monkey{t: t, world: world, Rand: rand.New(rand.NewPCG(seed, 0))}
			m.open()
			for range 250 {
				m.burst()
			}
		})
	}
}

type monkey struct {
	*rand.Rand
	t          *testing.T
	world      *story.World
	window     *story.Window
	cols, rows int
}

func (m *monkey) open() {
	m.window, m.cols, m.rows = m.world.Open(), 120, 40
	m.world.Until("the status row to take the terminal's colours", func() bool {
		return m.window.Screen().Cells[m.rows-1][m.cols-1].Style.Bg != vt.DefaultColor
	})
}

func (m *monkey) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// burst does several things in one write, so that some meet a screen that is out of date.
func (m *monkey) burst() {
	if m.IntN(8) == 0 {
		sizes := []int{1, 2, 3, 5, 12, 24, 40, 57, 80, 100, 130}
		m.cols, m.rows = sizes[m.IntN(len(sizes))], sizes[m.IntN(7)]
		if m.IntN(2) == 0 {
			m.cols, m.rows = 120, 40
		}
		m.window.Resize(m.cols, m.rows)
	}
	var input strings.Builder
	for range 1 + m.IntN(8) {
		input.WriteString(m.act())
	}
	m.window.Type(input.String())
	m.catchUp()
}

func (m *monkey) act() string {
	switch m.IntN(10) {
	case 0, 1, 2:
		return "\x1c" + m.pick(strings.Split("cCtXXXX,Rnp129gggav-hjklzr[[[PPmmyNewossssssb??\x1c", "")...)
	case 3, 4, 5:
		return m.pick(strings.Split("jjkkhl  \r\r\r\tpdu*e/?nNvVyqgGwb$0字\x03\x04\x15\x7f", "")...)
	case 6:
		return m.pick("\x1b[27u", "\x1b[A", "\x1b[B", "\x1b[5~", "\x1b[6~", "\x1b[H", "\x1b[F", "\x1b[O", "\x1b[I", "\x1b[?997;1n", "\x1b[200~a\n字\x1c\x1b[201~")
	}
	// The sidebar and the status row get more than their share.
	place := func() string {
		x, y := m.IntN(m.cols+2), m.IntN(m.rows+2)
		switch m.IntN(3) {
		case 0:
			x, y = m.IntN(28), m.IntN(16)
		case 1:
			y = m.rows - 1
		}
		return fmt.Sprintf("%d;%d", x+1, y+1)
	}
	from, to := place(), place()
	click := "\x1b[<0;" + from + "M\x1b[<0;" + from + "m"
	return m.pick(click, click, click+click, "\x1b[<2;"+from+"M", "\x1b[<64;"+from+"M", "\x1b[<65;"+from+"M",
		"\x1b[<0;"+from+"M", "\x1b[<32;"+from+"M", "\x1b[<0;"+from+"M\x1b[<32;"+to+"M\x1b[<0;"+to+"m")
}

// catchUp waits until parkmux has taken all the input. If the monkey has closed
// the last pane, it gets another window.
func (m *monkey) catchUp() {
	terminal := m.window.Terminal
	if m.window.Sync(); terminal.ShowsParkmux() && terminal.Status() < 0 {
		return
	}
	// Ctrl+C and Ctrl+\ are signals to a pane that is still starting.
	if status := m.window.WaitExit(); status != 0 && status != 128+int(syscall.SIGINT) && status != 128+int(syscall.SIGQUIT) {
		raw := string(terminal.Raw())
		m.t.Fatalf("status %d:\n%s", status, raw[max(strings.LastIndex(raw, "\x1b[?1049l"), 0):])
	}
	m.open()
}
