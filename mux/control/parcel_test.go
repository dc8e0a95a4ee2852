package control

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/claude"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// The fixture is the giver's two messages, for a real session with a draft. It is never edited.
func TestAHandOverOfFormatTwoIsReadWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/parcel2.json")
	if err != nil {
		t.Fatal(err)
	}
	var sent struct {
		Parcel  Parcel  `json:"parcel"`
		Verdict Verdict `json:"verdict"`
	}
	if err := json.Unmarshal(data, &sent); err != nil {
		t.Fatal(err)
	}
	carried := sent.Parcel.Unpack()
	agent, err := new(claude.Program).Adopt(carried.Record, sent.Parcel.Agent)
	if err != nil {
		t.Fatal(err)
	}
	box := carried.Outbox.Box
	if box.Spell(draft.Source) != "look at 1\n2\n3\n4\n5 now" || box.Stash.Text != "for later" || carried.Record.Turns != 1 || !carried.Leased ||
		carried.Deferred.Reason != store.HangUp || carried.Progress != hooks.Begun {
		t.Errorf("it carries %+v", carried)
	}
	if report := agent.Report(); !report.Up || !report.Draft.Equal(box) || report.Facts.ID != carried.Record.ID {
		t.Errorf("the agent reports %+v", report)
	}
	if keys := sent.Verdict.Typed(); len(keys) != 3 || keys[0].Text != "é" || keys[1].Attachment == nil || keys[2].Edit != draft.Submit {
		t.Errorf("the keys are %+v", keys)
	}
	if _, err := vt.Restore(sent.Parcel.Screen, vt.Options{}); err != nil {
		t.Error(err)
	}

	// Whatever is read must go out again under the same name, or an older taker would lose it.
	sent.Parcel.Pack(carried)
	sent.Verdict = LetGo(sent.Verdict.Typed())
	again, _ := json.Marshal(sent)
	var first, second any
	if json.Unmarshal(data, &first) != nil || json.Unmarshal(again, &second) != nil || !within(first, second) {
		t.Errorf("it is sent on as %s", again)
	}
}

// within reports whether a JSON value has nothing that another lacks.
func within(part, whole any) bool {
	fields, isObject := part.(map[string]any)
	all, _ := whole.(map[string]any)
	for name, value := range fields {
		if !within(value, all[name]) {
			return false
		}
	}
	return isObject || reflect.DeepEqual(part, whole)
}
