package main_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestTheDriverNeverLooksAtAStaleScreen(t *testing.T) {
	t.Parallel()
	shell := story.New(t).OpenShell()
	shell.Submit("parkmux")
	shell.WaitPrompt()
	for range 50 { // far more frames than go out unpaced
		shell.Prefix("?")
		if screen := shell.Screen(); !screen.Shows("New session") {
			t.Fatalf("the help has not opened:\n%s", screen)
		}
		shell.Press("esc")
		if screen := shell.Screen(); screen.Shows("New session") {
			t.Fatalf("the help has not closed:\n%s", screen)
		}
	}
	shell.Resize(90, 20)
	if lines := shell.Screen().Lines(); !strings.HasSuffix(lines[19], "? Help") {
		t.Fatalf("the status row is %q", lines[19])
	}

	shell.Prefix("q")
	shell.See("$ parkmux")
	shell.Submit(`echo "no"litter`) // a barrier that reached the shell would spoil the command
	shell.SeeMatch(`(?m)^nolitter$`)
}

func TestABarrierWaitsForAParkmuxThatStandsStill(t *testing.T) {
	t.Parallel()
	window := story.New(t).Open()
	window.WaitPrompt()
	signal := func(signal syscall.Signal) {
		if err := window.Terminal.Signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	signal(syscall.SIGSTOP)
	window.Prefix("?")
	if window.Terminal.Barrier()() {
		t.Error("the barrier has been passed")
	}
	signal(syscall.SIGCONT)
	if screen := window.Screen(); !screen.Shows("New session") {
		t.Errorf("the help has not opened:\n%s", screen)
	}
}
