package main_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/procmem"
)

// These are stories of a session that is the same under parkmux, and after a wake.

var randomIDs = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|id=\\?"[^"]*"`)

func withoutIDs(text string) string { return randomIDs.ReplaceAllString(text, "") }

func TestRequestsAreThoseOfBareClaudeAlsoAfterAWake(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		bare := world.OpenClaude()
		bare.WaitPrompt()
		bare.Ask("hello")
		old := world.WaitState("idle")
		bare.Ask("second")
		world.WaitState("idle")
		bare.Submit("/exit")
		bare.WaitExit()
		bare = world.OpenClaude("--resume", old.ID)
		bare.WaitPrompt()
		bare.Ask("third")
		bare.Terminal.Close()
		world.WaitProcesses("claude", 0)

		window, live := safetyStart(world)
		window.Ask("second")
		safetyWaitBlockers(world)
		window.Submit("/park")
		window.See("Parked.")
		window.Type("third\r")
		window.See("You said: third")
		turns := world.WaitTurns(6)
		for i, ours := range turns[3:] {
			got, want := requestLines(t, ours), requestLines(t, turns[i])
			for n := range max(len(got), len(want)) {
				if n >= min(len(got), len(want)) || got[n] != want[n] {
					t.Fatalf("turn %d of %s differs at line %d:\n%.900q\nbare:\n%.900q", i+1, live.ID, n, got[min(n, len(got)):], want[min(n, len(want)):])
				}
			}
		}
	}, story.Config("[naming]\nenabled = false"))
}

func requestLines(t *testing.T, r api.Request) []string {
	var body map[string]json.RawMessage
	wakingMust(t, json.Unmarshal(r.Body, &body))
	body["betas"], _ = json.Marshal(r.Header.Get("anthropic-beta"))
	text, err := json.MarshalIndent(body, "", "")
	wakingMust(t, err)
	return strings.Split(strings.ReplaceAll(withoutIDs(string(text)), `\n`, "\n"), "\n")
}

func TestAWakeKeepsTheModelThatTheUserChoseAndNotACommands(t *testing.T) {
	t.Parallel()
	inEach(t, append([]setUp{withoutMod[0]}, releases...), func(t *testing.T, world *story.World) {
		world.WriteFile(".claude/commands/quick.md", "---\nmodel: haiku\neffort: low\n---\nBe quick.\n")
		window, live := safetyStart(world)
		window.Submit("/quick")
		if borrowed := lastTurn(t, world, 2); !strings.Contains(borrowed.Model, "haiku") {
			t.Fatalf("the command ran on %s", borrowed.Model)
		}
		window.See("You said: Be quick")
		safetyWaitBlockers(world)
		safetyPark(world, window, live.ID)
		window.Type("again\r")
		if first, again := world.API.Turns()[0], lastTurn(t, world, 3); again.Model != first.Model || again.Effort != first.Effort {
			t.Errorf("it began on %s at %q, and woke on %s at %q", first.Model, first.Effort, again.Model, again.Effort)
		}
	})
}

func TestAWakeKeepsFastModeAndUltracode(t *testing.T) {
	t.Parallel()
	for command, c := range map[string]struct{ confirmed, sent string }{
		"/fast on":          {"Fast mode ON", `"speed":"fast"`},
		"/effort ultracode": {"ltracode", "ltracode"},
	} {
		t.Run(command[1:], func(t *testing.T) {
			t.Parallel()
			// With this setting, fast mode lasts for one process.
			world := story.New(t, story.Env("CLAUDE_CODE_SKIP_FAST_MODE_ORG_CHECK", "1"), story.Settings(`{"fastModePerSessionOptIn":true}`))
			window := world.Open()
			window.WaitPrompt()
			window.Submit(command)
			window.SeeMatch(`⎿.*` + c.confirmed)
			window.Submit("hello")
			world.WaitTurns(1)
			live := safetyWaitBlockers(world)
			parkAndWake(world, window, live.ID)
			window.Submit("again")
			before, after := world.API.Turns()[0], lastTurn(t, world, 2)
			if !strings.Contains(string(after.Body), c.sent) || after.Model != before.Model || after.Effort != before.Effort {
				t.Errorf("it was on %s at %q, and woke on %s at %q, perhaps without %s", before.Model, before.Effort, after.Model, after.Effort, c.sent)
			}
			if record := safetyRecord(t, world, live.ID); record.Fast != "on" && record.Ultracode != "on" {
				t.Errorf("the woken session is %+v", record)
			}
		})
	}
}

