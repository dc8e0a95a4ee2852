package ui

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

var update = flag.Bool("update", false, "write the golden screens in testdata")

var defaultKeys = Keys{Prefix: keys.DefaultPrefix(), Table: keys.Defaults()}

// markup would be styled, linked or shortened if it were read as tview's tags.
const markup = "[red]x[:::a/b][y[]"

func newCanvas(cols, rows int) *Canvas {
	c := NewCanvas(render.New(cols, rows, render.TrueColor))
	c.Theme = NewTheme(vt.Host{}, true)
	return c
}

// shown returns the rows of a canvas as a terminal would show them.
func shown(c *Canvas) []string {
	cols, rows := c.frame.Size()
	term := vt.New(cols, rows, vt.Options{})
	c.frame.Invalidate()
	_, _ = term.Write(c.frame.Flush([]byte("\x1b[?7l"), vt.Cursor{}))
	lines := make([]string, rows)
	for y := range lines {
		lines[y] = term.Text(y)
	}
	return lines
}

// picture returns each row's text beside a letter for the look of each cell.
func picture(c *Canvas) string {
	var out strings.Builder
	cols, _ := c.frame.Size()
	for y, line := range shown(c) {
		looks := ""
		for x := range cols {
			_, _, style := c.frame.Get(x, y)
			looks += letter(style)
		}
		fmt.Fprintf(&out, "%s|%s\n", pad(line, cols), strings.TrimRight(looks, " "))
	}
	return out.String()
}

// letter is # for reversed, else the first letter of a colour, else b for bold and . for dim.
func letter(style vt.Style) string {
	index, coloured := style.Fg.Index()
	switch {
	case style.Attrs&vt.Reverse != 0:
		return "#"
	case coloured:
		return string("?rgya?t"[index])
	case style.Attrs&vt.Bold != 0:
		return "b"
	case style.Attrs&vt.Dim != 0:
		return "."
	}
	return " "
}

// golden compares what draw draws, at each size and in each language, with a file named after the test.
func golden(t *testing.T, draw func(*Canvas, image.Rectangle), sizes ...image.Point) {
	t.Helper()
	defer text.Choose(config.English)
	var got strings.Builder
	for _, language := range []config.Language{config.English, config.TraditionalChinese} {
		text.Choose(language)
		for _, size := range sizes {
			c := newCanvas(size.X, size.Y)
			draw(c, image.Rectangle{Max: size})
			fmt.Fprintf(&got, "== %v, %d×%d\n%s", language, size.X, size.Y, picture(c))
		}
	}
	path := filepath.Join("testdata", strings.ReplaceAll(strings.TrimPrefix(t.Name(), "Test"), "/", "-")+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != got.String() {
		t.Errorf("the screens differ from %s (%v); if that is meant, run go test -update\n%s", path, err, got.String())
	}
}

// click returns the command of the first cell that shows label.
func click(t *testing.T, c *Canvas, label string) Command {
	t.Helper()
	for y, line := range shown(c) {
		if before, _, found := strings.Cut(line, label); found {
			command, _ := c.Click(image.Pt(vt.Width(before), y))
			return command
		}
	}
	t.Fatalf("%q is not on the screen:\n%s", label, picture(c))
	return nil
}

func shows(c *Canvas, label string) bool {
	return strings.Contains(strings.Join(shown(c), "\n"), label)
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func key(code rune) keys.Token { return keys.Token{Key: keys.Key{Code: code}} }

// clock is a time that only the test moves.
type clock struct{ time.Time }

func newClock() *clock                 { return &clock{time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)} }
func (c *clock) now() time.Time        { return c.Time }
func (c *clock) pass(by time.Duration) { c.Time = c.Add(by) }
