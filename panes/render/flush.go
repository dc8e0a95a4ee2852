package render

import (
	"slices"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
)

const (
	beginSync  = "\x1b[?2026h"
	endSync    = "\x1b[?2026l"
	hideCursor = "\x1b[?25l"
	showCursor = "\x1b[?25h"

	// An update of one row and fewer bytes than this is shown at once anyway.
	smallUpdate = 256
	// Erasing takes fewer bytes than spaces from this many on.
	minEraseToEnd = 4
	minErase      = 10
	// Skipping takes fewer bytes than writing the same text again from this many on.
	minSkip = 4
)

// Flush appends the bytes that make the terminal show the frame, with the
// cursor in frame coordinates. It appends nothing if nothing has changed.
func (f *Frame) Flush(buf []byte, cursor vt.Cursor) []byte {
	o, start, repaint := &f.out, len(buf), f.invalid
	o.buf = buf
	if repaint {
		o.clear()
		f.invalid, f.cursor.Visible = false, true
	}
	changedRows := 0
	for y, dirty := range f.dirty {
		if before := len(o.buf); dirty {
			if f.flushRow(y); len(o.buf) > before {
				changedRows++
			}
		}
	}
	clear(f.dirty)
	o.setLink(0, &f.texts)

	large := repaint || changedRows > 1 || len(o.buf)-start >= smallUpdate
	if large {
		opening := beginSync
		if f.cursor.Visible { // or it would dart about where mode 2026 is unknown
			opening, f.cursor.Visible = beginSync+hideCursor, false
		}
		o.buf = slices.Insert(o.buf, start, []byte(opening)...)
	}
	f.flushCursor(cursor, repaint)
	if large {
		o.write(endSync)
	}
	buf, o.buf = o.buf, nil
	return buf
}

func (f *Frame) flushCursor(cursor vt.Cursor, repaint bool) {
	o := &f.out
	if cursor.Shape != f.cursor.Shape || repaint && cursor.Shape != 0 {
		o.csi(cursor.Shape, " q")
	}
	o.moveTo(min(max(cursor.X, 0), f.cols-1), min(max(cursor.Y, 0), f.rows-1))
	if cursor.Visible && !f.cursor.Visible {
		o.write(showCursor)
	} else if !cursor.Visible && f.cursor.Visible {
		o.write(hideCursor)
	}
	f.cursor = cursor
}

// flushRow relies on wide characters being whole in both rows: where one is
// half overwritten its other half differs too, and is written next.
func (f *Frame) flushRow(y int) {
	o := &f.out
	drawn, shown := f.drawn[y*f.cols:][:f.cols], f.shown[y*f.cols:][:f.cols]
	for x := 0; x < len(drawn); {
		c := &drawn[x]
		if c.equals(&shown[x]) {
			x++
			continue
		}
		if x != o.x || y != o.y {
			f.reach(drawn, x, y)
		}
		if c.link != o.link {
			o.setLink(c.link, &f.texts)
		}
		if c.style != o.wanted {
			o.setStyle(c.style)
		}
		n := c.glyph.width()
		switch {
		case c.glyph == ' ' && c.equals(&blank):
			n = f.flushBlanks(drawn[x:], shown[x:])
		case c.glyph < utf8.RuneSelf:
			o.buf, o.x = append(o.buf, byte(c.glyph)), x+1
		case c.glyph&cluster != 0:
			f.flushCluster(c.glyph, shown[x+n:])
		default:
			r := rune(c.glyph & valueMask)
			if o.buf, o.x = utf8.AppendRune(o.buf, r), x+n; widthIsDisputed(r, n) {
				o.x = nowhere
			}
		}
		for end := x + n; x < end; x++ {
			shown[x] = drawn[x]
		}
	}
	if o.x >= f.cols { // terminals differ on where the last column leaves the cursor
		o.x = nowhere
	}
}

// equals is ==, which the compiler would turn into a call.
func (c *cell) equals(other *cell) bool {
	a, b := &c.style, &other.style
	return c.glyph == other.glyph && c.link == other.link && a.Fg == b.Fg && a.Bg == b.Bg && a.Attrs == b.Attrs && a.UnderlineColor == b.UnderlineColor
}

// reach moves the cursor to column x of row y, over a short gap by writing it again.
func (f *Frame) reach(row []cell, x, y int) {
	o := &f.out
	if y == o.y && o.x != nowhere && x > o.x && x-o.x < minSkip {
		for c := row[o.x]; o.x < x && c.glyph < utf8.RuneSelf && c.link == o.link && c.style == o.wanted; c = row[o.x] {
			o.buf = append(o.buf, byte(c.glyph))
			o.x++
		}
	}
	o.moveTo(x, y)
}

// flushBlanks clears the blanks at the start of drawn, and returns how many it dealt with.
// Only the default background is erased to, since not all terminals erase to another.
func (f *Frame) flushBlanks(drawn, shown []cell) int {
	o := &f.out
	blanks, stale := 0, 0
	for blanks < len(drawn) && drawn[blanks].equals(&blank) {
		if blanks++; !shown[blanks-1].equals(&blank) {
			stale = blanks
		}
	}
	switch {
	case blanks == len(drawn) && stale >= minEraseToEnd:
		o.write("\x1b[K")
	case stale >= minErase:
		o.csi(stale, "X")
	default:
		o.write("          "[:stale])
		o.x += stale
	}
	return blanks
}

// flushCluster writes a cluster so that the row is right whatever width the
// terminal gives it: its cells are erased first, and those that it may run
// over, at the start of after, are written again.
func (f *Frame) flushCluster(g glyph, after []cell) {
	o, text := &f.out, f.texts.text(textID(g&valueMask))
	if g.width() == 2 {
		o.write("\x1b[2X")
	}
	o.write(text)
	o.x = nowhere
	widest := 0
	for _, r := range text {
		widest += vt.Width(string(r))
	}
	for i := range min(widest-g.width(), len(after)) {
		after[i].glyph = unknown
	}
}

// widthIsDisputed is true of emoji, whose width depends on a terminal's version of Unicode.
func widthIsDisputed(r rune, width int) bool {
	return r >= 0x1f000 && r < 0x20000 || width == 2 && r < 0x2e80
}
