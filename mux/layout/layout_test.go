package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var screen = image.Rect(0, 0, 81, 25)

// threePanes is a on the left, and b above c on the right.
func threePanes(t *testing.T) *Tree {
	t.Helper()
	tree := New("a")
	if err := errors.Join(tree.Split("a", "b", SideBySide), tree.Split("b", "c", Stacked)); err != nil {
		t.Fatal(err)
	}
	return tree
}

func expectRects(t *testing.T, tree *Tree, want ...image.Rectangle) {
	t.Helper()
	var got []image.Rectangle
	for _, p := range tree.Arrange(screen).Panes {
		got = append(got, p.Rect)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestSplitAndRemove(t *testing.T) {
	tree := threePanes(t)
	expectRects(t, tree, image.Rect(0, 0, 40, 25), image.Rect(41, 0, 81, 12), image.Rect(41, 13, 81, 25))
	for _, c := range [][2]PaneID{{"x", ""}, {"c", "b"}, {"a", "b"}, {"b", ""}} {
		if focus := tree.Remove(c[0]); focus != c[1] || tree.Has(c[0]) {
			t.Errorf("removing %s focuses %q, want %q", c[0], focus, c[1])
		}
	}
	expectRects(t, tree)
}

func TestRefusals(t *testing.T) {
	tree := threePanes(t)
	for i, c := range [][2]error{
		{tree.Split("x", "y", Stacked), ErrNoPane}, {tree.Split("a", "c", Stacked), ErrBadID},
		{tree.Replace("a", "b"), ErrBadID}, {tree.Replace("a", ""), ErrBadID}, {tree.Replace("b", "d"), nil},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
	if got := tree.Panes(); !slices.Equal(got, []PaneID{"a", "d", "c"}) {
		t.Errorf("panes are %v", got)
	}
	if !tree.CanSplit("a", SideBySide, screen) || tree.CanSplit("c", Stacked, image.Rect(0, 0, 80, 10)) {
		t.Error("CanSplit misjudges the room")
	}
}

func TestNeighbour(t *testing.T) {
	tree := threePanes(t)
	tree.ResizeBy("b", Up, 3, screen)
	for from, want := range map[PaneID][4]PaneID{"a": {Right: "c"}, "b": {Left: "a", Down: "c"}, "c": {Left: "a", Up: "b"}, "x": {}} {
		for dir := range Down + 1 {
			if got, _ := tree.Neighbour(from, dir, screen); got != want[dir] {
				t.Errorf("from %s in direction %d: got %q, want %q", from, dir, got, want[dir])
			}
		}
	}
}

func TestResizeMovesOneDivider(t *testing.T) {
	tree := New("a")
	_ = tree.Split("a", "b", SideBySide)
	_ = tree.Split("b", "c", SideBySide)
	columns := func(first, second int) {
		t.Helper()
		expectRects(t, tree, image.Rect(0, 0, first, 25), image.Rect(first+1, 0, second, 25), image.Rect(second+1, 0, 81, 25))
	}
	columns(40, 61)
	tree.ResizeBy("a", Left, 10, screen)
	columns(30, 61)
	tree.ResizeBy("c", Right, 1, screen)
	columns(30, 62)
	d, _ := tree.Arrange(screen).DividerAt(image.Pt(30, 7))
	tree.Drag(d, image.Pt(500, 0), screen)
	columns(77, 79)
	if tree.ResizeBy("a", Right, 1, screen) || tree.ResizeBy("a", Up, 1, screen) {
		t.Error("a divider moved with no room to do so")
	}
}

func checkTiling(t *testing.T, tree *Tree, area image.Rectangle) {
	t.Helper()
	a := tree.Arrange(area)
	var rects []image.Rectangle
	for _, p := range a.Panes {
		rects = append(rects, p.Rect)
		if p.Rect.Empty() && area.Dx() >= tree.root.least(SideBySide) && area.Dy() >= tree.root.least(Stacked) {
			t.Fatalf("%s is left out of %v", p.ID, area)
		}
	}
	for _, d := range a.Dividers {
		if rects = append(rects, d.Rect); d.Axis.of(d.Rect.Size()) != 1 {
			t.Fatalf("divider %v is not one cell thick", d.Rect)
		}
	}
	cells := 0
	for i, r := range rects {
		if cells += r.Dx() * r.Dy(); !r.In(area) || slices.ContainsFunc(rects[:i], r.Overlaps) {
			t.Fatalf("%v sticks out of %v or overlaps: %v", r, area, rects)
		}
	}
	if cells != area.Dx()*area.Dy() {
		t.Fatalf("%v do not fill %v", rects, area)
	}
}

func TestRandomLayoutsTileAndSurviveStorage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		tree := New("first")
		for step := range 50 {
			panes := tree.Panes()
			id := panes[random.IntN(len(panes))]
			area := image.Rect(0, 0, random.IntN(60), random.IntN(20)).Add(image.Pt(28, 1))
			switch dividers := tree.Arrange(area).Dividers; random.IntN(5) {
			case 0, 1:
				_ = tree.Split(id, PaneID(fmt.Sprint(step)), Axis(random.IntN(2)))
			case 2:
				tree.ResizeBy(id, Direction(random.IntN(4)), random.IntN(30), area)
			case 3:
				if len(dividers) > 0 {
					tree.Drag(dividers[random.IntN(len(dividers))], image.Pt(random.IntN(99), random.IntN(30)), area)
				}
			case 4:
				if len(panes) > 1 && !tree.Has(tree.Remove(id)) {
					t.Fatal("the focus went nowhere")
				}
			}
			data, _ := json.Marshal(tree)
			checkTiling(t, tree, area)
			checkTiling(t, tree, image.Rectangle{})
			var back Tree
			if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(&back, tree) {
				t.Fatalf("%s did not come back: %v", data, err)
			}
		}
	}
}

func TestStoredFormat(t *testing.T) {
	const want = `{"split":"side_by_side","ratio":0.5,"first":{"pane":"a"},` +
		`"second":{"split":"stacked","ratio":0.5,"first":{"pane":"b"},"second":{"pane":"c"}}}`
	tree := threePanes(t)
	for _, bad := range []string{
		`{}`, `[]`, `{"split":"stacked","ratio":0.5,"first":{"pane":"a"}}`,
		`{"split":"stacked","ratio":1,"first":{"pane":"a"},"second":{"pane":"b"}}`,
		`{"split":"round","ratio":0.5,"first":{"pane":"a"},"second":{"pane":"b"}}`,
		`{"split":"stacked","ratio":0.5,"first":{"pane":"a"},"second":{"pane":"a"}}`,
	} {
		if err := json.Unmarshal([]byte(bad), tree); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: got %v", bad, err)
		}
	}
	if got, _ := json.Marshal(tree); string(got) != want {
		t.Errorf("got %s", got)
	}
}
