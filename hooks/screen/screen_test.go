package screen_test

import (
	"image"
	"regexp"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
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
	if p := screen.Read(drawn("", "❯\u00a0  ", "")); p.Text != "  " {
		t.Errorf("spaces: %+v", p)
	}
	if p := screen.Read(drawn("", "❯\u00a0\x1b[2mPress up to edit queued messages\x1b[m\x1b[3G", "")); p.Text != "" || !p.Queued {
		t.Errorf("a placeholder: %+v", p)
	}
	if p := screen.Read(drawn("", "Do you want to proceed?\n❯ 1. Yes", "")); p.Shown {
		t.Errorf("a dialog: %+v", p)
	}
}

func TestADraftIsDrawnIntoTheBoxOfALastScreen(t *testing.T) {
	last := drawn("\n● Done", "❯\u00a0old", "  ⏸ plan mode on")
	typed := store.Draft{Text: "one \x1b[2J\x1bc" + store.Slot + "\ntwo", Attachments: []store.Attachment{{Label: "[Image #1]"}}}
	got := screen.WithDraft(last, image.Pt(60, 12), typed).ScreenText()
	if !regexp.MustCompile(`● Done\n─+\n❯.one .*\[Image #1\]\n  two\n─+\n  ⏸ plan mode on`).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}
