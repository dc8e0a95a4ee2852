package vt

import (
	"encoding/binary"
	"slices"
)

// codec writes or reads a snapshot. Each field is named once, with its bounds,
// in a function that serves both ways, so the two cannot drift apart.
type codec struct {
	data    []byte // written so far, or still to read
	reading bool
	damaged bool
}

// check marks the snapshot as damaged unless ok, and reports whether it is still sound.
func (c *codec) check(ok bool) bool {
	if !ok && c.reading {
		c.damaged, c.data = true, nil
	}
	return !c.damaged
}

type integer interface {
	~int | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// number codes a value from 0 to limit as a uvarint. A damaged one reads as 0.
func number[T integer](c *codec, v *T, limit T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(clampNumber(*v, limit)))
		return
	}
	value, n := binary.Uvarint(c.data)
	if *v = 0; c.check(n > 0 && value <= uint64(limit)) {
		*v, c.data = T(value), c.data[n:]
	}
}

func clampNumber[T integer](v, limit T) T { return max(0, min(v, limit)) }

// count codes the length n of a list, and returns it. Each item takes a byte at least.
func (c *codec) count(n, limit int) int {
	if number(c, &n, limit); !c.check(n <= len(c.data)) {
		return 0
	}
	return n
}

// list codes a slice of at most limit items.
func list[T any](c *codec, items *[]T, limit int, code func(*T)) {
	if n := c.count(len(*items), limit); c.reading {
		*items = slices.Grow([]T(nil), n)[:n]
	}
	for i := range *items {
		code(&(*items)[i])
	}
}

func (c *codec) flags(flags ...*bool) {
	for _, flag := range flags {
		var b uint8
		if *flag {
			b = 1
		}
		number(c, &b, 1)
		*flag = b == 1
	}
}

func (c *codec) bytes(v *[]byte, limit int) {
	if n := c.count(len(*v), limit); !c.reading {
		c.data = append(c.data, *v...)
	} else {
		*v, c.data = append([]byte(nil), c.data[:n]...), c.data[n:]
	}
}

// text codes a string that holds no controls.
func (c *codec) text(v *string, limit int) {
	data := []byte(*v)
	if c.bytes(&data, limit); c.reading && c.check(isPlain(data)) {
		*v = string(data)
	}
}

func (c *codec) colors(colors ...*Color) {
	for _, color := range colors {
		number(c, color, colorMask)
	}
}

// packedRow codes p. Once read it refers to the snapshot's bytes.
func (c *codec) packedRow(p *packedRow, cols int, links *linkTable) {
	if !c.reading {
		c.data = p.appendTo(c.data)
		return
	}
	n := p.read(c.data)
	if c.check(n > 0 && p.columns <= max(cols, 2) && p.valid(links)) {
		c.data = c.data[n:]
	} else {
		*p = packedRow{}
	}
}
