package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/rivo/tview"
)

// List is rows, of which some may be chosen. Rows are made only as they are shown.
type List struct {
	Len int
	Row func(i int) Line
	// Choose, if not nil, gives the list a cursor, and acts on the row under it.
	Choose func(i int)
}

// ListOf returns a list that is only to be read.
func ListOf(lines []Line) List {
	return List{Len: len(lines), Row: func(i int) Line { return lines[i] }}
}

// Dialog is a framed list over the panes.
type Dialog struct {
	*tview.Box
	Heading string
	// Width is the width that it would like, inside its frame.
	Width int
	// Content returns the list for a width. It is asked at each drawing.
	Content func(width int) List
	// Field, if not nil, stands above the list and takes the typing.
	Field   *Field
	Buttons []Button

	list              List
	cursor, top, page int
}

// NewDialog returns a dialog with no buttons.
func NewDialog(heading string, width int, content func(width int) List) *Dialog {
	return &Dialog{Box: newFrame(), Heading: heading, Width: width, Content: content}
}

func newFrame() *tview.Box {
	corners := &tview.Borders
	corners.TopLeft, corners.TopRight, corners.BottomLeft, corners.BottomRight = '╭', '╮', '╰', '╯'
	return tview.NewBox().SetBorder(true).SetBorderPadding(0, 0, 1, 1).SetBorderAttributes(tcell.AttrDim)
}

// Centre places the dialog in the middle of an area, as small as its content allows.
func (d *Dialog) Centre(in image.Rectangle) {
	size := image.Pt(min(d.Width+4, in.Dx()), in.Dy())
	d.list = d.Content(size.X - 4)
	if d.Field == nil { // with one, the size holds still as the list changes
		size.Y = min(d.list.Len+4, size.Y)
	} else {
		size.Y = min(size.Y, 24)
	}
	corner := in.Min.Add(in.Size().Sub(size).Div(2))
	Place(d, image.Rectangle{corner, corner.Add(size)})
}

// Draw is that of tview.Primitive. The screen must be a Canvas.
func (d *Dialog) Draw(screen tcell.Screen) {
	c := screen.(*Canvas)
	inner := drawFrame(c, d.Box, d.Heading)
	if d.Field != nil && !inner.Empty() {
		d.Field.Draw(c, inner.Min.X, inner.Max.X, inner.Min.Y)
		if inner.Min.Y++; inner.Dy() > 8 {
			inner.Min.Y++
		}
	}
	footer := inner.Dy() > 3
	if footer {
		inner.Max.Y -= 2
	}
	d.page = max(inner.Dy(), 1)
	d.Move(0)
	if d.list.Len == 0 && !inner.Empty() {
		c.Line(inner.Min.X, inner.Max.X, inner.Min.Y, Plain(text.NoMatch.String(), Dim))
	}
	for i := d.top; i < min(d.list.Len, d.top+inner.Dy()); i++ {
		line, y := d.list.Row(i), inner.Min.Y+i-d.top
		if d.list.Choose != nil {
			c.OnClick(image.Rect(inner.Min.X, y, inner.Max.X, y+1), func() { d.cursor = i; d.Choose() })
			if i == d.cursor {
				line.Base = c.Theme.Selected
			}
		}
		c.Line(inner.Min.X, inner.Max.X, y, line)
	}
	if footer {
		line := Line{Left: c.Theme.Buttons(d.Buttons...)}
		if d.top > 0 {
			line.Right = append(line.Right, Span{" ↑ ", Bold, func() { d.Move(-d.page) }})
		}
		if d.top+d.page < d.list.Len {
			line.Right = append(line.Right, Span{" " + text.MoreBelow.String(), Bold, func() { d.Move(d.page) }})
		}
		c.Line(inner.Min.X, inner.Max.X, inner.Max.Y+1, line)
	}
}

// drawFrame draws a box that swallows clicks, and returns the area inside it.
func drawFrame(c *Canvas, box *tview.Box, heading string) image.Rectangle {
	box.Draw(c)
	outer := areaOf(box.GetRect())
	c.OnClick(outer, nil)
	if outer.Dy() >= 2 {
		c.spans(outer.Min.X+1, outer.Max.X-1, outer.Min.Y, []Span{{Text: " " + heading + " ", Style: Bold}}, Line{}.Base)
	}
	return areaOf(box.GetInnerRect())
}

// Move moves the cursor, or scrolls a list that has none.
func (d *Dialog) Move(rows int) {
	if d.list.Choose == nil {
		d.top += rows
	} else {
		d.cursor = max(min(d.cursor+rows, d.list.Len-1), 0)
		d.top = min(max(d.top, d.cursor-d.page+1), d.cursor)
	}
	d.top = max(min(d.top, d.list.Len-d.page), 0)
}

// Wheel moves a cursor by rows, and a list that has none faster.
func (d *Dialog) Wheel(notches int) {
	if d.list.Choose == nil {
		notches *= 3
	}
	d.Move(notches)
}

// Choose acts on the row under the cursor, and reports whether the list has a cursor.
func (d *Dialog) Choose() bool {
	d.list = d.Content(d.Width) // what came in the same read has not been drawn yet
	if d.list.Choose != nil && d.cursor < d.list.Len {
		d.list.Choose(d.cursor)
	}
	return d.list.Choose != nil
}

// Cursor returns the row under the cursor.
func (d *Dialog) Cursor() int { return d.cursor }

// Input takes a key or a part of a paste, and reports whether it had a meaning.
func (d *Dialog) Input(t keys.Token) bool {
	is := func(code rune) bool { return t.Key.Is(keys.Key{Code: code}) }
	letter := func(code rune) bool { return d.Field == nil && is(code) }
	ctrl := func(code rune) bool { return t.Key.Is(keys.Key{Code: code, Mods: keys.Ctrl}) }
	switch {
	case is(keys.Up), letter('k'), ctrl('p'):
		d.Move(-1)
	case is(keys.Down), letter('j'), ctrl('n'):
		d.Move(1)
	case is(keys.PgUp):
		d.Move(-d.page)
	case is(keys.PgDn):
		d.Move(d.page)
	case is(keys.Enter), letter(' '):
		return d.Choose()
	case d.Field != nil && !is(keys.Esc) && !ctrl('c'):
		d.Field.Input(t)
		d.cursor = 0
	default:
		return false
	}
	return true
}

// Band is a few framed lines that take no keys.
type Band struct {
	*tview.Box
	heading string
	lines   []Line
}

// NewBand returns a band. It needs two rows more than it has lines.
func NewBand(heading string, lines []Line) *Band { return &Band{newFrame(), heading, lines} }

// Draw is that of tview.Primitive. The screen must be a Canvas.
func (b *Band) Draw(screen tcell.Screen) {
	c := screen.(*Canvas)
	inner := drawFrame(c, b.Box, b.heading)
	for i, line := range b.lines[:min(len(b.lines), inner.Dy())] {
		c.Line(inner.Min.X, inner.Max.X, inner.Min.Y+i, line)
	}
}
