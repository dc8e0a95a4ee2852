package copymode

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"
)

type search struct {
	text                 []byte
	backward, ignoreCase bool
	line                 line
}

// Search moves to the next place that has text, going round at either end, and
// marks every match. Case counts only if text has a capital. Empty text repeats
// the last search.
func (m *Mode) Search(text string, backward bool) (found bool) {
	defer m.edit()()
	if text != "" {
		m.search.text, m.search.ignoreCase = []byte(text), !strings.ContainsFunc(text, unicode.IsUpper)
	}
	m.search.backward = backward
	return m.jump(backward)
}

// searchable returns the line that holds row y, with its case folded if need be.
func (m *Mode) searchable(y int) *line {
	l := &m.search.line
	if l.read(m, y); m.search.ignoreCase {
		lower(l.text)
	}
	return l
}

func (m *Mode) jump(backward bool) bool {
	if len(m.search.text) == 0 {
		return false
	}
	l := m.searchable(m.cursor.y)
	home, offset := l.first, m.offsetInLine(m.cursor)
	var at int
	if backward {
		end := min(offset+len(m.search.text)-1, len(l.text))
		at = m.search.index(l.text[:end], backward)
	} else {
		start := m.offsetInLine(point{m.after(m.cursor), m.cursor.y})
		if at = m.search.index(l.text[start:], backward); at >= 0 {
			at += start
		}
	}
	for at < 0 {
		l = m.searchable(m.rowBeyond(l, backward))
		if at = m.search.index(l.text, backward); at < 0 && l.first == home {
			return false
		}
	}
	m.cursor = l.pointAt(m, at)
	if m.cursor.y < m.top.y || m.cursor.y > m.top.y+m.lastRow() {
		m.scroll(m.cursor.y - m.lastRow()/2 - m.top.y)
	}
	return true
}

func (s *search) index(text []byte, last bool) int {
	at := bytes.Index(text, s.text)
	if last && at >= 0 { // LastIndex is too slow to try on every line.
		return bytes.LastIndex(text, s.text)
	}
	return at
}

// rowBeyond returns a row of the line after or before l, going round.
func (m *Mode) rowBeyond(l *line, backward bool) int {
	switch {
	case backward && l.first == m.firstRow():
		return m.lastRow()
	case backward:
		return l.first - 1
	case l.last == m.lastRow():
		return m.firstRow()
	}
	return l.last + 1
}

// eachMatch gives the first and last cell of each match that shows in the view.
func (m *Mode) eachMatch(found func(from, to point)) {
	size, bottom := len(m.search.text), m.top.y+m.lastRow()
	for y := m.top.y; y <= bottom && size > 0; {
		l := m.searchable(y)
		offset := max(l.starts[y-l.first]-size+1, 0)
		for {
			at := bytes.Index(l.text[offset:], m.search.text)
			if at < 0 {
				break
			}
			from := l.pointAt(m, offset+at)
			if from.y > bottom {
				break
			}
			offset += at + size
			to := l.pointAt(m, offset-1)
			found(from, point{m.after(to) - 1, to.y})
		}
		y = l.last + 1
	}
}

// lower folds case in place, so that offsets hold. It leaves the few capitals
// whose small letter has another length.
func lower(text []byte) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for len(text) > 0 {
		if len(text) >= 8 {
			// Eight ASCII bytes at once: each sum's high bit marks bytes from that letter on.
			if word := binary.LittleEndian.Uint64(text); word&highBits == 0 {
				capitals := (word + ones*(0x80-'A')) &^ (word + ones*(0x80-'Z'-1)) & highBits
				binary.LittleEndian.PutUint64(text, word|capitals>>2)
				text = text[8:]
				continue
			}
		}
		r, size := utf8.DecodeRune(text)
		if !isCaseless(r) {
			if small := unicode.ToLower(r); utf8.RuneLen(small) == size {
				utf8.EncodeRune(text, small)
			}
		}
		text = text[size:]
	}
}

// isCaseless spares box drawing and CJK, which fill whole screens, a table search.
func isCaseless(r rune) bool { return r >= 0x2500 && r < 0x2c00 || r >= 0x2e00 && r < 0xa640 }
