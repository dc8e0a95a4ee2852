package main_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// stored returns the files of the store that hold a text.
func stored(t *testing.T, world *story.World, text string) (paths []string) {
	t.Helper()
	_ = filepath.WalkDir(world.Box.Path(safetyStore), func(path string, entry fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path) // it may be a folder, or just have gone
		if screen, err := vt.Restore(data, vt.Options{}); err == nil {
			data = []byte(screen.ScreenText())
		}
		if bytes.Contains(data, []byte(text)) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// leaveParked parks a session that has had one turn, and closes its window.
func leaveParked(world *story.World, args ...string) story.Session {
	window, live := safetyStart(world, args...)
	window.Prefix("q")
	window.WaitExit()
	return live
}

func TestASessionHasARecordHoweverItsFirstWorkBegan(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]string{"a command": "/review", "shell mode": "!sleep 1000"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			world := story.New(t)
			world.WriteFile(".claude/commands/review.md", "look it over")
			gate := api.NewGate()
			world.API.On("look it over", api.Say("Looking.").HeldBy(gate))
			window := world.Open()
			window.WaitPrompt()
			if command, shell := strings.CutPrefix(first, "!"); shell {
				window.Type("!")
				window.See("shell mode")
				window.Submit(command)
				world.WaitProcesses("sleep", 1)
			} else {
				window.Submit(first)
				world.WaitHeld(gate)
			}
			live := world.WaitSession(func(s story.Session) bool { return s.State == "working" })
			signalClaude(t, live, syscall.SIGKILL)
			window.WaitExit()
			if list := world.List(); len(list) != 1 || list[0].State != "interrupted" {
				t.Errorf("the list is %+v", list)
			}
		})
	}
}

func TestANoteAndAPinOutliveARunThatParkmuxDoesNotHost(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	live := leaveParked(world)
	world.MustRun("park", live.ID, "--note", "check the timeout")
	world.MustRun("pin", live.ID)
	world.MustRun("-c", "-p", "status?")
	outside := world.OpenClaude("--resume", live.ID)
	outside.WaitPrompt()
	outside.Ask("by hand")
	beside := world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "idle", "exec cat")).Open()
	beside.See("outside")
	outside.Submit("/exit")
	outside.WaitExit()
	if s := world.WaitState("parked"); s.ID != live.ID || s.Note != "check the timeout" || !s.Pinned {
		t.Errorf("it is listed as %+v", s)
	}
	world.Open("wake", live.ID).See("You said: by hand", "check the timeout")
}

func TestOnlyACleanUpByAgeIsUndone(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window, live := parkedWith(world, "")
	transcript := safetyRecord(t, world, live.ID).Transcript
	remove := func(age time.Duration) {
		t.Helper()
		world.Until("the copy", func() bool { return len(stored(t, world, `"content":"hello"`)) > 0 })
		wakingMust(t, os.Chtimes(transcript, time.Time{}, time.Now().Add(-age)))
		wakingMust(t, os.Remove(transcript))
	}
	remove(31 * 24 * time.Hour)
	window.Type("again\r")
	window.See("You said: again")
	if turn := lastTurn(t, world, 2); !strings.Contains(turn.Text, "You said: hello") {
		t.Errorf("the conversation is lost:\n%s", turn.Text)
	}

	safetyWaitBlockers(world)
	safetyPark(world, window, live.ID)
	remove(time.Hour)
	window.Type("a new thought")
	window.See("Its conversation has been deleted.")
	window.SeeNo("You said")
	world.Until("the text to leave the store", func() bool { return len(stored(t, world, "hello")) == 0 })
	window.Click("Start afresh")
	safetyAwake(world, window)
	window.See("❯ a new thought")
	window.Press("enter")
	if turn := lastTurn(t, world, 3); strings.Contains(turn.Text, "hello") {
		t.Errorf("the conversation is back:\n%s", turn.Text)
	}
}

func TestNoCopyIsKeptWhereAnOrganizationSetsTheAge(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Managed(`{"cleanupPeriodDays":7}`))
	live := leaveParked(world)
	if copies := stored(t, world, `"content":"hello"`); len(copies) > 0 {
		t.Errorf("the transcript is in %v", copies)
	}
	wakingMust(t, os.Remove(safetyRecord(t, world, live.ID).Transcript))
	if list := world.List(); len(list) > 0 {
		t.Errorf("the list is %+v", list)
	}
}

func TestWhatIsRedactedByHandLeavesTheStore(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	live := leaveParked(world)
	world.RunCommand(world.Command("sed", "-i.old", "s/hello/XXXXX/g", safetyRecord(t, world, live.ID).Transcript))
	world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "idle", "exec cat")).Open()
	world.Until("the text to leave the store", func() bool { return len(stored(t, world, "hello")) == 0 })
	world.Open("wake", live.ID).See("You said: XXXXX")
}

