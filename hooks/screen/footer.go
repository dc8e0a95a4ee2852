package screen

import (
	"strings"

	"github.com/parkmux/parkmux/panes/vt"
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

// Footer is what Claude Code says around the prompt box.
type Footer struct {
	// PermissionMode and Effort are empty when they are not on the screen.
	PermissionMode, Effort string
	// Labelled means that the top rule shows, and with it Fast and Ultracode.
	Labelled, Fast, Ultracode bool
	Stashed                   bool
	// Limited means that it will go on by itself once a usage limit has reset.
	Limited bool

	shellHint bool
}

func readFooter(t *vt.Terminal, top, bottom int) Footer {
	var f Footer
	_, rows := t.Size()
	// Notices stand right-aligned above the box, or in the classic renderer's footer.
	if above := t.Text(max(top-1, 0)); strings.HasPrefix(above, "    ") {
		f.readNotices(above)
	}
	// The user's status line may say anything, so the last word counts: Claude Code's own row is below it.
	for y := bottom + 1; y < rows; y++ {
		row := t.Text(y)
		f.readNotices(row)
		f.shellHint = f.shellHint || strings.HasPrefix(row, "  ! for shell mode")
		notice := strings.TrimLeft(row, " ⚠")
		f.Limited = f.Limited || strings.HasPrefix(notice, "Continuing automatically") || strings.HasPrefix(notice, "Continuing shortly")
		if mode := modeOf(row); mode != "" {
			f.PermissionMode = mode
		}
	}
	if f.Labelled = top >= 0; f.Labelled {
		labels := strings.Trim(t.Text(top), "─ ")
		f.Fast = strings.Contains(labels, "↯")
		f.Ultracode = labels == "ultracode" || strings.Contains(" "+labels+" ", " ultracode  ") || strings.HasSuffix(labels, "  ultracode")
	}
	return f
}

func modeOf(row string) string {
	row = strings.TrimLeft(row, " ")
	if strings.HasPrefix(row, "-- ") { // vim's mode comes first
		_, row, _ = strings.Cut(row[len("-- "):], " -- ")
	}
	label := strings.TrimLeft(row, "⏸⏵ ")
	for _, m := range modes {
		if label != row && strings.HasPrefix(label, m.label) {
			return m.mode
		}
	}
	return ""
}

func (f *Footer) readNotices(row string) {
	f.Stashed = f.Stashed || strings.Contains(row, "draft stashed") || strings.Contains(row, "› stashed")
	if before, _, found := strings.Cut(row, " · /effort"); found {
		before = strings.TrimSuffix(before, " · ultracode")
		f.Effort = before[strings.LastIndexByte(before, ' ')+1:]
	}
}
