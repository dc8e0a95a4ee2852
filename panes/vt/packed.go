package vt

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// A packed row is how rows are kept in the scrollback, in stills and in
// snapshots. Stills are kept on disk, so this format must not change.
//
//	uvarint  columns × 2, + 1 if the row is wrapped
//	uvarint  length of text
//	uvarint  length of runs
//	text     UTF-8
//	runs     which cut the text into cells
//
// A run is characters of the same length, width and pen:
//
//	byte  bytes per character (1 to 63), + 64 if wide, + 128 if the pen changes
//	byte  number of characters (1 to 255)
//
// The pen starts as the default. A change is a byte whose bits 0 to 4 say which
// fields follow, then those fields, little-endian: foreground, background,
// underline colour (4 bytes each, a Color), attributes (2, an Attrs), and the
// link's serial number (8, 0 for none).
//
// Widths are stored, not looked up, so a row outlasts changes to Unicode.
type packedRow struct {
	text, runs []byte
	columns    int
	wrapped    bool
}

const (
	runSizeMask = 63
	runWide     = 64
	runNewPen   = 128
	maxRun      = 255
)

const (
	newFg = 1 << iota
	newBg
	newUnderlineColor
	newAttrs
	newLink
)

// pack makes p hold cells, which belong to r. It reuses p's buffers.
func (p *packedRow) pack(r *row, cells []Cell, links *linkTable) {
	text, runs := p.text[:0], p.runs[:0]
	var pen Cell
	for x := 0; x < len(cells); {
		c, start := cells[x], len(text)
		rest := cells[x:min(len(cells), x+maxRun)]
		text = slices.Grow(text, len(rest)*utf8.UTFMax)
		count, size := 1, 0
		switch glyph := c.a & glyphMask; {
		case glyph < utf8.RuneSelf:
			count, size = packASCII(text[start:start+len(rest)], rest), 1
			text = text[:start+count]
		case glyph&clusterFlag != 0:
			text = append(text, r.cluster(c)...)
			size = len(text) - start
		default:
			count, size = packRunes(text[start:cap(text)], rest)
			text = text[:start+count*size]
		}
		head := byte(size) | byte(c.a/wideFlag&1)*runWide
		if c.SamePen(pen) {
			runs = append(runs, head, byte(count))
		} else {
			runs = appendPenChange(append(runs, head|runNewPen, byte(count)), pen, c, links)
			pen = c
		}
		x += count * c.Width()
	}
	p.text, p.runs, p.columns, p.wrapped = text, runs, len(cells), r.wrapped
}

// packASCII copies the text of the cells that are ASCII in the pen of the first.
func packASCII(text []byte, cells []Cell) int {
	a, b, i := cells[0].a, cells[0].b, 0
	for ; a < utf8.RuneSelf && b == 0 && i+8 <= len(cells); i += 8 { // the default pen needs less work
		c := (*[8]Cell)(cells[i:])
		if (c[0].a|c[1].a|c[2].a|c[3].a|c[4].a|c[5].a|c[6].a|c[7].a)>>7|c[0].b|c[1].b|c[2].b|c[3].b|c[4].b|c[5].b|c[6].b|c[7].b != 0 {
			break
		}
		binary.LittleEndian.PutUint64(text[i:], c[0].a|c[1].a<<8|c[2].a<<16|c[3].a<<24|c[4].a<<32|c[5].a<<40|c[6].a<<48|c[7].a<<56)
	}
	for ; i+4 <= len(cells); i += 4 {
		c := (*[4]Cell)(cells[i:])
		if ((c[0].a^a)|(c[1].a^a)|(c[2].a^a)|(c[3].a^a))>>7|(c[0].b^b)|(c[1].b^b)|(c[2].b^b)|(c[3].b^b) != 0 {
			break
		}
		out := (*[4]byte)(text[i:])
		out[0], out[1], out[2], out[3] = byte(c[0].a), byte(c[1].a), byte(c[2].a), byte(c[3].a)
	}
	for ; i < len(cells) && (cells[i].a^a)>>7|(cells[i].b^b) == 0; i++ {
		text[i] = byte(cells[i].a)
	}
	return i
}

// packRunes encodes the cells that have the pen, width and length of the first.
func packRunes(text []byte, cells []Cell) (count, size int) {
	first := cells[0]
	size = utf8.RuneLen(rune(first.a & runeMask))
	for x, step := 0, first.Width(); x < len(cells); x += step {
		c := cells[x]
		r := rune(c.a & runeMask)
		if (c.a^first.a)&^runeMask|(c.b^first.b) != 0 {
			break
		}
		if size == 3 && r >= 0x800 && r <= 0xffff {
			out := (*[3]byte)(text[count*3:])
			out[0], out[1], out[2] = 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f
		} else if utf8.EncodeRune(text[count*size:], r) != size {
			break
		}
		count++
	}
	return count, size
}

func appendPenChange(runs []byte, from, to Cell, links *linkTable) []byte {
	at, fields := len(runs), byte(0)
	runs = append(runs, 0)
	changed, style := Cell{from.a ^ to.a, from.b ^ to.b}, to.Style()
	if changed.Style().Fg != 0 {
		runs, fields = binary.LittleEndian.AppendUint32(runs, uint32(style.Fg)), fields|newFg
	}
	if changed.Style().Bg != 0 {
		runs, fields = binary.LittleEndian.AppendUint32(runs, uint32(style.Bg)), fields|newBg
	}
	if changed.Style().UnderlineColor != 0 {
		runs, fields = binary.LittleEndian.AppendUint32(runs, uint32(style.UnderlineColor)), fields|newUnderlineColor
	}
	if changed.Style().Attrs != 0 {
		runs, fields = binary.LittleEndian.AppendUint16(runs, uint16(style.Attrs)), fields|newAttrs
	}
	if changed.link() != 0 {
		runs, fields = binary.LittleEndian.AppendUint64(runs, uint64(links.serial(to.link()))), fields|newLink
	}
	runs[at] = fields
	return runs
}

