package vt

import (
	"math"
	"slices"
)

// history is the scrollback. Rows are packed into chunks as they leave the
// screen, and stay as they are. An index says where each row starts at the
// present width, so a reflow only rebuilds the index: a row may then be part
// of a packed row, or span several.
type history struct {
	chunks     [][]byte // none is empty
	firstChunk uint32   // the number of chunks[0]
	bytes      int      // the capacity of all chunks
	spares     [][]byte // old chunks, kept so that a flood allocates nothing
	index      []place  // from first on
	first      int
	limit      int // rows
	packer     packedRow
}

// place is a chunk's number, the offset of a packed row in it, and an offset
// in that row's text. Places compare in the order of the text.
type place uint64

const (
	offsetBits = 14
	skipBits   = 18 // enough for MaxSize clusters of maxCluster bytes
	chunkSize  = 1 << offsetBits
	maxSpares  = 4
	endOfAll   = place(math.MaxUint64)

	// bytesPerRow, times the limit, bounds the memory of rows that are unusually heavy.
	bytesPerRow = 2048
)

func makePlace(chunk uint32, offset int) place {
	return (place(chunk)<<offsetBits | place(offset)) << skipBits
}

func (p place) chunk() uint32 { return uint32(p >> (offsetBits + skipBits)) }
func (p place) offset() int   { return int(p >> skipBits & (chunkSize - 1)) }
func (p place) skip() int     { return int(p & (1<<skipBits - 1)) }
func (p place) start() place  { return p - place(p.skip()) }

func (h *history) len() int { return len(h.index) - h.first }

// at returns where row i starts. Row 0 is the oldest.
func (h *history) at(i int) place {
	if i >= h.len() {
		return endOfAll
	}
	return h.index[h.first+i]
}

// rowOf returns the row that holds p.
func (h *history) rowOf(p place) int {
	i, found := slices.BinarySearch(h.index[h.first:], p)
	if !found {
		i--
	}
	return i
}

func (h *history) clear() { *h = history{limit: h.limit} }

// push adds a row that has left the screen. A reflow can leave more rows than
// the limit; they go a few at a time, so that a moment at a tiny size loses little.
func (h *history) push(r *row, links *linkTable) {
	if h.limit == 0 {
		return
	}
	h.packer.pack(r, r.trimmed(), links)
	h.add(&h.packer)
	h.first += clamp(h.len()-h.limit, 0, 2)
	for h.bytes/bytesPerRow-1024 > h.limit && h.len() > 1 {
		h.first++
		h.releaseChunks()
	}
	h.releaseChunks()
}

// add stores p as the newest row, whatever the limit.
func (h *history) add(p *packedRow) place {
	size, last := maxPackedHeader+len(p.text)+len(p.runs), len(h.chunks)-1
	if last < 0 || len(h.chunks[last])+size > chunkSize {
		var chunk []byte
		if n := len(h.spares) - 1; n >= 0 && size <= chunkSize {
			chunk, h.spares = h.spares[n][:0], h.spares[:n]
		} else {
			chunk = make([]byte, 0, max(size, chunkSize))
		}
		h.chunks, h.bytes, last = append(h.chunks, chunk), h.bytes+cap(chunk), last+1
	}
	at := makePlace(h.firstChunk+uint32(last), len(h.chunks[last]))
	h.chunks[last] = p.appendTo(h.chunks[last])
	if len(h.index) == cap(h.index) && h.first > len(h.index)/8 {
		h.index, h.first = h.index[:copy(h.index, h.index[h.first:])], 0
	}
	h.index = append(h.index, at)
	return at
}

// releaseChunks drops the chunks before the oldest row.
func (h *history) releaseChunks() {
	for h.firstChunk < h.index[h.first].chunk() {
		if len(h.spares) < maxSpares {
			h.spares = append(h.spares, h.chunks[0])
		}
		h.bytes -= cap(h.chunks[0])
		h.chunks = slices.Delete(h.chunks, 0, 1)
		h.firstChunk++
	}
}

// read makes p the packed row at a place, and returns the place of the next.
func (h *history) read(p *packedRow, at place) place {
	i := int(at.chunk() - h.firstChunk)
	end := at.offset() + p.read(h.chunks[i][at.offset():])
	switch {
	case end < len(h.chunks[i]):
		return makePlace(at.chunk(), end)
	case i+1 < len(h.chunks):
		return makePlace(at.chunk()+1, 0)
	}
	return endOfAll
}