func TestPurgeAlsoRemovesWhatParkmuxKeeps(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	other := world.Repo("other")
	live := leaveParked(world)
	seedParked(t, world, store.Record{Title: "elsewhere", Dir: other})
	if report := world.MustRun("check"); !regexp.MustCompile(`size is .*B, besides .*B`).MatchString(report) {
		t.Errorf("check says:\n%s", report)
	}
	if world.MustRun("purge", "--dry-run", world.Dir); len(world.List()) != 2 {
		t.Fatal("a dry run has deleted something")
	}
	world.MustRun("purge", "-y", world.Dir)
	if list, left := world.List(), stored(t, world, "hello"); len(list) != 1 || list[0].Title != "elsewhere" || len(left) > 0 {
		t.Errorf("the list is %+v, and the text is in %v", list, left)
	}
	if result := world.Run("-p", "--resume", live.ID, "again"); result.Status == 0 {
		t.Errorf("it can still be resumed: %+v", result)
	}
}

func TestSecretsInFlagsStayOffTheDisk(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	const secret = "sk-made-up"
	window, live := safetyStart(world, "--settings", `{"env":{"MY_TOKEN":"`+secret+`"},"permissions":{"allow":["Bash"]}}`,
		"--mcp-config", `{"mcpServers":{"db":{"command":"true","args":["postgres://me:`+secret+`@db"]}}}`)
	hasToken := func(answer string) {
		t.Helper()
		safetyAwake(world, window)
		window.Submit(`run: echo "token is ${#MY_TOKEN} long"`)
		window.See("Done: token is " + answer + " long")
		safetyWaitBlockers(world)
	}
	// They move with the pane, and so are there for a wake in its new window.
	window = world.Open("wake", "--force", live.ID)
	window.See("You said: hello")
	safetyPark(world, window, live.ID)
	window.Press("enter")
	hasToken("10")
	window.Prefix("q")
	window.WaitExit()
	if paths := stored(t, world, secret); len(paths) > 0 {
		t.Errorf("the secret is in %v", paths)
	}

	window = world.Open("wake", live.ID)
	window.See("may be secret", "MY_TOKEN")
	window.Click("Wake without it")
	hasToken("0")
}

func TestSecretsThatTheFirstReleaseStoredGoAtTheNextSave(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	seedParked(t, world, store.Record{Title: "old", Flags: []string{`--settings={"env":{"MY_TOKEN":"sk-made-up"},"model":"opus"}`}})
	world.MustRun("pin", "old")
	if left, kept := stored(t, world, "sk-made-up"), stored(t, world, "opus"); len(left) > 0 || len(kept) != 1 {
		t.Errorf("the secret is in %v, and the other setting in %v", left, kept)
	}
}

func TestAPromptThatWasSentAsItsWindowDiedIsNoDraft(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	live := leaveParked(world)
	// This is the store as it was just before the Enter.
	record := safetyRecord(t, world, live.ID)
	record.Live, record.Reason, record.LastPrompt = true, "", ""
	encoded, err := json.Marshal(record)
	wakingMust(t, err)
	world.WriteFile(safetyFile(live.ID, "record.json"), string(encoded))
	world.WriteFile(safetyFile(live.ID, "draft"), "hello")

	window := world.Open("wake", live.ID)
	safetyAwake(world, window)
	window.Type("next")
	window.See("❯ next")
}

func TestATranscriptRedactedWhileItsSessionRunsLeavesNothingInTheStore(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	window, live := safetyStart(world)
	window.Ask("zebra")
	window.Ask("third")
	safetyWaitBlockers(world)
	path := transcriptOf(t, world, live.ID)
	world.WriteFile(path+".new", strings.ReplaceAll(world.ReadFile(path), "zebra", "XXXXX"))
	wakingMust(t, os.Rename(path+".new", path))
	safetyPark(world, window, live.ID)
	world.Until("the text to leave the store", func() bool { return len(stored(t, world, "zebra")) == 0 })
}

func TestANameThatComesLateDoesNotBringAForgottenSessionBack(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	gate := api.NewGate()
	world.API.Handle(func(r api.Request) (api.Reply, bool) {
		return api.Structured(api.Fields{"name": "retry-path"}).HeldBy(gate), r.Kind == api.SideCall && len(r.Results) == 0
	})
	window, live := safetyStart(world)
	window.Ask("zebra")
	world.WaitHeld(gate)
	safetyPark(world, window, live.ID)
	world.MustRun("forget", live.ID)
	gate.Release()
	world.WaitProcesses("claude", 0)
	window.Prefix("q")
	window.WaitExit()
	if paths := stored(t, world, "zebra"); len(paths) > 0 {
		t.Errorf("it is back in %v", paths)
	}
}

func TestASessionThatWasPurgedWhileItRanLeavesNothingOnceItStops(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	window, live := safetyStart(world)
	window.Ask("zebra")
	safetyWaitBlockers(world)
	transcriptOf(t, world, live.ID)
	world.MustRun("purge", "-y", ".")
	window.Terminal.HangUp()
	world.WaitProcesses("parkmux", 0)
	world.With("PARKMUX_CLAUDE=" + safetyScript(t, world, "idle", "exec cat")).Open()
	world.Until("the reply to leave the store", func() bool { return len(stored(t, world, "You said")) == 0 })
}
