package layout

import (
	"image"
	"math"
)

// Placement is where a pane lies. Rect is empty if the pane does not fit.
type Placement struct {
	ID   PaneID
	Rect image.Rectangle
}

// Divider is the line, one cell thick, between the halves of a split.
type Divider struct {
	Rect image.Rectangle
	// Axis is the split's: SideBySide has a vertical line.
	Axis Axis

	split *node
	area  image.Rectangle // of the whole split
}

// Arrangement covers an area exactly: each cell is in one pane or one divider.
type Arrangement struct {
	// Panes is in the order of Tree.Panes.
	Panes    []Placement
	Dividers []Divider
}

// Rect returns a pane's rectangle, empty if it is absent or does not fit.
func (a Arrangement) Rect(id PaneID) image.Rectangle {
	for _, p := range a.Panes {
		if p.ID == id {
			return p.Rect
		}
	}
	return image.Rectangle{}
}

// PaneAt returns the pane that holds a cell.
func (a Arrangement) PaneAt(p image.Point) (PaneID, bool) {
	for _, pane := range a.Panes {
		if p.In(pane.Rect) {
			return pane.ID, true
		}
	}
	return "", false
}

// DividerAt returns the divider that holds a cell.
func (a Arrangement) DividerAt(p image.Point) (Divider, bool) {
	for _, d := range a.Dividers {
		if p.In(d.Rect) {
			return d, true
		}
	}
	return Divider{}, false
}

// Arrange lays the panes out in area. Ratios give way before a pane is left
// out, and the last panes are left out first.
func (t *Tree) Arrange(area image.Rectangle) Arrangement {
	var a Arrangement
	if t.root != nil {
		a.place(t.root, area)
	}
	return a
}

func (a *Arrangement) place(n *node, area image.Rectangle) {
	if area.Empty() {
		area = image.Rectangle{}
	}
	if n.isPane() {
		a.Panes = append(a.Panes, Placement{n.pane, area})
		return
	}
	first, divider, second := n.divide(area)
	if !divider.Empty() {
		a.Dividers = append(a.Dividers, Divider{divider, n.axis, n, area})
	}
	a.place(n.first, first)
	a.place(n.second, second)
}

func (n *node) divide(area image.Rectangle) (first, divider, second image.Rectangle) {
	cells := n.axis.of(area.Size()) - 1
	if cells <= n.first.least(n.axis) {
		return area, divider, second
	}
	at := n.axis.of(area.Min) + n.clamp(int(math.Round(n.ratio*float64(cells))), cells)
	first, divider, second = area, area, area
	if n.axis == SideBySide {
		first.Max.X, divider.Min.X, divider.Max.X, second.Min.X = at, at, at+1, at+1
	} else {
		first.Max.Y, divider.Min.Y, divider.Max.Y, second.Min.Y = at, at, at+1, at+1
	}
	return first, divider, second
}

// clamp limits the first half's size so that, if possible, every pane shows.
func (n *node) clamp(size, cells int) int {
	return max(min(size, cells-n.second.least(n.axis)), n.first.least(n.axis))
}

// least returns the extent along axis that gives each pane under n one cell.
func (n *node) least(axis Axis) int {
	switch {
	case n.isPane():
		return 1
	case n.axis == axis:
		return n.first.least(axis) + 1 + n.second.least(axis)
	}
	return max(n.first.least(axis), n.second.least(axis))
}

// of returns the coordinate that a split on this axis divides.
func (a Axis) of(p image.Point) int {
	if a == SideBySide {
		return p.X
	}
	return p.Y
}

// CanSplit reports whether both halves of the pane would be large enough to use.
func (t *Tree) CanSplit(id PaneID, axis Axis, area image.Rectangle) bool {
	usable := image.Pt(10, 3)
	a := t.Arrange(area)
	return len(a.Panes) < MaxPanes && axis.of(a.Rect(id).Size()) > 2*axis.of(usable)
}