// piece makes p the packed row at from, and returns the offset in its text at
// which the span up to to leaves it, and the place where that span goes on.
func (h *history) piece(p *packedRow, from, to place) (end int, next place) {
	if next = h.read(p, from); from.start() == to.start() {
		return to.skip(), to
	}
	return len(p.text), next
}

// unpack makes dst hold the cells between two places.
func (h *history) unpack(dst *row, from, to place, links *linkTable) {
	dst.clear()
	var p packedRow
	for from < to {
		end, next := h.piece(&p, from, to)
		p.unpack(dst, from.skip(), end, links)
		from = next
	}
}

// appendText appends the text of row i, and reports whether it is wrapped.
func (h *history) appendText(dst []byte, i int) (_ []byte, wrapped bool) {
	var p packedRow
	for from, to := h.at(i), h.at(i+1); from < to; {
		end, next := h.piece(&p, from, to)
		dst, wrapped = append(dst, p.text[from.skip():end]...), p.wrapped || end < len(p.text)
		from = next
	}
	return dst, wrapped
}

// wrapped reports whether the line in row i goes on.
func (h *history) wrapped(i int) bool {
	var p packedRow
	from, to := h.at(i), h.at(i+1)
	for from < to.start() {
		from = h.read(&p, from)
	}
	return p.wrapped || to != endOfAll && to.skip() > 0
}

// endLine marks the newest row as not wrapped, once the rest of its line has been erased.
func (h *history) endLine() {
	if h.len() == 0 {
		return
	}
	var p packedRow
	last := h.at(h.len() - 1)
	for next := last; next != endOfAll; {
		last, next = next, h.read(&p, next)
	}
	h.chunks[last.chunk()-h.firstChunk][last.offset()] &^= 1
}

// truncate keeps the oldest n rows.
func (h *history) truncate(n int, links *linkTable) {
	if n == 0 {
		h.clear()
		return
	}
	at := h.at(n)
	if at == endOfAll {
		return
	}
	var head row // the part of a packed row that is kept
	h.unpack(&head, at.start(), at, links)
	i := int(at.chunk() - h.firstChunk)
	h.chunks[i] = h.chunks[i][:at.offset()]
	if at.skip() > 0 {
		h.packer.pack(&head, head.cells, links)
		h.chunks[i] = h.packer.appendTo(h.chunks[i])
	}
	if len(h.chunks[i]) > 0 {
		i++
	}
	for _, chunk := range h.chunks[i:] {
		h.bytes -= cap(chunk)
	}
	h.chunks, h.index = slices.Delete(h.chunks, i, len(h.chunks)), h.index[:h.first+n]
}

// reflow cuts the lines into rows of a new width.
func (h *history) reflow(cols int) {
	var p packedRow
	estimate := 0
	for at := h.at(0); at != endOfAll; estimate += p.columns/cols + 1 {
		at = h.read(&p, at)
	}
	index, x := make([]place, 0, estimate), 0
	p.wrapped = false
	for at := h.at(0); at != endOfAll; {
		if !p.wrapped {
			index, x = append(index, at), 0
		}
		next := h.read(&p, at)
		if at.skip() == 0 && x+p.columns <= cols {
			x += p.columns
		} else {
			index, x = p.appendBreaks(index, at, x, cols)
		}
		at = next
	}
	h.index, h.first = index, 0
}

// appendBreaks appends the places from at on where p starts a new row if it
// begins in column x, and returns the column where it ends.
func (p *packedRow) appendBreaks(index []place, at place, x, cols int) ([]place, int) {
	offset := 0
	for r := run(p.runs); len(r) > 0; r = r[r.length():] {
		size, width, count := r.size(), r.width(), r.count()
		if offset < at.skip() {
			skipped := min(count, (at.skip()-offset)/size)
			offset, count = offset+skipped*size, count-skipped
		}
		for count > 0 {
			if x > 0 && x+width > cols {
				index, x = append(index, at.start()+place(offset)), 0
			}
			fit := clamp((cols-x)>>(width-1), 1, count)
			x, offset, count = x+fit*width, offset+fit*size, count-fit
		}
	}
	return index, x
}
