package ui

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

// titled is entries whose keys are their titles.
type titled []Entry

func (l titled) Len() int          { return len(l) }
func (l titled) Key(i int) string  { return l[i].Title }
func (l titled) Entry(i int) Entry { return l[i] }

func parkedEntries(count int) (entries titled) {
	for i := range count {
		entries = append(entries, Entry{
			Glyph: Span{Text: "○", Style: Dim}, Title: fmt.Sprint("parked ", i), Detail: Span{Text: "2d · main", Style: Dim}, Resumable: true, Age: "2d",
		})
	}
	return entries
}

func modelWith(parked Entries) SidebarModel {
	live := titled{
		{Glyph: Span{Text: "●", Style: Green}, Title: "fix the retry path at last", Figure: "312 MB", Detail: Span{Text: "app", Style: Dim}, Idle: "5m", Instant: true},
		{Glyph: Span{Text: "▲", Style: Red}, Title: "寫更新日誌", Figure: "1.2 GB", Detail: Span{Text: markup, Style: Red}, Pinned: true},
	}
	return SidebarModel{
		Sections: []Section{
			{Heading: Plain(text.LiveHeading.String(), Dim), Entries: live},
			{Spaced: true, Heading: Plain(text.ParkedHeading.String(), Dim), Entries: parked},
		},
		Footer: []Line{{Left: []Span{{Text: text.SessionsTotal.String(), Style: Dim}}, Right: []Span{{Text: "1.5 GB"}}}},
	}
}

func sidebarWith(parked Entries, area image.Rectangle) *Sidebar {
	s := NewSidebar()
	s.SetArea(area)
	s.SetModel(modelWith(parked))
	return s
}

var sidebarArea = image.Rect(0, 0, SidebarWidth, 16)

func drawn(s *Sidebar) *Canvas {
	c := newCanvas(s.area.Dx(), s.area.Dy())
	s.Draw(c)
	return c
}

func TestSidebar(t *testing.T) {
	for name, use := range map[string]func(*Sidebar){
		"idle":     func(s *Sidebar) { s.SetCurrent("寫更新日誌") },
		"selected": func(s *Sidebar) { s.Enter("parked 0") },
		"last":     func(s *Sidebar) { s.Enter("parked 0"); s.Do(keys.SidebarLast) },
	} {
		t.Run(name, func(t *testing.T) {
			golden(t, func(c *Canvas, area image.Rectangle) {
				s := sidebarWith(parkedEntries(5), area)
				use(s)
				s.Draw(c)
			}, image.Pt(SidebarWidth, 23), image.Pt(narrowestWidth, 14), image.Pt(SidebarWidth, 5), image.Pt(1, 1))
		})
	}
}

func TestTheCursorMovesByEntriesAndStaysInView(t *testing.T) {
	s := sidebarWith(parkedEntries(30), sidebarArea)
	s.Enter("parked 0")
	for _, step := range []struct {
		action keys.Action
		want   string
	}{
		{keys.SidebarUp, "寫更新日誌"}, {keys.SidebarDown, "parked 0"}, {keys.SidebarPageDown, "parked 6"}, {keys.SidebarLast, "parked 29"},
		{keys.SidebarDown, "parked 29"}, {keys.SidebarPageUp, "parked 23"}, {keys.SidebarFirst, "fix the retry path at last"},
		{keys.SidebarUp, "fix the retry path at last"},
	} {
		expect(t, "a move's command", s.Do(step.action), nil)
		expect(t, step.action.String(), s.Selected(), step.want)
		if c := drawn(s); !shows(c, step.want[:min(len(step.want), 9)]) {
			t.Errorf("%v has left the selection out of view:\n%s", step.action, picture(c))
		}
	}
	expect(t, "the first heading shows again", shows(drawn(s), "LIVE"), true)
	expect[Command](t, "park", s.Do(keys.SidebarPark), EntryAction{keys.SidebarPark, "fix the retry path at last"})
}

