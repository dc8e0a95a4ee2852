package copymode

import (
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// View returns how to draw the pane. The selection is in reverse video and
// matches are bold and underlined, so that both show without colour.
func (m *Mode) View() render.View {
	defer m.edit()()
	view := render.View{Scroll: -m.top.y}
	mark := func(from, to point, style vt.Style) {
		for y := max(from.y, m.top.y); y <= min(to.y, m.top.y+m.lastRow()); y++ {
			row := render.Mark{Y: y, X1: m.lastColumn() + 1, Style: style}
			if y == from.y {
				row.X0 = from.x
			}
			if y == to.y {
				row.X1 = to.x + 1
			}
			view.Marks = append(view.Marks, row)
		}
	}
	const black, yellow = 16, 220
	m.eachMatch(func(from, to point) {
		style := vt.Style{Fg: vt.Indexed(black), Bg: vt.Indexed(yellow), Attrs: vt.Bold | vt.Underline}
		if from == m.cursor {
			style.Attrs |= vt.Reverse
		}
		mark(from, to, style)
	})
	if m.unit != nothing {
		from, to := m.selection()
		mark(from, to, vt.Style{Attrs: vt.Reverse})
	}
	return view
}
