package render

import (
	"hash/fnv"
	"strconv"

	"github.com/parkmux/parkmux/panes/vt"
)

// nowhere is a cursor coordinate that is not known.
const nowhere = -1

// output writes sequences, and follows their effect on the terminal.
type output struct {
	buf    []byte
	depth  Depth
	x, y   int
	wanted vt.Style // the style last asked for
	style  vt.Style // the nearest to it at this depth
	link   textID
}

const closeLink = "\x1b]8;;\x1b\\"

func (o *output) write(s string) { o.buf = append(o.buf, s...) }

func (o *output) number(n int) { o.buf = strconv.AppendInt(o.buf, int64(n), 10) }

func (o *output) csi(n int, final string) {
	o.write("\x1b[")
	o.number(n)
	o.write(final)
}

func (o *output) clear() {
	o.write("\x1b[m\x1b[H\x1b[2J")
	*o = output{buf: o.buf, depth: o.depth}
}

func (o *output) moveTo(x, y int) {
	switch {
	case y == o.y && x == o.x:
	case y == o.y && x == 0:
		o.write("\r")
	case y == o.y && x == o.x-1:
		o.write("\b")
	case y == o.y:
		o.csi(x+1, "G")
	case y == o.y+1 && x == 0:
		o.write("\r\n")
	default:
		o.csi(y+1, ";")
		o.number(x + 1)
		o.write("H")
	}
	o.x, o.y = x, y
}

func (o *output) setStyle(style vt.Style) {
	nearest := o.depth.style(style)
	o.buf = vt.AppendSGR(o.buf, o.style, nearest)
	o.wanted, o.style = style, nearest
}

// setLink derives the id from the target, so that the terminal sees one link
// however many rows and frames it is written in.
func (o *output) setLink(link textID, texts *textTable) {
	if link == o.link {
		return
	}
	if o.link = link; link == 0 {
		o.write(closeLink)
		return
	}
	uri, id := texts.text(link), fnv.New32a()
	id.Write([]byte(uri))
	o.write("\x1b]8;id=")
	o.buf = strconv.AppendUint(o.buf, uint64(id.Sum32()), 36)
	o.write(";")
	o.write(uri)
	o.write("\x1b\\")
}
