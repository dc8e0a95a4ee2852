package copymode

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

func write(t *vt.Terminal, text string) {
	_, _ = t.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
}

func start(cols, rows int, text string) (*vt.Terminal, *Mode) {
	t := vt.New(cols, rows, vt.Options{Scrollback: 100})
	write(t, text)
	return t, New(t)
}

func numbered(from, to int) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&b, "line %d\n", i)
	}
	return b.String()
}

func press(m *Mode, typed string) (last Result) {
	var s keys.Splitter
	s.Feed([]byte(typed), func(t keys.Token) {
		action, _ := keys.Defaults().Lookup(keys.Copy, t.Key)
		last = m.Do(action)
	})
	return last
}

func topRow(t *vt.Terminal, m *Mode) string { return t.Text(-m.View().Scroll) }

// marked returns the text that is drawn with an attribute.
func marked(t *vt.Terminal, m *Mode, attribute vt.Attrs) string {
	cols, rows := t.Size()
	frame := render.New(cols, rows, render.TrueColor)
	frame.DrawPane(t, image.Rect(0, 0, cols, rows), m.View())
	var b strings.Builder
	for i := range cols * rows {
		if text, _, style := frame.Get(i%cols, i/cols); style.Attrs&attribute != 0 {
			b.WriteString(text)
		}
	}
	return b.String()
}

func TestViKeysCopy(t *testing.T) {
	for typed, want := range map[string]string{
		"gvey":        "one",
		"gwvey":       "two_2",
		"gwwvy":       ".",
		"gwwwvey":     "three",
		"gv$y":        "one two_2.three 中文字x",
		"gjVy":        "one two_2.three 中文字x",
		"gjy":         "one two_2.three 中文字x",
		"g$hvhy":      "文字",
		"g$bvly":      "中文",
		"g$wv0y":      "  i",
		"G^kk^v$y":    "indented",
		"G$vbby":      "indented\n\nlast",
		"gVGy":        "one two_2.three 中文字x\n  indented\n\nlast",
		"gj0vy":       "o",
		"gjhvly":      ".t",
		"LvHy":        "\n\nl",
		"Mvj$y":       "\nlast",
		"gvwwvwvey":   "three",
		"g\x04\x04vy": "字",
	} {
		_, m := start(10, 3, "one two_2.three 中文字x\n  indented   \n\nlast")
		if got := press(m, typed); got.Copied != want {
			t.Errorf("%q copies %q, want %q", typed, got.Copied, want)
		}
	}
}

func TestLeavingDropsTheSelectionFirst(t *testing.T) {
	_, m := start(10, 3, "text")
	if press(m, "v0\x1b").Leave || m.Selected() != "" || !press(m, "q").Leave {
		t.Error("want Esc to drop the selection, and then q to leave")
	}
	if got := press(m, "?"); !got.Prompt || !got.Backward {
		t.Errorf("? gives %+v", got)
	}
}

func TestScrolling(t *testing.T) {
	term, m := start(10, 4, numbered(0, 20))
	for _, c := range [][2]string{{"", "line 17"}, {"\x02", "line 13"}, {"\x15", "line 11"}, {"Hk", "line 10"}, {"\x05", "line 11"}, {"g", "line 0"}, {"G", "line 17"}} {
		if press(m, c[0]); topRow(term, m) != c[1] || !m.Cursor().Visible {
			t.Errorf("after %q the top row is %q, want %q", c[0], topRow(term, m), c[1])
		}
	}
	m.Wheel(-3)
	if back, most := m.Position(); back != 3 || most != 17 || m.AtBottom() {
		t.Errorf("at %d of %d", back, most)
	}
	if m.Wheel(50); !m.AtBottom() {
		t.Error("the wheel did not reach the bottom")
	}
}

func TestStaysOnItsText(t *testing.T) {
	term, m := start(30, 5, numbered(0, 10)+"a long line, 中文 and the needle within it\n"+numbered(10, 20))
	m.Search("needle", true)
	press(m, "ve")
	top := topRow(term, m)
	write(term, numbered(20, 40))
	for _, cols := range []int{30, 9, 80, 13, 30} {
		if term.Resize(cols, 5+cols%3); m.Selected() != "needle" || topRow(term, m) != top {
			t.Errorf("at %d columns: %q selected under %q, was under %q", cols, m.Selected(), topRow(term, m), top)
		}
	}
	write(term, numbered(40, 400))
	if back, most := m.Position(); back != most {
		t.Errorf("with its text gone the view is at %d of %d", back, most)
	}
}