// applyPenChange changes c as a run says.
func (c *Cell) applyPenChange(change []byte, links *linkTable) {
	fields, data := change[0], change[1:]
	if fields&newFg != 0 {
		c.setFg(Color(binary.LittleEndian.Uint32(data)) & colorMask)
		data = data[4:]
	}
	if fields&newBg != 0 {
		c.setBg(Color(binary.LittleEndian.Uint32(data)) & colorMask)
		data = data[4:]
	}
	if fields&newUnderlineColor != 0 {
		c.setUnderlineColor(Color(binary.LittleEndian.Uint32(data)) & colorMask)
		data = data[4:]
	}
	if fields&newAttrs != 0 {
		c.changeAttrs(^Attrs(0), Attrs(binary.LittleEndian.Uint16(data)))
		data = data[2:]
	}
	if fields&newLink != 0 {
		c.setLink(links.id(int64(binary.LittleEndian.Uint64(data))))
	}
}

// run is one run of a packed row, with what follows it.
type run []byte

func (r run) size() int  { return int(r[0] & runSizeMask) }
func (r run) width() int { return 1 + int(r[0]/runWide&1) }
func (r run) count() int { return int(r[1]) }

// length returns the number of bytes that the run takes.
func (r run) length() int {
	if r[0]&runNewPen == 0 {
		return 2
	}
	fields := int(r[2])
	return 3 + 4*(fields&1+fields>>1&1+fields>>2&1) + 2*(fields>>3&1) + 8*(fields>>4&1)
}

// unpack appends to dst the cells whose text lies from byte offset from up to to.
func (p *packedRow) unpack(dst *row, from, to int, links *linkTable) {
	var pen Cell
	dst.reserve(min(len(dst.cells)+2*(to-from), len(dst.cells)+p.columns))
	for r, at := run(p.runs), 0; at < to; r = r[r.length():] {
		if r[0]&runNewPen != 0 {
			pen.applyPenChange(r[2:], links)
		}
		size, end := r.size(), at+r.size()*r.count()
		for at = max(at, from); at < min(end, to); at += size {
			glyph := uint64(p.text[at])
			if size > 1 {
				c, n := utf8.DecodeRune(p.text[at : at+size])
				if glyph = uint64(c); n < size {
					glyph = dst.addCluster(p.text[at : at+size])
				}
			}
			if r.width() == 1 {
				dst.cells = append(dst.cells, Cell{pen.a | glyph, pen.b})
			} else {
				dst.cells = append(dst.cells, Cell{pen.a | glyph | wideFlag, pen.b}, Cell{pen.a | tailFlag, pen.b})
			}
		}
		at = end
	}
	dst.wrapped = p.wrapped || to < len(p.text)
}

// maxPackedHeader is the most that the three numbers before the text take.
const maxPackedHeader = 9

func (p *packedRow) appendTo(dst []byte) []byte {
	head := uint64(p.columns) * 2
	if p.wrapped {
		head++
	}
	dst = binary.AppendUvarint(dst, head)
	dst = binary.AppendUvarint(dst, uint64(len(p.text)))
	dst = binary.AppendUvarint(dst, uint64(len(p.runs)))
	return append(append(dst, p.text...), p.runs...)
}

// read makes p refer to the row at the start of data. It returns the length of
// that row, or 0 if data is too short.
func (p *packedRow) read(data []byte) int {
	var header [3]uint64
	at := 0
	for i := range header {
		value, n := binary.Uvarint(data[at:])
		if n <= 0 || value > 1<<24 {
			return 0
		}
		header[i], at = value, at+n
	}
	textEnd := at + int(header[1])
	end := textEnd + int(header[2])
	if end > len(data) {
		return 0
	}
	p.text, p.runs, p.columns, p.wrapped = data[at:textEnd], data[textEnd:end], int(header[0]/2), header[0]%2 == 1
	return end
}

// valid reports whether a row from outside is safe to unpack and to show.
func (p *packedRow) valid(links *linkTable) bool {
	var pen Cell
	text, columns := p.text, 0
	for r := run(p.runs); len(r) > 0; r = r[r.length():] {
		if len(r) < 2+int(r[0]/runNewPen) || len(r) < r.length() {
			return false
		}
		if r.size() == 0 || r.count() == 0 || r.size()*r.count() > len(text) {
			return false
		}
		if r[0]&runNewPen != 0 {
			if pen.applyPenChange(r[2:], links); !pen.Style().valid() {
				return false
			}
		}
		for range r.count() {
			if !utf8.RuneStart(text[0]) {
				return false
			}
			text = text[r.size():]
		}
		columns += r.count() * r.width()
	}
	return len(text) == 0 && columns == p.columns && isPlain(p.text)
}

func (s Style) valid() bool {
	return s.Fg.valid() && s.Bg.valid() && s.UnderlineColor.valid() && s.Attrs < DashedUnderline+Underline
}

// isPlain reports whether text is valid UTF-8 without controls.
func isPlain(text []byte) bool {
	for i, b := range text {
		if b < ' ' || b == del || b < 0xa0 && i > 0 && text[i-1] == 0xc2 {
			return false
		}
	}
	return utf8.Valid(text)
}
