// Package render draws the whole outer screen. Panes and widgets are drawn into
// a Frame, which then yields the bytes that bring the terminal up to date.
//
// It does no I/O and has no lock. The caller puts the terminal on its alternate
// screen with autowrap off, sends it all that Flush returns, and calls
// Invalidate if anything else may have changed the screen, the cursor or the SGR state.
package render

import (
	"image"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
)

// cell has no pointers or padding, so that cells are cheap to compare.
type cell struct {
	glyph glyph
	link  textID
	style vt.Style
}

// glyph is a rune or the textID of a cluster, with flags.
type glyph uint32

const (
	wide      glyph = 1 << 29 // the left half of a wide character
	tail      glyph = 1 << 30 // its right half
	cluster   glyph = 1 << 31
	unknown         = tail | wide // in no drawn cell, so it always differs
	valueMask       = wide - 1
)

var blank = cell{glyph: ' '}

// Frame holds what has been drawn, which stays until it is drawn over, and what the terminal shows.
type Frame struct {
	cols, rows   int
	drawn, shown []cell
	dirty        []bool // by row: drawn may differ from shown
	invalid      bool
	texts        textTable
	panes        []placement
	out          output
	cursor       vt.Cursor // as last sent
	scratch      []byte
}

// New returns a blank frame. Its first Flush clears the terminal.
func New(cols, rows int, depth Depth) *Frame {
	f := &Frame{out: output{depth: depth}}
	f.Resize(cols, rows)
	return f
}

// Resize blanks and invalidates the frame at a new size; everything has to be drawn again.
func (f *Frame) Resize(cols, rows int) {
	f.cols, f.rows = min(max(cols, 1), vt.MaxSize), min(max(rows, 1), vt.MaxSize)
	if n := f.cols * f.rows; n > cap(f.drawn) {
		f.drawn, f.shown = make([]cell, n), make([]cell, n)
	} else {
		f.drawn, f.shown = f.drawn[:n], f.shown[:n]
	}
	f.dirty, f.panes = make([]bool, f.rows), nil
	fill(f.drawn, blank)
	f.Invalidate()
}

// Size returns the number of columns and rows.
func (f *Frame) Size() (cols, rows int) { return f.cols, f.rows }

// Invalidate makes the next Flush clear the terminal and send all that is drawn.
func (f *Frame) Invalidate() {
	f.invalid = true
	fill(f.shown, blank)
	fill(f.dirty, true)
}

func fill[T any](items []T, value T) {
	for i := range items {
		items[i] = value
	}
}

func (f *Frame) bounds() image.Rectangle { return image.Rect(0, 0, f.cols, f.rows) }

// span returns the columns of row y from x0 up to x1, for the caller to
// overwrite. A wide character that either end cuts through becomes blanks.
func (f *Frame) span(y, x0, x1 int) []cell {
	row := f.drawn[y*f.cols:][:f.cols]
	for _, x := range [...]int{x0, x1} {
		if x < f.cols && row[x].glyph == tail {
			row[x-1].glyph, row[x].glyph = ' ', ' '
		}
	}
	f.dirty[y] = true
	return row[x0:x1]
}

// Set draws one character of width 1 or 2. Anything that is not visible plain
// text becomes a space, and so does a wide character in the last column.
// A place outside the frame is ignored.
func (f *Frame) Set(x, y int, text string, width int, style vt.Style) {
	if !image.Pt(x, y).In(f.bounds()) {
		return
	}
	if width < 2 {
		width = 1
	} else if width = 2; x == f.cols-1 {
		text, width = " ", 1
	}
	g := f.glyphOf(text, width)
	cells := f.span(y, x, x+width)
	if cells[0] = (cell{glyph: g, style: style}); width == 2 {
		cells[0].glyph, cells[1] = g|wide, cell{glyph: tail, style: style}
	}
}

func (f *Frame) glyphOf(text string, width int) glyph {
	if len(text) == 1 && width == 1 && text[0] >= ' ' && text[0] <= '~' {
		return glyph(text[0])
	}
	text = vt.Sanitize(text)
	if _, first := vt.FirstCluster(text); first == 0 {
		text = " "
	}
	if r, size := utf8.DecodeRuneInString(text); size == len(text) && vt.Width(text) == width {
		return glyph(r)
	}
	f.dropUnusedTexts()
	return cluster | glyph(f.texts.id(text))
}

// Get returns what is drawn in a cell. The right half of a wide character has
// no text and width 0. A place outside the frame is blank.
func (f *Frame) Get(x, y int) (text string, width int, style vt.Style) {
	c := blank
	if image.Pt(x, y).In(f.bounds()) {
		c = f.drawn[y*f.cols+x]
	}
	switch {
	case c.glyph == tail:
		return "", 0, c.style
	case c.glyph&cluster != 0:
		return f.texts.text(textID(c.glyph & valueMask)), c.glyph.width(), c.style
	}
	return string(rune(c.glyph & valueMask)), c.glyph.width(), c.style
}

// width is not meant for a tail.
func (g glyph) width() int { return 1 + int(g/wide&1) }

// Fill draws spaces over an area.
func (f *Frame) Fill(area image.Rectangle, style vt.Style) {
	area = area.Intersect(f.bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		fill(f.span(y, area.Min.X, area.Max.X), cell{glyph: ' ', style: style})
	}
}
