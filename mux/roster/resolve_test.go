package roster

import (
	"strings"
	"testing"

	"github.com/parkmux/parkmux/store"
)

func TestResolve(t *testing.T) {
	var rows []*Row
	for _, record := range []store.Record{
		{ID: "ab12cd34-0000-4000-8000-000000000001", Title: "Fix the retry path", AutoName: "retry-path"},
		{ID: "ab99cd34-0000-4000-8000-000000000002", Title: "Old title", Name: "cafe"},
		{ID: "cafe0000-0000-4000-8000-000000000003", Title: "Twin"},
		{ID: "dd000000-0000-4000-8000-000000000004", Title: "Twin"},
	} {
		rows = append(rows, &Row{Facts: FactsOf(record), Record: record, Title: Titles{}.Of(record)})
	}
	for word, want := range map[string]int{
		rows[1].ID: 1, "AB12": 0, "retry-path": 0, "Fix the retry path": 0, "Old title": 1, "cafe0": 2,
	} {
		if row, err := Resolve(rows, word); row != rows[want] {
			t.Errorf("Resolve(%q) = %v, %v", word, row, err)
		}
	}
	for word, want := range map[string]string{
		"ab": "fits 2 sessions", "Twin": "fits 2 sessions", "cafe": "fits 2 sessions", "retry": "no session", "": "no session",
	} {
		if _, err := Resolve(rows, word); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Resolve(%q) gave %v, want %q", word, err, want)
		}
	}
}

func TestTitleComesFromTheBestSource(t *testing.T) {
	record := store.Record{ID: "id", Dir: "/src/app"}
	titles := Titles{}
	for _, step := range []struct {
		add  func()
		want string
	}{
		{func() {}, "app"},
		{func() { record.FirstPrompt = "fix\nit" }, "fix it"},
		{func() { record.Title = "Fix it" }, "Fix it"},
		{func() { record.AutoName = "fix-it" }, "Fix it"},
		{func() { titles["id"] = "from Herdr" }, "from Herdr"},
		{func() { record.Name = "mine" }, "mine"},
	} {
		if step.add(); titles.Of(record) != step.want {
			t.Errorf("title = %q, want %q", titles.Of(record), step.want)
		}
	}
}
