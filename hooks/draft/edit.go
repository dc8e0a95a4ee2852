package draft

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Apply returns the draft after keys. It submits nothing: a Submit counts as a Break.
func Apply(d store.Draft, keys []Key) store.Draft {
	broken := false
	for _, key := range keys {
		switch {
		case key.Edit == Submit, key.Edit == Break:
			broken = d.Text != ""
		case broken && key.Adds():
			d.Tail, broken = 0, false
			d = apply(insert(d, "\n"), key)
		case !broken: // a key that edits an empty prompt does nothing
			d = apply(d, key)
		}
	}
	return d
}

// Continues reports whether Enter would start a new line, as it does after a backslash.
func Continues(d store.Draft) bool { return strings.HasSuffix(d.Text[:cursor(d)], `\`) }

// Join returns one draft after the other, with the cursor of the second if that has any text.
func Join(first, second store.Draft) store.Draft {
	joined := first
	joined.Shell = first.Shell || first.Text == "" && second.Shell
	if second.Text != "" {
		joined.Text, joined.Tail = first.Text+second.Text, second.Tail
		joined.Attachments = slices.Concat(first.Attachments, second.Attachments)
	}
	switch {
	case first.Stash == nil:
		joined.Stash = second.Stash
	case second.Stash != nil:
		joined.Stash = new(Join(*first.Stash, *second.Stash))
	}
	return joined
}

func apply(d store.Draft, key Key) store.Draft {
	at := cursor(d)
	switch key.Edit {
	case Insert:
		return insert(d, key.Text)
	case Paste:
		if key.Attachment == nil {
			return insert(d, inline(key.Raw))
		}
		d.Attachments = slices.Insert(slices.Clone(d.Attachments), strings.Count(d.Text[:at], store.Slot), *key.Attachment)
		return insert(d, store.Slot)
	case Left, Right, WordLeft, WordRight, LineStart, LineEnd:
		d.Tail = len(d.Text) - reach(d.Text, at, key.Edit)
	case DeleteLeft, DeleteRight, DeleteWordLeft, DeleteWordRight, DeleteFieldLeft, DeleteToStart, DeleteToEnd:
		d.Shell = d.Shell && (at > 0 || key.Edit != DeleteLeft)
		to := reach(d.Text, at, key.Edit)
		return remove(d, min(at, to), max(at, to))
	}
	return d
}

func cursor(d store.Draft) int { return len(d.Text) - d.Tail }

func insert(d store.Draft, text string) store.Draft {
	if command, ok := strings.CutPrefix(text, "!"); ok && d.Text == "" && !d.Shell {
		d.Shell, text = true, command
	}
	at := cursor(d)
	d.Text = d.Text[:at] + text + d.Text[at:]
	return d
}

func remove(d store.Draft, from, to int) store.Draft {
	first := strings.Count(d.Text[:from], store.Slot)
	d.Attachments = slices.Delete(slices.Clone(d.Attachments), first, first+strings.Count(d.Text[from:to], store.Slot))
	d.Text, d.Tail = d.Text[:from]+d.Text[to:], len(d.Text)-to
	return d
}

// reach returns the offset that an edit moves or deletes to.
func reach(text string, at int, edit Edit) int {
	before, after := text[:at], text[at:]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	line, _, _ := strings.Cut(after, "\n")
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || r == 0 }
	outOfWord := func(r rune) bool { return !inWord(r) }
	switch edit {
	case Left, DeleteLeft:
		if steps := Steps(before[min(lineStart, max(at-1, 0)):]); len(steps) > 0 {
			return at - len(steps[len(steps)-1])
		}
	case Right, DeleteRight:
		return at + len(firstStep(after))
	case WordLeft, DeleteWordLeft:
		return len(strings.TrimRightFunc(strings.TrimRightFunc(before, outOfWord), inWord))
	case WordRight, DeleteWordRight:
		return len(text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(after, outOfWord), inWord))
	case DeleteFieldLeft:
		return len(strings.TrimRightFunc(strings.TrimRightFunc(before, unicode.IsSpace), func(r rune) bool { return !unicode.IsSpace(r) }))
	case LineStart:
		return lineStart
	case LineEnd:
		return at + len(line)
	case DeleteToStart: // at the start of a line, it joins the line before
		return min(lineStart, max(at-1, 0))
	case DeleteToEnd:
		return at + max(len(line), min(len(after), 1))
	}
	return at
}

// Steps cuts text into what the cursor passes with one key: a character as people see it, or an attachment.
func Steps(text string) []string {
	var steps []string
	for text != "" {
		step := firstStep(text)
		steps, text = append(steps, step), text[len(step):]
	}
	return steps
}

func firstStep(text string) string {
	step, _ := vt.FirstCluster(text)
	switch control := strings.IndexFunc(step, unicode.IsControl); {
	case control == 0:
		_, size := utf8.DecodeRuneInString(step)
		return step[:size]
	case control > 0:
		return step[:control]
	}
	return step
}
