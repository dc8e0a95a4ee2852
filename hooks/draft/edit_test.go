package draft

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/parkmux/parkmux/store"
)

// marked returns a draft's text with "|" at the cursor, and "!" in front for shell mode.
func marked(d store.Draft) string {
	text := d.Text[:cursor(d)] + "|" + d.Text[cursor(d):]
	if d.Shell {
		text = "!" + text
	}
	return strings.ReplaceAll(text, store.Slot, "@")
}

func unmarked(text string) store.Draft {
	before, after, _ := strings.Cut(text, "|")
	return store.Draft{Text: before + after, Tail: len(after)}
}

func typed(text string) Key { return Key{Edit: Insert, Text: text} }

func TestKeysEditAsAtThePrompt(t *testing.T) {
	back, long := Key{Edit: DeleteLeft}, Pasted("1\n2\n3\n4")
	for _, c := range []struct {
		before string
		keys   []Key
		after  string
	}{
		{"abcd|", []Key{typed("x"), back, back, back, typed("Z")}, "abZ|"},
		{"a👩‍👩‍👧|", []Key{back}, "a|"},
		{"one\n|two", []Key{back}, "one|two"},
		{"|a", []Key{back, {Edit: Left}, {Edit: DeleteRight}, {Edit: Right}}, "|"},
		{"fix src/main.go|", []Key{{Edit: DeleteWordLeft}}, "fix src/main.|"},
		{"fix src/main.go |", []Key{{Edit: DeleteFieldLeft}}, "fix |"},
		{"one\ntw|o\nthree", []Key{{Edit: DeleteToStart}, {Edit: DeleteToEnd}}, "one\n|\nthree"},
		{"one two|", []Key{{Edit: WordLeft}, typed("and "), {Edit: LineStart}, {Edit: WordRight}}, "one| and two"},
		{"aaa bbb cc|c", []Key{{Edit: DeleteToStart, Columns: 12}}, "aaa bbb |c"},
		{"aaa bbb |ccc", []Key{{Edit: RowStart, Columns: 12}, {Edit: RowEnd, Columns: 12}}, "aaa bbb| ccc"},
		{"中文字中文字|", []Key{{Edit: RowStart, Columns: 12}}, "中文字中|文字"},
		{"aaa bbb cc|c", []Key{{Edit: LineStart, Columns: 12}}, "|aaa bbb ccc"},
		{"fix 這個錯誤|", []Key{{Edit: DeleteWordLeft}}, "fix 這個錯|"},
		{"a b c|", []Key{long, {Edit: DeleteFieldLeft}, {Edit: DeleteFieldLeft}, {Edit: LineStart}, {Edit: Yank}}, "b c@|a "},
		{"|ls", []Key{typed("!")}, "!|ls"},
		{"|", []Key{Pasted("\x1b[31mred\x1b[0m")}, "red|"},
		{"|", []Key{Pasted(strings.Repeat("😀", 401)), Pasted(strings.Repeat("\t", 201))}, "@@|"},
		{"|", []Key{typed("!ls")}, "!ls|"},
		{"|", []Key{typed("!"), back, typed("ls")}, "ls|"},
		{"a|", []Key{Pasted("b\r\nc\x1b")}, "ab\nc|"},
		{"a|b", []Key{long, long, back}, "a@|b"},
		{"|", []Key{typed("one"), {Edit: Break}, back, typed("two"), {Edit: Submit}}, "one\ntwo|"},
	} {
		if got := marked(Apply(unmarked(c.before), c.keys)); got != c.after {
			t.Errorf("%q with %+v gives %q, not %q", c.before, c.keys, got, c.after)
		}
	}
}

func TestNoKeysBreakADraft(t *testing.T) {
	keys := []Key{typed("a b"), typed("\n"), typed("é漢"), typed("\u0301"), Pasted(strings.Repeat("x", 900)), Pasted("\x00y")}
	for _, edit := range []Edit{
		Submit, Left, Right, WordLeft, WordRight, LineStart, LineEnd, RowStart, RowEnd, Yank,
		DeleteLeft, DeleteRight, DeleteWordLeft, DeleteWordRight, DeleteFieldLeft, DeleteToStart, DeleteToEnd,
	} {
		keys = append(keys, Key{Edit: edit}, Key{Edit: edit, Columns: 7})
	}
	rng := rand.New(rand.NewPCG(1, 2))
	var d store.Draft
	for range 20_000 {
		key, before := keys[rng.IntN(len(keys))], marked(d)
		after := Apply(d, []Key{key})
		if strings.Count(after.Text, store.Slot) != len(after.Attachments) || !utf8.ValidString(after.Text[:cursor(after)]) || marked(d) != before {
			t.Fatalf("%q with %q gives %+v", before, key.Edit, after)
		}
		d = after
	}
}

func TestADroppedImageIsPastedAgainFromItsCopyOnceItHasChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my shot.PNG")
	if err := os.WriteFile(path, []byte("first"), 0o600); err != nil {
		t.Fatal(err)
	}
	dropped := strings.ReplaceAll(path, " ", `\ `) + " "
	image := Pasted(dropped).Attachment
	if image == nil || image.Image != path || Pasted(path+".gone.png").Attachment != nil {
		t.Fatalf("the attachment is %+v", image)
	}
	if image.Image = "/the/copy.png"; Source(*image) != dropped {
		t.Errorf("unchanged, it comes from %q", Source(*image))
	}
	if err := os.WriteFile(path, []byte("another"), 0o600); err != nil || Source(*image) != image.Image {
		t.Errorf("changed, it comes from %q (%v)", Source(*image), err)
	}
}
