package screen_test

import (
	"strings"
	"testing"

	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/panes/vt"
)

// drawn returns a screen with a prompt box under the given rows, and the cursor after its text.
func drawn(above, box, footer string) *vt.Terminal {
	term, rule := vt.New(60, 12, vt.Options{}), strings.Repeat("─", 50)
	text := "\x1b[?2004h" + above + "\n" + rule + "\n" + box + "\x1b7\n" + rule + "\n" + footer + "\x1b8"
	_, _ = term.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	return term
}

func TestReadTellsWhatIsInTheBox(t *testing.T) {
	if p := screen.Read(drawn("", "❯\u00a0one\n  two", "  ⏸ plan mode on   ◐ high · /effort")); p.Text != "one\ntwo" ||
		!p.Focused || p.PermissionMode != "plan" || p.Effort != "high" {
		t.Errorf("a draft: %+v", p)
	}
	if p := screen.Read(drawn("", "❯\u00a0  ", "")); !p.HasDraft {
		t.Errorf("spaces: %+v", p)
	}
	if p := screen.Read(drawn("", "❯\u00a0\x1b[2mPress up to edit queued messages\x1b[m\x1b[3G", "")); p.HasDraft || !p.Queued {
		t.Errorf("a placeholder: %+v", p)
	}
	if p := screen.Read(drawn("", "Do you want to proceed?\n❯ 1. Yes", "")); p.Shown {
		t.Errorf("a dialog: %+v", p)
	}
}

func TestAStillAtRestLosesOnlyTheSignsOfWork(t *testing.T) {
	const said = "● Done…\n✻ Baked for 2s\n❯ /park"
	want := drawn(said+"\n\n", "❯\u00a0", "  ⏸ manual mode on · ← for agents").ScreenText()
	waiting := drawn(said+"\n✢ Booping… (running a hook)\n  ⎿  Tip: rest", "❯\u00a0", "  ⏸ manual mode on · esc to interrupt · ← for agents")
	if got := screen.StillAtRest(waiting).ScreenText(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	resting := drawn("✻ Baked for 2s", "❯\u00a0/park", "")
	if got := screen.StillAtRest(resting).ScreenText(); got != resting.ScreenText() {
		t.Errorf("a screen with no spinner became\n%s", got)
	}
}
