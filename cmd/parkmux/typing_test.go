package main_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

// These are stories of typing at a pane that has no process yet.

// gatedClaude makes every start wait while the returned file exists.
func gatedClaude(t *testing.T, world *story.World) (*story.World, string) {
	gate := world.Box.Path("gate")
	wrapper := safetyScript(t, world, "slow-claude", "while [ -e "+gate+" ]; do sleep 0.02; done\nexec "+world.Box.Bin+`/claude "$@"`)
	return world.With("PARKMUX_CLAUDE=" + wrapper), gate
}

// parkedWith returns a window whose session was parked with a draft.
func parkedWith(world *story.World, draft string) (*story.Window, story.Session) {
	window, live := safetyStart(world)
	window.Type(draft)
	safetyPark(world, window, live.ID)
	return window, live
}

func TestEditsAtAParkedPaneShowBeforeItIsUpAndArriveInOrder(t *testing.T) {
	t.Parallel()
	inEach(t, append([]setUp{withoutMod[0]}, releases...), func(t *testing.T, world *story.World) {
		world, gate := gatedClaude(t, world)
		window, _ := parkedWith(world, "abcd")
		world.WriteFile(gate, "")
		window.Type("x")
		window.Press("backspace", "backspace", "backspace", "Z", "left", "left", "-")
		if screen := window.Screen(); !screen.Shows("❯ a-bZ", "Waking") {
			t.Fatalf("it shows:\n%s", screen)
		}
		wakingMust(t, os.Remove(gate))
		safetyAwake(world, window)
		window.Type("+")
		window.See("❯ a-+bZ")
		window.Press("enter")
		if got := lastTurn(t, world, 2).Prompt; got != "a-+bZ" {
			t.Errorf("the model got %q", got)
		}
	})
}

func TestLinesTypedAtAParkedPaneAreSentOnce(t *testing.T) {
	t.Parallel()
	inEach(t, append([]setUp{withoutMod[0]}, releases...), func(t *testing.T, world *story.World) {
		window, live := parkedWith(world, "")
		window.Type("\r\rrun the tests\r\rnext")
		window.See("You said: run the tests", "❯ next")
		safetyWaitBlockers(world)
		lastTurn(t, world, 2)

		safetyPark(world, window, live.ID)
		safetyWake(world, window) // a bare Enter does not send the draft
		window.Press("ctrl+u")
		window.SeeNo("❯ next")
		safetyPark(world, window, live.ID)
		window.Type("!echo ran$((6*7))\r")
		window.See("ran42")
		if turns := world.API.Turns(); len(turns) > 2 && !strings.Contains(turns[2].Text, "ran42") {
			t.Errorf("the model got %q", turns[2].Prompt)
		}
	})
}

func TestKeysThatWouldActUnseenAreNotReplayedAndEscCancels(t *testing.T) {
	t.Parallel()
	world, gate := gatedClaude(t, story.New(t))
	window, live := parkedWith(world, "")
	world.WriteFile(gate, "")
	window.Type("never mind\r")
	window.See("Waking")
	window.Press("esc")
	window.See("wake it", "❯ never mind")
	identityOnly(world, live.ID, "parked")

	window.Press("enter", "ctrl+u", "left", "shift+tab", "ctrl+d", "ctrl+d", "ctrl+o")
	wakingMust(t, os.Remove(gate))
	safetyAwake(world, window)
	window.Ask("here")
	window.See("manual mode on")
	lastTurn(t, world, 2)
}

func TestAPasteAtAParkedPaneIsOnePasteThoughItsMarkerIsCut(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := parkedWith(world, "")
	window.Type("\x1b[2")
	time.Sleep(120 * time.Millisecond) // the gap of a slow link, not a wait
	window.Type("00~one\rtwo\x1b[201~")
	safetyAwake(world, window)
	window.Press("enter")
	if got := lastTurn(t, world, 2).Prompt; got != "one\ntwo" {
		t.Errorf("the model got %q", got)
	}
}

func TestAnImageDroppedOnAWakingPaneIsAttached(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := parkedWith(world, "")
	picture := world.Box.Path("picture.png")
	window.SavePNG(picture)
	window.Type("what is ")
	window.Paste(picture)
	window.Type("?\r")
	if turn := lastTurn(t, world, 2); !strings.Contains(string(turn.Body), `"type":"image"`) || !strings.Contains(turn.Text, "what is [Image #1]") {
		t.Errorf("the model got %q", turn.Text)
	}
}

func TestACommandTypedAtAParkedPaneRuns(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := parkedWith(world, "")
	window.Type("/park again\r")
	world.WaitSession(func(s story.Session) bool { return s.State == "parked" && s.Note == "again" })
	lastTurn(t, world, 1)
}

