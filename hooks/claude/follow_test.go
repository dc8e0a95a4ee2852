package claude

import (
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/store"
)

// afterSending returns an agent whose mod has reported that Enter emptied the box, which still shows the prompt.
func afterSending(prompt string) *agent {
	a := newAgent(&Program{}, store.Record{})
	a.Mod.Loaded, a.Mod.SeesAll = true, true
	a.typing.edited(labelled{prompt, len(prompt)})
	show(a, prompt)
	a.typing.typed(draft.Key{Edit: draft.Submit})
	a.typing.edited(labelled{})
	return a
}

func show(a *agent, text string) {
	before := a.view.prompt
	a.view.prompt = screen.Prompt{Shown: true, Focused: true, Text: text, Cursor: len(text)}
	a.typing.shown(before, a.view.prompt)
}

func TestAReportThatTheScreenContradictsIsAskedAboutAgain(t *testing.T) {
	const prompt = "run the tests"
	for name, staleReport := range map[string]func(*agent){
		"before the box is drawn empty": func(a *agent) {
			a.typing.editedAt = time.Time{}
			a.typing.read(&plugin.Box{Text: prompt, Cursor: len(prompt)})
			show(a, "")
		},
		"after it": func(a *agent) {
			show(a, "")
			a.typing.edited(labelled{prompt, len(prompt)})
			a.typing.editedAt = a.typing.editedAt.Add(-editShowsIn)
			show(a, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := afterSending(prompt)
			if staleReport(a); a.Box.Text != prompt || len(a.mod.unsent) != 1 {
				t.Fatalf("the box holds %q, and the mod has the orders %v", a.Box.Text, a.mod.unsent)
			}
			if a.typing.read(&plugin.Box{}); a.Box.Text != "" {
				t.Errorf("the sent prompt stays a draft: %q", a.Box.Text)
			}
		})
	}
}

func TestAReportThatTheScreenConfirmsCostsNoQuestion(t *testing.T) {
	a := afterSending("hello")
	if show(a, ""); len(a.mod.unsent) != 0 {
		t.Errorf("the mod has the orders %v", a.mod.unsent)
	}
}

func TestAModThatAloneSaysBusyIsAskedAgain(t *testing.T) {
	a := newAgent(&Program{}, store.Record{})
	a.Tracker.SetRegistry(state.Entry{Status: "idle"})
	a.Tracker.SetMod("busy")
	if a.mod.doubt(a.Tracker.ModAlone(), &a.alarm); len(a.mod.unsent) != 0 {
		t.Fatal("the other sources had no time to follow")
	}
	a.mod.aloneSince = a.mod.aloneSince.Add(-sourcesAgreeIn)
	if a.mod.doubt(a.Tracker.ModAlone(), &a.alarm); len(a.mod.unsent) != 1 {
		t.Errorf("the mod has the orders %v", a.mod.unsent)
	}
}

func TestOurOwnCommandIsNoDraftThoughTheScreenStillShowsIt(t *testing.T) {
	a := newAgent(&Program{}, store.Record{})
	a.Mod.Loaded = true
	a.typing.edited(labelled{"/park", 5})
	show(a, "/park")
	a.typing.typed(draft.Key{Edit: draft.Submit})
	if a.modEvent(plugin.ModEvent{Kind: plugin.Command, Command: parkCommand, Ours: true}); a.Box.Text != "" {
		t.Errorf("the draft is %q", a.Box.Text)
	}
}
