package mux

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/window"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const panicVariable = "PARKMUX_TEST_PANIC"

// runUntilPanic is a window whose loop, or a goroutine that it started, goes wrong.
func runUntilPanic(t *testing.T, where string) {
	st, err := store.Open(os.Getenv("HOME") + "/state")
	if err != nil {
		t.Fatal(err)
	}
	_, err = Run(Options{Config: config.Default(), Store: st}, func(p *process, w *window.Window) error {
		shell, err := p.host.Sessions.StartShell(p.place.Dir)
		if err != nil {
			return err
		}
		w.ShowNew(shell)
		p.loop.Post(func() {
			if where == "loop" {
				panic("a bug")
			}
			p.loop.Go(func() { panic("a bug") })
		})
		return nil
	})
	t.Fatal("the window closed: ", err)
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	if where := os.Getenv(panicVariable); where != "" {
		runUntilPanic(t, where)
	}
	for _, where := range []string{"loop", "worker"} {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = []string{"HOME=" + t.TempDir(), "TERM=xterm-256color", panicVariable + "=" + where}
		terminal, err := outer.Start(cmd, outer.Options{Cols: 100, Rows: 200})
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close()
		select {
		case <-terminal.Exited():
		case <-time.After(30 * time.Second):
			t.Fatalf("it did not exit:\n%s", terminal.Screen())
		}
		if !strings.Contains(string(terminal.Raw()), "\x1b[?1049h") || !terminal.Screen().Shows("a bug") {
			t.Errorf("%s: no window opened, or the panic is not on the screen:\n%s", where, terminal.Screen())
		}
		if cooked, _ := terminal.Cooked(); !cooked || terminal.Modes() != (vt.Modes{}) {
			t.Errorf("%s: cooked = %v, modes = %+v", where, cooked, terminal.Modes())
		}
	}
}
