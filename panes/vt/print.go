package vt

import (
	"encoding/binary"
	"unicode/utf8"
)

// printText prints the text at the start of p, and returns how many bytes it took.
func (t *Terminal) printText(p []byte) int {
	if !t.insert && !t.graphics[t.shift&1] && t.x < t.cols {
		if n := t.printRun(p); n > 0 {
			return n
		}
	}
	if !utf8.FullRune(p) {
		t.parser.state = inRune
		t.parser.text = append(t.parser.text[:0], p...)
		return len(p)
	}
	r, size := utf8.DecodeRune(p)
	t.printRune(r)
	return size
}

// printRun is the hot path. It writes straight into the cursor's row, and stops
// at a control, at the margin, or at a rune that only printRune can handle.
func (t *Terminal) printRun(p []byte) int {
	r := t.screen.rows[t.y]
	r.reserve(t.cols)
	cells, start, used := r.cells[:t.cols], t.x, len(r.cells)
	splitsWide := start < used && cells[start].isTail()
	if start > used {
		fill(cells[used:start], blank)
	}
	x, i, pen := start, 0, t.pen
	for x < len(cells) && i < len(p) {
		b := p[i]
		if b < utf8.RuneSelf {
			if b < ' ' || b == del {
				break
			}
			n := copyASCII(cells[x:], p[i:], pen)
			x, i = x+n, i+n
			continue
		}
		var c rune
		size := 3
		if b > 0xe0 && b < 0xed && i+2 < len(p) && p[i+1]&0xc0 == 0x80 && p[i+2]&0xc0 == 0x80 {
			c = rune(b&0x0f)<<12 | rune(p[i+1]&0x3f)<<6 | rune(p[i+2]&0x3f)
		} else if c, size = utf8.DecodeRune(p[i:]); size == 1 {
			break
		}
		class := wide
		if (c < 0x4e00 || c > 0x9fff) && (c < 0xac00 || c > 0xd7a3) { // not Han or Hangul
			class = t.widths.class(c)
			afterCluster := x == start && x > 0 && cells[x-1].a&(clusterFlag|tailFlag) != 0
			if afterCluster && isPictograph(c) { // the cluster may end in a joiner
				break
			}
		}
		if class == narrow {
			cells[x] = Cell{pen.a | uint64(c), pen.b}
			x, i = x+1, i+size
			continue
		}
		if class != wide || x+1 == len(cells) {
			break
		}
		cells[x], cells[x+1] = Cell{pen.a | wideFlag | uint64(c), pen.b}, Cell{pen.a | tailFlag, pen.b}
		x, i = x+2, i+size
	}
	if i == 0 {
		return 0
	}
	if splitsWide {
		cells[start-1] = cells[start-1].erased()
	}
	if x >= used {
		r.cells = r.cells[:x]
	} else if r.cells[x].isTail() {
		r.cells[x] = r.cells[x].erased()
	}
	t.x, r.drawnAt = x, 0
	return i
}

// copyASCII fills cells from the printable ASCII at the start of p, and returns the count.
func copyASCII(cells []Cell, p []byte, pen Cell) int {
	const ones = 0x0101010101010101
	i, n := 0, min(len(cells), len(p))
	for ; i+8 <= n; i += 8 {
		w := binary.LittleEndian.Uint64(p[i:])
		if ((w-' '*ones)|(w+ones)|w)&(0x80*ones) != 0 { // a byte is below space or above ~
			break
		}
		c := (*[8]Cell)(cells[i:])
		c[0], c[1] = Cell{pen.a | w&0xff, pen.b}, Cell{pen.a | w>>8&0xff, pen.b}
		c[2], c[3] = Cell{pen.a | w>>16&0xff, pen.b}, Cell{pen.a | w>>24&0xff, pen.b}
		c[4], c[5] = Cell{pen.a | w>>32&0xff, pen.b}, Cell{pen.a | w>>40&0xff, pen.b}
		c[6], c[7] = Cell{pen.a | w>>48&0xff, pen.b}, Cell{pen.a | w>>56, pen.b}
	}
	for ; i < n && p[i]-' ' < del-' '; i++ {
		cells[i] = Cell{pen.a | uint64(p[i]), pen.b}
	}
	return i
}

// lineDrawing is the DEC special graphics set, from _ to ~.
var lineDrawing = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

// printRune prints any rune in any mode.
func (t *Terminal) printRune(r rune) {
	class := narrow
	switch {
	case r >= del:
		class = t.widths.class(r)
		if class == control || t.joinPrevious(r, class) || class == mark {
			return
		}
	case t.graphics[t.shift] && r >= '_':
		r = lineDrawing[r-'_']
	}
	if width := class.width(); t.makeRoom(width) {
		t.put(t.pen.withGlyph(uint64(r)), width)
	}
}

// previous returns the column of the character before the cursor, if there is one.
// Clusters are built on that cell, so one that is half read needs no other state.
func (t *Terminal) previous() (x int, ok bool) {
	cells := t.screen.rows[t.y].cells
	if t.x == 0 || t.x > len(cells) {
		return 0, false
	}
	if cells[t.x-1].isTail() {
		return t.x - 2, true
	}
	return t.x - 1, true
}

// joinPrevious adds r to the character before the cursor, if it belongs there.
func (t *Terminal) joinPrevious(r rune, class runeClass) bool {
	x, ok := t.previous()
	if !ok {
		return false
	}
	line := t.screen.rows[t.y]
	cell := line.cells[x]
	var buf [maxCluster + utf8.UTFMax]byte
	text := line.appendText(buf[:0], cell)
	width, ok := join(text, cell.Width(), r, class)
	if !ok {
		return false
	}
	if text = utf8.AppendRune(text, r); len(text) > maxCluster {
		return true
	}
	line.drawnAt = 0
	if width == cell.Width() || t.noWrap && x+width > t.cols {
		glyph := line.addCluster(text)
		line.cells[x] = cell.withGlyph(glyph | cell.a&wideFlag)
		return true
	}
	// The character has become wide: print it anew, on the next row if need be.
	if t.x = x; t.insert {
		t.deleteChars(1)
	} else if x == t.cols-1 {
		line.cut(x)
	}
	t.makeRoom(width)
	t.put(cell.withGlyph(t.screen.rows[t.y].addCluster(text)), width)
	return true
}

// makeRoom wraps or inserts, so that a character fits at the cursor.
// It is false if the character has to be dropped.
func (t *Terminal) makeRoom(width int) bool {
	if t.x+width > t.cols && t.x > 0 {
		if t.noWrap {
			if width > 1 {
				return false
			}
			t.x = t.cols - 1
		} else {
			line := t.screen.rows[t.y]
			line.extend(t.x)
			line.wrapped = true
			t.x = 0
			t.lineFeed()
		}
	}
	if t.insert {
		t.insertChars(width)
	}
	return true
}

// put writes a cell at the cursor and moves past it.
func (t *Terminal) put(c Cell, width int) {
	line, x := t.change(), t.x
	line.reserve(t.cols)
	line.erase(x, x+width, c)
	if width == 2 {
		line.cells[x].a |= wideFlag
		line.cells[x+1] = c.withGlyph(tailFlag)
	}
	t.x = min(x+width, t.cols)
}

// repeat is REP. As in tmux it stops at the margin, which bounds its cost.
func (t *Terminal) repeat(n int) {
	x, ok := t.previous()
	if !ok {
		return
	}
	c := t.screen.rows[t.y].cells[x]
	for range min(n, (t.cols-t.x)/c.Width()) {
		t.makeRoom(c.Width())
		t.put(t.pen.withGlyph(c.a&glyphMask), c.Width())
	}
}