func TestTypingRightThroughAParkAndAWake(t *testing.T) {
	t.Parallel()
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		window.Type("so\x1cP") // the park begins before the text shows

		// The keys go on until after the wake has ended.
		typing, stop := context.WithCancel(t.Context())
		all := make(chan string, 1)
		go func() {
			typed := "so"
			for n := 0; typing.Err() == nil; n++ {
				for _, key := range fmt.Sprintf(" %d  x", n) {
					window.Type(string(key))
					typed += string(key)
					time.Sleep(12 * time.Millisecond) // the pace of the keys, not a wait
				}
			}
			all <- typed
		}()
		defer stop()
		world.WaitSession(func(s story.Session) bool { return s.PID != live.PID && s.State == "idle" })
		window.SeeNo("Waking")
		window.See("❯ so 0  x")
		stop()
		typed := <-all
		window.Submit(" end")
		if sent := lastTurn(t, world, 2).Prompt; sent != typed+" end" {
			t.Fatalf("the model got\n%q, not\n%q", sent, typed+" end")
		}
	})
}

func TestTypingAheadNeverAnswersADialog(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := parkedWith(world, "")
	// The folder is no longer trusted.
	world.WriteFile(".claude.json", `{"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true,"theme":"dark"}`)

	window.Type("1\r")
	world.Until("the dialog", func() bool {
		window.Press("enter") // a user who goes on typing, which keeps the keyboard from it
		return window.Screen().Shows("asks something first", "not sent", "trust this folder")
	})
	window.Type("2\r")
	window.Sync()
	if strings.Contains(world.ReadFile(".claude.json"), `"hasTrustDialogAccepted": true`) {
		t.Fatal("the dialog was answered")
	}
	// Only a pause in the typing gives the dialog the keyboard.
	window.See("Answer Claude Code now")
	window.Press("down")
	window.See("❯ Yes, I trust")
	window.Press("enter")
	window.See("You said: hello", "❯ 1", "  2", "was not sent")
	lastTurn(t, world, 1)
}

func TestRowKeysAndYankAtAParkedPaneDoWhatTheyDoInClaudeCode(t *testing.T) {
	t.Parallel()
	draft, keys := strings.Repeat("a bc def ", 20), []string{"x", "ctrl+u", "1", "home", "2", "ctrl+a", "3", "end", "ctrl+y", "ctrl+e", "4"}
	world, gate := gatedClaude(t, story.New(t))
	window, live := safetyStart(world)
	window.Type(draft)
	for _, key := range keys {
		before := window.Screen()
		window.Press(key)
		world.Until(key+" to show", func() bool { return window.Screen().BeforeCursor() != before.BeforeCursor() })
	}
	window.Press("enter")
	want := lastTurn(t, world, 2).Prompt

	window.See("You said: 3a")
	safetyWaitBlockers(world)
	window.Type(draft)
	safetyPark(world, window, live.ID)
	world.WriteFile(gate, "")
	window.Press(append(keys, "enter")...)
	window.See("Waking")
	wakingMust(t, os.Remove(gate))
	if got := lastTurn(t, world, 3).Prompt; got != want {
		t.Errorf("the model got\n%q, and from a live pane\n%q", got, want)
	}
}

func TestTheListOfShortcutsIsNotShellMode(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	window.Type("?")
	window.See("! for shell mode")
	safetyPark(world, window, live.ID)
	window.Type("touch up the readme\r")
	window.See("You said: touch up the readme")
}

func TestAWrappersQuestionShowsAtAWake(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world = world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "wrapper", `if [ -e ~/locked ]; then printf 'Passphrase: '; read -r _; fi; exec claude "$@"`))
	window, live := parkedWith(world, "unsent")
	world.WriteFile("locked", "")
	window.Press("enter")
	window.See("Passphrase:", "Answer Claude Code now")
	window.Type("sesame\r")
	safetyAwake(world, window)
	window.See("❯ unsent")
	safetyPark(world, window, live.ID)
	if paths := stored(t, world, "sesame"); len(paths) > 0 {
		t.Errorf("the answer is in %v", paths)
	}
}

func TestEscInterruptsALineThatWasTypedAhead(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	gate := api.NewGate()
	world.API.On("long job", api.Say("Under way.").HeldBy(gate))
	window, _ := parkedWith(world, "")
	window.Type("long job\r")
	world.WaitHeld(gate)
	window.Press("esc")
	world.WaitState("idle", "done")
	window.SeeNo("esc to interrupt")
}
