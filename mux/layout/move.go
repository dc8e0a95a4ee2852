package layout

import "image"

// Direction is a way to move the focus or a divider.
type Direction uint8

const (
	Left Direction = iota
	Right
	Up
	Down
)

func (d Direction) axes() (along, across Axis) {
	if d == Left || d == Right {
		return SideBySide, Stacked
	}
	return Stacked, SideBySide
}

func (d Direction) backward() bool { return d == Left || d == Up }

// Neighbour returns the pane that shares most of the border on that side of id.
func (t *Tree) Neighbour(id PaneID, dir Direction, area image.Rectangle) (PaneID, bool) {
	a := t.Arrange(area)
	from := a.Rect(id)
	along, across := dir.axes()
	var best PaneID
	longest := -1 // A thin pane may face only the end of a divider, and share nothing.
	for _, p := range a.Panes {
		gap := along.of(p.Rect.Min) - along.of(from.Max)
		if dir.backward() {
			gap = along.of(from.Min) - along.of(p.Rect.Max)
		}
		shared := min(across.of(from.Max), across.of(p.Rect.Max)) - max(across.of(from.Min), across.of(p.Rect.Min))
		if gap == 1 && shared > longest && !p.Rect.Empty() && !from.Empty() {
			best, longest = p.ID, shared
		}
	}
	return best, best != ""
}

// ResizeBy moves the pane's right or lower border in a direction; for a pane at
// that edge of the area, its left or upper one. It reports whether it moved.
func (t *Tree) ResizeBy(id PaneID, dir Direction, cells int, area image.Rectangle) bool {
	axis, _ := dir.axes()
	var border *node
	line := t.root.ancestry(id)
	for i := 1; i < len(line); i++ {
		if line[i].axis != axis {
			continue
		}
		if line[i].first == line[i-1] {
			border = line[i]
			break
		}
		if border == nil {
			border = line[i]
		}
	}
	if dir.backward() {
		cells = -cells
	}
	a := t.Arrange(area)
	d, ok := a.dividerOf(border)
	return ok && a.move(d, d.position()+cells)
}

// Drag moves a divider from an earlier Arrangement as near to a point as it can
// go, and reports whether it moved.
func (t *Tree) Drag(d Divider, to image.Point, area image.Rectangle) bool {
	a := t.Arrange(area)
	d, ok := a.dividerOf(d.split)
	return ok && a.move(d, d.Axis.of(to))
}

func (d Divider) position() int { return d.Axis.of(d.Rect.Min) }

func (a Arrangement) dividerOf(split *node) (Divider, bool) {
	for _, d := range a.Dividers {
		if d.split == split {
			return d, true
		}
	}
	return Divider{}, false
}

// move puts d at a position. Other dividers stay where they are unless pushed.
func (a Arrangement) move(d Divider, to int) bool {
	start, cells := d.Axis.of(d.area.Min), d.Axis.of(d.area.Size())-1
	if start+d.split.clamp(to-start, cells) == d.position() {
		return false
	}
	var pin func(n *node, area image.Rectangle)
	pin = func(n *node, area image.Rectangle) {
		old, shown := a.dividerOf(n)
		if !shown {
			return
		}
		if cells := n.axis.of(area.Size()) - 1; n.axis == d.Axis && cells > n.first.least(n.axis) {
			at := old.position()
			if n == d.split {
				at = to
			}
			n.ratio = float64(n.clamp(at-n.axis.of(area.Min), cells)) / float64(cells)
		}
		first, _, second := n.divide(area)
		pin(n.first, first)
		pin(n.second, second)
	}
	pin(d.split, d.area)
	return true
}
