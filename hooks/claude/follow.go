package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/store"
)

const (
	// pasteShowsIn is how long a paste gets to become a label, before it is taken to have gone elsewhere.
	pasteShowsIn = time.Second
	// imageWrittenIn is how long Claude Code gets to write down an image from the clipboard.
	imageWrittenIn = 2 * time.Second
	// editShowsIn is how long a text is waited for that the screen shows differently.
	editShowsIn = 2 * time.Second
)

// follower keeps the box up to date, from the keys, the mod and the screen.
type follower struct {
	*alarm
	box  *box
	view *view
	mod  *link

	awaitsMod func() bool
	// entered is told when an Enter, pressed at that time, has emptied the box.
	entered   func(pressed time.Time)
	findImage func(number string) string

	// lastKey is the last that went straight to the process, at lastKeyAt.
	lastKey   draft.Key
	lastKeyAt time.Time
	unheard   unheard
	// editedAt is when the mod reported a text that the screen is yet to show, or zero.
	editedAt time.Time
	// doubted is set while the screen gives cause to ask the mod again, which was last done at askedAt.
	doubted bool
	askedAt time.Time
}

func (f *follower) typed(key draft.Key) {
	stage := f.view.stage
	f.lastKey, f.lastKeyAt, f.box.Dictated = key, time.Now(), false
	f.unheard.add(key, f.view.prompt.Shown && stage != hooks.Dialog)
	switch {
	case key.Edit == draft.Paste && stage != hooks.Dialog:
		f.box.expect(key, f.lastKeyAt)
	case key.Edit == draft.Other && key.Text == "Ctrl+S" && stage == hooks.Ready:
		f.box.askStash(f.box.shownAtKey)
	}
	if key.Adds() && stage == hooks.Ready {
		f.view.echoDueFrom = f.lastKeyAt
	}
}

// edited takes a change that the mod has reported.
func (f *follower) edited(now labelled) {
	f.heard(now)
	f.editedAt = time.Now()
}

// read takes what the mod has read off the prompt, which is nil if an edit has overtaken that.
func (f *follower) read(box *plugin.Box) {
	if box == nil || f.editUndrawn() {
		f.doubted = true
	} else if read := fromMod(*box); f.credible(read) {
		f.heard(read)
	}
}

// credible reports whether to believe what the mod has read off the prompt. That can
// be older than an edit, and is empty while Claude Code shuts down.
func (f *follower) credible(read labelled) bool {
	shown, b := f.view.prompt, f.box
	if !shown.Shown {
		return read.Text != "" || f.lastKey.Edit == draft.Submit
	}
	return shown.Shows(read.Text, read.Cursor) || !shown.Shows(b.Text, b.Cursor)
}

// editUndrawn reports whether Claude Code may not have applied the last edit that
// the mod reported. Until it has, a key or a question would meet the old text.
func (f *follower) editUndrawn() bool {
	switch shown := f.view.prompt; {
	case f.editedAt.IsZero():
	case !shown.Shown || shown.Shows(f.box.Text, f.box.Cursor):
		f.editedAt = time.Time{}
	case !f.within(editShowsIn, f.editedAt): // the report may have come after a later one
		f.editedAt, f.doubted = time.Time{}, true
	}
	return !f.editedAt.IsZero()
}

// set takes the prompt's new text, from the mod or the screen.
func (f *follower) set(now labelled) {
	b, before := f.box, f.box.labelled
	b.set(now)
	stashing := time.Since(b.stashAskedAt) < answerLimit
	switch emptied := now.Text == "" && before.Text != ""; {
	case now.Text == before.Text:
	case b.Stash != nil && now.Text == b.Stash.Text && (before.Text == "" && !f.lastKey.Adds() || stashing):
		b.Stash, b.stashAskedAt = nil, time.Time{}
	case stashing && !strings.HasPrefix(now.Text, before.Text) && b.mayBeStashed(before): // else it is only the keys before that one
		b.Stash, b.StashShell, b.stashAskedAt = &before, b.stashShown.ShellMode, time.Time{}
	case emptied && f.lastKey.Edit == draft.Submit:
		b.cleared = nil
		f.entered(f.lastKeyAt)
	case emptied:
		b.cleared = &before
	}
	f.followRecall(before, now)
	b.Refused = b.Refused && (now.Text != "" || before.Text == "")
}

