package copymode

import "github.com/parkmux/parkmux/mux/keys"

func (m *Mode) move(action keys.Action) {
	rows := m.lastRow() + 1
	switch action {
	case keys.CopyScrollUp:
		m.scroll(-1)
		m.keepCursorInView()
	case keys.CopyScrollDown:
		m.scroll(1)
		m.keepCursorInView()
	case keys.CopyHalfPageUp:
		m.page(-max(rows/2, 1))
	case keys.CopyHalfPageDown:
		m.page(max(rows/2, 1))
	case keys.CopyPageUp:
		m.page(-rows)
	case keys.CopyPageDown:
		m.page(rows)
	default:
		m.moveTo(m.target(action))
	}
}

func (m *Mode) page(rows int) {
	to := point{m.cursor.x, m.cursor.y + rows}
	m.scroll(rows)
	m.moveTo(to)
}

// target returns where a motion leads. Up and down go by rows; the start and
// end of a line are those of all its wrapped rows.
func (m *Mode) target(action keys.Action) point {
	p := m.cursor
	switch action {
	case keys.CopyUp:
		p.y--
	case keys.CopyDown:
		p.y++
	case keys.CopyLeft:
		if p = m.head(p); p.x == 0 && m.lineStart(p.y) < p.y {
			return m.lastCharacter(p.y - 1)
		}
		return m.head(point{p.x - 1, p.y})
	case keys.CopyRight:
		if p.x = m.after(p); m.lineEnd(p.y) > p.y && p.x >= m.rowEnd(p.y) {
			return point{0, p.y + 1}
		}
	case keys.CopyLineStart:
		return point{0, m.lineStart(p.y)}
	case keys.CopyFirstNonBlank:
		start := point{0, m.lineStart(p.y)}
		if w := m.walk(start, viLetters); w.skip(blank, forwards) && w.y <= m.lineEnd(p.y) {
			return w.point()
		}
		return start
	case keys.CopyLineEnd:
		return m.lastCharacter(m.lineEnd(p.y))
	case keys.CopyNextWord:
		if w := m.walk(p, viLetters); w.skip(w.class(), forwards) && w.skip(blank, forwards) {
			return w.point()
		}
	case keys.CopyWordEnd:
		return m.wordEdge(forwards)
	case keys.CopyPreviousWord:
		return m.wordEdge(backwards)
	case keys.CopyTop:
		return point{0, m.firstRow()}
	case keys.CopyBottom:
		m.top.y = 0
		return point{0, m.lastUsedRow()}
	case keys.CopyScreenTop:
		return point{0, m.top.y}
	case keys.CopyScreenMiddle:
		return point{0, m.top.y + m.lastRow()/2}
	case keys.CopyScreenBottom:
		return point{0, m.top.y + m.lastRow()}
	}
	return p
}

func (m *Mode) wordEdge(direction int) point {
	if w := m.walk(m.cursor, viLetters); w.step(direction) && w.skip(blank, direction) {
		return w.toEdge(direction)
	}
	return m.cursor
}

func (m *Mode) lastCharacter(y int) point { return m.head(point{max(m.rowEnd(y)-1, 0), y}) }

func (m *Mode) lastUsedRow() int {
	y := m.lastRow()
	for y > m.term.Cursor().Y && m.term.Text(y) == "" {
		y--
	}
	return y
}
