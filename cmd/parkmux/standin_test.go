package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// standInScript takes Claude Code's place. The nth to start keeps what it is
// sent in standins/n/input, and prints what is written to standins/n/output.
const standInScript = `#!/bin/sh
[ -t 0 ] || exit 0
stty raw -echo
n=1
until mkdir "$HOME/standins/$n" 2>/dev/null; do n=$((n + 1)); done
dir=$HOME/standins/$n
mkfifo "$dir/output"
tty >"$dir/tty"
pwd >"$dir/folder"
echo "$*" >"$dir/arguments"
: >"$dir/input"
exec 3<>"$dir/output"
cat <&3 &
printf '\033]0;pane-%s\007stand-in %s.\r\n' $n $n
mv "$dir/tty" "$dir/terminal"
exec cat >>"$dir/input"
`

// standIns returns a world whose panes run the stand-in.
func standIns(t *testing.T, options ...story.Option) *story.World {
	t.Helper()
	world := story.New(t, options...)
	world.WriteFile("standins/README", "")
	return world.With("PARKMUX_CLAUDE=" + writeScript(t, world, "stand-in", standInScript))
}

// writeScript returns the path of a new program. Another process writes it:
// a descriptor of this one could be caught in a fork, and make the file busy.
func writeScript(t *testing.T, world *story.World, name, script string) string {
	t.Helper()
	path := world.Box.Path(name)
	cmd := world.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	cmd.Stdin = strings.NewReader(script)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// standIn is one running stand-in.
type standIn struct {
	t     *testing.T
	world *story.World
	dir   string
	taken int // of its input
}

// nthStandIn waits for the nth stand-in to start, counting from 1.
func nthStandIn(t *testing.T, world *story.World, n int) *standIn {
	t.Helper()
	s := &standIn{t: t, world: world, dir: world.Box.Path("standins/" + strconv.Itoa(n))}
	world.Until(fmt.Sprint("stand-in ", n), func() bool { return s.read("terminal") != "" })
	return s
}

func (s *standIn) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.dir, name)) // one that is not there yet is empty
	return string(data)
}

func (s *standIn) print(output string) {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, "output"), []byte(output), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// gets expects exactly these bytes to be the next that it is sent.
func (s *standIn) gets(want string) {
	s.t.Helper()
	got := ""
	s.world.Until(fmt.Sprintf("the pane to get %.200q", want), func() bool {
		got = s.read("input")[s.taken:]
		return len(got) >= len(want) || !strings.HasPrefix(want, got)
	})
	if s.taken += len(got); got != want {
		s.t.Fatalf("the pane got %.200q, want %.200q", got, want)
	}
}

// size asks its terminal, as a program would.
func (s *standIn) size() (cols, rows int) {
	out := s.world.RunCommand(s.world.Command("sh", "-c", `stty size <"$0"`, strings.TrimSpace(s.read("terminal"))))
	_, _ = fmt.Sscan(out.Stdout, &rows, &cols) // zero matches no expectation
	return cols, rows
}

func (s *standIn) waitSize(cols, rows int) {
	s.t.Helper()
	s.world.Until(fmt.Sprintf("a pane of %d×%d", cols, rows), func() bool {
		c, r := s.size()
		return c == cols && r == rows
	})
}

// seedParked puts parked sessions in the store: in the world's folder, unless they name one.
func seedParked(t *testing.T, world *story.World, records ...store.Record) {
	t.Helper()
	st, err := store.Open(world.Box.Path(".local/state/parkmux"))
	if err != nil {
		t.Fatal(err)
	}
	for i, record := range records {
		record.ID = store.ID(fmt.Sprintf("%08x-0000-4000-8000-000000000000", i+1))
		if record.Dir == "" {
			record.Dir = world.Dir
		}
		if record.Reason == "" && !record.Live {
			record.Reason = store.ByHand
		}
		lease, err := st.Acquire(record.ID)
		if err == nil {
			err = lease.Save(record)
			_ = lease.Close()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// cellAt waits for text, and returns its first cell.
func cellAt(world *story.World, window *story.Window, text string) (cell vt.CellInfo) {
	world.Until(text, func() bool {
		screen := window.Screen()
		x, y, found := screen.Find(text)
		if found {
			cell = screen.Cells[y][x]
		}
		return found
	})
	return cell
}

// accept answers a question with prefix y, once its first choice has lit up.
func accept(world *story.World, window *story.Window, label string) {
	world.Until("the key of "+label+" to work", func() bool { return cellAt(world, window, "y "+label).Style.Attrs&vt.Dim == 0 })
	window.Prefix("y")
}
