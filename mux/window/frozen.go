package window

import (
	"image"

	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// drawFrozen draws a last screen, dimmed. If it is now too tall, it loses blank
// rows first, and then its top: the latest is at the bottom.
func drawFrozen(frame *render.Frame, term *vt.Terminal, area image.Rectangle) {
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
	frame.DrawPane(term, above, render.View{Dim: true, All: true, Scroll: -offTop})
	frame.DrawPane(term, below, render.View{Dim: true, All: true, Scroll: -excess - above.Dy()})
}

// longestBlank returns the longest run of blank rows.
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
