package vt

import "slices"

// screen is the main or the alternate screen.
type screen struct {
	rows     []*row // a window that slides along buffer as the screen scrolls
	buffer   []*row
	saved    cursorState
	keyboard []byte // the stack of kitty keyboard flags
}

// setHeight drops rows from the bottom or adds blank ones there.
func (s *screen) setHeight(n int) {
	s.buffer = make([]*row, 2*n)
	kept := copy(s.buffer[:n], s.rows)
	s.rows = s.buffer[:n]
	fresh := make([]row, n-kept)
	for i := range fresh {
		s.rows[kept+i] = &fresh[i]
	}
}

// rotate moves the top row to the bottom in constant time.
func (s *screen) rotate() {
	if len(s.rows) == cap(s.rows) {
		s.rows = s.buffer[:copy(s.buffer, s.rows)]
	}
	n := len(s.rows)
	s.rows = s.rows[1 : n+1]
	s.rows[n-1] = s.buffer[len(s.buffer)-cap(s.rows)-1]
}

// rotateUp moves the first n of rows to the end.
func rotateUp(rows []*row, n int) {
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

// change returns the cursor's row, marked as changed.
func (t *Terminal) change() *row {
	r := t.screen.rows[t.y]
	r.drawnAt = 0
	return r
}

func (t *Terminal) lineFeed() {
	t.x = min(t.x, t.cols-1)
	if t.y == t.bottom {
		t.scrollUp(1)
	} else if t.y < t.rows-1 {
		t.y++
	}
}

func (t *Terminal) reverseLineFeed() {
	t.x = min(t.x, t.cols-1)
	if t.y == t.top {
		t.insertRows(t.top, 1)
	} else if t.y > 0 {
		t.y--
	}
}

// scrollUp scrolls the region. Rows that leave the top of the main screen go to the scrollback.
func (t *Terminal) scrollUp(n int) {
	n = min(n, t.bottom+1-t.top)
	if t.top == 0 && t.screen == &t.main {
		for _, r := range t.main.rows[:n] {
			t.history.push(r, &t.links)
		}
		t.scrolled += int64(n)
	}
	t.deleteRows(t.top, n)
}

// deleteRows removes n rows at y and pulls up the rest of the region.
func (t *Terminal) deleteRows(y, n int) {
	end := t.bottom + 1
	n = min(n, end-y)
	if n == 1 && end-y == t.rows {
		t.screen.rotate()
	} else {
		t.endLineAbove(y)
		rotateUp(t.screen.rows[y:end], n)
	}
	t.eraseRows(end-n, end)
}

// insertRows adds n blank rows at y and pushes down the rest of the region.
func (t *Terminal) insertRows(y, n int) {
	end := t.bottom + 1
	n = min(n, end-y)
	rotateUp(t.screen.rows[y:end], end-y-n)
	t.eraseRows(y, y+n)
	t.endLineAbove(y)
	t.endLineAbove(end)
}

// endLineAbove is called when row y no longer continues the one above it.
func (t *Terminal) endLineAbove(y int) {
	if y > 0 {
		t.screen.rows[y-1].wrapped = false
	}
}

func (t *Terminal) eraseRows(y0, y1 int) {
	erased := t.pen.erased()
	for _, r := range t.screen.rows[y0:y1] {
		if r.clear(); erased != blank {
			r.erase(0, t.cols, erased)
		}
	}
}

// eraseColumns erases part of the cursor's row. As in tmux, a cursor that
// waits to wrap is past the last column, and erasing from there erases nothing.
func (t *Terminal) eraseColumns(x0, x1 int) {
	x1 = min(x1, t.cols)
	if x0 >= x1 {
		return
	}
	r, erased := t.change(), t.pen.erased()
	if x1 == t.cols {
		r.wrapped = false
	}
	if erased == blank && x1 >= len(r.cells) && !r.wrapped {
		r.cut(x0)
	} else {
		r.erase(x0, x1, erased)
	}
}

// eraseInLine is EL.
func (t *Terminal) eraseInLine(part int) {
	switch part {
	case 0:
		t.eraseColumns(t.x, t.cols)
	case 1:
		t.eraseColumns(0, t.x+1)
	case 2:
		t.eraseRows(t.y, t.y+1)
	}
}

// eraseInDisplay is ED.
func (t *Terminal) eraseInDisplay(part int) {
	switch part {
	case 0:
		t.eraseInLine(0)
		t.eraseRows(t.y+1, t.rows)
	case 1:
		t.eraseRows(0, t.y)
		t.eraseInLine(1)
	case 2:
		t.eraseRows(0, t.rows)
	case 3:
		t.history.clear()
	}
	if t.screen == &t.main && (part == 2 || part == 0 && t.position == position{}) {
		t.history.endLine()
	}
}

func (t *Terminal) insertChars(n int) {
	r, x := t.change(), t.x
	if n = min(n, t.cols-x); n == 0 {
		return
	}
	r.split(x)
	r.cut(t.cols - n)
	r.extend(x)
	used := len(r.cells)
	r.extend(used + n)
	copy(r.cells[x+n:], r.cells[x:used])
	fill(r.cells[x:x+n], t.pen.erased())
}

func (t *Terminal) deleteChars(n int) {
	r, x := t.change(), t.x
	if n = min(n, t.cols-x); n == 0 {
		return
	}
	r.split(x)
	r.split(x + n)
	r.extend(t.cols)
	copy(r.cells[x:], r.cells[x+n:])
	fill(r.cells[t.cols-n:], t.pen.erased())
}

// moveTo places the cursor. In origin mode y counts from the region's top.
func (t *Terminal) moveTo(x, y int) {
	t.x = clamp(x, 0, t.cols-1)
	if t.origin {
		t.y = clamp(y+t.top, t.top, t.bottom)
	} else {
		t.y = clamp(y, 0, t.rows-1)
	}
}

// moveBy moves the cursor, which stops at a margin that it runs into.
func (t *Terminal) moveBy(dx, dy int) {
	top, bottom := 0, t.rows-1
	if t.y >= t.top {
		top = t.top
	}
	if t.y <= t.bottom {
		bottom = t.bottom
	}
	t.x = clamp(min(t.x, t.cols-1)+dx, 0, t.cols-1)
	t.y = clamp(t.y+dy, top, bottom)
}

// setRegion is DECSTBM, with rows counted from 1.
func (t *Terminal) setRegion(top, bottom int) {
	if bottom = min(bottom, t.rows); top < bottom {
		t.top, t.bottom = top-1, bottom-1
		t.moveTo(0, 0)
	}
}

func (t *Terminal) saveCursor() {
	t.screen.saved = t.cursorState
	t.screen.saved.pen.setLink(0)
}

func (t *Terminal) restoreCursor() {
	link := t.pen.link()
	t.cursorState = t.screen.saved
	t.pen.setLink(link)
}

func (t *Terminal) useAltScreen(on bool) {
	if on == t.modes.AltScreen {
		return
	}
	t.modes.AltScreen, t.screen = on, &t.main
	if on {
		t.screen, t.mainCursor = &t.alt, t.position
		if t.alt.rows == nil {
			t.alt.setHeight(t.rows)
		}
	}
	for _, r := range t.screen.rows {
		r.drawnAt = 0
	}
}

// fitTabs gives columns that are new a stop at every eighth.
func (t *Terminal) fitTabs() {
	for x := len(t.tabs); x < t.cols; x++ {
		t.tabs = append(t.tabs, x%8 == 0)
	}
}

func (t *Terminal) tabForward(n int) {
	for n > 0 && t.x < t.cols-1 {
		if t.x++; t.tabs[t.x] {
			n--
		}
	}
}

func (t *Terminal) tabBack(n int) {
	for t.x = min(t.x, t.cols-1); n > 0 && t.x > 0; {
		if t.x--; t.tabs[t.x] {
			n--
		}
	}
}

// alignmentTest is DECALN.
func (t *Terminal) alignmentTest() {
	for _, r := range t.screen.rows {
		r.clear()
		r.erase(0, t.cols, Cell{a: 'E'})
	}
	t.top, t.bottom, t.position = 0, t.rows-1, position{}
}
