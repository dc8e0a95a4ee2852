package render

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/panes/vt"
)

// window is a frame and the terminal that its output goes to.
type window struct {
	*Frame
	outer *vt.Terminal
}

func newWindow(cols, rows int, depth Depth) window {
	return window{New(cols, rows, depth), fed(cols, rows, "old text\x1b[31m\x1b[?7l")}
}

func (w window) flush(cursor vt.Cursor) string {
	out := w.Flush(nil, cursor)
	feed(w.outer, out)
	return string(out)
}

// show draws t over the whole window.
func (w window) show(t *vt.Terminal, view View) string {
	w.DrawPane(t, w.bounds(), view)
	return w.flush(t.Cursor())
}

func feed[T string | []byte](t *vt.Terminal, output T) { _, _ = t.Write([]byte(output)) }

func fed(cols, rows int, output string) *vt.Terminal {
	t := vt.New(cols, rows, vt.Options{Scrollback: 50})
	feed(t, output)
	return t
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func pick[T any](rng *rand.Rand, items ...T) T { return items[rng.IntN(len(items))] }

// showsPane fails unless the terminal shows pane, which fits, at a place.
func (w window) showsPane(t testing.TB, pane *vt.Terminal, at image.Point, scroll int) {
	t.Helper()
	cols, rows := pane.Size()
	for i := range cols * rows {
		x, y := i%cols, i/cols
		if got, want := w.outer.CellAt(at.X+x, at.Y+y), pane.CellAt(x, y-scroll); got != want {
			t.Fatalf("cell %d,%d is %+v, want %+v\n%s\nwant\n%s", x, y, got, want, w.outer.ScreenText(), pane.ScreenText())
		}
	}
}

func TestRoundTripOfRandomScreens(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		w, at := newWindow(30, 8, TrueColor), image.Pt(pick(rng, 0, 3, 6), pick(rng, 0, 2))
		panes := []*vt.Terminal{fed(24, 6, ""), fed(24, 6, "")}
		for range 40 {
			pane := panes[rng.IntN(8)/7]
			for range rng.IntN(15) {
				feed(pane, pick(rng, "a", "some words ", "            ", "漢字", "e\u0301", "🚀", "👩\u200d💻", "❤\ufe0f", "─",
					"\r\n", "\x1bM", "\x1b[K", "\x1b[P", "\x1b[2@", "\x1b[L", "\x1b[J", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?25l", "\x1b[?25h", "\x1b[4 q",
					"\x1b[m", "\x1b[m", "\x1b[1;44m", "\x1b[22;2;38;2;1;2;3m", "\x1b[4:3;58;5;1m", "\x1b]8;;http://a\a", "\x1b]8;;\a", "\x1b]8;;\a",
					fmt.Sprintf("\x1b[%d;%dH", rng.IntN(7), rng.IntN(25))))
			}
			view, cursor := View{Scroll: pick(rng, 0, 0, 0, 0, 2)}, pane.Cursor()
			cursor.X, cursor.Y = cursor.X+at.X, cursor.Y+at.Y
			if rng.IntN(5) == 0 {
				w.Set(rng.IntN(30), rng.IntN(8), "字", 2, vt.Style{Attrs: vt.Reverse})
				w.Fill(image.Rect(rng.IntN(30), 1, rng.IntN(30), 4), vt.Style{Bg: vt.Indexed(2)})
				view.All = true
			} else {
				w.DrawPane(pane, image.Rect(0, 0, 24, 6).Add(at), view)
			}
			w.flush(cursor)
			for i := range 30 * 8 {
				text, width, style := w.Get(i%30, i/30)
				got := w.outer.CellAt(i%30, i/30)
				equal(t, fmt.Sprint("seed ", seed, " cell ", i), got, vt.CellInfo{Text: text, Width: width, Style: style, Link: got.Link})
			}
			w.DrawPane(pane, image.Rect(0, 0, 24, 6).Add(at), view)
			w.flush(cursor)
			w.showsPane(t, pane, at, view.Scroll)
			equal(t, "cursor", w.outer.Cursor(), cursor)
			equal(t, "second flush", w.flush(cursor), "")
			equal(t, "rows scrolled", w.outer.Scrolled(), 0)
		}
	}
}

func TestRoundTripOfRecordings(t *testing.T) {
	paths, _ := filepath.Glob("../vt/testdata/*.rec")
	equal(t, "recordings", len(paths), 5)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		w, pane := newWindow(100, 30, TrueColor), fed(100, 30, "")
		for read := range slices.Chunk(data, 300) {
			feed(pane, read)
			w.show(pane, View{})
			w.showsPane(t, pane, image.Point{}, 0)
		}
	}
}

func TestSmallChangesCostFewBytes(t *testing.T) {
	w, pane := newWindow(40, 5, TrueColor), fed(40, 5, "first row\r\n$ ")
	first := w.show(pane, View{})
	equal(t, "first frame is synchronized", strings.HasPrefix(first, beginSync) && strings.HasSuffix(first, endSync), true)
	for _, step := range []struct{ output, want string }{
		{"", ""},
		{"a", "a"},
		{"\b\x1b[K", "\b \b"},
		{"\x1b[Hfirst row\r\n$ ", ""},
		{"\x1b[HFiRst", "\x1b[1;1HFiR\x1b[6G"},
		{"\r\x1b[K", "\r\x1b[K"},
		{"🚀x", "🚀\x1b[3Gx"},
		{"\x1b[?25l\x1b[3;4H", "\x1b[3;4H" + hideCursor},
	} {
		feed(pane, step.output)
		equal(t, fmt.Sprintf("after %q", step.output), w.show(pane, View{}), step.want)
	}
	w.Invalidate()
	feed(w.outer, "\x1b[44mjunk")
	w.flush(pane.Cursor())
	w.showsPane(t, pane, image.Point{}, 0)
}

func TestOnlyChangedRowsAreDrawn(t *testing.T) {
	w, pane := newWindow(5, 2, TrueColor), fed(5, 2, "a\r\nb")
	w.show(pane, View{})
	w.Set(3, 0, "#", 1, vt.Style{})
	feed(pane, "c")
	w.show(pane, View{})
	equal(t, "overlay kept", w.outer.ScreenText(), "a  #\nbc")
	w.show(pane, View{All: true})
	equal(t, "overlay gone", w.outer.ScreenText(), "a\nbc")
}

func TestClippingAndPadding(t *testing.T) {
	w := newWindow(6, 3, TrueColor)
	w.Fill(image.Rect(-9, -9, 99, 99), vt.Style{Bg: vt.Indexed(1)})
	w.DrawPane(fed(9, 9, "漢a字\r\n2\r\n3"), image.Rect(-1, 0, 3, 1), View{})
	w.DrawPane(fed(1, 1, "x").Still(), image.Rect(2, 1, 9, 9), View{})
	w.Set(5, 0, "字", 2, vt.Style{})
	w.Set(0, 2, "\x1b", 1, vt.Style{})
	w.Set(1, 2, "\u0301", 0, vt.Style{})
	w.flush(vt.Cursor{X: 99, Y: -1})
	equal(t, "text", w.outer.ScreenText(), " a\n  x")
	equal(t, "padding", w.outer.CellAt(5, 2).Style, vt.Style{})
	equal(t, "beside the pane", w.outer.CellAt(4, 0).Style.Bg, vt.Indexed(1))
	equal(t, "cursor", w.outer.Cursor(), vt.Cursor{X: 5})
}

func TestMarksAndDimming(t *testing.T) {
	w, pane, marked := newWindow(6, 1, TrueColor), fed(6, 1, "a漢b\r\n\x1b[1mc"), vt.Style{Attrs: vt.Reverse}
	w.show(pane, View{Scroll: 1, Marks: []Mark{{Y: -1, X0: 2, X1: 4, Style: marked}, {Y: 0, X0: 0, X1: 6, Style: marked}}})
	for x, want := range []bool{false, true, true, true, false} {
		equal(t, fmt.Sprint("marked ", x), w.outer.CellAt(x, 0).Style == marked, want)
	}
	w.show(pane, View{Dim: true})
	equal(t, "dim", w.outer.CellAt(0, 0), vt.CellInfo{Text: "c", Width: 1, Style: vt.Style{Attrs: vt.Dim}})
	w.show(pane, View{})
	w.showsPane(t, pane, image.Point{}, 0)
}

func TestAWrappedLinkHasOneID(t *testing.T) {
	w, pane := newWindow(4, 2, TrueColor), fed(4, 2, "\x1b]8;;http://a\aabcd")
	id := func(out string) string { return strings.SplitN(strings.Split(out, "id=")[1], ";", 2)[0] }
	first := id(w.show(pane, View{}))
	feed(pane, "e")
	equal(t, "id in the next row and frame", id(w.show(pane, View{})), first)
}

func TestUnusedTextsAreDropped(t *testing.T) {
	w, pane := newWindow(4, 2, TrueColor), fed(4, 2, "\x1b]8;;kept\ae\u0301\r\n")
	for i := range 20000 {
		fmt.Fprintf(pane, "\r\x1b]8;;%d\ax", i)
		w.show(pane, View{})
	}
	w.Invalidate()
	w.flush(vt.Cursor{})
	equal(t, "old cell", w.outer.CellAt(0, 0), vt.CellInfo{Text: "e\u0301", Width: 1, Link: "kept"})
	equal(t, "table is small", w.texts.bytes < 2*textSlack, true)
}

func TestNearestColors(t *testing.T) {
	for _, c := range []struct {
		depth      Depth
		from, want vt.Color
	}{
		{Colors256, vt.RGB(215, 119, 87), vt.Indexed(173)},
		{Colors256, vt.RGB(30, 28, 29), vt.Indexed(234)},
		{Colors256, vt.RGB(255, 255, 255), vt.Indexed(231)},
		{Colors256, vt.Indexed(3), vt.Indexed(3)},
		{Colors16, vt.RGB(200, 10, 10), vt.Indexed(1)},
		{Colors16, vt.Indexed(46), vt.Indexed(10)},
		{Colors16, vt.DefaultColor, vt.DefaultColor},
	} {
		w := newWindow(1, 1, c.depth)
		w.Set(0, 0, "x", 1, vt.Style{Fg: c.from, Bg: c.from})
		w.flush(vt.Cursor{})
		equal(t, fmt.Sprint(c), w.outer.CellAt(0, 0).Style, vt.Style{Fg: c.want, Bg: c.want})
	}
}

func TestATerminalWithFewColoursGetsPlainUnderlines(t *testing.T) {
	w := newWindow(1, 1, Colors256)
	w.Set(0, 0, "x", 1, vt.Style{Attrs: vt.DashedUnderline, UnderlineColor: vt.Indexed(1)})
	w.flush(vt.Cursor{})
	equal(t, "style", w.outer.CellAt(0, 0).Style, vt.Style{Attrs: vt.Underline})
}

// BenchmarkFrame draws and flushes at 250×70.
func BenchmarkFrame(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	panes := []*vt.Terminal{fed(250, 70, ""), fed(250, 70, "")}
	for i := range 4000 {
		fmt.Fprintf(panes[i%2], "\x1b[38;2;%d;99;99m%s", rng.IntN(256), pick(rng, "a few words ", "of text, and ", "漢字 more "))
	}
	frame, n := New(250, 70, TrueColor), 0
	var buf []byte
	draw := func(pane *vt.Terminal, view View) {
		frame.DrawPane(pane, frame.bounds(), view)
		buf = frame.Flush(buf[:0], pane.Cursor())
		n++
	}
	keys := [][]byte{[]byte("\ra"), []byte("\rb")}
	for name, step := range map[string]func(){
		"switch panes": func() { draw(panes[n%2], View{}) },
		"no change":    func() { draw(panes[0], View{All: true}) },
		"one key":      func() { feed(panes[0], keys[n%2]); draw(panes[0], View{}) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				step()
			}
		})
	}
}