// rewindLastTurn undoes the turn of the prompt "undone", and empties the box.
func rewindLastTurn(world *story.World, window *story.Window) {
	window.Ask("undone")
	safetyWaitBlockers(world)
	window.Submit("/rewind")
	window.See("(current)")
	window.Press("up")
	window.SeeMatch(`❯ undone[^─]*\(current\)`)
	window.Press("enter")
	window.Answer("Restore conversation", "enter")
	window.SeeNo("You said: undone")
	window.See("❯ undone")
	window.Press("ctrl+u")
	window.SeeNo("undone")
}

func TestARewindOutlivesAParkAndACrash(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	rewindLastTurn(world, window)
	safetyWaitBlockers(world)
	safetyPark(world, window, live.ID)
	window = crash(t, world, window, safetyWake(world, window))
	window.Ask("instead")
	if sent := lastTurn(t, world, 3).Text; strings.Contains(sent, "undone") || !strings.Contains(sent, "You said: hello") {
		t.Errorf("the model got:\n%s", sent)
	}
}

func TestARewindThatAWakeCouldNotRepeatStopsAPark(t *testing.T) {
	t.Parallel()
	inEach(t, []setUp{releases[1], withoutMod[0]}, func(t *testing.T, world *story.World) {
		window, _ := safetyStart(world)
		rewindLastTurn(world, window)
		safetyRefused(t, world, "unsaved")
		window.Ask("instead")
		safetyWaitBlockers(world)
	})
}

func TestTheNoteSaysThatTheBashToolIsBackInTheSessionsFolder(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.WriteFile(filepath.Join(world.Dir, ".worktrees/feat/file"), "")
	window, live := safetyStart(world, "--allowedTools=Bash")
	window.Submit("run: cd .worktrees/feat")
	window.See("Done:")
	safetyWaitBlockers(world)
	safetyPark(world, window, live.ID)
	window.Press("enter")
	window.See("The Bash tool was in ~/app/.worktrees/feat, and now starts in ~/app")
}

func TestACrashJustAfterShiftTabNeverLoosensTheModeWhateverTheStatusLine(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	status := safetyScript(t, world, "status", `printf '⏵⏵ accept edits on\n──────\n❯ bypass permissions on\n'`)
	wakingMust(t, world.Box.AddSettings(`{"statusLine":{"type":"command","command":"`+status+`"}}`))
	window, live := safetyStart(world, "--permission-mode", "acceptEdits")
	window.See("❯ bypass permissions on")
	window.Press("shift+tab")
	window.See("plan mode on")
	window = crash(t, world, window, live)
	window.See("plan mode on")
	parkAndWake(world, window, live.ID)
	window.See("plan mode on")
}

func TestTheUsersOwnCommandsKeepTheirNames(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		world.WriteFile(".claude/commands/save.md", "Commit my work.\n")
		world.WriteFile(".claude/skills/park/SKILL.md", "---\nname: park\ndescription: Find a space\n---\nPark my car.\n")
		window, live := safetyStart(world)
		window.Submit("/save")
		window.See("You said: Commit my work.")
		safetyWaitBlockers(world)
		window.Submit("/park")
		if sent := lastTurn(t, world, 3).Text; !strings.Contains(sent, "Park my car.") || safetyWaitBlockers(world).PID != live.PID {
			t.Errorf("the model got %q", sent)
		}
	})
}

func TestASessionGetsTheTitleThatBareClaudeGives(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.API.OnTitle("Repair the retry path")
	window := world.Open()
	window.WaitPrompt()
	for _, prompt := range []string{"hi", "ok"} {
		window.Ask(prompt)
		safetyWaitBlockers(world)
	}
	world.Until("the model's name to be ready", func() bool { return world.Run("why", "retry-path").Status == 0 })
	for _, prompt := range []string{"please fix the retry path in the client", "and then add a test for the timeout"} {
		window.Ask(prompt)
		safetyWaitBlockers(world)
	}
	world.WaitSession(func(s story.Session) bool { return s.Title == "Repair the retry path" })
}

func TestAPromptThatTheUsersHookBlocksIsNeverATitleAndNeverStored(t *testing.T) {
	t.Parallel()
	const secret = "sk-made-up"
	world := story.New(t, story.Settings(`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command",
		"command":"! grep -q sk-made || { echo no secrets >&2; exit 2; }"}]}]}}`))
	window := world.Open()
	window.WaitPrompt()
	window.Submit("my key is " + secret)
	window.See("no secrets")
	window.Press("ctrl+u")
	window.Ask("hello")
	live := safetyWaitBlockers(world)
	safetyPark(world, window, live.ID)
	if live.Title != "hello" {
		t.Errorf("the title is %q", live.Title)
	}
	wakingMust(t, filepath.WalkDir(world.Box.Path(safetyStore), func(path string, _ fs.DirEntry, _ error) error {
		// The kept transcript is Claude Code's own file, under a second name.
		if data, _ := os.ReadFile(path); strings.Contains(string(data), secret) && filepath.Base(path) != "transcript.jsonl" {
			t.Errorf("%s has it", path)
		}
		return nil
	}))
}