func TestTheSelectionFollowsItsEntryOrStaysNear(t *testing.T) {
	parked := parkedEntries(4)
	s := sidebarWith(parked, sidebarArea)
	s.Enter("parked 2")
	for _, step := range []struct {
		entries titled
		want    string
	}{
		{parked[1:], "parked 2"}, {titled{parked[1], parked[3]}, "parked 3"}, {parked[1:2], "parked 1"}, {nil, "寫更新日誌"},
	} {
		s.SetModel(modelWith(step.entries))
		drawn(s)
		expect(t, "the selection", s.Selected(), step.want)
	}
	s.SetModel(SidebarModel{})
	drawn(s)
	expect(t, "an action on nothing", s.Do(keys.SidebarRemove), nil)
	s.SetModel(modelWith(parked))
	if s.Selected() == "" {
		t.Error("nothing is selected now that there are entries again")
	}
}

func TestClicksInTheSidebar(t *testing.T) {
	s := sidebarWith(parkedEntries(9), sidebarArea)
	press := func(label string, button keys.Button, clicks int) Command {
		command := click(t, drawn(s), label)
		if inside, ok := command.(SidebarClick); ok {
			return s.Click(inside, button, clicks)
		}
		return command
	}
	expect[Command](t, "an instant entry", press("fix the", keys.LeftButton, 1), EntryAction{keys.SidebarOpen, "fix the retry path at last"})
	expect(t, "the right button", []any{press("fix the", keys.RightButton, 1), s.Active()}, []any{nil, true})
	expect(t, "a parked entry", []any{press("parked 1", keys.LeftButton, 1), s.Selected()}, []any{nil, "parked 1"})
	expect[Command](t, "a double click", press("parked 1", keys.LeftButton, 2), EntryAction{keys.SidebarOpen, "parked 1"})
	expect[Command](t, "Resume", press("Resume", keys.LeftButton, 1), EntryAction{keys.SidebarOpen, "parked 1"})
	expect(t, "Remove under a double click", press("Remove", keys.LeftButton, 2), nil)
	expect[Command](t, "Remove", press("Remove", keys.LeftButton, 1), EntryAction{keys.SidebarRemove, "parked 1"})
	press("more", keys.LeftButton, 1)
	expect(t, "the next page", shows(drawn(s), "parked 7"), true)
}

func TestScrollingStopsAtBothEndsAndCutsNoEntry(t *testing.T) {
	s := sidebarWith(parkedEntries(20), sidebarArea)
	for range 40 {
		s.Scroll(1)
		if first := shown(drawn(s))[0]; first == "   2d · main               │" {
			t.Fatal("the list starts in the middle of an entry")
		}
	}
	expect(t, "the last page", []bool{shows(drawn(s), "parked 13"), shows(drawn(s), "parked 19"), shows(drawn(s), "more")}, []bool{true, true, false})
	s.Scroll(-100)
	expect(t, "the first page", shows(drawn(s), "LIVE"), true)
}

// counted counts the entries that are asked for.
type counted struct {
	titled
	made *int
}

func (c counted) Entry(i int) Entry {
	*c.made++
	return c.titled[i]
}

func TestOnlyTheEntriesThatShowAreMade(t *testing.T) {
	made := 0
	s := sidebarWith(counted{parkedEntries(10_000), &made}, sidebarArea)
	s.Enter("parked 0")
	s.Do(keys.SidebarLast)
	if c := drawn(s); !shows(c, "parked 9999") || made > sidebarArea.Dy() {
		t.Errorf("%d entries were made for:\n%s", made, picture(c))
	}
}

func TestTheSidebarGivesUpColumnsForAUsefulWidth(t *testing.T) {
	var got []int
	for _, cols := range []int{20, 120, 128, 140, 162, 200} {
		got = append(got, FitSidebar(cols, []int{144, 110}))
	}
	if want := []int{20, 28, 18, 28, 18, 28}; !slices.Equal(got, want) {
		t.Errorf("widths = %v, want %v", got, want)
	}
}

func BenchmarkSidebarKey(b *testing.B) {
	s, c := sidebarWith(parkedEntries(10_000), image.Rect(0, 0, SidebarWidth, 50)), newCanvas(SidebarWidth, 50)
	s.Enter("parked 5000")
	for i := 0; b.Loop(); i++ {
		s.Do([]keys.Action{keys.SidebarDown, keys.SidebarUp}[i%2])
		c.Begin()
		s.Draw(c)
	}
}
