package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

// These are stories of a draft that outlives its process.

func numberedLines(n int) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	return lines
}

// parkAndWake does both twice, since the second time the draft has come from the store.
func parkAndWake(world *story.World, window *story.Window, id string) {
	for range 2 {
		safetyPark(world, window, id)
		safetyWake(world, window)
	}
}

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
			editor := safetyScript(t, world, "my-editor", `printf '\tfrom my editor\n\nend' >> "$1"`)
			window, live := safetyStart(world.With("VISUAL=" + editor))
			long := strings.Repeat(" a long line of 漢字, pasted\n", 400) + "its end"
			window.Type("first 👩‍👩‍👧")
			window.See("first")
			window.Paste(long)
			window.See("[Pasted text")
			window.Press("ctrl+g")
			window.See("from my editor")
			window.WaitPrompt()
			if name == "classic" {
				window.Press("esc")
				window.SeeNo("INSERT")
			}
			parkAndWake(world, window, live.ID)
			lastTurn(t, world, 1)
			window.Press("enter")
			sent := lastTurn(t, world, 2).Text
			if !strings.Contains(sent, "first 👩‍👩‍👧") || !strings.Contains(sent, long) || !strings.Contains(sent, "\tfrom my editor\n\nend") {
				t.Errorf("the model got %d bytes, which end in %q", len(sent), sent[len(sent)-200:])
			}
		})
	}
}

func TestADraftIsParkedWhateverTheEditorTheKeysAndTheStore(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	opened := world.Box.Path("opened")
	for _, editor := range []string{"code", "vi"} {
		safetyScript(t, world, filepath.Join(world.Box.Bin, editor), "touch "+opened)
	}
	world.WriteFile(".claude/keybindings.json", `{"bindings":[{"context":"Chat","bindings":{"ctrl+g":null}}]}`)
	world = world.With("XDG_STATE_HOME=" + world.Box.Path("my state"))
	window, live := safetyStart(world)
	window.Type("unsent")
	window.See("❯ unsent")
	window.Press("ctrl+o")
	window.See("transcript")
	safetyPark(world, window, live.ID)
	safetyWake(world, window)

	// An upgrade may take the binary away under a running window.
	wakingMust(t, os.Remove(world.Parkmux()))
	window.Type(" words")
	window.Prefix("P")
	window.See("Parked.", "❯ unsent words")
	window.Type("!\r")
	if _, err := os.Stat(opened); lastTurn(t, world, 2).Prompt != "unsent words!" || err == nil {
		t.Errorf("the model got %q; an editor was opened: %t", lastTurn(t, world, 2).Prompt, err == nil)
	}
}

func TestAPasteIsStillAPasteAndTheCursorStays(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		pasted := strings.Join(numberedLines(30), "\n")
		compose := func() {
			window.Type("summarise: ")
			window.Paste(pasted)
			window.See("❯ summarise: [Pasted text")
			window.Type(" nw")
			window.See("] nw")
			window.Press("left")
		}
		compose()
		window.Type("o")
		window.See("] now")
		window.Press("enter")
		want := lastTurn(t, world, 2).Prompt
		safetyWaitBlockers(world)

		compose()
		parkAndWake(world, window, live.ID)
		window.Type("o")
		window.SeeMatch(`─\n.*❯.summarise: \[Pasted text #\d+ \+29 lines\] now`)
		window.Press("enter")
		if got := lastTurn(t, world, 3).Prompt; withoutIDs(got) != withoutIDs(want) {
			t.Errorf("after a wake the model got\n%s\nand before\n%s", got, want)
		}
	})
}

func TestAllOfADraftSurvivesAnyCrash(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		lines := numberedLines(40)
		for _, line := range lines[:39] {
			window.Type(line)
			window.See(line)
			window.Press("ctrl+j")
		}
		window.Type(lines[39])
		window.Sync()
		window = crash(t, world, window, live)
		window.See(lines[39])

		window.Type(" and more")
		world.Until("the draft to be stored", func() bool { return strings.HasSuffix(world.ReadFile(safetyFile(live.ID, "draft")), " and more") })
		window.Terminal.Close()
		world.WaitState("interrupted")
		window = world.Open("wake", live.ID)
		safetyAwake(world, window)
		window.Press("enter")
		if got := lastTurn(t, world, 2).Prompt; got != strings.Join(lines, "\n")+" and more" {
			t.Errorf("the model got %q", got)
		}
	})
}

