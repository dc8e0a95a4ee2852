// Package ui is parkmux's own widgets, each of which owns its state, draws a view
// model and returns commands.
//
// It knows nothing of sessions, and does no I/O. Widgets draw on a Canvas, into
// the same frame as the panes, so one renderer sends one diff. Text is put in
// cells as it is, and never read as tview's tags.
package ui

import (
	"image"
	"slices"

	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// Canvas is a frame to draw widgets on. It remembers what a click on each cell means.
type Canvas struct {
	Theme Theme

	frame   *render.Frame
	screen  *frameScreen
	targets []target
}

// target is an area that can be clicked.
type target struct {
	area    image.Rectangle
	command Command
}

// NewCanvas returns a canvas that draws into frame.
func NewCanvas(frame *render.Frame) *Canvas {
	return &Canvas{frame: frame, screen: &frameScreen{frame: frame}}
}

// Begin forgets the cursor and the targets, before all widgets are drawn again.
func (c *Canvas) Begin() {
	c.screen.HideCursor()
	clear(c.targets)
	c.targets = c.targets[:0]
}

// Cursor returns where a text field has put the cursor. It is not visible if none has.
func (c *Canvas) Cursor() vt.Cursor { return c.screen.cursor }

// OnClick makes an area clickable, above all drawn before it. A nil command
// makes it swallow clicks.
func (c *Canvas) OnClick(area image.Rectangle, command Command) {
	c.targets = append(c.targets, target{area, command})
}

// Click returns the command of a cell, and whether a widget is there.
func (c *Canvas) Click(at image.Point) (command Command, hit bool) {
	for _, t := range slices.Backward(c.targets) {
		if at.In(t.area) {
			return t.command, true
		}
	}
	return nil, false
}

// Blank fills an area with spaces.
func (c *Canvas) Blank(area image.Rectangle, style Style) { c.frame.Fill(area, c.Theme.resolve(style)) }
