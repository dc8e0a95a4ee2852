package main_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

const cardsDoing = "Doing: Fixing the retry path in client.go"

type cardsEntry struct {
	ID, Doing, Next, Open, Fallback string
	SavedAt                         time.Time `json:"saved_at"`
}

// cardsWait waits until the repo has one card.
func cardsWait(world *story.World) cardsEntry {
	var cards []cardsEntry
	world.Until("a card", func() bool {
		return json.Unmarshal([]byte(world.MustRun("cards", "--json")), &cards) == nil && len(cards) == 1
	})
	return cards[0]
}

func cardsCalls(world *story.World, field string) []api.Request {
	return slices.DeleteFunc(world.API.SideCalls(), func(r api.Request) bool { return !strings.Contains(string(r.Schema), `"`+field+`"`) })
}

func TestCardIsMadeOnceIdleUnlessAPromptComes(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nidle_after = '4s'\n[naming]\nenabled = false"))
	gate := api.NewGate()
	world.API.On("keep going", api.Say("Under way").HeldBy(gate))
	window := world.Open()
	live := memoryAsk(world, window, "fix the retry path")
	window.Submit("keep going")
	world.WaitHeld(gate)
	overdue := time.Now().Add(5 * time.Second)
	world.Until("the first card to be overdue", func() bool { return time.Now().After(overdue) })
	if calls := world.API.SideCalls(); len(calls) > 0 {
		t.Fatalf("a prompt did not cancel the card: %q", calls[0].Text)
	}

	gate.Release()
	card := cardsWait(world)
	if card.ID != live.ID || card.Next != api.SampleText("next") || card.Open != "none" || time.Since(card.SavedAt) > time.Minute {
		t.Errorf("card = %+v", card)
	}
	call := world.API.SideCalls()[0]
	if !strings.Contains(call.Model, "haiku") || len(call.Tools) > 1 || !strings.Contains(call.Text, "User: keep going") || len(world.API.Turns()) != 2 {
		t.Errorf("the call went to %s with tools %q and text %q", call.Model, call.Tools, call.Text)
	}
}

func TestCardIsMadeOnceANight(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.LocalHour(2), story.Config("[naming]\nenabled = false"))
	window := world.Open()
	live := memoryAsk(world, window, "one last fix")
	window.See("This is a good point to stop")
	cardsWait(world)
	window.Ask("and another")
	pressureOutlast(world, live.ID)
	if calls := len(world.API.SideCalls()); calls != 1 {
		t.Errorf("%d cards were made in one night", calls)
	}
}

func TestSaveShowsTheCardAndCallsOnlyForANewTurn(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(80, 24))
	window := world.Open()
	window.WaitPrompt()
	window.Submit("/save")
	window.See("There is nothing to save yet")
	live := memoryAsk(world, window, "fix the retry path")
	for _, command := range []string{"/save", "/save", "/save list"} {
		window.Submit(command)
		window.See(cardsDoing, "Next: Add a test for the timeout", "Open: none", "Saved just now", "claude --resume "+live.ID)
		window.Press("esc")
		window.SeeNo(cardsDoing)
	}
	if out := world.MustRun("cards"); !strings.Contains(out, cardsDoing) || !strings.Contains(out, "claude --resume "+live.ID) {
		t.Errorf("parkmux cards printed %q", out)
	}

	// The card's session is live, so no band offers it. /save still shows it.
	other := world.Open()
	other.WaitPrompt()
	other.See("Help")
	other.Submit("/save")
	other.See(cardsDoing)
	if other.Screen().Shows("Continue") || len(world.API.SideCalls()) != 1 || len(world.API.Turns()) != 1 {
		t.Errorf("%d side calls and %d turns, or a band", len(world.API.SideCalls()), len(world.API.Turns()))
	}
}

func TestQueuedCardIsMadeOnceByTheNextParkmux(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	elsewhere := world.In(world.Repo("other"))
	gate := api.NewGate()
	world.API.OnSideCall("doing", api.Structured(api.Fields{"doing": "Queued work", "next": "Go on", "open": "none", "left_off": "", "next_step": ""}).HeldBy(gate))
	window := world.Open()
	memoryAsk(world, window, "fix the retry path")
	window.Submit("/exit")
	if status := window.WaitExit(); status != 0 || len(world.API.SideCalls()) > 0 {
		t.Fatalf("status %d after %d side calls", status, len(world.API.SideCalls()))
	}

	a, b := elsewhere.Open(), world.Open()
	world.WaitHeld(gate)
	a.WaitPrompt()
	b.WaitPrompt()
	gate.Release()
	b.See("Saved just now", "Doing: Queued work")
	if calls := len(world.API.SideCalls()); calls != 1 || a.Screen().Shows("Queued work") {
		t.Errorf("%d calls, or another repo's band shows the card", calls)
	}

	// The user ended that session, so it is in no list, yet it can be resumed.
	b.Click("Resume")
	b.See("You said: fix the retry path", "↩ Queued work")
}

