package mux

import (
	"image"

	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// compose brings the frame up to date, and returns the cursor. Output alone
// costs only the rows that it changed.
func (a *App) compose() vt.Cursor {
	d := a.display
	band, bandArea := a.placeBand()
	covered := band != nil || a.keyboard.dialog != nil || a.side.floats() || a.side.preview != nil
	all := d.layout || covered || d.covered
	if d.layout {
		d.canvas.Blank(image.Rectangle{Max: d.size}, vt.Style{})
	}
	for _, p := range a.work.shown {
		if all || !p.midFrame() {
			a.drawPane(p, all)
		}
	}
	if d.widgets || all {
		d.canvas.Begin()
		a.drawDividers()
		if band != nil {
			ui.Place(band, bandArea)
			band.Draw(d.canvas)
		}
		a.drawPreview()
		a.drawSidebar()
		a.drawStatus(band != nil)
		if dialog := a.keyboard.dialog; dialog != nil {
			dialog.Centre(a.dialogArea(dialog.Width))
			dialog.Draw(d.canvas)
		}
	}
	d.panes, d.widgets, d.layout, d.covered = false, false, false, covered

	if cursor := d.canvas.Cursor(); cursor.Visible {
		return cursor
	}
	cursor := a.work.focused().cursor
	cursor.Visible = cursor.Visible && a.keyboard.dialog == nil && !a.side.Active
	return cursor
}

func (a *App) drawPane(p *pane, all bool) {
	term, past := p.Screen()
	view, cursor := render.View{}, term.Cursor()
	if p.reader != nil {
		term, view, cursor = p.reader.term, p.reader.View(), p.reader.Cursor()
		cursor.Visible = cursor.Visible && p.reader.byKeys
	}
	view.All = all
	if dialog := a.keyboard.dialog; dialog != nil && !dialog.yields {
		view.Dim = true
	}
	if past && p.reader == nil {
		a.drawPast(term, p.area)
	} else {
		a.display.frame.DrawPane(term, p.area, view)
	}
	// Input methods follow the cursor even while it is hidden.
	cursor.X = min(p.area.Min.X+cursor.X, p.area.Max.X-1)
	cursor.Y = min(p.area.Min.Y+cursor.Y, p.area.Max.Y-1)
	p.cursor = cursor
}

// drawPast draws a last screen, dimmed. If it is now too tall, it loses blank
// rows first, and then its top: the latest is at the bottom.
func (a *App) drawPast(term *vt.Terminal, area image.Rectangle) {
	_, rows := term.Size()
	for rows > area.Dy() && term.Text(rows-1) == "" {
		rows--
	}
	excess := max(rows-area.Dy(), 0)
	gapAt, gap := longestBlank(term)
	if gapAt >= rows {
		gap = 0
	}
	offTop := max(excess-max(gap-1, 0), 0)
	above, below := area, area
	above.Max.Y = min(area.Min.Y+max(gapAt-offTop, 0), area.Max.Y)
	below.Min.Y = above.Max.Y
	a.display.frame.DrawPane(term, above, render.View{Dim: true, All: true, Scroll: -offTop})
	a.display.frame.DrawPane(term, below, render.View{Dim: true, All: true, Scroll: -excess - above.Dy()})
}

// midFrame reports whether the pane's program is halfway through drawing.
func (p *pane) midFrame() bool {
	term, _ := p.Screen()
	return p.reader == nil && term.Modes().Sync
}

// drawDividers draws the lines between split panes, and each pane's title on
// the line above it.
func (a *App) drawDividers() {
	if !a.work.titled() {
		return
	}
	c, area := a.display.canvas, a.paneArea()
	across, down := []image.Rectangle{image.Rect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+1)}, []image.Rectangle(nil)
	for _, divider := range a.work.arrangement.Dividers {
		if divider.Axis == layout.Stacked {
			across = append(across, divider.Rect)
		} else {
			down = append(down, divider.Rect)
		}
	}
	c.Rules(across, down)
	for _, p := range a.work.shown {
		row, style := a.shownRow(p), ui.Dim
		if p == a.work.focused() {
			style = c.Theme.Accent
			style.Attrs |= vt.Bold
		}
		spans := []ui.Span{{Text: " "}, c.Theme.Glyph(row), {Text: " " + row.Title + " ", Style: style, Click: func() { a.focus(p) }}}
		x := p.area.Min.X + 1
		c.Line(x, min(x+ui.Width(spans), p.area.Max.X-1), p.area.Min.Y-1, ui.Line{Left: spans})
	}
}

// dialogArea is beside the sidebar if there is room there.
func (a *App) dialogArea(width int) image.Rectangle {
	area := a.paneArea()
	if area.Dx() < width+4 {
		area.Min.X = 0
	}
	return area
}

func (a *App) windowTitle() string {
	row := a.shownRow(a.work.focused())
	return a.display.canvas.Theme.Glyph(row).Text + " " + row.Title
}

// inputModes returns the modes that the terminal should have: the focused
// pane's, so that its input needs no translating.
func (a *App) inputModes() vt.Modes {
	term, _ := a.work.focused().Screen()
	modes := term.Modes()
	// Only a marked paste can hold the prefix. A pane that did not ask for the
	// marks does not get them.
	modes.BracketedPaste = true
	if a.config.Mouse {
		modes.Mouse = max(modes.Mouse, vt.MouseDrag)
	}
	return modes
}

func longestBlank(term *vt.Terminal) (top, rows int) {
	_, height := term.Size()
	run := 0
	for y := range height {
		if run++; term.Text(y) != "" {
			run = 0
		} else if run > rows {
			top, rows = y+1-run, run
		}
	}
	return top, rows
}
