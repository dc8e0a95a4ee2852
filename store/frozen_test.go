package store_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/parkmux/parkmux/store"
)

// testdata/format1 was written by the first release, and is never changed or
// written again: every later one must read all of it.
func TestAStoreOfTheFirstReleaseOpensWhole(t *testing.T) {
	const frozen, id = "testdata/format1", store.ID("ab12cd34-0000-4000-8000-000000000001")
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(frozen)))
	s := must(store.Open(dir))
	if problems := must(s.Problems()); len(problems) > 0 {
		t.Fatalf("problems: %v", problems)
	}
	content := func(pattern string) string {
		return string(must(os.ReadFile(must(filepath.Glob(frozen + "/" + pattern))[0])))
	}

	entry := must(s.Get(id))
	for pattern, loaded := range map[string]any{
		"sessions/*/record.json": entry.Record,
		"cards/*.json":           must(s.Card(id)),
		"jobs/*.json":            must(s.Job(id)),
		"layouts/*.json":         must(s.Layouts("/home/me/app"))[0].Layout,
		"prefs.json":             must(s.Prefs()),
	} {
		var stored, read map[string]any
		check(t, json.Unmarshal([]byte(content(pattern)), &stored))
		check(t, json.Unmarshal(must(json.Marshal(loaded)), &read))
		delete(stored, "format")
		for field, want := range stored {
			if !reflect.DeepEqual(read[field], want) {
				t.Errorf("%s: %s = %v, want %v", pattern, field, read[field], want)
			}
		}
	}
	if must(s.Draft(id)).Text != content("sessions/*/draft") || string(must(s.Screen(id))) != content("sessions/*/screen") {
		t.Error("the draft or the screen differs")
	}

	lease, project := must(s.Acquire(id)), t.TempDir()
	defer lease.Close()
	entry.Transcript = project + "/session.jsonl"
	check(t, lease.RestoreTranscript(entry.Record))
	wantContent(t, entry.Transcript, content("sessions/*/transcript.jsonl"))
	wantContent(t, project+"/session/tool-results/1.txt", "a long result\n")
}
