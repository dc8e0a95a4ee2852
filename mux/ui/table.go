package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
)

// table is a scrolling list with an optional cursor, of any length.
//
// A tview.Table over virtual rows keeps the cursor and the viewport. Its cells
// stay empty, and each visible row is drawn over it as a Line: a cell would read
// a title as tags, and has only one click target.
type table struct {
	view *tview.Table
	rows *virtualRows
}

type virtualRows struct {
	tview.TableContentReadOnly
	count      int
	selectable func(row int) bool
	open, shut tview.TableCell
}

func (r *virtualRows) GetRowCount() int    { return r.count }
func (r *virtualRows) GetColumnCount() int { return 1 }

func (r *virtualRows) GetCell(row, _ int) *tview.TableCell {
	switch {
	case row < 0 || row >= r.count:
		return nil
	case r.selectable == nil || r.selectable(row):
		return &r.open
	}
	return &r.shut
}

// newTable returns an empty table. With a cursor, that rests only on rows that
// selectable accepts, or if it is nil, on any.
func newTable(withCursor bool, selectable func(row int) bool) table {
	rows := &virtualRows{selectable: selectable, shut: tview.TableCell{NotSelectable: true}}
	return table{tview.NewTable().SetContent(rows).SetSelectable(withCursor, false), rows}
}

func (t table) cursor() int {
	row, _ := t.view.GetSelection()
	return row
}

// setCursor also brings the row into view at the next draw.
func (t table) setCursor(row int) { t.view.Select(row, 0) }

func (t table) top() int {
	row, _ := t.view.GetOffset()
	return row
}

func (t table) setTop(row int) { t.view.SetOffset(max(row, 0), 0) }

// press gives the table one of tview's keys.
func (t table) press(key tcell.Key) {
	t.view.InputHandler()(tcell.NewEventKey(key, 0, tcell.ModNone), func(tview.Primitive) {})
}

// move moves the cursor by selectable rows, or scrolls a table that has none.
func (t table) move(rows int) {
	key := tcell.KeyDown
	if rows < 0 {
		key, rows = tcell.KeyUp, -rows
	}
	for range rows {
		t.press(key)
	}
}

// draw calls drawRow for each row that shows in an area.
func (t table) draw(c *Canvas, area image.Rectangle, drawRow func(row, y int)) {
	if area.Empty() {
		return
	}
	t.setTop(t.top()) // else a table that once showed its end would follow it as it grows
	// One column is enough to place the rows, and tview clears cell by cell.
	place(t.view, image.Rect(area.Min.X, area.Min.Y, area.Min.X+1, area.Max.Y))
	t.view.Draw(c.screen)
	c.Blank(area, 0)
	for row := t.top(); row < min(t.rows.count, t.top()+area.Dy()); row++ {
		drawRow(row, area.Min.Y+row-t.top())
	}
}
