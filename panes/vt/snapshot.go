package vt

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"unicode/utf8"
)

// The errors of Restore.
var (
	ErrSnapshotDamaged = errors.New("vt: the snapshot is damaged")
	ErrSnapshotVersion = errors.New("vt: the snapshot has an unknown version")
)

// A snapshot is this magic, a byte that names its format, the body, and the
// CRC-32 (IEEE, little-endian) of all before it. A change to a body needs a
// new format byte, and the old ones must stay readable.
const (
	snapshotMagic = "PMVT"
	stillFormat   = 1
	liveFormat    = 2
)

// Snapshot returns the whole state, for Restore.
func (t *Terminal) Snapshot() []byte {
	c := &codec{data: make([]byte, 0, t.history.bytes+4096)}
	if t.still != nil {
		c.data = append(append(c.data, snapshotMagic...), stillFormat)
		c.size(&t.cols, &t.rows)
		t.codeStill(c)
	} else {
		c.data = append(append(c.data, snapshotMagic...), liveFormat)
		c.size(&t.cols, &t.rows)
		t.codeLive(c)
	}
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

// Restore returns a terminal that goes on exactly where the one that gave the
// snapshot stood. The snapshot of a still gives a still.
func Restore(data []byte, options Options) (*Terminal, error) {
	start, end := len(snapshotMagic)+1, len(data)-crc32.Size
	if end < start || string(data[:start-1]) != snapshotMagic ||
		crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, ErrSnapshotDamaged
	}
	c := &codec{data: data[start:end], reading: true}
	var cols, rows int
	c.size(&cols, &rows)
	t := newTerminal(cols, rows, options)
	switch data[start-1] {
	case stillFormat:
		t.codeStill(c)
	case liveFormat:
		t.codeLive(c)
	default:
		return nil, ErrSnapshotVersion
	}
	if !c.check(len(c.data) == 0) {
		return nil, ErrSnapshotDamaged
	}
	return t, nil
}

func (c *codec) size(cols, rows *int) {
	number(c, cols, MaxSize)
	number(c, rows, MaxSize)
	c.check(*cols > 0 && *rows > 0)
}

func (t *Terminal) codeLive(c *codec) {
	m := &t.modes
	c.flags(&m.AppCursor, &m.AppKeypad, &m.BracketedPaste, &m.FocusReports, &m.ThemeReports, &m.AltScreen,
		&m.AltScroll, &m.Sync, &m.MouseSGR, &t.noWrap, &t.insert, &t.newline, &t.hidden)
	number(c, &m.Mouse, MouseMotion)
	number(c, &m.ModifyOtherKeys, maxModifyOtherKeys)
	number(c, &t.shape, maxShape)
	number(c, &t.top, t.rows-1)
	number(c, &t.bottom, t.rows-1)
	number(c, &t.scrolled, math.MaxInt64/2)
	list(c, &t.tabs, MaxSize, func(stop *bool) { c.flags(stop) })
	c.check(t.top <= t.bottom && len(t.tabs) >= t.cols)

	expired := t.links.newest - int64(len(t.links.uris))
	if number(c, &expired, math.MaxInt64/2); c.reading {
		t.links.newest = expired
	}
	t.links.code(c)
	t.codeCursor(c, &t.cursorState)
	t.codePosition(c, &t.mainCursor)
	t.codeScreen(c, &t.main)
	t.codeScreen(c, &t.alt)
	if c.check(t.main.rows != nil && (t.alt.rows != nil || !m.AltScreen)) && m.AltScreen {
		t.screen = &t.alt
	}
	t.codeHistory(c)

	t.parser.code(c)
	c.text(&t.title, maxTitle)
	list(c, &t.titles, maxTitleStack, func(title *string) { c.text(title, maxTitle) })
	t.events.code(c)
	c.bytes(&t.replies, 16*maxReplies) // held queries grow when they are answered
	c.bytes(&t.held, maxReplies)
	hasHost := t.host != nil
	if c.flags(&hasHost); hasHost {
		if c.reading {
			t.host = new(Host)
		}
		t.host.code(c)
	}
}

