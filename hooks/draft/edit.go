package draft

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// kills are the edits whose text a Yank brings back.
var kills = [...]Edit{DeleteWordLeft, DeleteFieldLeft, DeleteToStart, DeleteToEnd}

// Apply returns the draft after keys. It submits nothing: a Submit counts as a Break.
func Apply(d store.Draft, keys []Key) store.Draft {
	var (
		broken, killing bool
		killed          store.Draft
	)
	for _, key := range keys {
		wasKilling := killing
		killing = slices.Contains(kills[:], key.Edit)
		switch {
		case key.Edit == Yank && !broken:
			d = splice(d, killed)
		case killing && !broken:
			if !wasKilling {
				killed = store.Draft{}
			}
			d, killed = kill(d, key, killed)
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
		return splice(d, store.Draft{Text: store.Slot, Attachments: []store.Attachment{*key.Attachment}})
	case Left, Right, WordLeft, WordRight, LineStart, LineEnd, RowStart, RowEnd:
		d.Tail = len(d.Text) - reach(d, key)
	case DeleteLeft, DeleteRight, DeleteWordRight:
		d.Shell = d.Shell && (at > 0 || key.Edit != DeleteLeft)
		to := reach(d, key)
		return remove(d, min(at, to), max(at, to))
	}
	return d
}

// kill returns the draft without what a key deletes, and adds that to what the keys before it have.
func kill(d store.Draft, key Key, killed store.Draft) (rest, gone store.Draft) {
	at, to := cursor(d), reach(d, key)
	gone = remove(remove(d, max(at, to), len(d.Text)), 0, min(at, to))
	if to > at {
		return remove(d, at, to), Join(killed, gone)
	}
	return remove(d, to, at), Join(gone, killed)
}

// splice puts the text and attachments of a part at the cursor.
func splice(d, part store.Draft) store.Draft {
	at := cursor(d)
	d.Attachments = slices.Insert(slices.Clone(d.Attachments), strings.Count(d.Text[:at], store.Slot), part.Attachments...)
	d.Text = d.Text[:at] + part.Text + d.Text[at:]
	return d
}

func cursor(d store.Draft) int { return len(d.Text) - d.Tail }

func insert(d store.Draft, text string) store.Draft {
	if command, ok := strings.CutPrefix(text, "!"); ok && cursor(d) == 0 && !d.Shell {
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
