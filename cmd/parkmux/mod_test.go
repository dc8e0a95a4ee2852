package main_test

import (
	"net"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/hooks/plugin"
)

func TestTheModLetsClaudeCodeGoOnWithoutParkmux(t *testing.T) {
	t.Parallel()
	for name, listens := range map[string]bool{"it has gone": false, "it never answers": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t)
			socket := world.Box.Path("socket")
			if listens {
				listener, err := net.Listen("unix", socket)
				wakingMust(t, err)
				defer listener.Close()
			}
			world.WriteFile(plugin.ArchiveName, string(plugin.Archive()))
			window := world.With(plugin.SocketVariable+"="+socket, plugin.ProgramVariable+"="+world.Parkmux()).
				OpenClaude("--plugin-dir", world.Box.Path(plugin.ArchiveName))
			window.WaitPrompt()
			window.Ask("hello")
			world.WaitState("idle")
			if screen := window.Screen(); screen.Shows("parkmux") || screen.Shows("error") {
				t.Errorf("it shows:\n%s", screen)
			}
			window.Submit("/clear")
			window.SeeNo("You said")
			window.Submit("/exit")
			if status := window.WaitExit(); status != 0 {
				t.Errorf("status %d", status)
			}
		})
	}
}
