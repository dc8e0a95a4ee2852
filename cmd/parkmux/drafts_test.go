package main_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestADraftComesBackExactly(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]story.Option{
		"fullscreen": {story.Using(story.Fullscreen), story.Settings(`{"externalEditorContext":true}`)},
		"classic":    {story.Using(story.Classic), story.Settings(`{"editorMode":"vim"}`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t, options...)
			// Only an editor can put a tab in the prompt.
			editor := safetyScript(t, world, "my-editor", `printf '\tfrom my editor' >> "$1"`)
			window, live := safetyStart(world.With("VISUAL=" + editor))
			long := strings.Repeat(" a long line of 漢字, pasted\n", 400) + "its end"
			window.Type("  first")
			window.See("first")
			window.Paste(long)
			window.See("[Pasted text")
			window.Press("ctrl+g")
			window.See("from my editor")
			window.WaitPrompt()
			draft := "  first" + long + "\tfrom my editor"
			if name == "classic" {
				window.Press("esc")
				window.SeeNo("INSERT")
			}
			parkWith := func(draft string) {
				t.Helper()
				safetyPark(world, window, live.ID)
				if stored := world.ReadFile(safetyFile(live.ID, "draft")); stored != draft {
					t.Fatalf("the draft has %d bytes, not %d: %.40q…%q", len(stored), len(draft), stored, stored[max(0, len(stored)-40):])
				}
			}
			parkWith(draft)
			safetyWake(world, window)
			parkWith(draft)
			safetyWake(world, window)
			if turns := world.API.Turns(); len(turns) != 1 {
				t.Fatalf("the draft was submitted: %d turns", len(turns))
			}
			window.Press("enter")
			if sent := world.WaitTurns(2)[1].Text; !strings.Contains(sent, strings.TrimSpace(draft)) {
				t.Errorf("the model got %d bytes, which lack the draft", len(sent))
			}

			safetyWaitBlockers(world)
			window.Type("a line")
			window.See("❯ a line")
			x, _ := window.Find("a line")
			window.Press("ctrl+j")
			world.Until("a new line", func() bool { return window.Screen().Cursor.X == x })
			parkWith("a line\n")
			window.Type("and more ")
			safetyAwake(world, window)
			parkWith("a line\nand more ")
		})
	}
}

func TestADraftThatCannotBeSavedStopsAPark(t *testing.T) {
	t.Parallel()
	safetyInEachRelease(t, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		window.Type("!")
		safetyRefused(t, world, "draft")
		window.Press("backspace")
		safetyWaitBlockers(world)

		window.Type("for later")
		window.See("❯ for later")
		window.Press("ctrl+s")
		window.SeeNo("❯ for later")
		safetyRefused(t, world, "draft")
		window.Press("ctrl+s")
		window.See("❯ for later")
		safetyWaitBlockers(world)
		safetyPark(world, window, live.ID)
		safetyWake(world, window)
		window.See("❯ for later")

		window.SavePNG(world.Box.Path("picture.png"))
		window.Paste(world.Box.Path("picture.png"))
		window.See("[Image #")
		safetyRefused(t, world, "draft")
	})
}

func TestAnEditorInTheSettingsIsNeverOpenedByAPark(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Using(story.Classic))
	editor := safetyScript(t, world, "my-editor", `printf ' edited' >> "$1"`)
	if err := world.Box.AddSettings(`{"env":{"VISUAL":"` + editor + `"}}`); err != nil {
		t.Fatal(err)
	}
	window, live := safetyStart(world)
	window.Submit("/park")
	window.See("Parked.")
	safetyWake(world, window)
	window.Type("unsent")
	safetyRefused(t, world, "draft")
	world.MustRun("park", "--force", live.ID)
	window.See("Parked.")
	window.Type(" words")
	window.See("❯ unsent words")
	safetyAwake(world, window)
	window.Press("ctrl+g")
	window.See("❯ unsent words edited")
}

func TestTypingRightThroughAParkAndAWake(t *testing.T) {
	t.Parallel()
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		t.Parallel()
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
		if sent := world.WaitTurns(2)[1].Prompt; !strings.Contains(sent, typed+" end") {
			t.Fatalf("the model got\n%q, not\n%q", sent, typed+" end")
		}

		safetyWaitBlockers(world)
		safetyPark(world, window, live.ID)
		window.Type(" \rnot yet\r\r")
		window.See("❯  not yet")
		safetyAwake(world, window)
		window.Submit(", now")
		if turns := world.WaitTurns(3); strings.TrimSpace(turns[2].Prompt) != "not yet, now" {
			t.Errorf("the model got %q", turns[2].Prompt)
		}

		safetyWaitBlockers(world)
		safetyPark(world, window, live.ID)
		window.Type("/par") // this opens a menu, which is no dialog
		safetyAwake(world, window)
		window.Submit("k again")
		world.WaitSession(func(s story.Session) bool { return s.State == "parked" && s.Note == "again" })
	})
}

func TestTypingDoesNotAnswerADialogOnWaking(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	safetyPark(world, window, live.ID)
	world.WriteFile(".claude.json", `{"hasCompletedOnboarding":true,"theme":"dark"}`) // the folder is no longer trusted

	window.Type("1")
	world.Until("the dialog", func() bool {
		window.Press("enter")
		return window.Screen().Shows("asks something first", "trust this folder")
	})
	window.Type("2\r")
	if strings.Contains(world.ReadFile(".claude.json"), `"hasTrustDialogAccepted": true`) {
		t.Fatal("the dialog was answered")
	}
	// A key reaches a dialog only after a pause in the typing.
	answer := func(key string, answered func(outer.Screen) bool) {
		pressed := time.Now()
		world.Until("the dialog to take "+key, func() bool {
			done := answered(window.Screen())
			if !done && time.Since(pressed) > 1200*time.Millisecond {
				window.Press(key)
				pressed = time.Now()
			}
			return done
		})
	}
	answer("down", func(s outer.Screen) bool { return s.Shows("❯ Yes, I trust") })
	window.Press("enter")
	window.See("Make auto mode") // this one comes just after the prompt
	answer("esc", func(s outer.Screen) bool { return !s.Shows("Make auto mode") })
	window.See("You said: hello", "❯ 12")
	if turns := world.API.Turns(); len(turns) != 1 {
		t.Errorf("%d turns", len(turns))
	}
}

func TestASessionWithNoPromptYetIsKeptOnlyForItsDraft(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	window.WaitPrompt()
	window.Type("my first words")
	window.See("❯ my first words")
	live := safetyWaitBlockers(world, "unsaved")
	window.Prefix("q")
	window.WaitExit()

	window = world.Open("wake", live.ID)
	window.See("❯ my first words")
	safetyAwake(world, window)
	window.Press("ctrl+u")
	window.SeeNo("❯ my first words")
	world.MustRun("park", "--force", live.ID)
	if sessions := world.List(); len(sessions) != 0 {
		t.Errorf("listed %+v", sessions)
	}
}
