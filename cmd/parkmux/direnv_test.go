//go:build peers

package main_test

import (
	"errors"
	"os/exec"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestEachPaneGetsWhatDirenvGivesItsFolder(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Settings(`{"permissions":{"allow":["Bash"]}}`))
	direnv, err := exec.LookPath("direnv")
	wakingMust(t, errors.Join(err, world.Box.Link("direnv", direnv)))
	for _, name := range []string{"a", "b", "blocked"} {
		world.WriteFile(world.Repo(name)+"/.envrc", "export DATABASE_URL=postgres://db/"+name+" ONLY_"+name+"=1\n")
	}
	for _, name := range []string{"a", "b"} {
		world.RunCommand(world.In(name).Command("direnv", "allow"))
	}
	// This is what a shell's hook would have done.
	openIn := func(name string, args ...string) *story.Window {
		return world.In(name).OpenProgram("direnv", append([]string{"exec", ".", world.Parkmux()}, args...)...)
	}
	window := openIn("a")
	live := memoryAsk(world, window, "hello")
	window.Prefix("q")
	window.WaitExit()

	window = openIn("b", "wake", live.ID)
	safetyAwake(world, window)
	seeEnv(world, window, "$DATABASE_URL b$ONLY_b", "postgres://db/a b")
	for folder, want := range map[string]string{"~/blocked": "[]", "~/app": "[]", "~/b": "[postgres://db/b]"} {
		window.Prefix("C")
		window.Type(folder + "\r")
		window.SeeNo("Done:")
		seeEnv(world, window, "[$DATABASE_URL]", want)
	}

	// What comes back when another project is unloaded is compared like all else.
	world.WriteFile("b/.envrc", world.ReadFile("b/.envrc")+"export GH_TOKEN=b\n")
	world.RunCommand(world.In("b").Command("direnv", "allow"))
	other := world.With("GH_TOKEN=work").Open()
	plain := memoryAsk(world, other, "plain")
	other.Prefix("q")
	other.WaitExit()
	world.With("GH_TOKEN=personal").In("b").OpenProgram("direnv", "exec", ".", world.Parkmux(), "wake", plain.ID).See("another GH_TOKEN")

	// A pane that direnv has set up wakes with no question, from any terminal.
	window.Prefix("q")
	window.WaitExit()
	window = openIn("a")
	window.WaitPrompt()
	window.Prefix("C")
	window.Type("~/b\r")
	window.SeeNo("~/a")
	inB := memoryAsk(world, window, "entered")
	window.Prefix("q")
	window.WaitExit()
	window = world.Open("wake", inB.ID)
	safetyAwake(world, window)
	seeEnv(world, window, "$DATABASE_URL", "postgres://db/b")
}

func TestAValueSetOverDirenvsIsRestoredOrAskedAbout(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(160, 30), story.Settings(`{"permissions":{"allow":["Bash"]}}`))
	peer(t, world, "direnv")
	world.WriteFile("app/.envrc", "export DATABASE_URL=prod APP_ENV=prod\n")
	world.RunCommand(world.Command("direnv", "allow"))
	window := world.OpenProgram("direnv", "exec", ".", "env", "DATABASE_URL=scratch", "APP_ENV=test", world.Parkmux())
	live := memoryAsk(world, window, "hello")
	window.Prefix("q")
	window.WaitExit()
	window = world.In(world.Box.Home).Open("wake", live.ID)
	window.See("another DATABASE_URL")
	window.Click("Wake anyway")
	safetyAwake(world, window)
	seeEnv(world, window, "$APP_ENV", "test")
}
