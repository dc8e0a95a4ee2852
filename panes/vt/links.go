package vt

// linkTable holds the newest link targets. Each gets the next serial number,
// from 1, and expires when there are too many; its text then has no link.
// So nothing has to count or search for the cells that use one.
type linkTable struct {
	uris    []string // oldest first
	newest  int64    // the serial of the last of uris
	bytes   int
	serials map[string]int64
}

// linkID is a serial cut down to fit in a Cell; 0 is no link. Expired ones are
// swept off the screens long before they come round again. Packed rows hold
// the whole serial.
type linkID uint16

const (
	maxLinks     = 8192
	maxLinkBytes = 1 << 20
	maxURI       = 8192
	linkIDs      = 1<<15 - 1
)

// id returns 0 for a serial that is not in the table.
func (l *linkTable) id(serial int64) linkID {
	if serial > l.newest || serial <= l.newest-int64(len(l.uris)) {
		return 0
	}
	return linkID((serial-1)%linkIDs + 1)
}

// serial returns 0 for a link that has expired.
func (l *linkTable) serial(id linkID) int64 {
	age := (l.newest - int64(id) + linkIDs) % linkIDs
	if id == 0 || age >= int64(len(l.uris)) {
		return 0
	}
	return l.newest - age
}

func (l *linkTable) uri(id linkID) string {
	serial := l.serial(id)
	if serial == 0 {
		return ""
	}
	return l.uris[len(l.uris)-1-int(l.newest-serial)]
}

// find returns the id of uri, or 0 if it is absent or near to expiring.
func (l *linkTable) find(uri []byte) linkID {
	if serial := l.serials[string(uri)]; l.newest-serial < maxLinks/2 {
		return l.id(serial)
	}
	return 0
}

func (l *linkTable) add(uri string) linkID {
	if l.serials == nil {
		l.serials = map[string]int64{}
	}
	l.newest++
	l.uris, l.bytes, l.serials[uri] = append(l.uris, uri), l.bytes+len(uri), l.newest
	for len(l.uris) > maxLinks || l.bytes > maxLinkBytes {
		oldest := l.uris[0]
		l.uris[0], l.uris, l.bytes = "", l.uris[1:], l.bytes-len(oldest)
		if l.id(l.serials[oldest]) == 0 {
			delete(l.serials, oldest)
		}
	}
	return l.id(l.newest)
}

// openLink makes new text link to uri, or to nothing if it is empty or not
// plain text. The program's id parameter is not kept: the target names the link.
func (t *Terminal) openLink(uri []byte) {
	id := t.links.find(uri)
	if id == 0 && len(uri) > 0 && len(uri) <= maxURI {
		if text := string(uri); text == Sanitize(text) {
			if id = t.links.add(text); t.links.newest%maxLinks == 0 {
				t.sweepLinks(t.main.rows)
				t.sweepLinks(t.alt.rows)
			}
		}
	}
	t.pen.setLink(id)
}

func (t *Terminal) sweepLinks(rows []*row) {
	for _, r := range rows {
		for x, c := range r.cells {
			if c.link() != 0 && t.links.serial(c.link()) == 0 {
				r.cells[x].setLink(0)
			}
		}
	}
}
