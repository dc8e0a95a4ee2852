// Package copymode scrolls, searches and selects in a terminal's text.
//
// The terminal may go on receiving output, or be resized, between any two
// calls: the view, cursor and selection stay on their text. The package draws
// nothing and leaves the clipboard and the search prompt to the caller.
package copymode

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/panes/vt"
)

// point is a cell, with y as the terminal counts rows.
type point struct{ x, y int }

func (p point) before(q point) bool { return p.y < q.y || p.y == q.y && p.x < q.x }

// Mode is one pane's copy mode.
type Mode struct {
	term *vt.Terminal
	// top is the start of the first row in view, and anchor the end of the
	// selection that does not move.
	top, cursor, anchor point
	unit                unit
	drag                drag
	search              search
	seen                seen
}

// Result is what the caller has to do after a key.
type Result struct {
	// Leave ends copy mode.
	Leave bool
	// Copied, if not empty, is for the clipboard.
	Copied string
	// Prompt asks for text to give to Search, along with Backward.
	Prompt, Backward bool
	// NotFound says that there was no next or previous match.
	NotFound bool
}

// New starts copy mode on the live screen, at the terminal's cursor.
func New(t *vt.Terminal) *Mode {
	c := t.Cursor()
	m := &Mode{term: t, cursor: point{c.X, c.Y}}
	m.remember()
	return m
}

// Do carries out an action of the keys.Copy scope. Leaving with a selection
// only drops the selection; copying with none copies the cursor's line.
func (m *Mode) Do(action keys.Action) Result {
	defer m.edit()()
	switch action {
	case keys.CopyLeave:
		selecting := m.unit != nothing
		m.unit = nothing
		return Result{Leave: !selecting}
	case keys.CopyYank:
		if m.unit == nothing {
			m.toggle(lines)
		}
		return Result{Leave: true, Copied: m.selected()}
	case keys.CopySelect:
		m.toggle(characters)
	case keys.CopySelectLines:
		m.toggle(lines)
	case keys.CopySearchForward, keys.CopySearchBackward:
		return Result{Prompt: true, Backward: action == keys.CopySearchBackward}
	case keys.CopyNextMatch, keys.CopyPreviousMatch:
		return Result{NotFound: !m.jump(m.search.backward != (action == keys.CopyPreviousMatch))}
	default:
		m.move(action)
	}
	return Result{}
}

// Wheel scrolls by rows, towards older text if rows is negative.
func (m *Mode) Wheel(rows int) {
	defer m.edit()()
	m.scroll(rows)
	if m.drag.held {
		m.dragCursor()
	}
}

// AtBottom reports whether the view is the live screen.
func (m *Mode) AtBottom() bool {
	back, _ := m.Position()
	return back == 0
}

// Position returns how many rows the view is scrolled back, and the most it can be.
func (m *Mode) Position() (back, most int) {
	defer m.edit()()
	return -m.top.y, -m.firstRow()
}

// Cursor returns the copy cursor within the view. It is hidden when the wheel
// has left it behind at the end of a selection.
func (m *Mode) Cursor() vt.Cursor {
	defer m.edit()()
	y := m.cursor.y - m.top.y
	return vt.Cursor{X: m.head(m.cursor).x, Y: clamp(y, 0, m.lastRow()), Visible: y >= 0 && y <= m.lastRow()}
}

// firstRow leaves out the scrollback under the alternate screen, since it does
// not lead up to what that shows.
func (m *Mode) firstRow() int {
	if m.term.Modes().AltScreen {
		return 0
	}
	return -m.term.History()
}

func (m *Mode) lastRow() int {
	_, rows := m.term.Size()
	return rows - 1
}

func (m *Mode) lastColumn() int {
	cols, _ := m.term.Size()
	return cols - 1
}

func clamp(n, least, most int) int { return max(least, min(n, most)) }

// confine returns the nearest cell that exists.
func (m *Mode) confine(p point) point {
	return point{clamp(p.x, 0, m.lastColumn()), clamp(p.y, m.firstRow(), m.lastRow())}
}

// scroll moves the view, taking the cursor along unless it holds a selection.
func (m *Mode) scroll(rows int) {
	m.top.y = clamp(m.top.y+rows, m.firstRow(), 0)
	if m.unit == nothing {
		m.keepCursorInView()
	}
}

func (m *Mode) keepCursorInView() {
	m.cursor.y = clamp(m.cursor.y, m.top.y, m.top.y+m.lastRow())
}

// moveTo puts the cursor on p, and scrolls as little as shows it.
func (m *Mode) moveTo(p point) {
	m.cursor = m.confine(p)
	m.top.y = clamp(m.top.y, m.cursor.y-m.lastRow(), m.cursor.y)
}
