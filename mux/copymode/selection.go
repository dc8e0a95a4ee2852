package copymode

import "bytes"

// unit is what a selection is made of.
type unit uint8

const (
	nothing unit = iota
	characters
	words
	lines
)

func (m *Mode) toggle(u unit) {
	switch m.unit {
	case u:
		u = nothing
	case nothing:
		m.anchor = m.cursor
	}
	m.unit = u
}

// selection returns the first and last selected cells.
func (m *Mode) selection() (from, to point) {
	from, to = m.anchor, m.cursor
	if to.before(from) {
		from, to = to, from
	}
	switch m.unit {
	case words:
		from, to = m.walk(from, clickLetters).toEdge(backwards), m.walk(to, clickLetters).toEdge(forwards)
	case lines:
		from, to = point{0, m.lineStart(from.y)}, point{m.lastColumn(), m.lineEnd(to.y)}
	}
	return m.head(from), point{min(m.after(to)-1, m.lastColumn()), to.y}
}

// Selected returns the selected text, with wrapped rows joined, and without
// blanks at the end of a line or of the whole.
func (m *Mode) Selected() string {
	defer m.edit()()
	return m.selected()
}

func (m *Mode) selected() string {
	if m.unit == nothing {
		return ""
	}
	from, to := m.selection()
	var text, row []byte
	for y := from.y; y <= to.y; y++ {
		row = m.term.AppendText(row[:0], y)
		start, end := 0, len(row)
		if y == from.y {
			start = m.term.Offset(y, from.x)
		}
		if y == to.y {
			end = m.term.Offset(y, to.x+1)
		}
		if text = append(text, row[start:end]...); !m.term.Wrapped(y) {
			text = append(bytes.TrimRight(text, " "), '\n')
		}
	}
	return string(bytes.TrimRight(text, " \n"))
}

// drag is the state of the left button, in the view's coordinates.
type drag struct {
	held bool
	at   point
	// leftRow is set once the pointer has left the row of the press.
	leftRow bool
}

// Press starts a selection at a cell of the view. The second click in a row
// selects a word and the third a line; the first selects nothing until dragged.
func (m *Mode) Press(x, y, clicks int) {
	defer m.edit()()
	m.drag = drag{held: true, at: point{x, y}}
	m.dragCursor()
	m.anchor = m.cursor
	m.unit = [...]unit{nothing, words, lines}[clamp(clicks, 1, 3)-1]
}

// Drag extends the selection to a cell, which may lie outside the view. The view
// scrolls when the pointer is beyond its edge, or comes to the first or last row
// and stays. While Drag returns true, repeating the call scrolls further.
func (m *Mode) Drag(x, y int) (scrolling bool) {
	defer m.edit()()
	if !m.drag.held {
		return false
	}
	stayed := y == m.drag.at.y
	m.drag.at, m.drag.leftRow = point{x, y}, m.drag.leftRow || !stayed
	rows := 0
	if m.drag.leftRow && y <= 0 {
		rows = min(y, -1)
	} else if m.drag.leftRow && y >= m.lastRow() {
		rows = max(y-m.lastRow(), 1)
	}
	if stayed || y < 0 || y > m.lastRow() {
		m.scroll(rows)
	}
	m.dragCursor()
	return rows < 0 && m.top.y > m.firstRow() || rows > 0 && m.top.y < 0
}

func (m *Mode) dragCursor() {
	m.cursor = m.confine(point{m.drag.at.x, m.top.y + clamp(m.drag.at.y, 0, m.lastRow())})
	if m.unit == nothing && m.cursor != m.anchor {
		m.unit = characters
	}
}

// Release ends a drag and returns the selected text, which stays selected. It is
// empty after a plain click.
func (m *Mode) Release() string {
	m.drag = drag{}
	return m.Selected()
}
