package copymode

// seen is the state of the terminal that the points were last true for.
type seen struct {
	scrolled            int64
	cols, rows, cursorY int
	points              [3]point
	places              [3]place
}

// place names a character in a way that survives reflow. Lines are counted from
// the terminal's cursor, the one thing whose whereabouts a resize reports.
type place struct {
	line   int // before the cursor's if negative
	offset int // bytes into the line's text
	beyond int // columns past the end of that text
}

func (m *Mode) points() [3]*point { return [...]*point{&m.top, &m.cursor, &m.anchor} }

// edit catches up with the terminal. Every exported method starts with it, and
// ends by calling what it returns.
func (m *Mode) edit() (done func()) {
	cols, rows := m.term.Size()
	for i, p := range m.points() {
		if cols == m.seen.cols {
			p.y -= int(m.term.Scrolled() - m.seen.scrolled)
		} else {
			*p = m.locate(m.seen.places[i])
		}
		if p.y < m.firstRow() {
			p.x = 0
		}
		*p = m.confine(*p)
	}
	if (cols != m.seen.cols || rows != m.seen.rows) && m.seen.points[0].y == 0 {
		m.top.y = 0
	}
	m.top.x = 0
	m.scroll(0)
	return m.remember
}

func (m *Mode) remember() {
	now := seen{scrolled: m.term.Scrolled(), cursorY: m.term.Cursor().Y, places: m.seen.places}
	now.cols, now.rows = m.term.Size()
	for i, p := range m.points() {
		now.points[i] = *p
	}
	if now != m.seen {
		for i, p := range now.points {
			now.places[i] = m.placeOf(p)
		}
		m.seen = now
	}
}

func (m *Mode) placeOf(p point) place {
	origin := m.term.Cursor().Y
	at := place{offset: m.offsetInLine(p), beyond: max(p.x-m.rowEnd(p.y), 0)}
	for y := min(p.y, origin); y < max(p.y, origin); y++ {
		if !m.term.Wrapped(y) {
			at.line++
		}
	}
	if p.y < origin {
		at.line = -at.line
	}
	return at
}

func (m *Mode) locate(at place) point {
	y := m.lineStart(m.term.Cursor().Y)
	for ; at.line < 0 && y > m.firstRow(); at.line++ {
		y = m.lineStart(y - 1)
	}
	for ; at.line > 0 && m.lineEnd(y) < m.lastRow(); at.line-- {
		y = m.lineEnd(y) + 1
	}
	var l line
	l.read(m, y)
	p := l.pointAt(m, at.offset)
	p.x += at.beyond
	return p
}
