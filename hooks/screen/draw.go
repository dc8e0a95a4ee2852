package screen

import (
	"fmt"
	"image"
	"strings"

	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// tallestBox is the most rows of a draft that are drawn.
const tallestBox = 10

// WithDraft returns a still of a last screen whose prompt box holds a draft. A
// screen that has no box gets one. size is that of the pane that will show it.
func WithDraft(last *vt.Terminal, size image.Point, d store.Draft) *vt.Terminal {
	t := last.Still()
	if cols, rows := t.Size(); cols <= wrapMargin+textColumn || rows < 3 {
		t = vt.New(max(size.X, 2*wrapMargin), max(size.Y, 3), vt.Options{})
	}
	cols, rows := t.Size()
	var out []byte
	top, bottom, found := findBox(t)
	if !found || top < 0 {
		top, bottom = rows-3, rows-1
		line := strings.Repeat("─", cols)
		out = fmt.Appendf(out, "\x1b[m\x1b[%dH\n\n\n\x1b[%dH%s\x1b[%dH%s", rows, top+1, line, bottom+1, line)
	}
	lines, cursor := layOut(d, max(min(cols, size.X)-textColumn-1, 2))
	height := max(min(len(lines), tallestBox, bottom-1), bottom-top-1)
	if grow := height - (bottom - top - 1); grow > 0 { // what is above the box moves up
		out = fmt.Appendf(out, "\x1b[m\x1b[1;%dr\x1b[%dS\x1b[r", bottom, grow)
		top -= grow
	}
	first := max(cursor+1-height, 0)
	for y := range height {
		mark := "  "
		if y == 0 && d.Shell {
			mark = shellMark
		} else if y == 0 {
			mark = promptMark
		}
		out = fmt.Appendf(out, "\x1b[m\x1b[%dH\x1b[2K%s", top+2+y, mark)
		if first+y < len(lines) {
			out = append(out, lines[first+y]...)
		}
	}
	_, _ = t.Write(append(out, "\x1b8"...))
	return t.Still()
}

// WithoutBlockedPrompts returns a still of a screen, less the prompts that it
// quotes because a hook has blocked them. They may be secrets.
func WithoutBlockedPrompts(t *vt.Terminal) *vt.Terminal {
	still := t.Still()
	_, rows := t.Size()
	var erase []byte
	for y, quoting := 0, false; y < rows; y++ {
		row := t.Text(y)
		if quoting = strings.HasPrefix(row, "  Original prompt:") || quoting && (row == "" || row[0] == ' '); quoting {
			erase = fmt.Appendf(erase, "\x1b[%dH\x1b[2K", y+1)
		}
	}
	if erase == nil {
		return still
	}
	_, _ = still.Write(fmt.Appendf(nil, "\x1b7%s\x1b8", erase))
	return still.Still()
}

// layOut wraps a draft. The cursor is drawn as Claude Code does it, and its place is saved with DECSC.
func layOut(d store.Draft, width int) (lines []string, cursorRow int) {
	const cursorMark = "\x01"
	at := len(d.Text) - d.Tail
	d.Text = draft.Printable(strings.ReplaceAll(d.Text[:at], store.Slot, "\uFFFC")) + cursorMark +
		draft.Printable(strings.ReplaceAll(d.Text[at:], store.Slot, "\uFFFC"))
	text := d.Text
	for _, a := range d.Attachments {
		text = strings.Replace(text, "\uFFFC", vt.Sanitize(a.Label), 1)
	}
	var line strings.Builder
	used, underCursor := 0, false
	put := func(step string) {
		if used += vt.Width(step); used > width {
			lines, used = append(lines, line.String()), vt.Width(step)
			line.Reset()
		}
		if underCursor {
			step, cursorRow, underCursor = "\x1b7\x1b[7m"+step+"\x1b[m", len(lines), false
		}
		line.WriteString(step)
	}
	for _, step := range draft.Steps(text + "\n") {
		switch step {
		case cursorMark:
			underCursor = true
		case "\n", "\r":
			if underCursor {
				put(" ")
			}
			lines, used = append(lines, line.String()), 0
			line.Reset()
		case "\t":
			put("    ")
		default:
			put(step)
		}
	}
	return lines, cursorRow
}