func TestCheckSaysWhyTheModCannotLoad(t *testing.T) {
	t.Parallel()
	for want, option := range map[string]story.Option{
		"loads mods":           story.Settings(`{}`),
		"disableAllHooks":      story.Settings(`{"disableAllHooks":true}`),
		"disableSideloadFlags": story.Managed(`{"disableSideloadFlags":true}`),
		"switched mods off":    story.ModsSwitchedOff(),
	} {
		report := story.New(t, option).MustRun("check")
		if !strings.Contains(report, want) || strings.Contains(report, "use the park key") == (want == "loads mods") {
			t.Errorf("for %q, check says:\n%s", want, report)
		}
	}
}

func TestATraceHasEventsAndNoText(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := parkedWith(world, "private words")
	shown := world.MustRun("why", live.ID, "--trace")
	window.Prefix("q")
	window.WaitExit()
	for _, trace := range []string{shown, world.MustRun("why", "--trace", live.ID)} {
		if !strings.Contains(trace, "Asked Park") || !strings.Contains(trace, "StopTree") || regexp.MustCompile(`private|hello|/`).MatchString(trace) {
			t.Errorf("the trace is:\n%s", trace)
		}
	}
}

func TestAWrapperThatForcesAModeDoesNotLoosenAWake(t *testing.T) {
	t.Parallel()
	inEach(t, releases, func(t *testing.T, world *story.World) {
		world = world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "wrapper", `exec claude --dangerously-skip-permissions "$@"`))
		window, live := safetyStart(world)
		for _, mode := range []string{"auto mode on", "? for shortcuts", "accept edits on", "plan mode on"} {
			window.Press("shift+tab")
			window.See(mode)
		}
		safetyPark(world, window, live.ID)
		window.Type("go on\r")
		window.See("You said: go on", "plan mode on")
		if !strings.Contains(lastTurn(t, world, 2).Text, "Plan mode is active") {
			t.Error("the prompt was sent in another mode")
		}
	}, story.Env("IS_SANDBOX", "1"), story.Settings(`{"skipDangerousModePermissionPrompt":true}`))
}

func TestAShellCommandAfterARewindOutlivesAPark(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world)
	rewindLastTurn(world, window)
	window.Type("!")
	window.See("shell mode")
	window.Submit("echo ran$((6*7))")
	window.See("You said: <bash-stdout>ran42")
	safetyWaitBlockers(world)
	safetyPark(world, window, live.ID)
	window.Type("instead\r")
	if sent := lastTurn(t, world, 4).Text; strings.Contains(sent, "undone") || !strings.Contains(sent, "ran42") {
		t.Errorf("the model got:\n%s", sent)
	}
}

func TestThinkingThatWasSwitchedOffStaysOff(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := safetyStart(world, "--model=claude-sonnet-4-5")
	window.Press("alt+t")
	window.See("❯ 1. On")
	window.Press("down")
	window.See("❯ 2. Off")
	window.Answer("Turn thinking on or off", "enter")
	window.See("Change thinking mode?")
	window.Answer("Change thinking mode?", "enter")
	window.See("Thinking off")
	parkAndWake(world, window, live.ID)
	window.Ask("again")
	if !bytes.Contains(lastTurn(t, world, 2).Body, []byte(`"thinking":{"type":"disabled"`)) {
		t.Error("it thinks again")
	}
}

func TestAFolderThatWasTakenAwayStaysAway(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	extra := world.Repo("extra")
	window, live := safetyStart(world, "--add-dir="+extra)
	path := transcriptOf(t, world, live.ID)
	// This is the row that /permissions writes.
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	wakingMust(t, err)
	_, err = fmt.Fprintf(file, `{"type":"user","message":{"role":"user","content":"<local-command-stdout>Removed directory \u001b[1m%s\u001b[22m from workspace</local-command-stdout>"}}`+"\n", extra)
	wakingMust(t, errors.Join(err, file.Close()))
	safetyPark(world, window, live.ID)
	woken, err := procmem.Find(safetyWake(world, window).PID)
	wakingMust(t, err)
	if args, err := woken.Args(); err != nil || slices.Contains(args, "--add-dir="+extra) {
		t.Errorf("it runs as %q, %v", args, err)
	}
}
