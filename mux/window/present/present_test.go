package present

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

var noon = time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)

func TestEveryStateHasItsOwnGlyph(t *testing.T) {
	seen := map[string]bool{Glyph(&roster.Row{Shell: true}).Text: true}
	for _, entry := range Legend() {
		if glyph := entry[0].Text; seen[glyph] || vt.Width(glyph) != 1 {
			t.Errorf("%s is drawn as %q", entry[1].Text, glyph)
		}
		seen[entry[0].Text] = true
	}
}

func TestSections(t *testing.T) {
	stopped := func(id store.ID, reason store.StopReason) *roster.Row {
		record := store.Record{ID: id, Reason: reason}
		return &roster.Row{Facts: roster.FactsOf(record), Record: record}
	}
	parked, quit := stopped("parked", store.ByHand), stopped("quit", store.Quit)
	for want, sidebar := range map[string]Sidebar{
		"LIVE||PARKED|none yet: try /park":              {},
		"/tls||PARKED|No match.":                        {Filter: "tls"},
		"LIVE||PARKED|parked":                           {Stopped: []*roster.Row{parked}},
		"LIVE||PARKED|QUIT OR INTERRUPTED|quit":         {Stopped: []*roster.Row{quit}},
		"LIVE||PARKED|parked||QUIT OR INTERRUPTED|quit": {Stopped: []*roster.Row{parked, quit}},
	} {
		var lines []string
		for _, section := range sidebar.Sections() {
			if section.Spaced {
				lines = append(lines, "")
			}
			lines = append(lines, section.Heading.Left[0].Text)
			for i := 0; section.Entries != nil && i < section.Entries.Len(); i++ {
				lines = append(lines, section.Entries.Key(i))
			}
		}
		if got := strings.Join(lines, "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnIdleEntryHoldsStillForAMinute(t *testing.T) {
	row := &roster.Row{Facts: policy.Facts{ID: "a", State: policy.Idle, LastUsed: noon, LastTurn: noon}}
	var sidebar Sidebar
	if early, late := sidebar.entry(row, noon), sidebar.entry(row, noon.Add(59*time.Second)); early != late {
		t.Errorf("it went from %+v to %+v", early, late)
	}
	if entry := sidebar.entry(row, noon.Add(5*time.Minute)); entry.Idle != "5m" {
		t.Errorf("after five minutes: %+v", entry)
	}
}

func TestNoiseLeavesASparklineFlat(t *testing.T) {
	for want, megabytes := range map[string][]uint64{"▁▁▁": {300, 301, 302}, "▁▄█": {100, 0, 200, 300}, "": nil} {
		var history []policy.Sample
		for _, size := range megabytes {
			history = append(history, policy.Sample{Bytes: size << 20})
		}
		if got := sparkline(history); strings.TrimSpace(got) != want || vt.Width(got) != sparklineWidth {
			t.Errorf("%v is drawn as %q", megabytes, got)
		}
	}
}

func TestPagesKeepEachPartWhole(t *testing.T) {
	got := paginate([]string{"one", "two", "a part that is too long", "三四"}, 10)
	if want := []string{"one · two", "a part that is too long", "三四"}; !slices.Equal(got, want) {
		t.Errorf("pages = %q", got)
	}
}