func (t *Terminal) codePosition(c *codec, p *position) {
	number(c, &p.x, t.cols)
	number(c, &p.y, t.rows-1)
}

func (t *Terminal) codeCursor(c *codec, s *cursorState) {
	t.codePosition(c, &s.position)
	number(c, &s.pen.a, math.MaxUint64)
	number(c, &s.pen.b, math.MaxUint64)
	c.check(s.pen.a&glyphMask == 0 && s.pen.Style().valid())
	c.flags(&s.origin, &s.graphics[0], &s.graphics[1])
	number(c, &s.shift, 1)
}

func (t *Terminal) codeScreen(c *codec, s *screen) {
	t.codeCursor(c, &s.saved)
	c.bytes(&s.keyboard, maxKeyboardStack)
	exists := s.rows != nil
	if c.flags(&exists); exists && c.reading {
		s.setHeight(t.rows)
	}
	var p packedRow
	for _, r := range s.rows {
		if !c.reading {
			p.pack(r, r.cells, &t.links)
		}
		if c.packedRow(&p, t.cols, &t.links); c.reading {
			p.unpack(r, 0, len(p.text), &t.links)
			c.check(len(r.cells) == p.columns)
		}
	}
}

// codeHistory codes one packed row for each row at the present width.
func (t *Terminal) codeHistory(c *codec) {
	h := &t.history
	var p packedRow
	for i := range c.count(h.len(), math.MaxInt32) {
		switch {
		case c.reading:
			if c.packedRow(&p, t.cols, &t.links); c.damaged {
				return
			}
			if h.limit > 0 {
				h.add(&p)
			}
		case h.at(i).skip() == 0 && h.read(&p, h.at(i)) == h.at(i+1):
			c.packedRow(&p, t.cols, &t.links)
		default:
			r := t.row(i - h.len())
			h.packer.pack(r, r.cells, &t.links)
			c.packedRow(&h.packer, t.cols, &t.links)
		}
	}
}

func (l *linkTable) code(c *codec) {
	uris := l.uris
	list(c, &uris, maxLinks, func(uri *string) { c.text(uri, maxURI) })
	if c.reading {
		for _, uri := range uris {
			l.add(uri)
		}
	}
}

// code leaves out what an earlier sequence left behind, so that equal states give equal bytes.
func (s *parser) code(c *codec) {
	number(c, &s.state, inStringEscape)
	switch s.state {
	case inRune:
		c.bytes(&s.text, utf8.UTFMax-1)
		c.check(len(s.text) > 0 && !utf8.FullRune(s.text))
	case inEscape, inCSI:
		c.flags(&s.malformed, &s.begun)
		number(c, &s.prefix, del)
		number(c, &s.intermediate, del)
		number(c, &s.last, maxParams-1)
		number(c, &s.colons, uint32(1<<(s.last+1)-1))
		for i := range s.last + 1 {
			number(c, &s.params[i], maxParam)
		}
	case inString, inStringEscape:
		number(c, &s.prefix, del)
		if c.flags(&s.malformed); !s.malformed {
			c.bytes(&s.text, maxClipboardString)
		}
	}
}

func (q *eventQueue) code(c *codec) {
	q.bytes = 0
	list(c, &q.list, maxEvents, func(e *Event) {
		number(c, &e.Kind, OSC)
		number(c, &e.Code, maxParam)
		c.text(&e.Text, maxClipboardString)
		q.bytes += len(e.Text)
	})
}

func (h *Host) code(c *codec) {
	c.colors(&h.Foreground, &h.Background, &h.Cursor)
	for i := range h.Palette {
		c.colors(&h.Palette[i])
	}
	number(c, &h.Theme, ThemeLight)
	number(c, &h.CellWidth, math.MaxInt32)
	number(c, &h.CellHeight, math.MaxInt32)
	c.flags(&h.NoKittyKeyboard)
}
