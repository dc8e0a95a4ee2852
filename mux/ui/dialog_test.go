package ui

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

type words []string

func (w words) Len() int           { return len(w) }
func (w words) Words(i int) string { return w[i] }
func (w words) Line(i int) Line {
	return Line{Left: []Span{{Text: w[i]}}, Right: []Span{{Text: "2d", Style: Dim}}}
}

var someWords = words{"really try it main", "fix the Retry path fix/tls", "寫更新日誌 main", markup}

func typeInto(d *Dialog, typed string) {
	for _, code := range typed {
		d.Input(key(code))
	}
}

func someMenu() (*Menu, *Dialog) {
	menu := &Menu{Items: []MenuItem{
		{Line: Plain("first", Bold), Choose: "open first", Actions: map[keys.Action]Command{keys.SidebarPark: "park first"}},
		{Line: Plain(markup, 0)},
	}}
	return menu, NewMenuDialog(text.MemoryHeading.String(), 50, menu, defaultKeys, keys.SidebarPark, keys.Restart)
}

func someChecklist() *Dialog {
	return NewChecklist(text.ChooseHeading.String(), text.ParkButton.String(), []CheckItem[int]{
		{Title: "寫更新日誌", Remark: "300 MB", Ticked: true, Value: 1}, {Title: markup, Remark: "1 GB", Value: 2},
	})
}

func drawnDialog(d *Dialog) *Canvas {
	c := newCanvas(60, 12)
	d.Draw(c, image.Rect(0, 0, 60, 12))
	return c
}

func TestDialog(t *testing.T) {
	for name, open := range map[string]func(cols int) *Dialog{
		"text": func(int) *Dialog {
			return NewTextDialog(markup, 40, Paragraph{"Saved 2h ago", Bold}, Paragraph{Text: text.HelpIntro.String()})
		},
		"menu":      func(int) *Dialog { _, d := someMenu(); return d },
		"checklist": func(int) *Dialog { return someChecklist() },
		"finder":    func(int) *Dialog { d := NewFinder(someWords); typeInto(d, "main"); return d },
		"no_match":  func(int) *Dialog { d := NewFinder(someWords); typeInto(d, "[zebra]"); return d },
	} {
		t.Run(name, func(t *testing.T) {
			golden(t, func(c *Canvas, area image.Rectangle) { open(area.Dx()).Draw(c, area) }, image.Pt(80, 10), image.Pt(36, 7), image.Pt(8, 3), image.Pt(1, 1))
		})
	}
}

func TestHelp(t *testing.T) {
	golden(t, func(c *Canvas, area image.Rectangle) {
		NewHelp(defaultKeys, [][]Span{{{Text: "●", Style: Green}, {Text: " idle"}}}, area.Dx()).Draw(c, area)
	}, image.Pt(120, 39), image.Pt(80, 23), image.Pt(40, 10))
}

func TestRank(t *testing.T) {
	for query, want := range map[string][]int{
		"": {0, 1, 2}, "retry": {1, 0}, "TLS retry": {1}, "更新": {2}, "rtry main": {0}, "zebra": nil,
	} {
		expect(t, query, rank(query, someWords[:3]), want)
	}
}

func TestTheFinderTakesKeysThatComeBeforeItIsDrawn(t *testing.T) {
	d := NewFinder(someWords)
	typeInto(d, "retry")
	d.Input(key(keys.Down))
	expect[Command](t, "Enter", d.Input(key(keys.Enter)), CloseDialog{Found{someWords, 0}})
	typeInto(d, "q jk")
	expect(t, "Enter with no match", d.Input(key(keys.Enter)), nil)
	expect[Command](t, "Esc", d.Input(key(keys.Esc)), CloseDialog{})
}

func TestAListThatGrowsAgainStartsAtItsTop(t *testing.T) {
	var many words
	for i := range 10_000 {
		many = append(many, fmt.Sprint("session ", i))
	}
	d := NewFinder(many)
	typeInto(d, "z")
	drawnDialog(d)
	d.Input(key(keys.Backspace))
	expect(t, "the first row shows", shows(drawnDialog(d), "session 0"), true)
	d.Input(key(keys.PgDn))
	d.Input(key(keys.PgDn))
	expect[Command](t, "a click after two pages", d.Click(click(t, drawnDialog(d), "session 12").(DialogClick)), CloseDialog{Found{many, 12}})
}

func TestMenuCommands(t *testing.T) {
	menu, d := someMenu()
	expect[Command](t, "Enter", d.Input(key(keys.Enter)), CloseDialog{"open first"})
	expect[Command](t, "an action's key", d.Input(key('p')), CloseDialog{"park first"})
	expect[Command](t, "its button", d.Click(click(t, drawnDialog(d), "Park").(DialogClick)), CloseDialog{"park first"})
	d.Wheel(1)
	expect(t, "an action that the row lacks", d.Input(key('p')), nil)

	second := click(t, drawnDialog(d), markup).(DialogClick)
	menu.Items = menu.Items[:1]
	expect(t, "a click on a row that has gone", d.Click(second), nil)
}

func TestChecklistCommands(t *testing.T) {
	d := someChecklist()
	typeInto(d, " j ")
	expect[Command](t, "Enter", d.Input(key(keys.Enter)), CloseDialog{Ticked[int]{[]int{2}}})
	d.Click(click(t, drawnDialog(d), "寫").(DialogClick))
	expect[Command](t, "the button", d.Click(click(t, drawnDialog(d), "Enter").(DialogClick)), CloseDialog{Ticked[int]{[]int{1, 2}}})
}

func TestTextScrollsWithinItsEnds(t *testing.T) {
	var paragraphs []Paragraph
	for i := range 30 {
		paragraphs = append(paragraphs, Paragraph{Text: fmt.Sprintf("line %02d", i)})
	}
	d := NewTextDialog("", 40, paragraphs...)
	top := func() string { return strings.Trim(shown(drawnDialog(d))[1], " │") }
	expect(t, "at first", top(), "line 00")
	d.Wheel(1)
	expect(t, "after a notch", top(), "line 03")
	d.Click(click(t, drawnDialog(d), "more").(DialogClick))
	expect(t, "after a page", top(), "line 11")
	d.Wheel(100)
	expect(t, "at the end", top(), "line 22")
	d.Input(key('k'))
	expect(t, "a row back", top(), "line 21")
	d.Wheel(-100)
	expect(t, "at the start", top(), "line 00")
	expect[Command](t, "q", d.Input(key('q')), CloseDialog{})
}