func TestStartBandContinues(t *testing.T) {
	t.Parallel()
	long := func(start string) string { return start + strings.Repeat(" and more", 18) + " END" }
	story.InEachRenderer(t, func(t *testing.T, world *story.World) {
		world.API.OnSideCall("doing", api.Structured(api.Fields{
			"doing": long("Fixing [red]retries"), "next": long("Testing\x1b[2J"), "open": long("Which port"), "left_off": "", "next_step": "",
		}))
		window := world.Open()
		old := memoryAsk(world, window, "fix the retry path")
		window.Prefix("P")
		cardsWait(world)
		window.Press("ctrl+c")
		window.WaitExit()

		window = world.Open()
		window.WaitPrompt()
		band := []string{"Saved just now (session " + old.ID[:7] + ")", "Doing: Fixing [red]retries", "Next: Testing", "Open: Which port", "1 parked session"}
		window.See(append(band, "Continue", "Resume", "Dismiss", "Claude Code v")...)
		window.Submit("/model")
		window.See("Select model")
		window.SeeNo("Next: Testing")
		window.Answer("Select model", "esc")
		window.See(band...)

		window.Type("y")
		window.See("❯ y")
		window.Click("Continue")
		window.See("once the prompt is empty")
		window.Press("backspace")
		prompt := world.WaitTurns(2)[1].Prompt
		if !strings.HasPrefix(prompt, "Continue where I stopped. Save card:\nDoing: Fixing [red]retries") || strings.Count(prompt, " END") != 3 {
			t.Errorf("Continue sent %q", prompt)
		}
		window.SeeNo("Dismiss")

		for _, dismiss := range []func(*story.Window){
			func(w *story.Window) { w.Prefix("N") },
			func(w *story.Window) { w.Ask("something else") },
		} {
			window = world.Open()
			window.See(band...)
			dismiss(window)
			window.SeeNo("Dismiss")
		}
	}, story.Size(80, 24))
}

func TestResumeNoteComesByAnyRoute(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Size(160, 30))
	window := world.Open()
	live := memoryAsk(world, window, "fix the retry path")
	world.WriteFile(".cache/cc-recap/"+live.ID+".json", `{"goal":"Ship retries","now":"Testing them","next":"Tag it"}`)
	window.Submit("/park mind the timeout")
	cardsWait(world)
	window.Prefix("s")
	window.Press("space")
	window.See("Note: mind the timeout", "Sample left off", "Goal: Ship retries", "Now: Testing them", "Next: Tag it")
	window.Press("esc") // closes the preview, and stays in the sidebar
	window.SeeNo("Goal: Ship retries")
	window.See("Preview")
	window.Press("enter")
	window.See("↩ Note: mind the timeout · Sample left off · Next step: Sample next step · " + live.Model)
	window.See("↩ Last time (just now): Sample left off")
	window.Type("x")
	window.SeeNo("↩")
	window.Press("backspace")
	window.Submit("/exit")
	window.WaitExit()

	for _, args := range [][]string{{"--continue"}, {"--resume", live.ID}, nil} {
		window = world.Open(args...)
		window.WaitPrompt()
		if args == nil {
			window.See("Dismiss")
			window.Submit("/resume " + live.ID)
		}
		window.See("You said: fix the retry path", "Sample left off · Next step: Sample next step")
		window.SeeNo("Dismiss")
		world.WaitState("idle")
		window.Prefix("q")
		window.WaitExit()
	}
	if calls := world.API.SideCalls(); len(calls) != 1 {
		t.Errorf("%d calls for one turn, the last of them on %q for %s", len(calls), calls[len(calls)-1].Prompt, calls[len(calls)-1].Schema)
	}
}

func TestSessionIsNamedAfterItsSecondTurn(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	named := world.Open("--name", "my own")
	named.WaitPrompt()
	named.Ask("one")
	world.WaitState("idle")
	named.Ask("two")

	window := world.Open()
	live := memoryAsk(world, window, "fix the retry path")
	window.Ask("second turn")
	world.Until("the name to work as an ID", func() bool { return strings.Contains(world.Run("why", "retry-path").Stdout, live.ID) })
	window.Ask("third turn")
	window.See("─ retry-path ─", "● fix the retry", "● my own")
	if out := world.MustRun("__complete", "park", "ret"); !strings.HasPrefix(out, "retry-path\t") {
		t.Errorf("completion gave %q", out)
	}
	pressureOutlast(world, live.ID)
	if calls := cardsCalls(world, "name"); len(calls) != 1 || len(world.API.SideCalls()) != 1 || !strings.Contains(calls[0].Text, "second turn") {
		t.Errorf("side calls = %+v", world.API.SideCalls())
	}
}

func TestFailedModelLeavesAFallback(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	world.API.OnSideCall("", api.Fail(http.StatusUnprocessableEntity, "down"))
	window := world.Open()
	memoryAsk(world, window, "fix the retry path")
	window.Prefix("P")
	if card := cardsWait(world); card.Fallback != "api_error" || card.Doing != "fix the retry path" {
		t.Errorf("card = %+v", card)
	}
	calls := len(world.API.SideCalls())
	window.Press("enter")
	window.See("you asked: fix the retry path (offline, or the API refused)")
	window.Submit("/save")
	window.See("Doing: you asked: fix the retry path")
	if checked := world.Run("check"); checked.Status != 1 || !strings.Contains(checked.Stdout, "offline, or the API refused") {
		t.Errorf("check gave %+v", checked)
	}
	if now := len(world.API.SideCalls()); now != calls {
		t.Errorf("the call was repeated %d times", now-calls)
	}
}

func TestNoModelCallWithCardsAndNamingOff(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.LocalHour(2), story.Config("[cards]\nenabled = false\nidle_after = '1s'\n[naming]\nenabled = false"))
	window := world.Open()
	live := memoryAsk(world, window, "fix the retry path")
	window.Ask("second turn")
	window.Submit("/save")
	window.See("Save cards are off")
	window.Submit("/park")
	world.WaitState("parked")
	window.Press("enter")
	window.See("you asked: second turn (no summary)")
	pressureOutlast(world, live.ID)
	if calls := world.API.SideCalls(); len(calls) > 0 || world.MustRun("cards", "--json") != "[]\n" {
		t.Errorf("side calls = %+v", calls)
	}
}
