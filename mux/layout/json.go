package layout

import (
	"encoding/json"
	"fmt"
	"slices"
)

// stored is the format on disk: {"pane":"a"}, or
// {"split":"stacked","ratio":0.5,"first":{…},"second":{…}}.
type stored struct {
	Pane   PaneID  `json:"pane,omitempty"`
	Split  string  `json:"split,omitempty"`
	Ratio  float64 `json:"ratio,omitempty"`
	First  *stored `json:"first,omitempty"`
	Second *stored `json:"second,omitempty"`
}

var axisNames = [...]string{SideBySide: "side_by_side", Stacked: "stacked"}

// MarshalJSON encodes the tree; one with no panes is null.
func (t Tree) MarshalJSON() ([]byte, error) { return json.Marshal(t.root.store()) }

func (n *node) store() *stored {
	switch {
	case n == nil:
		return nil
	case n.isPane():
		return &stored{Pane: n.pane}
	}
	return &stored{Split: axisNames[n.axis], Ratio: n.ratio, First: n.first.store(), Second: n.second.store()}
}

// UnmarshalJSON decodes a tree, ignoring fields that it does not know. On an
// error, which wraps ErrInvalid, t is left as it was.
func (t *Tree) UnmarshalJSON(data []byte) error {
	var s *stored
	var root *node
	err := json.Unmarshal(data, &s)
	if err == nil && s != nil {
		root, err = s.load(map[PaneID]bool{})
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	t.root = root
	return nil
}

func (s *stored) load(seen map[PaneID]bool) (*node, error) {
	if s.Split == "" && s.First == nil && s.Second == nil {
		if s.Pane == "" || seen[s.Pane] {
			return nil, ErrBadID
		}
		if seen[s.Pane] = true; len(seen) > MaxPanes {
			return nil, ErrTooMany
		}
		return &node{pane: s.Pane}, nil
	}
	axis := slices.Index(axisNames[:], s.Split)
	switch {
	case axis < 0:
		return nil, fmt.Errorf("unknown split %q", s.Split)
	case s.Pane != "" || s.First == nil || s.Second == nil:
		return nil, fmt.Errorf("a %s split needs two halves and no pane", s.Split)
	case s.Ratio <= 0 || s.Ratio >= 1:
		return nil, fmt.Errorf("ratio %v is not between 0 and 1", s.Ratio)
	}
	first, err := s.First.load(seen)
	if err != nil {
		return nil, err
	}
	second, err := s.Second.load(seen)
	if err != nil {
		return nil, err
	}
	return &node{axis: Axis(axis), ratio: s.Ratio, first: first, second: second}, nil
}
