package ui

import (
	"image"

	"github.com/parkmux/parkmux/panes/vt"
	"github.com/rivo/tview"
)

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
	Click Command // optional
}

// Line is one row of text. Where it does not fit, Left is cut to spare Right.
type Line struct {
	Left, Right []Span
	// base is added to the style of every cell.
	base Style
}

// Plain returns a line of text in one style.
func Plain(text string, style Style) Line { return Line{Left: []Span{{Text: text, Style: style}}} }

// Width returns the columns that spans take.
func Width(spans []Span) int {
	width := 0
	for _, span := range spans {
		width += vt.Width(span.Text)
	}
	return width
}

// Line draws a line in row y, from x up to end.
func (c *Canvas) Line(x, end, y int, line Line) {
	c.Blank(image.Rect(x, y, max(end, x), y+1), line.base)
	right := max(end-Width(line.Right), x)
	c.spans(right, end, y, line.Right, line.base)
	if len(line.Right) > 0 {
		right--
	}
	c.spans(x, right, y, line.Left, line.base)
}

func (c *Canvas) spans(x, end, y int, spans []Span, base Style) {
	for _, span := range spans {
		if x >= end {
			return
		}
		style, start := c.Theme.resolve(span.Style|base), x
		for rest := vt.Truncate(vt.Sanitize(span.Text), end-x); rest != ""; {
			cluster, width := vt.FirstCluster(rest)
			if rest = rest[len(cluster):]; width > 0 {
				c.frame.Set(x, y, cluster, width, style)
				x += width
			}
		}
		if span.Click != nil {
			c.OnClick(image.Rect(start, y, x, y+1), span.Click)
		}
	}
}

// wrap breaks text into rows of at most width columns, at spaces where it can.
func wrap(text string, width int) []string {
	var rows []string
	for text = vt.Sanitize(text); vt.Width(text) > width && width > 1; {
		cut, space, used := 0, 0, 0
		for {
			cluster, columns := vt.FirstCluster(text[cut:])
			if used += columns; used > width {
				break
			}
			if cut += len(cluster); cluster == " " || columns == 2 {
				space = cut
			}
		}
		if space > 0 {
			cut = space
		}
		rows, text = append(rows, text[:cut]), text[cut:]
	}
	return append(rows, text)
}

// Wrapped returns text as lines of at most width columns.
func Wrapped(text string, width int) []Line {
	var lines []Line
	for _, row := range wrap(text, width) {
		lines = append(lines, Plain(row, 0))
	}
	return lines
}

func place(p tview.Primitive, area image.Rectangle) {
	p.SetRect(area.Min.X, area.Min.Y, area.Dx(), area.Dy())
}

func areaOf(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }
