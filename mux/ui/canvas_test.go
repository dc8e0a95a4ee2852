package ui

import (
	"image"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/rivo/tview"
)

func TestALineIsCutByWidthAndSparesItsRight(t *testing.T) {
	c := newCanvas(12, 1)
	c.Line(0, 12, 0, Line{Left: []Span{{Text: "一二三四五六"}}, Right: []Span{{Text: "9 MB", Click: "figure"}}})
	expect(t, "the row", shown(c), []string{"一二三… 9 MB"})
	expect(t, "a click on the figure", click(t, c, "9"), "figure")
	if _, hit := c.Click(image.Pt(7, 0)); hit {
		t.Error("the gap takes clicks")
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"one two three": {"one two ", "three"}, "unbreakable": {"unbreaka", "ble"}, "一二三四五": {"一二三四", "五"}, "": {""},
	} {
		expect(t, text, wrap(text, 8), want)
	}
}

func TestRulesJoin(t *testing.T) {
	c := newCanvas(5, 4)
	c.Rules([]image.Rectangle{image.Rect(0, 0, 5, 1), image.Rect(3, 2, 5, 3)}, []image.Rectangle{image.Rect(2, 1, 3, 4)})
	expect(t, "the rules", shown(c), []string{"──┬──", "  │", "  ├──", "  │"})
}

func TestWithoutColourOnlyAttributesAreUsed(t *testing.T) {
	theme := NewTheme(vt.Host{Background: vt.RGB(0, 0, 0), Foreground: vt.RGB(255, 255, 255)}, false)
	for style, want := range map[Style]vt.Attrs{Red: 0, Accent: vt.Bold, Dim | bar: vt.Dim, Dim | selected: vt.Reverse} {
		expect(t, "the look", theme.resolve(style), vt.Style{Attrs: want})
	}
}

func TestTheAccentIsBoldInColourToo(t *testing.T) {
	theme := NewTheme(vt.Host{Theme: vt.ThemeDark}, true)
	expect(t, "the look", theme.resolve(Accent), vt.Style{Fg: vt.Indexed(75), Attrs: vt.Bold})
}

func TestTheScreenGivesBackWhatWasPut(t *testing.T) {
	c := newCanvas(8, 1)
	for _, style := range []tcell.Style{
		tcell.StyleDefault,
		tcell.StyleDefault.Foreground(tcell.ColorMaroon).Background(tcell.NewRGBColor(1, 2, 3)).Bold(true).Italic(true),
		tcell.StyleDefault.Foreground(tcell.PaletteColor(200)).Underline(tcell.UnderlineStyleCurly),
	} {
		c.screen.Clear()
		c.screen.PutStrStyled(1, 0, "字e\u0301 and more", style)
		expect(t, "the row", shown(c), []string{" 字e\u0301 and"})
		str, got, width := c.screen.Get(1, 0)
		expect(t, "a wide cell", []any{str, got, width}, []any{"字", style, 2})
		primary, combining, _, _ := c.screen.GetContent(3, 0)
		expect(t, "a combined cell", append([]rune{primary}, combining...), []rune("e\u0301"))
	}
}

func TestOtherPrimitivesOfTviewDraw(t *testing.T) {
	c := newCanvas(12, 4)
	flex := tview.NewFlex().SetDirection(tview.FlexRow).
		AddItem(tview.NewTextView().SetText("[red]一[-] two"), 1, 0, false).
		AddItem(tview.NewList().ShowSecondaryText(false).AddItem("three", "", 0, nil), 1, 0, false).
		AddItem(tview.NewTable().SetCellSimple(0, 0, "4").SetCellSimple(0, 1, "five"), 1, 0, false)
	flex.GetItem(0).(*tview.TextView).SetDynamicColors(true)
	place(flex, image.Rect(0, 0, 12, 4))
	flex.Draw(c.screen)
	expect(t, "the rows", shown(c), []string{"一 two", "three", "4 five", ""})
	_, _, style := c.frame.Get(0, 0)
	expect(t, "the colour", style, vt.Style{Fg: vt.Indexed(9)})
}
