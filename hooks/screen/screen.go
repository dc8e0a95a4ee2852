// Package screen reads Claude Code's prompt box off a pane, for what the mod does
// not tell or where it cannot load, and draws into the box of a last screen.
package screen

import (
	"strings"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
)

const (
	rule       = "───"
	promptMark = "❯\u00a0"
	shellMark  = "!\u00a0"
	scrolledUp = rule + " ↑" // the top rule of a draft too long for its box
	textColumn = 2
	// wrapMargin is more than Claude Code leaves free at the end of a row.
	wrapMargin = 4
)

// Prompt is the state of the prompt box.
type Prompt struct {
	// Shown is false while a dialog, a viewer or an editor has the screen.
	// Nothing else is known then.
	Shown bool
	// Top and Bottom are the rows of the box's rules.
	Top, Bottom int
	// Focused means that keys go to the box.
	Focused bool
	// Text is what the box shows of a draft, and Cursor an offset in it.
	Text   string
	Cursor int
	// Hinted means that the last character may be a hint of Claude Code's, which looks the same under the cursor.
	Hinted bool
	// Partial means that some of the draft is out of view, and Wrapped that a row may have been broken to fit.
	Partial, Wrapped bool

	ShellMode, Queued bool
	Footer
}

// Read finds the prompt box.
func Read(t *vt.Terminal) Prompt {
	if !t.Modes().BracketedPaste { // off while Claude Code starts, is suspended or runs an editor
		return Prompt{}
	}
	top, bottom, found := findBox(t)
	if !found {
		return Prompt{}
	}
	cursor := t.Cursor()
	p := Prompt{Shown: true, Top: top, Bottom: bottom, Focused: cursor.Y > top && cursor.Y < bottom, Footer: readFooter(t, top, bottom)}
	p.Partial = top < 0 || strings.HasPrefix(t.Text(top), scrolledUp) || strings.HasPrefix(t.Text(bottom), rule+" ↓")
	// The list of shortcuts begins with the same hint, which is needed only where the mark is out of view.
	p.ShellMode = strings.HasPrefix(t.Text(top+1), "!") || p.Partial && p.shellHint
	p.readText(t)
	return p
}

// Shows reports whether the box has that text, as far as its white space and its size allow to tell.
func (p Prompt) Shows(text string, cursor int) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	if p.Partial {
		return strings.Contains(squeeze(text), squeeze(p.Text)) && strings.HasSuffix(squeeze(text[:cursor]), squeeze(p.Text[:p.Cursor]))
	}
	return squeeze(p.Text) == squeeze(text)
}

// findBox returns the rows of the rules. The classic renderer lets a long draft
// push the top one off the screen, which is then -1.
func findBox(t *vt.Terminal) (top, bottom int, found bool) {
	_, rows := t.Size()
	bottom = -1
	for y := rows - 1; y >= 0; y-- {
		if t.CellAt(0, y).Text != "─" {
			continue
		}
		if bottom > y+1 && opensBox(t.Text(y), t.Text(y+1)) {
			return y, bottom, true
		}
		bottom = y
	}
	return -1, bottom, bottom > t.Cursor().Y && indented(t, bottom)
}

func opensBox(top, first string) bool {
	first += "\u00a0" // a row's text may end with its mark
	return strings.HasPrefix(first, promptMark) || strings.HasPrefix(first, shellMark) || strings.HasPrefix(top, scrolledUp)
}

func indented(t *vt.Terminal, rows int) bool {
	for y := range rows {
		if text := t.Text(y); text != "" && !strings.HasPrefix(text, "  ") {
			return false
		}
	}
	return !t.Modes().AltScreen && t.History() > 0
}

func (p *Prompt) readText(t *vt.Terminal) {
	cols, _ := t.Size()
	cursor := t.Cursor()
	var text strings.Builder
	previous := ""
	for y := p.Top + 1; y < p.Bottom; y++ {
		cursorX := -1
		if y == cursor.Y {
			cursorX = cursor.X
		}
		row, at, hint := readRow(t, y, cursorX)
		p.Queued = p.Queued || strings.Contains(hint, "ueued message")
		if y > p.Top+1 {
			word, _, _ := strings.Cut(row, " ")
			if textColumn+vt.Width(previous+" "+word)+wrapMargin > cols {
				p.Wrapped = true
				text.WriteByte(' ')
			} else {
				text.WriteByte('\n')
			}
		}
		if y == cursor.Y {
			p.Cursor = text.Len() + at
		}
		text.WriteString(row)
		previous = row
	}
	if p.Text = text.String(); !p.Focused {
		p.Cursor = len(p.Text)
	}
	p.Hinted = utf8.RuneCountInString(p.Text[min(p.Cursor, len(p.Text)):]) == 1 && (p.ShellMode || strings.HasPrefix(p.Text, "/"))
}

// readRow returns a row's part of the draft, the cursor's offset in that, and the
// dim hint after it. Spaces at the end count only as far as the cursor shows them.
func readRow(t *vt.Terminal, y, cursorX int) (text string, at int, hint string) {
	cols, _ := t.Size()
	var row, dim strings.Builder
	for x := textColumn; x < cols; {
		cell := t.CellAt(x, y)
		next := x + max(cell.Width, 1)
		if x == cursorX {
			at = row.Len()
		}
		// A hint's first letter lies under the drawn cursor, so the one after it tells.
		underCursor := x == max(cursorX, textColumn) && x >= cursorX && next < cols && t.CellAt(next, y).Style.Attrs&vt.Dim != 0
		switch {
		case cell.Style.Attrs&vt.Dim != 0 || underCursor || dim.Len() > 0:
			dim.WriteString(orSpace(cell.Text))
		default:
			row.WriteString(orSpace(cell.Text))
		}
		x = next
	}
	text = row.String()
	return text[:max(len(strings.TrimRight(text, " ")), at)], at, dim.String()
}

func orSpace(text string) string {
	if text == "" {
		return " "
	}
	return text
}

// OffersRewind reports whether the screen shows the last question of /rewind.
func OffersRewind(t *vt.Terminal) bool {
	text := t.ScreenText()
	return strings.Contains(text, "Restore conversation") && strings.Contains(text, "Never mind")
}