func TestShellModeAndAStashComeBack(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		window.Type("for later")
		window.See("❯ for later")
		window.Press("ctrl+s")
		window.SeeNo("❯ for later")
		window.Type("!")
		window.SeeMatch(`shell mode|bash mode`)
		window.Type("echo ran$((6*7))")
		window.See("echo ran")
		parkAndWake(world, window, live.ID)
		window.Press("enter")
		window.See("ran42", "❯ for later") // a stash returns once a prompt has been sent
	})
}

func TestAnImageComesBackThoughItsFileIsGone(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		picture := world.Box.Path("my picture.png")
		window.SavePNG(picture)
		window.Type("look: ")
		window.Paste("'" + picture + "'")
		window.See("❯ look: [Image #")
		safetyPark(world, window, live.ID)
		wakingMust(t, os.Remove(picture))
		safetyWake(world, window)
		parkAndWake(world, window, live.ID)
		window.Press("enter")
		if turn := lastTurn(t, world, 2); strings.Count(string(turn.Body), `"type":"image"`) != 1 || !strings.Contains(turn.Text, "look: [Image #") {
			t.Errorf("the model got %q", turn.Prompt)
		}
	})
}

func TestADraftThatCannotBeSavedStopsAPark(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, _ := safetyStart(world)
	window.Paste(strings.Join(numberedLines(30), "\n"))
	window.See("[Pasted text")
	window.Press("enter")
	lastTurn(t, world, 2)
	safetyWaitBlockers(world)
	window.Press("up") // the history has the paste's content, and parkmux only its label
	safetyRefused(t, world, "draft")
	window.Press("ctrl+u")
	safetyWaitBlockers(world)
}

func TestWithNoModOnlyADraftThatAllShowsIsParked(t *testing.T) {
	t.Parallel()
	inEach(t, withoutMod, func(t *testing.T, world *story.World) {
		window, live := safetyStart(world)
		window.Type("one")
		window.See("❯ one")
		window.Press("ctrl+j")
		window.Type("two ")
		window.Paste(strings.Join(numberedLines(5), "\n"))
		window.See("two [Pasted text")
		parkAndWake(world, window, live.ID)
		window.Press("enter")
		if got := lastTurn(t, world, 2).Prompt; !strings.HasPrefix(got, "one\ntwo ") || !strings.Contains(got, "line 0\nline 1") {
			t.Errorf("the model got %q", got)
		}
		window.See("You said: one") // what is typed sooner is put in by parkmux, which then knows all of it
		safetyWaitBlockers(world)
		window.Type(strings.Repeat("wrapped ", 20)) // the screen cannot tell this from two lines
		safetyRefused(t, world, "draft")
	})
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

func TestADraftThatTheHistoryCoversComesBackAsTheStash(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string][]string{"up": {"up"}, "search": {"ctrl+r", "h"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t, story.Using(story.Classic))
			window, live := safetyStart(world)
			window.Type("precious")
			window.See("❯ precious")
			window.Press(keys[0])
			if name == "search" {
				window.See("search prompts")
				window.Press(keys[1])
			}
			window.SeeNo("precious")
			safetyPark(world, window, live.ID)
			safetyWake(world, window)
			window.Press("enter")
			window.See("❯ precious")
		})
	}
}

func TestAStashedCommandComesBackInShellMode(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	window.Type("!")
	window.See("shell mode")
	window.Type("echo hi")
	window.See("! echo hi")
	window.Press("ctrl+s")
	window.SeeNo("echo hi")
	parkAndWake(world, window, live.ID)
	window.Type("first\r")
	window.See("You said: first")
	window.Press("ctrl+s")
	window.See("! echo hi")
}

func TestADraftAfterALocalCommandWakes(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	window.Submit("/clear")
	window.SeeNo("You said: hello")
	world.WaitSession(func(s story.Session) bool { return s.ID != live.ID && s.State == "idle" })
	window.Type("next task")
	window.See("❯ next task")
	window.Terminal.HangUp()
	world.WaitProcesses("parkmux", 0)
	window = world.Open("restore")
	window.See("Parked.")
	window.Type("!\r")
	window.See("You said: next task!")
}