func TestSearch(t *testing.T) {
	term, m := start(8, 4, "Élan x\n"+numbered(0, 9)+"1234中文élan\nÉLAN élan")
	found := func() string { return fmt.Sprint(m.cursor.x, m.cursor.y) }
	if !m.Search("élan", true) || marked(term, m, vt.Bold) != "élanÉLANélan" {
		t.Errorf("marked %q", marked(term, m, vt.Bold))
	}
	var visited []string
	for _, typed := range "nnnnNN" {
		press(m, string(typed))
		visited = append(visited, found())
	}
	if got := strings.Join(visited, ", "); got != "0 2, 0 1, 0 -10, 5 2, 0 -10, 0 1" {
		t.Errorf("visited %s", got)
	}
	if !m.Search("Élan", false) || !strings.HasPrefix(topRow(term, m), "Élan") {
		t.Errorf("a capital did not count: at %s", found())
	}
	if !m.Search("文é", false) || marked(term, m, vt.Bold) != "文é" || found() != "6 0" {
		t.Errorf("marked %q at %s", marked(term, m, vt.Bold), found())
	}
	if m.Search("xline", false) || !press(m, "n").NotFound || found() != "6 0" {
		t.Error("a match ran over the end of a line")
	}
}

func TestLower(t *testing.T) {
	for r := range rune(0xb000) {
		want := unicode.ToLower(r)
		if len(string(want)) != len(string(r)) {
			want = r
		}
		text := []byte(strings.Repeat(string(r), 9))
		if lower(text); string(text) != strings.Repeat(string(want), 9) {
			t.Fatalf("%q became %q", r, text)
		}
	}
}

func TestMouse(t *testing.T) {
	term, m := start(12, 4, numbered(0, 9)+"see (src/main.go) 中\nend")
	for clicks, want := range []string{1: "", 2: "src/main.go", 3: "see (src/main.go) 中"} {
		if m.Press(1, 2, clicks); m.Release() != want {
			t.Errorf("%d clicks select %q", clicks, m.Selected())
		}
	}
	m.Press(7, 2, 1)
	m.Drag(10, 1)
	if got := m.Release(); got != "ain.go) 中" || marked(term, m, vt.Reverse) != got {
		t.Errorf("selected %q, marked %q", got, marked(term, m, vt.Reverse))
	}
	m.Press(0, 0, 1)
	if m.Drag(3, 0) || m.Release() != "line" {
		t.Errorf("dragging along the top row selects %q", m.Selected())
	}
	m.Press(2, 1, 1)
	for m.Drag(5, 0) {
	}
	if got := m.Release(); got != numbered(0, 9)[5:]+"see" {
		t.Errorf("dragging to the edge selects %q", got)
	}
}

func TestAnythingMayHappenBetweenCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	output := []string{"word ", "中文字", "e\u0301👍🏽", "\n", "\n\n\n", "\t", "\x1b[?1049h", "\x1b[?1049l", "\x1b[3J", "\x1b[H", "\x1b[K", "\x1b[2L", "\x1bc"}
	actions := keys.Actions(keys.Copy)
	term, m := start(10, 4, "")
	for range 100_000 {
		switch x, y := random.IntN(16)-2, random.IntN(10)-2; random.IntN(16) {
		case 0:
			term.Resize(x, y)
		case 1:
			m.Search([]string{"word", "文", " ", "e"}[random.IntN(4)], x > 5)
		case 2:
			m.Press(x, y, random.IntN(4))
		case 3:
			m.Drag(x, y)
		case 4:
			m.Wheel(y - 3)
		case 5:
			m.Release()
		case 6, 7, 8, 9:
			m.Do(actions[random.IntN(len(actions))])
		case 10:
			write(term, output[random.IntN(len(output))])
		default:
			write(term, output[random.IntN(5)])
		}
		cols, rows := term.Size()
		if c, view := m.Cursor(), m.View(); !image.Pt(c.X, c.Y).In(image.Rect(0, 0, cols, rows)) || view.Scroll < 0 || view.Scroll > term.History() {
			t.Fatalf("cursor %+v and view %+v in %d×%d", c, view, cols, rows)
		}
	}
}

func BenchmarkSearchMiss(b *testing.B) {
	for name, word := range map[string]string{"ascii": "Some Text ", "cjk": "中文字元─ "} {
		b.Run(name, func(b *testing.B) {
			term := vt.New(250, 50, vt.Options{Scrollback: 10000})
			write(term, strings.Repeat(strings.Repeat(word, 24)+"\n", 10050))
			m := New(term)
			for b.Loop() {
				m.Search("some other", true)
			}
		})
	}
}

func BenchmarkViewUnderOutput(b *testing.B) {
	term := vt.New(250, 50, vt.Options{Scrollback: 10000})
	write(term, numbered(0, 10050))
	m := New(term)
	press(m, "g")
	for b.Loop() {
		write(term, "more\n")
		m.View()
	}
}
