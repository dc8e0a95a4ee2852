package window

import (
	"image"
	"slices"

	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// composer draws the window's parts into the frame. Output alone costs only the
// rows that it changed, an update also the widgets, and a new geometry everything.
type composer struct {
	updates   *updates
	mouse     bool
	display   *display
	workspace *workspace
	sidebar   *sidebar
	offer     *startOffer
	dialogs   *dialogs
	status    statusRow

	// hasOutput is set from a visible pane's output until the next frame.
	hasOutput bool
	// The last frame was of this many updates, and had this geometry.
	drawnUpdates uint64
	drawn        geometry
}

// geometry is where things are in a frame.
type geometry struct {
	size  image.Point
	panes []layout.Placement
	// covered means that something lies over a pane.
	covered bool
}

// keeps reports whether a frame can be drawn over one that had an older geometry.
func (g geometry) keeps(old geometry) bool {
	return !g.covered && !old.covered && g.size == old.size && slices.Equal(g.panes, old.panes)
}

func (c *composer) updated() bool { return c.drawnUpdates != c.updates.count }

// paneFrame draws a program's frame as it ends, before the next begins in the same read.
func (c *composer) paneFrame(s *session.Session) {
	if p := c.workspace.paneOf(s); p != nil && p.visible && !c.hasOutput && !c.updated() && !c.drawn.covered && c.display.wait() <= 0 {
		c.drawPane(p, false)
		c.hasOutput = true
	}
}

func (c *composer) paneOutput(s *session.Session) {
	if p := c.workspace.paneOf(s); p != nil && p.visible && !p.midFrame() {
		c.hasOutput = true
	}
}

// draw sends a frame if one is called for and the terminal is keeping up.
// Otherwise the changes wait for a later frame: frames are dropped, never bytes.
func (c *composer) draw() {
	d, focused := c.display, c.workspace.focused()
	if !c.hasOutput && !c.updated() && !d.hasSequences() || focused == nil || !d.ready() {
		return
	}
	if c.updated() {
		row := c.workspace.shownRow(focused)
		d.setTitle(present.Glyph(row).Text + " " + row.Title)
	}
	c.compose()
	d.flush(c.inputModes(), c.cursor(), c.hasOutput && !focused.midFrame())
	c.hasOutput, c.drawnUpdates = false, c.updates.count
}

func (c *composer) compose() {
	d, w := c.display, c.workspace
	band := c.offer.panel(c.status.keys(), d.size.X)
	now := geometry{d.size, w.arrangement.Panes, band != nil || c.dialogs.current != nil || c.sidebar.floats() || c.sidebar.preview != nil}
	all := !now.keeps(c.drawn)
	if c.drawn = now; all {
		d.canvas.Blank(image.Rectangle{Max: d.size}, 0)
	}
	for _, p := range w.shown {
		if all || !p.midFrame() {
			c.drawPane(p, all)
		}
	}
	// Output moves a reader's position, which the status row shows.
	if all || c.updated() || w.focused().reader != nil {
		c.drawWidgets(band)
	}
}

func (c *composer) drawWidgets(band *ui.Panel) {
	canvas, area := c.display.canvas, c.workspace.area
	canvas.Begin()
	c.drawDividers()
	unplaced := c.offer.shown()
	if band != nil {
		band.Draw(canvas)
		unplaced = nil
	}
	if preview := c.sidebar.preview; preview != nil {
		beside := area
		beside.Min.X = min(c.sidebar.area().Max.X, area.Max.X)
		preview.draw(canvas, c.display.frame, beside)
	}
	c.sidebar.draw(canvas)
	c.status.model(unplaced).Draw(canvas)
	if dialog := c.dialogs.current; dialog != nil {
		if area.Dx() < dialog.Width() { // there is no room beside the sidebar
			area.Min.X = 0
		}
		dialog.Draw(canvas, area)
	}
}

func (c *composer) drawPane(p *pane, all bool) {
	term, frozen := p.session.Screen()
	view, cursor := render.View{}, term.Cursor()
	if r := p.reader; r != nil {
		term, view, cursor, frozen = r.term, r.mode.View(), r.mode.Cursor(), false
		cursor.Visible = cursor.Visible && r.byKeys
	}
	view.All = all
	if dialog := c.dialogs.current; dialog != nil && !dialog.Yields {
		view.Dim = true
	}
	if frozen {
		drawFrozen(c.display.frame, term, p.area)
	} else {
		c.display.frame.DrawPane(term, p.area, view)
	}
	// Input methods follow the cursor even while it is hidden.
	cursor.X = min(p.area.Min.X+cursor.X, p.area.Max.X-1)
	cursor.Y = min(p.area.Min.Y+cursor.Y, p.area.Max.Y-1)
	p.cursor = cursor
}

// drawDividers draws the lines between split panes, and each pane's title on
// the line above it.
func (c *composer) drawDividers() {
	w, canvas := c.workspace, c.display.canvas
	if len(w.arrangement.Panes) < 2 {
		return
	}
	across, down := []image.Rectangle{image.Rect(w.area.Min.X, w.area.Min.Y, w.area.Max.X, w.area.Min.Y+1)}, []image.Rectangle(nil)
	for _, divider := range w.arrangement.Dividers {
		if divider.Axis == layout.Stacked {
			across = append(across, divider.Rect)
		} else {
			down = append(down, divider.Rect)
		}
	}
	canvas.Rules(across, down)
	for _, p := range w.shown {
		row, style := w.shownRow(p), ui.Dim
		if p == w.focused() {
			style = ui.Accent | ui.Bold
		}
		spans := []ui.Span{{Text: " "}, present.Glyph(row), {Text: " " + row.Title + " ", Style: style, Click: focusPane{p}}}
		x := p.area.Min.X + 1
		canvas.Line(x, min(x+ui.Width(spans), p.area.Max.X-1), p.area.Min.Y-1, ui.Line{Left: spans})
	}
}

func (c *composer) cursor() vt.Cursor {
	if cursor := c.display.canvas.Cursor(); cursor.Visible {
		return cursor
	}
	cursor := c.workspace.focused().cursor
	cursor.Visible = cursor.Visible && c.dialogs.current == nil && !c.sidebar.active()
	return cursor
}

// inputModes returns the modes that the terminal should have: the focused
// pane's, so that its input needs no translating.
func (c *composer) inputModes() vt.Modes {
	modes := c.workspace.focused().screen().Modes()
	// Only a marked paste can hold the prefix. A pane that did not ask for the
	// marks does not get them.
	modes.BracketedPaste = true
	if c.mouse {
		modes.Mouse = max(modes.Mouse, vt.MouseDrag)
	}
	return modes
}
