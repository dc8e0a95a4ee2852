// Package ui draws parkmux's own widgets: the sidebar, the status row, the start
// band and dialogs.
//
// Widgets are tview primitives, but tcell neither reads nor writes the terminal.
// They draw on a Canvas, into the same frame as the panes, so one renderer sends
// one diff. Text is put in cells as it is and never read as markup.
package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// Canvas is the part of a tcell.Screen that primitives draw with.
type Canvas struct {
	tcell.Screen // nil: its input and terminal methods have no meaning here
	Theme        Theme

	frame   *render.Frame
	cursor  vt.Cursor
	targets []target
}

// target is an area that can be clicked.
type target struct {
	area  image.Rectangle
	click func()
}

// NewCanvas returns a canvas that draws into frame.
func NewCanvas(frame *render.Frame) *Canvas { return &Canvas{frame: frame} }

// Begin forgets the cursor and the targets, before all widgets are drawn again.
func (c *Canvas) Begin() { c.cursor, c.targets = vt.Cursor{}, c.targets[:0] }

// Cursor returns where a text field has put the cursor. It is not visible if none has.
func (c *Canvas) Cursor() vt.Cursor { return c.cursor }

// OnClick makes an area clickable, above all drawn before it. A nil click makes
// it swallow clicks.
func (c *Canvas) OnClick(area image.Rectangle, click func()) {
	c.targets = append(c.targets, target{area, click})
}

// Click acts on a click, and reports whether it hit a widget.
func (c *Canvas) Click(at image.Point) bool {
	hit, ok := c.targetAt(at)
	if hit.click != nil {
		hit.click()
	}
	return ok
}

func (c *Canvas) targetAt(at image.Point) (target, bool) {
	for i := len(c.targets) - 1; i >= 0; i-- {
		if at.In(c.targets[i].area) {
			return c.targets[i], true
		}
	}
	return target{}, false
}

// Blank fills an area with spaces.
func (c *Canvas) Blank(area image.Rectangle, style vt.Style) { c.frame.Fill(area, style) }

// Size is that of tcell.Screen.
func (c *Canvas) Size() (width, height int) { return c.frame.Size() }

// SetContent is that of tcell.Screen.
func (c *Canvas) SetContent(x, y int, primary rune, combining []rune, style tcell.Style) {
	cluster := " "
	if primary != ' ' || len(combining) > 0 {
		cluster = string(primary) + string(combining)
	}
	c.frame.Set(x, y, cluster, max(vt.Width(cluster), 1), fromTcell(style))
}

// GetContent is that of tcell.Screen. Primitives ask only to keep a background,
// which theirs never have.
func (c *Canvas) GetContent(x, y int) (primary rune, combining []rune, style tcell.Style, width int) {
	cluster, width, _ := c.frame.Get(x, y)
	runes := []rune(cluster)
	if len(runes) == 0 {
		return ' ', nil, tcell.StyleDefault, 1
	}
	return runes[0], runes[1:], tcell.StyleDefault, width
}

// ShowCursor is that of tcell.Screen.
func (c *Canvas) ShowCursor(x, y int) { c.cursor = vt.Cursor{X: x, Y: y, Visible: true} }

// HideCursor is that of tcell.Screen.
func (c *Canvas) HideCursor() { c.cursor = vt.Cursor{} }

// fromTcell keeps attributes only: tview's own parts use the terminal's colours.
func fromTcell(style tcell.Style) vt.Style {
	var converted vt.Style
	_, _, attrs := style.Decompose()
	for _, pair := range [...]struct {
		from tcell.AttrMask
		to   vt.Attrs
	}{{tcell.AttrBold, vt.Bold}, {tcell.AttrDim, vt.Dim}, {tcell.AttrReverse, vt.Reverse}} {
		if attrs&pair.from != 0 {
			converted.Attrs |= pair.to
		}
	}
	return converted
}
