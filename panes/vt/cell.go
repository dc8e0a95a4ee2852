package vt

import (
	"slices"
	"unicode/utf8"
)

// Cell is one column of a row. It holds its whole style and no pointer, so
// there is no table of styles to search or clean up. A Cell without a glyph
// serves as a pen.
type Cell struct {
	a uint64 // from bit 0: rune or cluster offset (21), flags (3), underline colour (25), link (15)
	b uint64 // from bit 0: foreground (25), background (25), attributes (14)
}

const (
	runeMask    = 1<<21 - 1
	wideFlag    = 1 << 21 // the left half of a wide character
	tailFlag    = 1 << 22 // its right half, which has no text
	clusterFlag = 1 << 23 // several runes, kept in the row's clusters
	glyphMask   = 1<<24 - 1

	colorMask           = 1<<25 - 1
	underlineColorShift = 24
	linkShift           = 49
	bgShift             = 25
	attrsShift          = 50

	// maxCluster is the longest cluster in bytes; the longest emoji takes 35.
	maxCluster = 63
)

var blank = Cell{a: ' '}

// Rune returns the cell's character. It is false for a cluster of several
// runes, which Line.AppendCell gives, and for the right half of a wide character.
func (c Cell) Rune() (rune, bool) { return rune(c.a & runeMask), c.a&(tailFlag|clusterFlag) == 0 }

// Width is 1, or 2 for the left half of a wide character and 0 for its right half.
func (c Cell) Width() int { return int(1 + c.a/wideFlag&1 - c.a/tailFlag&1) }

// Style returns the cell's colours and attributes.
func (c Cell) Style() Style {
	return Style{
		Fg:             Color(c.b & colorMask),
		Bg:             Color(c.b >> bgShift & colorMask),
		UnderlineColor: Color(c.a >> underlineColorShift & colorMask),
		Attrs:          Attrs(c.b >> attrsShift),
	}
}

// SamePen reports whether two cells of one terminal have the same style and link.
func (c Cell) SamePen(other Cell) bool { return (c.a^other.a)&^glyphMask|(c.b^other.b) == 0 }

func (c Cell) isTail() bool { return c.a&tailFlag != 0 }

func (c Cell) withGlyph(glyph uint64) Cell { return Cell{c.a&^glyphMask | glyph, c.b} }

func (c Cell) link() linkID { return linkID(c.a >> linkShift) }

func (c *Cell) setLink(id linkID) { c.a = c.a&(1<<linkShift-1) | uint64(id)<<linkShift }

func (c *Cell) setFg(color Color) { c.b = c.b&^colorMask | uint64(color) }

func (c *Cell) setBg(color Color) { c.b = c.b&^(colorMask<<bgShift) | uint64(color)<<bgShift }

func (c *Cell) setUnderlineColor(color Color) {
	c.a = c.a&^(colorMask<<underlineColorShift) | uint64(color)<<underlineColorShift
}

func (c *Cell) changeAttrs(off, on Attrs) {
	c.b = c.b&^(uint64(off)<<attrsShift) | uint64(on)<<attrsShift
}

// erased returns what erasing with pen c leaves: a blank in its background colour.
func (c Cell) erased() Cell { return Cell{' ', c.b & (colorMask << bgShift)} }

// row is one row of a screen. A wide character is always whole, so in a
// terminal of one column a row can be two cells long.
type row struct {
	cells    []Cell // as far as was written; the rest is blank
	clusters []byte // each is a length byte and UTF-8; some may be out of use
	inUse    int    // the length of clusters when the unused were last dropped
	wrapped  bool   // the line goes on in the next row
	drawnAt  int    // 1 + the y at which TakeChanged saw it; 0 once it changes
}

func (r *row) clear() {
	r.cells, r.clusters = r.cells[:0], r.clusters[:0]
	r.inUse, r.wrapped, r.drawnAt = 0, false, 0
}

// reserve makes room for n cells.
func (r *row) reserve(n int) {
	if cap(r.cells) < n {
		r.cells = slices.Grow(r.cells, n-len(r.cells))
	}
}

// extend pads the row with blanks to at least n cells.
func (r *row) extend(n int) {
	if used := len(r.cells); used < n {
		r.reserve(n)
		r.cells = r.cells[:n]
		fill(r.cells[used:], blank)
	}
}

func fill(cells []Cell, c Cell) {
	for i := range cells {
		cells[i] = c
	}
}

// split blanks the wide character, if any, that lies across columns x-1 and x.
func (r *row) split(x int) {
	if x < len(r.cells) && r.cells[x].isTail() {
		r.cells[x-1], r.cells[x] = r.cells[x].erased(), r.cells[x].erased()
	}
}

// cut drops the cells from column x on.
func (r *row) cut(x int) {
	if x < len(r.cells) {
		r.split(x)
		r.cells = r.cells[:x]
	}
}

// erase fills the columns from x0 up to x1 with c.
func (r *row) erase(x0, x1 int, c Cell) {
	r.split(x0)
	r.split(x1)
	r.extend(x0)
	r.reserve(x1)
	r.cells = r.cells[:max(x1, len(r.cells))]
	fill(r.cells[x0:x1], c)
}

// trimmed returns the cells without the blanks that end a line.
func (r *row) trimmed() []Cell {
	n := len(r.cells)
	for !r.wrapped && n > 0 && r.cells[n-1] == blank {
		n--
	}
	return r.cells[:n]
}

// cluster returns the text of a cell that has clusterFlag.
func (r *row) cluster(c Cell) []byte {
	at := int(c.a & runeMask)
	return r.clusters[at+1 : at+1+int(r.clusters[at])]
}

// addCluster stores text and returns the glyph that refers to it.
func (r *row) addCluster(text []byte) uint64 {
	if len(r.clusters) > 2*(r.inUse+len(r.cells)+maxCluster) {
		r.dropUnusedClusters()
	}
	at := len(r.clusters)
	r.clusters = append(append(r.clusters, byte(len(text))), text...)
	return clusterFlag | uint64(at)
}

// dropUnusedClusters copies those in use to the end of the buffer and moves
// them to its front, which needs no second buffer.
func (r *row) dropUnusedClusters() {
	end := len(r.clusters)
	for x, c := range r.cells {
		if c.a&clusterFlag != 0 {
			text := r.cluster(c)
			r.cells[x].a = c.a&^runeMask | uint64(len(r.clusters)-end)
			r.clusters = append(append(r.clusters, byte(len(text))), text...)
		}
	}
	r.clusters = slices.Delete(r.clusters, 0, end)
	r.inUse = len(r.clusters)
}

// appendText appends the text of cells, which belong to r.
func (r *row) appendText(dst []byte, cells ...Cell) []byte {
	for _, c := range cells {
		switch {
		case c.a&clusterFlag != 0:
			dst = append(dst, r.cluster(c)...)
		case !c.isTail():
			dst = utf8.AppendRune(dst, rune(c.a&runeMask))
		}
	}
	return dst
}
