package ui

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

func statusWith(tabs int, c *clock) Status {
	s := Status{Keys: defaultKeys, Prompt: &Prompt{}, Notices: NewNotices(c.now), Active: tabs / 2}
	for i := range tabs {
		s.Tabs = append(s.Tabs, Tab{Glyph: Span{Text: "●", Style: Green}, Title: []string{"fix the retry path", "寫更新日誌", markup}[i%3], Figure: "312 MB"})
	}
	return s
}

func drawnStatus(s Status) *Canvas {
	c := newCanvas(100, 2)
	s.Draw(c)
	return c
}

// goldenStatus draws the row that set has filled in, with the clock still at its start.
func goldenStatus(t *testing.T, tabs int, set func(*Status, *clock)) {
	t.Helper()
	golden(t, func(canvas *Canvas, _ image.Rectangle) {
		c := newClock()
		s := statusWith(tabs, c)
		set(&s, c)
		s.Draw(canvas)
	}, image.Pt(120, 2), image.Pt(80, 2), image.Pt(40, 2), image.Pt(3, 2))
}

func TestTabs(t *testing.T) {
	for _, tabs := range []int{1, 3, 30} {
		t.Run(fmt.Sprint(tabs), func(t *testing.T) {
			goldenStatus(t, tabs, func(s *Status, _ *clock) { s.NoSidebar, s.Tabs[s.Active].Zoomed = true, true })
		})
	}
}

func TestStatus(t *testing.T) {
	for name, set := range map[string]func(*Status, *clock){
		"remark": func(s *Status, _ *clock) {
			s.Remark.Text, s.ShortRemark = text.ShellStopped.String(), text.ShellStoppedShort.String()
		},
		"prompt": func(s *Status, _ *clock) { s.Prompt.Ask(text.RenameLabel.String(), markup, nil) },
		"mode": func(s *Status, _ *clock) {
			s.Mode = &Mode{text.SidebarMode.String(), []keys.Action{keys.SidebarOpen, keys.SidebarPreview, keys.SidebarPark, keys.SidebarRemove, keys.SidebarLeave}}
		},
	} {
		t.Run(name, func(t *testing.T) { goldenStatus(t, 2, set) })
	}
}

func TestClicksInTheStatusRow(t *testing.T) {
	c := drawnStatus(statusWith(30, newClock()))
	for label, want := range map[string]Command{"16 ": ShowTab{15}, "‹": ShowTab{9}, "›": ShowTab{20}, "+ ": Do{keys.NewSession}, "Help": Do{keys.Help}} {
		expect(t, label, click(t, c, label), want)
	}
}

func TestTheArmedPrefixHidesAToastOrAPromptButNoQuestion(t *testing.T) {
	s := statusWith(1, newClock())
	s.Keys.Armed, s.Mode = true, &Mode{Name: "armed"}
	s.Prompt.Ask("Name:", "", nil)
	s.Notices.Toast("news")
	expect(t, "over a toast", shows(drawnStatus(s), "armed"), true)
	s.Notices.Ask(someQuestion(), text.Cancel, nil)
	expect(t, "under a question", shows(drawnStatus(s), "armed"), false)
}

func TestPromptCommands(t *testing.T) {
	s := statusWith(1, newClock())
	p := s.Prompt
	p.Ask("Name:", "a", "rename")
	expect[Command](t, "a key", p.Input(key('b')), Edited{"rename", "ab"})
	ok := click(t, drawnStatus(s), "OK").(PromptClick)
	expect[Command](t, "OK", p.Click(ok), Submitted{"rename", "ab"})
	expect(t, "a second click", p.Click(ok), nil)
	p.Ask("Name:", "", "again")
	expect[Command](t, "Esc", p.Input(key(keys.Esc)), Cancelled{"again"})
	expect(t, "a key afterwards", p.Input(key('c')), nil)
}

func TestAPromptTakesOneLineOfBoundedLength(t *testing.T) {
	var p Prompt
	p.Ask("", "", nil)
	p.Input(keys.Token{Kind: keys.KindPasteData, Raw: []byte("[red]a\nb\x1b" + strings.Repeat("x", 2*fieldLimit))})
	got := p.Input(keys.Token{Kind: keys.KindPasteEnd}).(Edited).Text
	if !strings.HasPrefix(got, "[red]a") || strings.ContainsAny(got, "\n\x1b") || len(got) > fieldLimit {
		t.Errorf("the field holds %d bytes: %.20q", len(got), got)
	}
}
