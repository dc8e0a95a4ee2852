package render

import (
	"image"
	"slices"

	"github.com/parkmux/parkmux/panes/vt"
)

// View says how a pane is drawn.
type View struct {
	// Scroll is the number of rows to look back: the top row drawn is the terminal's row -Scroll.
	Scroll int
	// Dim draws it faint and without colour.
	Dim bool
	// All draws every row, not only those that changed since the terminal was
	// last drawn. It is needed after Set or Fill has drawn over the pane; a change
	// of terminal, place, size or View is noticed without it.
	All   bool
	Marks []Mark
}

// Mark gives Style to the columns from X0 up to, not including, X1 of row Y.
// These are the terminal's own coordinates, so Y is negative in the scrollback.
type Mark struct {
	Y, X0, X1 int
	Style     vt.Style
}

// placement is how a terminal was last drawn.
type placement struct {
	terminal *vt.Terminal
	at       image.Rectangle
	size     image.Point
	dim      bool
	live     bool // neither scrolled nor marked
}

// place records p, and reports whether the frame already holds the terminal drawn that way.
func (f *Frame) place(p placement) bool {
	if slices.Contains(f.panes, p) {
		return p.live
	}
	f.panes = append(slices.DeleteFunc(f.panes, func(old placement) bool {
		return old.terminal == p.terminal || old.at.Overlaps(p.at)
	}), p)
	return false
}

// DrawPane draws t with its top left corner at that of at. What does not fit is
// cut off, and the rest of at is blank.
func (f *Frame) DrawPane(t *vt.Terminal, at image.Rectangle, view View) {
	area := at.Intersect(f.bounds())
	if area.Empty() {
		return
	}
	f.dropUnusedTexts()
	live := view.Scroll == 0 && len(view.Marks) == 0
	all := !f.place(placement{t, at, image.Pt(t.Size()), view.Dim, live}) || view.All
	origin := at.Min.Add(image.Pt(0, view.Scroll))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if t.TakeChanged(y-origin.Y) || all {
			f.drawLine(f.span(y, area.Min.X, area.Max.X), t.Line(y-origin.Y), area.Min.X-origin.X, view.Dim)
		}
	}
	for _, mark := range view.Marks {
		f.restyle(image.Rect(mark.X0, mark.Y, min(max(mark.X0, mark.X1), vt.MaxSize), mark.Y+1).Add(origin).Intersect(area), mark.Style)
	}
}

// drawLine fills dst with the cells of line from column skip on.
func (f *Frame) drawLine(dst []cell, line vt.Line, skip int, dim bool) {
	src := line.Cells()
	src = src[min(skip, len(src)):min(skip+len(dst), len(src))]
	var pen vt.Cell
	var style vt.Style
	var link textID
	for x, c := range src {
		if x == 0 || !c.SamePen(pen) {
			if pen, style, link = c, c.Style(), 0; dim {
				// Some terminals do not dim a true colour, and none dims a background.
				style = vt.Style{Attrs: style.Attrs&^(vt.Bold|vt.Reverse) | vt.Dim}
			}
			if uri := line.Link(c); uri != "" {
				link = f.texts.id(uri)
			}
		}
		out := &dst[x]
		out.link, out.style = link, style
		r, single := c.Rune()
		switch width := c.Width(); {
		case single:
			out.glyph = glyph(r) | glyph(width-1)*wide
		case width == 0:
			out.glyph = tail
		default:
			f.scratch = line.AppendCell(f.scratch[:0], c)
			out.glyph = cluster | glyph(f.texts.idOfBytes(f.scratch)) | glyph(width-1)*wide
		}
	}
	fill(dst[len(src):], blank)
	if dst[0].glyph == tail {
		dst[0].glyph = ' '
	}
	if last := &dst[len(dst)-1]; last.glyph&wide != 0 {
		last.glyph = ' '
	}
}

// restyle styles an area of one row, and the whole of any wide character that it touches.
func (f *Frame) restyle(area image.Rectangle, style vt.Style) {
	if area.Empty() {
		return
	}
	row, x0, x1 := f.drawn[area.Min.Y*f.cols:][:f.cols], area.Min.X, area.Max.X
	if row[x0].glyph == tail {
		x0--
	}
	if row[x1-1].glyph&wide != 0 {
		x1++
	}
	for x := x0; x < x1; x++ {
		row[x].style = style
	}
}
