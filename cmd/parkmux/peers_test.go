//go:build peers

package main_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

// peer puts an installed program on the world's PATH.
func peer(t *testing.T, world *story.World, name string) {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		err = world.Box.Link(name, path)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestVimAndLessInAShellPane(t *testing.T) {
	t.Parallel()
	world := standIns(t)
	peer(t, world, "vim")
	peer(t, world, "less")
	var lines strings.Builder
	for i := range 200 {
		fmt.Fprintf(&lines, "row %03d\n", i)
	}
	world.WriteFile("rows", lines.String())
	window := world.Open()
	window.See("stand-in 1.")
	window.Prefix("t")

	window.Type("vim -u NONE -N -n -c 'set mouse=a ttymouse=sgr ruler' ~/rows\r")
	window.See("row 037", "200L")
	window.Click("010")
	window.See("11,5")
	window.Type("C中文")
	window.See("row 中文")
	window.Press("esc")
	window.Resize(100, 20)
	window.SeeNo("row 030")
	window.See("11,") // the ruler, in the new last row
	window.Type(":wq\r")
	window.See(" vim -u NONE")
	if saved := world.ReadFile("rows"); !strings.Contains(saved, "row 009\nrow 中文\nrow 011") {
		t.Errorf("vim saved %.120q", saved)
	}

	window.Type("less ~/rows\r")
	window.See("row 000", "row 中文")
	window.Wheel(1)
	window.SeeNo("row 000")
	window.Type("/row 150\r")
	window.See("row 160")
	window.Type("q")
	window.See(" less ~/rows")
	window.SeeNo("row 160")
}

func TestInsideOtherMultiplexers(t *testing.T) {
	t.Parallel()
	for name, args := range map[string]func(*story.World) []string{
		"tmux": func(world *story.World) []string {
			return []string{"-u", "-S", world.Box.Path("tmux.socket"), "-f", "/dev/null", "new-session", "parkmux"}
		},
		"zellij": func(world *story.World) []string {
			world.WriteFile("zellij.kdl", "show_startup_tips false\nshow_release_notes false\nsession_serialization false\ndefault_shell \"parkmux\"\n")
			return []string{"--config", world.Box.Path("zellij.kdl")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t, story.Size(140, 40))
			world = world.With("ZELLIJ_SOCKET_DIR=" + world.Box.Path("z"))
			world.Parkmux()
			peer(t, world, name)
			window := world.OpenProgram(name, args(world)...)
			window.See("LIVE", "? Help")
			world.WaitState("idle")
			window.Ask("nested 中文")
			window.See("● nested 中文")

			world.WaitState("idle")
			window.Prefix("P")
			window.See("Parked.", "○ nested 中文")
			window.Type("awake")
			window.See("❯ awake")
			window.Click("? Help")
			window.See("After the prefix")
			window.Press("q")
			window.SeeNo("After the prefix")
			window.Resize(90, 30)
			window.SeeNo("LIVE")
			window.See("❯ awake", "? Help")
		})
	}
}
