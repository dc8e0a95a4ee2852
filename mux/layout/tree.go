// Package layout divides a rectangle among panes by a tree of splits.
//
// The tree holds ratios and no sizes, so a terminal can shrink to nothing and
// grow back without changing it. It knows nothing of focus or zoom.
package layout

import (
	"errors"
	"slices"
)

// PaneID names a pane. It is never empty.
type PaneID string

// Axis says how the two halves of a split lie.
type Axis uint8

const (
	// SideBySide puts the halves left and right of a vertical divider.
	SideBySide Axis = iota
	// Stacked puts them above and below a horizontal one.
	Stacked
)

// MaxPanes is the most panes that one tree holds.
const MaxPanes = 256

// Errors from changing or decoding a tree.
var (
	ErrNoPane  = errors.New("no such pane in the layout")
	ErrBadID   = errors.New("the pane id is empty or already in the layout")
	ErrTooMany = errors.New("too many panes in one layout")
	ErrInvalid = errors.New("invalid layout")
)

// Tree is the layout of one tab. The zero Tree has no panes.
type Tree struct{ root *node }

// node is a pane, or a split with two halves.
type node struct {
	pane PaneID

	axis Axis
	// ratio is the first half's share of the cells that the divider leaves.
	ratio         float64
	first, second *node
}

func (n *node) isPane() bool { return n.first == nil }

// New returns a layout of one pane.
func New(id PaneID) *Tree { return &Tree{&node{pane: id}} }

// Panes returns the panes, left before right and top before bottom.
func (t *Tree) Panes() []PaneID { return t.root.appendPanes(nil) }

func (n *node) appendPanes(ids []PaneID) []PaneID {
	switch {
	case n == nil:
		return ids
	case n.isPane():
		return append(ids, n.pane)
	}
	return n.second.appendPanes(n.first.appendPanes(ids))
}

// Has reports whether the pane is in the layout.
func (t *Tree) Has(id PaneID) bool { return t.root.ancestry(id) != nil }

// ancestry returns the pane's node, its parent and so on up to n, or nil.
func (n *node) ancestry(id PaneID) []*node {
	if n == nil {
		return nil
	}
	if n.isPane() && n.pane == id {
		return []*node{n}
	}
	for _, half := range [...]*node{n.first, n.second} {
		if line := half.ancestry(id); line != nil {
			return append(line, n)
		}
	}
	return nil
}

// Split gives the right or lower half of pane at to a new pane.
func (t *Tree) Split(at, id PaneID, axis Axis) error {
	line, panes := t.root.ancestry(at), t.Panes()
	switch {
	case line == nil:
		return ErrNoPane
	case id == "" || slices.Contains(panes, id):
		return ErrBadID
	case len(panes) >= MaxPanes:
		return ErrTooMany
	}
	*line[0] = node{axis: axis, ratio: 0.5, first: &node{pane: at}, second: &node{pane: id}}
	return nil
}

// Remove gives a pane's room to the other half of its split, and returns the
// pane next to it there, which should get the focus. It returns "" if the
// layout is now empty or never had the pane.
func (t *Tree) Remove(id PaneID) (focus PaneID) {
	line := t.root.ancestry(id)
	switch len(line) {
	case 0:
		return ""
	case 1:
		t.root = nil
		return ""
	}
	split := line[1]
	if split.first == line[0] {
		*split = *split.second
		return split.appendPanes(nil)[0]
	}
	*split = *split.first
	rest := split.appendPanes(nil)
	return rest[len(rest)-1]
}

// Replace puts pane id where pane old is.
func (t *Tree) Replace(old, id PaneID) error {
	line := t.root.ancestry(old)
	switch {
	case line == nil:
		return ErrNoPane
	case id == "" || id != old && t.Has(id):
		return ErrBadID
	}
	line[0].pane = id
	return nil
}
