package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
)

// Panel is a few framed lines that take no keys.
type Panel struct {
	Area    image.Rectangle
	Heading string
	Lines   []Line
}

// What a frame takes of its area.
const (
	FrameColumns = 4
	FrameRows    = 2
)

// Draw draws the lines that fit.
func (p *Panel) Draw(c *Canvas) {
	inner := drawFrame(c, p.Area, p.Heading)
	for i, line := range p.Lines[:min(len(p.Lines), inner.Dy())] {
		c.Line(inner.Min.X, inner.Max.X, inner.Min.Y+i, line)
	}
}

// drawFrame draws a box that swallows clicks, and returns the area inside it.
func drawFrame(c *Canvas, outer image.Rectangle, heading string) image.Rectangle {
	box := tview.NewBox().SetBorder(true).SetBorderPadding(0, 0, 1, 1).SetBorderAttributes(tcell.AttrDim)
	place(box, outer)
	box.Draw(c.screen)
	c.OnClick(outer, nil)
	if outer.Dy() >= FrameRows {
		c.spans(outer.Min.X+1, outer.Max.X-1, outer.Min.Y, []Span{{Text: " " + heading + " ", Style: Bold}}, 0)
	}
	return areaOf(box.GetInnerRect())
}
