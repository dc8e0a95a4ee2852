package vt

import "bytes"

// History returns the number of rows in the scrollback. Rows are addressed by y
// from -History() to one less than the height; any other reads as blank.
// The scrollback belongs to the main screen, whichever screen is in use.
func (t *Terminal) History() int { return t.history.len() }

// Scrolled returns the number of rows that ever left the top, so Scrolled()+y
// names the same row as output goes on. A resize adds the change in History.
func (t *Terminal) Scrolled() int64 { return t.scrolled }

// row returns row y, which is valid until the next call.
func (t *Terminal) row(y int) *row {
	if y >= 0 && y < len(t.screen.rows) {
		return t.screen.rows[y]
	}
	r := &t.unpacked
	r.clear()
	if i := t.history.len() + y; y < 0 && i >= 0 {
		t.history.unpack(r, t.history.at(i), t.history.at(i+1), &t.links)
	} else if y >= 0 && y < len(t.still) {
		var p packedRow
		p.read(t.still[y])
		p.unpack(r, 0, len(p.text), &t.links)
	}
	return r
}

// Text returns the text of row y. Spaces at its end are dropped unless it is wrapped.
func (t *Terminal) Text(y int) string { return string(t.AppendText(nil, y)) }

// AppendText appends Text(y) to dst. It is the fast way to search the scrollback.
func (t *Terminal) AppendText(dst []byte, y int) []byte {
	start, wrapped := len(dst), false
	if i := t.history.len() + y; y < 0 && i >= 0 {
		dst, wrapped = t.history.appendText(dst, i)
	} else {
		r := t.row(y)
		dst, wrapped = r.appendText(dst, r.cells...), r.wrapped
	}
	for !wrapped && len(dst) > start && dst[len(dst)-1] == ' ' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// Wrapped reports whether the line in row y goes on in the next row.
func (t *Terminal) Wrapped(y int) bool {
	if i := t.history.len() + y; y < 0 && i >= 0 {
		return t.history.wrapped(i)
	}
	return t.row(y).wrapped
}

// Column returns the column of the character that holds byte offset of Text(y).
// Past the end of the text each byte counts as a column.
func (t *Terminal) Column(y, offset int) int {
	r := t.row(y)
	var buf [maxCluster]byte
	for x, c := range r.cells {
		if offset -= len(r.appendText(buf[:0], c)); offset < 0 {
			return x
		}
	}
	return len(r.cells) + offset
}

// Offset returns where in Text(y) the character in column x starts, or the
// length of the text if x is past its end.
func (t *Terminal) Offset(y, x int) int {
	end := len(t.Text(y))
	r := t.row(y)
	if x = clamp(x, 0, len(r.cells)); x < len(r.cells) && r.cells[x].isTail() {
		x--
	}
	return min(len(r.appendText(nil, r.cells[:x]...)), end)
}

// ScreenText returns the rows of the screen, joined by newlines, without
// spaces at the end of a row or blank rows at the end.
func (t *Terminal) ScreenText() string {
	var text []byte
	for y := range t.rows {
		text = append(bytes.TrimRight(t.AppendText(text, y), " "), '\n')
	}
	return string(bytes.TrimRight(text, "\n"))
}

// CellInfo describes a cell. A blank is a space of width 1, and the right half
// of a wide character has no text and width 0.
type CellInfo struct {
	Text  string
	Width int
	Style Style
	Link  string
}

// CellAt describes the cell in column x of row y. To read many, use Line.
func (t *Terminal) CellAt(x, y int) CellInfo {
	r, c := t.row(y), blank
	if x >= 0 && x < len(r.cells) {
		c = r.cells[x]
	}
	return CellInfo{string(r.appendText(nil, c)), c.Width(), c.Style(), t.links.uri(c.link())}
}

// Line is a view of a row for drawing. It is valid until the terminal is next used.
type Line struct {
	row   *row
	links *linkTable
}

// Line returns row y.
func (t *Terminal) Line(y int) Line { return Line{t.row(y), &t.links} }

// Cells returns the row's first cells; the rest are blank. The caller must not change them.
func (l Line) Cells() []Cell { return l.row.cells }

// AppendCell appends the text of c, one of the line's cells.
func (l Line) AppendCell(dst []byte, c Cell) []byte { return l.row.appendText(dst, c) }

// Link returns the target of c's link, or "".
func (l Line) Link(c Cell) string {
	if c.link() == 0 {
		return ""
	}
	return l.links.uri(c.link())
}

// TakeChanged reports whether row y of the screen may have changed since the
// last call for it. Only the one renderer of a terminal calls it.
func (t *Terminal) TakeChanged(y int) bool {
	if y < 0 || y >= len(t.screen.rows) {
		return false
	}
	r := t.screen.rows[y]
	changed := r.drawnAt != y+1
	r.drawnAt = y + 1
	return changed
}

// Dump returns the scrollback and the main screen, to be printed on a real
// terminal: text with SGR, each line ended by CRLF, wrapped rows joined, and
// no blank rows at the end.
func (t *Terminal) Dump() []byte {
	var out []byte
	var style Style
	end := 0
	for y := -t.History(); y < t.rows; y++ {
		var r *row
		if y >= 0 && t.still == nil {
			r = t.main.rows[y]
		} else {
			r = t.row(y)
		}
		cells := r.trimmed()
		for _, c := range cells {
			if next := c.Style(); next != style {
				out, style = AppendSGR(out, style, next), next
			}
			out = r.appendText(out, c)
		}
		if !r.wrapped || y == t.rows-1 {
			open := len(out) > 0 && out[len(out)-1] != '\n'
			out, style = append(AppendSGR(out, style, Style{}), "\r\n"...), Style{}
			if open {
				end = len(out)
			}
		}
	}
	return out[:end]
}
