package vt

// Resize changes the size. The main screen and the scrollback are reflowed, and
// the cursor stays on its character. No line above the cursor is lost, though
// History may then exceed Options.Scrollback for a while. The alternate screen
// is cut or padded. A still keeps its size, so that it never loses anything.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = clampSize(cols), clampSize(rows)
	if t.still != nil || cols == t.cols && rows == t.rows {
		return
	}
	cursor := &t.position
	if t.modes.AltScreen {
		cursor = &t.mainCursor
	}
	moved := t.reflow(*cursor, cols, rows)
	if t.main.saved.position == *cursor {
		t.main.saved.position = moved
	}
	*cursor = moved
	if t.alt.rows != nil {
		t.cropAlt(cols, rows)
	}
	for _, p := range []*position{&t.position, &t.mainCursor, &t.main.saved.position, &t.alt.saved.position} {
		if *p != moved {
			*p = position{min(p.x, cols-1), min(p.y, rows-1)}
		}
	}
	t.cols, t.rows, t.top, t.bottom = cols, rows, 0, rows-1
	t.fitTabs()
}

// reflow moves the main screen into the scrollback, cuts that to the new width,
// and takes the screen back from its end. It returns the cursor's new position.
func (t *Terminal) reflow(cursor position, cols, rows int) position {
	h := &t.history
	before := h.len()
	waitsToWrap := cursor.x == t.cols
	cursor.x = min(cursor.x, t.cols-1)
	used := max(usedRows(t.main.rows), cursor.y+1)
	var cursorPlace place
	onTail := false
	for y, r := range t.main.rows[:used] {
		n, skip := len(r.trimmed()), 0
		if y == cursor.y {
			n = max(n, cursor.x+1)
			r.extend(n)
			if onTail = r.cells[cursor.x].isTail(); onTail {
				cursor.x--
			}
			skip = len(r.appendText(nil, r.cells[:cursor.x]...))
		}
		h.packer.pack(r, r.cells[:n], &t.links)
		if at := h.add(&h.packer); y == cursor.y {
			cursorPlace = at + place(skip)
		}
	}
	oldTop := h.at(before)
	if cols != t.cols {
		h.reflow(cols)
	}

	// A full screen stays full, from the scrollback if need be. Another keeps its top row.
	top, cursorRow := h.len()-rows, h.rowOf(cursorPlace)
	if used < t.rows {
		top = max(top, h.rowOf(oldTop))
	}
	top = clamp(top, 0, cursorRow)

	h.unpack(&t.unpacked, h.at(cursorRow), cursorPlace, &t.links)
	cursor = position{len(t.unpacked.cells), cursorRow - top}
	t.main.setHeight(rows)
	for y, r := range t.main.rows {
		h.unpack(r, h.at(top+y), h.at(top+y+1), &t.links)
	}
	if waitsToWrap {
		cursor.x = min(cursor.x+t.main.rows[cursor.y].cells[cursor.x].Width(), cols)
	} else if onTail {
		cursor.x = min(cursor.x+1, cols-1)
	}
	if h.limit == 0 {
		top = 0
	}
	h.truncate(top, &t.links)
	t.scrolled += int64(top - before)
	return cursor
}

// usedRows returns the number of rows up to the last that is not blank.
func usedRows(rows []*row) int {
	n := len(rows)
	for n > 0 && len(rows[n-1].trimmed()) == 0 {
		n--
	}
	return n
}

// cropAlt cuts the alternate screen, at the top if the cursor would be lost.
func (t *Terminal) cropAlt(cols, rows int) {
	if t.modes.AltScreen && t.y >= rows {
		t.alt.rows, t.y = t.alt.rows[t.y+1-rows:], rows-1
	}
	t.alt.setHeight(rows)
	for _, r := range t.alt.rows {
		r.cut(cols)
		r.wrapped, r.drawnAt = r.wrapped && cols == t.cols, 0
	}
}
