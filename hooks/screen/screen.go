// Package screen reads Claude Code's prompt box off a pane, for the few things
// that no hook or file tells: whether there is a draft, a stash or a queue, and
// a permission mode or effort that a key has changed.
package screen

import (
	"strings"

	"github.com/parkmux/parkmux/panes/vt"
)

const (
	rule        = "───"
	promptMark  = "❯\u00a0"
	shellMark   = "!\u00a0"
	scrolledUp  = rule + " ↑" // the top rule of a draft too long for its box
	textColumn  = 2
	effortLabel = " · /effort"
	footerRows  = 8
)

// The footer's name for each permission mode, and the hooks'.
var modes = [...]struct{ label, mode string }{
	{"manual mode on", "default"},
	{"plan mode on", "plan"},
	{"accept edits on", "acceptEdits"},
	{"auto mode on", "auto"},
	{"don't ask on", "dontAsk"},
	{"bypass permissions on", "bypassPermissions"},
}

// Prompt is the state of the prompt box.
type Prompt struct {
	// Shown is false while a dialog, a viewer or an editor has the screen.
	// Nothing else is known then.
	Shown bool
	// Top and Bottom are the rows of the box's rules.
	Top, Bottom int
	// Focused means that keys go to the box.
	Focused bool
	// Text is what the box shows of a draft. HasDraft also covers one of spaces.
	Text     string
	HasDraft bool
	// Partial means that the draft is too long for all of it to show.
	Partial bool
	// Hinted means that the box shows dim text, which should be a placeholder.
	Hinted bool

	ShellMode, Stashed, Queued bool
	// PermissionMode and Effort are empty when they are not on the screen.
	PermissionMode, Effort string
}

// Read finds the prompt box.
func Read(t *vt.Terminal) Prompt {
	_, rows := t.Size()
	if !t.Modes().BracketedPaste { // off while Claude Code starts, is suspended or runs an editor
		return Prompt{}
	}
	bottom := -1
	for y := rows - 1; y >= 0; y-- {
		if t.CellAt(0, y).Text != "─" {
			continue
		}
		if bottom > y+1 && opensBox(t.Text(y), t.Text(y+1)) {
			return readBox(t, y, bottom)
		}
		bottom = y
	}
	// The classic renderer lets a long draft push the top of its box off the screen.
	if cursor := t.Cursor(); bottom > cursor.Y && indented(t, bottom) {
		return readBox(t, -1, bottom)
	}
	return Prompt{}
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

func readBox(t *vt.Terminal, top, bottom int) Prompt {
	_, rows := t.Size()
	cursor := t.Cursor()
	p := Prompt{Shown: true, Top: top, Bottom: bottom, Focused: cursor.Y > top && cursor.Y < bottom}
	first := t.Text(top + 1)
	p.ShellMode = strings.HasPrefix(first, "!")
	var lines []string
	for y := top + 1; y < bottom; y++ {
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(t.Text(y), "❯!")))
	}
	p.Text = strings.Join(lines, "\n")
	p.Partial = top < 0 || strings.HasPrefix(t.Text(top), scrolledUp) || strings.Contains(p.Text, "[...Truncated")
	atStart := !p.Focused || (cursor.X <= textColumn && cursor.Y == top+1)
	// The first letter of a placeholder lies under the drawn cursor; the second tells.
	second := textColumn + max(t.CellAt(textColumn, top+1).Width, 1)
	if p.Hinted = atStart && p.Text != "" && t.CellAt(second, top+1).Style.Attrs&vt.Dim != 0; p.Hinted {
		p.Queued = strings.Contains(p.Text, "queued message")
		p.Text = ""
	}
	p.HasDraft = p.Text != "" || !atStart

	var footer string
	for y := bottom + 1; y < min(rows, bottom+1+footerRows); y++ {
		footer += t.Text(y) + "\n"
	}
	for _, m := range modes {
		if strings.Contains(footer, m.label) {
			p.PermissionMode = m.mode
		}
	}
	p.ShellMode = p.ShellMode || strings.Contains(footer, "! for shell mode\n")
	// Notices stand right-aligned above the box, or in the classic renderer's footer.
	notices := footer
	if above := t.Text(max(top-1, 0)); strings.HasPrefix(above, "    ") {
		notices += above
	}
	p.Stashed = strings.Contains(notices, "draft stashed") || strings.Contains(notices, "› stashed")
	if before, _, found := strings.Cut(notices, effortLabel); found {
		p.Effort = before[strings.LastIndexByte(before, ' ')+1:]
	}
	return p
}

// Submits reports whether Enter would now send something other than /park.
// The command's menu accepts it from its first letters on.
func (p Prompt) Submits() bool { return p.HasDraft && !strings.HasPrefix(p.Text, "/pa") }
