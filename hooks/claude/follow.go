package claude

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/store"
)

const (
	// pasteShowsIn is how long a paste gets to become a label, before it is taken to have gone elsewhere.
	pasteShowsIn = time.Second
	// imageWrittenIn is how long Claude Code gets to write down an image from the clipboard.
	imageWrittenIn = 2 * time.Second
)

// setBox takes the prompt's new text, from the mod or the screen.
func (a *agent) setBox(now labelled) {
	b, before := &a.Box, a.Box.labelled
	b.set(now)
	stashing := time.Since(b.stashAskedAt) < answerLimit
	switch emptied := now.Text == "" && before.Text != ""; {
	case now.Text == before.Text:
	case b.Stash != nil && now.Text == b.Stash.Text && (before.Text == "" && !a.lastKey.Adds() || stashing):
		b.Stash, b.stashAskedAt = nil, time.Time{}
	case stashing && !strings.HasPrefix(now.Text, before.Text): // else it is only the keys before that one
		b.Stash, b.stashAskedAt = &before, time.Time{}
	case emptied && a.lastKey.Edit == draft.Submit:
		b.cleared = nil
		a.Tracker.Entered(a.lastKeyAt, time.Now())
	case emptied:
		b.cleared = &before
	}
	b.Refused = b.Refused && (now.Text != "" || before.Text == "")
}

// readBox takes from the screen what the mod does not tell.
func (a *agent) readBox(before, now screen.Prompt) {
	b := &a.Box
	b.Shell = now.ShellMode
	if now.Stashed && !before.Stashed && b.Stash == nil {
		b.Stash, b.cleared = b.cleared, nil
	}
	switch {
	case a.Mod.Loaded:
		b.Unsure = false
		a.view.boxMoved = a.view.boxMoved || !a.Mod.SeesAll && (now.Text != before.Text || now.Cursor != before.Cursor)
		// Typing is reported by itself, and an answer could be older than its last report.
		if a.view.boxMoved && !a.within(lookAfterKey, a.view.askedAt) && (a.lastKey.Edit != draft.Insert || !a.within(keysTakeEffect, a.lastKeyAt)) {
			a.view.boxMoved, a.view.askedAt = false, time.Now()
			a.askSnapshot()
		}
	case b.Dictated:
	case now.Partial && b.Text != "": // a glimpse must not replace the whole
		b.Unsure = true
	default:
		b.Unsure = now.Partial || now.Wrapped
		a.heardBox(labelled{now.Text, now.Cursor})
	}
}

// followBox settles what only time can tell.
func (a *agent) followBox() {
	b := &a.Box
	b.Refused = b.Refused && (b.Text != "" || a.within(keysTakeEffect, b.refusedAt))
	a.checkUnheard()
	if len(b.Pastes) > 0 && !a.within(pasteShowsIn, b.Pastes[0].At) && !a.view.echoDue() {
		a.expirePastes()
	}
	for _, label := range b.unknownLabels() {
		if match := labelPattern().FindStringSubmatch(label); match[1] == "Image" {
			if path := a.findImage(match[2]); path != "" {
				b.learn(label, store.Attachment{Key: store.NewAttachmentKey(), Image: path})
			} else if time.Since(a.lastKeyAt) < imageWrittenIn {
				a.lookIn(lookAfterKey)
			}
		}
	}
}

// expirePastes forgets those that have had their time, once the mod has said that they are not in the box.
func (a *agent) expirePastes() {
	b, now := &a.Box, time.Now()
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
	if a.Mod.Loaded {
		a.order(plugin.Order{Kind: plugin.Read}, forget)
	} else {
		forget("")
	}
}

// findImage returns Claude Code's own copy of an image in the prompt, or "". Where it keeps that has changed between releases.
func (a *agent) findImage(number string) string {
	id := string(a.Facts.ID)
	for _, place := range [][2]string{
		{filepath.Join(a.TempDir, fmt.Sprint("claude-", os.Getuid())), "*/" + id + "/images/"},
		{filepath.Join(a.Facts.ConfigDir, "image-cache"), id + "/"},
	} {
		if found, _ := fs.Glob(os.DirFS(place[0]), place[1]+number+".*"); len(found) == 1 {
			return filepath.Join(place[0], found[0])
		}
	}
	return ""
}

// draftInexact reports whether parking could lose something that the user has typed.
func (a *agent) draftInexact() bool {
	b, p := &a.Box, a.view.prompt
	// A viewer may hide a draft that only the screen would show, and an editor holds one that nothing shows.
	hidden := a.view.stage == hooks.Dialog && a.verdict.Activity == state.Idle && (!a.Mod.Loaded || !a.pane.Term.Modes().BracketedPaste)
	return hidden || b.Unsure || p.Stashed && b.Stash == nil || len(b.unknownLabels()) > 0 ||
		slices.ContainsFunc(b.Pastes, func(p paste) bool { return p.Sure })
}
