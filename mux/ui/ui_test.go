package ui

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

func newCanvas(cols, rows int) *Canvas {
	c := NewCanvas(render.New(cols, rows, render.TrueColor))
	c.Theme = NewTheme(vt.Host{}, true)
	return c
}

func expect(t *testing.T, c *Canvas, want ...string) {
	t.Helper()
	cols, rows := c.Size()
	term := vt.New(cols, rows, vt.Options{})
	_, _ = term.Write(c.frame.Flush(nil, vt.Cursor{}))
	for y := range want {
		if got := term.Text(y); got != want[y] {
			t.Errorf("row %d = %q, want %q", y, got, want[y])
		}
	}
}

func TestALineIsCutByWidthAndSparesItsRight(t *testing.T) {
	c, clicks := newCanvas(12, 1), 0
	c.Line(0, 12, 0, Line{Left: []Span{{Text: "一二三四五六"}}, Right: []Span{{Text: "9 MB", Click: func() { clicks++ }}}})
	expect(t, c, "一二三… 9 MB")
	if c.Click(image.Pt(7, 0)) || !c.Click(image.Pt(8, 0)) || clicks != 1 {
		t.Errorf("%d clicks, or the wrong cells take them", clicks)
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"one two three": {"one two ", "three"}, "unbreakable": {"unbreaka", "ble"}, "一二三四五": {"一二三四", "五"}, "": {""},
	} {
		if got := Wrap(text, 8); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRulesJoin(t *testing.T) {
	c := newCanvas(5, 4)
	c.Rules([]image.Rectangle{image.Rect(0, 0, 5, 1), image.Rect(3, 2, 5, 3)}, []image.Rectangle{image.Rect(2, 1, 3, 4)})
	expect(t, c, "──┬──", "  │", "  ├──", "  │")
}

func TestEveryStateHasItsOwnGlyph(t *testing.T) {
	seen := map[string]bool{}
	for _, state := range []policy.State{policy.Unknown, policy.Blocked, policy.Working, policy.Done, policy.Idle, policy.Parked, policy.Interrupted} {
		glyph := NewTheme(vt.Host{}, false).Glyph(&roster.Row{Facts: policy.Facts{State: state}})
		if seen[glyph.Text] || vt.Width(glyph.Text) != 1 || glyph.Style.Fg != vt.DefaultColor {
			t.Errorf("%v is drawn as %+v", state, glyph)
		}
		seen[glyph.Text] = true
	}
}

func TestAClickOnARowThatHasGoneChoosesNothing(t *testing.T) {
	c, rows := newCanvas(20, 6), 2
	d := NewDialog("", 16, func(int) List {
		return List{Len: rows, Row: func(int) Line { return Line{} }, Choose: func(i int) { t.Errorf("row %d was chosen", i) }}
	})
	d.Centre(image.Rect(0, 0, 20, 6))
	d.Draw(c)
	rows = 1
	if !c.Click(image.Pt(5, 2)) || d.Cursor() != 1 {
		t.Error("the click missed the second row")
	}
}

func TestAFieldTakesOneLineOfBoundedLength(t *testing.T) {
	f := NewField("", "")
	f.Input(keys.Token{Kind: keys.KindPasteData, Raw: []byte("[red]a\nb\x1b" + strings.Repeat("x", 2*fieldLimit))})
	f.Input(keys.Token{Kind: keys.KindPasteEnd})
	if got := f.Text(); !strings.HasPrefix(got, "[red]a") || strings.ContainsAny(got, "\n\x1b") || len(got) > fieldLimit {
		t.Errorf("the field holds %d bytes: %.20q", len(got), got)
	}
}
