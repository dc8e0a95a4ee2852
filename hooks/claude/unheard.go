package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
)

// silentKeyLimit is how long a key may still take effect, if no mod can be asked or nothing has been drawn.
const silentKeyLimit = 1500 * time.Millisecond

// unheard is the last edits, whose effect the mod, or else the screen, is yet to report.
// A park waits for them, and after a crash they are applied to what was reported.
type unheard struct {
	keys []draft.Key
	// asking is set from a question to the mod until its answer, or the next key.
	asking bool
}

func (u *unheard) add(key draft.Key, atPrompt bool) {
	if !atPrompt || key.Edit == draft.Other || key.Edit == draft.Submit || key.Edit == draft.Cancel || key.Edit == draft.Yank {
		*u = unheard{} // there is no telling what it did
		return
	}
	*u = unheard{keys: append(u.keys, key)}
}

// heard takes the box's text as reported, and works out which keys that includes.
func (f *follower) heard(box labelled) {
	keys := f.unheard.keys
	if len(keys) == 0 {
		f.set(box)
		return
	}
	expected := f.box.draft()
	f.set(box)
	now, included := f.box.draft().Text, len(keys)
	// The text may also have changed for another cause, such as an earlier Enter.
	if slices.ContainsFunc(keys, func(key draft.Key) bool { return !strings.Contains(now, key.Text) }) {
		included = 0
	}
	for i := 0; i <= len(keys); i++ {
		if expected.Text == now {
			included = i
		}
		expected = draft.Apply(expected, keys[i:min(i+1, len(keys))])
	}
	f.unheard.keys = slices.Delete(keys, 0, included)
}

// checkUnheard forgets keys that turn out to have changed nothing, such as those of vim's normal mode.
func (f *follower) checkUnheard() {
	u := &f.unheard
	if len(u.keys) == 0 || u.asking || f.within(keysTakeEffect, f.lastKeyAt) || (f.view.echoDue() || !f.mod.Loaded) && f.within(silentKeyLimit, f.lastKeyAt) {
		return
	}
	if !f.mod.Loaded {
		if !f.view.echoDue() && !f.awaitsMod() {
			*u = unheard{}
		}
		return
	}
	u.asking = true
	askedAfter := f.lastKeyAt
	// A process that was held up may answer the first question before it reads its keys.
	f.mod.order(plugin.Order{Kind: plugin.Read}, func(string) {
		f.mod.order(plugin.Order{Kind: plugin.Read}, func(string) {
			if f.lastKeyAt.Equal(askedAfter) {
				*u = unheard{}
			}
		})
	})
}
