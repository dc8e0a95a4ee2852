package copymode

import (
	"sort"
	"strings"
	"unicode"
)

// lineStart returns the first row of the line that row y is part of.
func (m *Mode) lineStart(y int) int {
	for first := m.firstRow(); y > first && m.term.Wrapped(y-1); {
		y--
	}
	return y
}

// lineEnd returns the last row of that line.
func (m *Mode) lineEnd(y int) int {
	for last := m.lastRow(); y < last && m.term.Wrapped(y); {
		y++
	}
	return y
}

// rowEnd returns the column after the text of row y.
func (m *Mode) rowEnd(y int) int {
	size := len(m.term.Text(y))
	if size == 0 {
		return 0
	}
	return m.after(point{m.term.Column(y, size-1), y})
}

// head returns the left half of a wide character, or else p.
func (m *Mode) head(p point) point {
	if p.x > 0 && m.term.CellAt(p.x, p.y).Width == 0 {
		p.x--
	}
	return p
}

// after returns the column that follows the character at p.
func (m *Mode) after(p point) int { return p.x + max(m.term.CellAt(p.x, p.y).Width, 1) }

func (m *Mode) offsetInLine(p point) int {
	offset := m.term.Offset(p.y, p.x)
	var text []byte
	for y := m.lineStart(p.y); y < p.y; y++ {
		text = m.term.AppendText(text[:0], y)
		offset += len(text)
	}
	return offset
}

// line is the text of rows joined by wrapping.
type line struct {
	first, last int
	text        []byte
	// starts holds the offset in text of each row.
	starts []int
}

// read loads the line that holds row y.
func (l *line) read(m *Mode, y int) {
	l.first, l.last = m.lineStart(y), m.lineEnd(y)
	l.text, l.starts = l.text[:0], l.starts[:0]
	for y := l.first; y <= l.last; y++ {
		l.starts = append(l.starts, len(l.text))
		l.text = m.term.AppendText(l.text, y)
	}
}

func (l *line) pointAt(m *Mode, offset int) point {
	row := sort.SearchInts(l.starts, offset+1) - 1
	return point{m.term.Column(l.first+row, offset-l.starts[row]), l.first + row}
}

// class tells the characters of one word from those of the next.
type class uint8

const (
	blank class = iota
	letter
	punctuation
)

// classify counts the runes in extra as letters.
func classify(r rune, extra string) class {
	switch {
	case unicode.IsSpace(r):
		return blank
	case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(extra, r):
		return letter
	}
	return punctuation
}

// A double click takes a whole path or address; vi's words stop inside them.
const (
	viLetters    = "_"
	clickLetters = "_-./~:?&=%#+@"
)

// walker steps through characters, across rows. Each line ends in one blank.
type walker struct {
	mode    *Mode
	letters string
	y, i    int
	row     []character
}

type character struct {
	x     int
	class class
}

func (m *Mode) walk(from point, letters string) *walker {
	w := &walker{mode: m, letters: letters}
	w.load(from.y)
	for w.i+1 < len(w.row) && w.row[w.i+1].x <= from.x {
		w.i++
	}
	return w
}

func (w *walker) load(y int) {
	term, end := w.mode.term, w.mode.rowEnd(y)
	w.y, w.i, w.row = y, 0, w.row[:0]
	row := term.Line(y)
	for x, c := range row.Cells()[:min(end, len(row.Cells()))] {
		if c.Width() == 0 {
			continue
		}
		r, single := c.Rune()
		if !single {
			r = []rune(string(row.AppendCell(nil, c)))[0]
		}
		w.row = append(w.row, character{x, classify(r, w.letters)})
	}
	if len(w.row) == 0 || !term.Wrapped(y) {
		w.row = append(w.row, character{end, blank})
	}
}

func (w *walker) point() point { return point{w.row[w.i].x, w.y} }
func (w *walker) class() class { return w.row[w.i].class }

const forwards, backwards = 1, -1

// step reports false, and stays, at either end of the text.
func (w *walker) step(direction int) bool {
	if i := w.i + direction; i >= 0 && i < len(w.row) {
		w.i = i
		return true
	}
	y := w.y + direction
	if y < w.mode.firstRow() || y > w.mode.lastRow() {
		return false
	}
	if w.load(y); direction == backwards {
		w.i = len(w.row) - 1
	}
	return true
}

// skip steps past characters of a class, and reports whether it found another.
func (w *walker) skip(c class, direction int) bool {
	for w.class() == c {
		if !w.step(direction) {
			return false
		}
	}
	return true
}

// toEdge goes to the end of the word that w is in, if it is in one.
func (w *walker) toEdge(direction int) point {
	if c := w.class(); c != blank && w.skip(c, direction) {
		w.step(-direction)
	}
	return w.point()
}
