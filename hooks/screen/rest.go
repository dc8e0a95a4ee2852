package screen

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
)

const (
	spinnerGlyphs = "·✢✳✶✻✽*"
	interruptHint = " · esc to interrupt"
)

// StillAtRest returns a still of a screen on which Claude Code waits for a hook,
// less the spinner, its tip and the hint to interrupt. Frozen, those would say
// that it is at work.
func StillAtRest(t *vt.Terminal) *vt.Terminal {
	box, still := Read(t), t.Still()
	if !box.Shown {
		return still
	}
	edit := []byte("\x1b7")
	top := box.Top - 1
	for top > 0 && strings.TrimSpace(t.CellAt(0, top).Text) == "" {
		top--
	}
	if top >= 0 && isSpinner(t.Text(top)) {
		for y := top; y < box.Top; y++ {
			edit = fmt.Appendf(edit, "\x1b[%dH\x1b[2K", y+1)
		}
	}
	if _, rows := t.Size(); box.Bottom+1 < rows {
		if before, _, found := strings.Cut(t.Text(box.Bottom+1), interruptHint); found {
			edit = fmt.Appendf(edit, "\x1b[%d;%dH\x1b[%dP", box.Bottom+2, vt.Width(before)+1, vt.Width(interruptHint))
		}
	}
	_, _ = still.Write(append(edit, "\x1b8"...))
	return still.Still()
}

func isSpinner(row string) bool {
	glyph, _ := utf8.DecodeRuneInString(row)
	return strings.ContainsRune(spinnerGlyphs, glyph) && strings.Contains(row, "…")
}
