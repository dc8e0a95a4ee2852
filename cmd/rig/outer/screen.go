package outer

import (
	"slices"
	"strings"

	"github.com/parkmux/parkmux/panes/vt"
)

// Screen is a copy of what a terminal shows. Positions count from 0.
type Screen struct {
	Cols, Rows int
	// Cells is indexed by row, then column.
	Cells  [][]vt.CellInfo
	Cursor vt.Cursor

	theme *vt.Host
}

func capture(emulator *vt.Terminal, theme *vt.Host) Screen {
	s := Screen{Cursor: emulator.Cursor(), theme: theme}
	s.Cols, s.Rows = emulator.Size()
	for y := range s.Rows {
		row := make([]vt.CellInfo, s.Cols)
		for x := range row {
			row[x] = emulator.CellAt(x, y)
		}
		s.Cells = append(s.Cells, row)
	}
	return s
}

const noBreakSpace = "\u00a0"

// Text returns the text of cells as it looks: a no-break space is a space.
func Text(cells []vt.CellInfo) string {
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString(cell.Text)
	}
	return strings.ReplaceAll(text.String(), noBreakSpace, " ")
}

// Lines returns the text of each row, without trailing spaces.
func (s Screen) Lines() []string {
	lines := make([]string, s.Rows)
	for y, row := range s.Cells {
		lines[y] = strings.TrimRight(Text(row), " ")
	}
	return lines
}

func (s Screen) String() string { return strings.Join(s.Lines(), "\n") }

// BeforeCursor returns the text of the cursor's row, up to the cursor.
func (s Screen) BeforeCursor() string { return Text(s.Cells[s.Cursor.Y][:s.Cursor.X]) }

// Find returns the first cell of the first occurrence of text within a row.
func (s Screen) Find(text string) (x, y int, found bool) {
	for y, row := range s.Cells {
		if !strings.Contains(Text(row), text) {
			continue
		}
		for x := range row {
			if row[x].Text != "" && strings.HasPrefix(Text(row[x:]), text) {
				return x, y, true
			}
		}
	}
	return 0, 0, false
}

// Shows reports whether each of the texts is within some row.
func (s Screen) Shows(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		_, _, found := s.Find(text)
		return !found
	})
}

// Region returns a rectangle of the screen, cut to fit, such as one pane.
func (s Screen) Region(x, y, cols, rows int) Screen {
	x, y = min(x, s.Cols), min(y, s.Rows)
	region := s
	region.Cols, region.Rows, region.Cells = min(cols, s.Cols-x), min(rows, s.Rows-y), nil
	region.Cursor.X, region.Cursor.Y = s.Cursor.X-x, s.Cursor.Y-y
	for _, row := range s.Cells[y : y+region.Rows] {
		region.Cells = append(region.Cells, row[x:x+region.Cols])
	}
	return region
}

// AtClaudePrompt reports whether Claude Code's prompt can be typed at.
func (t *Terminal) AtClaudePrompt() bool {
	// Claude Code reads its input from the moment that it asks for bracketed paste.
	if !t.Modes().BracketedPaste {
		return false
	}
	screen := t.Screen()
	// A draft may span rows, so look upwards from the cursor. Past prompts and
	// menus have a plain space after the mark; a parked screen is dim.
	for _, row := range slices.Backward(screen.Cells[:screen.Cursor.Y+1]) {
		for x := 1; x < screen.Cursor.X; x++ {
			if row[x-1].Text == "❯" && row[x].Text == noBreakSpace && row[x].Style.Attrs&vt.Dim == 0 {
				return true
			}
		}
	}
	return false
}