// followRecall keeps the draft that an entry of the history covers, which Claude Code holds out of sight.
func (f *follower) followRecall(before, now labelled) {
	b, shown := f.box, f.view.prompt
	recalling := f.lastKey.Edit == draft.Other && (f.lastKey.Text == "Up" || f.lastKey.Text == "Ctrl+P") || shown.Shown && !shown.Focused
	switch {
	case now.Text == before.Text:
	case now.Text == "", b.Covered != nil && now.Text == b.Covered.Text:
		b.Covered = nil
	case !recalling || b.Covered != nil:
	case before.Text == "" && b.shownAtKey.Text == "", !sharePrefix(before.Text, now.Text): // else it is only the keys before that one
		b.Covered = &before
	}
}

// shown takes from the screen what the mod does not tell.
func (f *follower) shown(before, now screen.Prompt) {
	b := f.box
	b.Shell = now.ShellMode
	if now.Stashed && !before.Stashed && b.Stash == nil && b.cleared != nil && b.mayBeStashed(*b.cleared) {
		b.Stash, b.StashShell, b.cleared = b.cleared, before.ShellMode, nil
	}
	switch {
	case f.mod.Loaded:
		b.Unsure = false
		// Even a mod that is told of every change may have answered with what it read just before one.
		moved := now.Text != before.Text || now.Cursor != before.Cursor
		f.doubted = f.doubted || moved && (!f.mod.SeesAll || !now.Shows(b.Text, b.Cursor))
		f.editUndrawn()
		// Typing is reported by itself, and an answer could be older than its last report.
		if f.doubted && !f.within(lookAfterKey, f.askedAt) && (f.lastKey.Edit != draft.Insert || !f.within(keysTakeEffect, f.lastKeyAt)) {
			f.doubted, f.askedAt = false, time.Now()
			f.mod.askSnapshot()
		}
	case b.Dictated:
	case now.Partial && b.Text != "": // a glimpse must not replace the whole
		b.Unsure = true
	default:
		b.Unsure = now.Partial || now.Wrapped || now.Hinted
		f.heard(labelled{now.Text, now.Cursor})
	}
}

// follow settles what only time can tell.
func (f *follower) follow() {
	b := f.box
	b.Refused = b.Refused && (b.Text != "" || f.within(keysTakeEffect, b.refusedAt))
	f.checkUnheard()
	if len(b.Pastes) > 0 && !f.within(pasteShowsIn, b.Pastes[0].At) && !f.view.echoDue() {
		f.expirePastes()
	}
	for _, label := range b.unknownLabels() {
		if match := labelPattern().FindStringSubmatch(label); match[1] == "Image" {
			if path := f.findImage(match[2]); path != "" {
				b.learn(label, store.Attachment{Key: store.NewAttachmentKey(), Image: path})
			} else if time.Since(f.lastKeyAt) < imageWrittenIn {
				f.lookIn(lookAfterKey)
			}
		}
	}
}

// expirePastes forgets those that have had their time, once the mod has said that they are not in the box.
func (f *follower) expirePastes() {
	b, now := f.box, time.Now()
	overdue := func(p paste) bool { return now.Sub(p.At) >= pasteShowsIn }
	var keys []string
	for i, p := range b.Pastes {
		if overdue(p) {
			keys, b.Pastes[i].At = append(keys, p.Key), now // so that it is asked about once
		}
	}
	forget := func(string) {
		b.Pastes = slices.DeleteFunc(b.Pastes, func(p paste) bool { return slices.Contains(keys, p.Key) })
	}
	if f.mod.Loaded {
		f.mod.order(plugin.Order{Kind: plugin.Read}, forget)
	} else {
		forget("")
	}
}

// inexact reports whether the box may hold more than is known of it.
func (f *follower) inexact() bool {
	b := f.box
	return b.Unsure || f.view.prompt.Stashed && b.Stash == nil || len(b.unknownLabels()) > 0 ||
		slices.ContainsFunc(b.Pastes, func(p paste) bool { return p.Sure })
}
