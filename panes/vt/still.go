package vt

import "slices"

// maxStillLinkBytes keeps a still small. Links past it become plain text.
const maxStillLinkBytes = 32 << 10

// Still returns a compact copy of what is on the screen, with the title and the
// cursor's position. It has no scrollback, the cursor is hidden and all modes
// are off. Resize leaves it as it is; Write makes it an ordinary terminal.
func (t *Terminal) Still() *Terminal {
	s := newTerminal(t.cols, t.rows, t.options)
	s.position, s.title, s.hidden = t.position, t.title, true
	s.still = make([][]byte, t.rows)
	var cells []Cell
	var p packedRow
	for y := range s.still {
		r := t.row(y)
		cells = append(cells[:0], r.trimmed()...)
		for x, c := range cells {
			if uri := t.links.uri(c.link()); uri != "" {
				id := s.links.id(s.links.serials[uri])
				if id == 0 && s.links.bytes+len(uri) <= maxStillLinkBytes && len(s.links.uris) < maxLinks {
					id = s.links.add(uri)
				}
				cells[x].setLink(id)
			} else {
				cells[x].setLink(0)
			}
		}
		p.pack(r, cells, &s.links)
		s.still[y] = slices.Clone(p.appendTo(nil))
	}
	s.links.serials = nil
	return s
}

// codeStill codes the body of a still's snapshot, which is kept on disk for
// ever. Numbers are uvarints, and a string is its length and its UTF-8.
//
//	columns, rows
//	the cursor's x and y, from 0
//	the title
//	the number of links, then the target of each; the first has serial number 1
//	one packed row (see packedRow) for each row, from the top
func (t *Terminal) codeStill(c *codec) {
	t.codePosition(c, &t.position)
	c.text(&t.title, maxTitle)
	t.links.code(c)
	if !c.reading {
		c.data = append(c.data, slices.Concat(t.still...)...)
		return
	}
	t.still, t.hidden, t.links.serials = make([][]byte, t.rows), true, nil
	var p packedRow
	for y := range t.still {
		c.packedRow(&p, t.cols, &t.links)
		t.still[y] = slices.Clone(p.appendTo(nil))
	}
}

// thaw gives a still a screen that can be written to.
func (t *Terminal) thaw() {
	t.main.setHeight(t.rows)
	var p packedRow
	for y, r := range t.main.rows {
		p.read(t.still[y])
		p.unpack(r, 0, len(p.text), &t.links)
	}
	t.still = nil
}
