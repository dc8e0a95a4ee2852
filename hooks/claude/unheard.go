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
	if !atPrompt || key.Edit == draft.Other || key.Edit == draft.Submit || key.Edit == draft.Cancel {
		*u = unheard{} // there is no telling what it did
		return
	}
	*u = unheard{keys: append(u.keys, key)}
}

// heardBox takes the box's text as reported, and works out which keys that includes.
func (a *agent) heardBox(box labelled) {
	keys := a.unheard.keys
	if len(keys) == 0 {
		a.setBox(box)
		return
	}
	expected := a.Box.draft()
	a.setBox(box)
	now, included := a.Box.draft().Text, len(keys)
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
	a.unheard.keys = slices.Delete(keys, 0, included)
}

// checkUnheard forgets keys that turn out to have changed nothing, such as those of vim's normal mode.
func (a *agent) checkUnheard() {
	u := &a.unheard
	if len(u.keys) == 0 || u.asking || a.within(keysTakeEffect, a.lastKeyAt) || (a.view.echoDue() || !a.Mod.Loaded) && a.within(silentKeyLimit, a.lastKeyAt) {
		return
	}
	if !a.Mod.Loaded {
		if !a.view.echoDue() && !a.awaitsMod() {
			*u = unheard{}
		}
		return
	}
	u.asking = true
	askedAfter := a.lastKeyAt
	// A process that was held up may answer the first question before it reads its keys.
	a.order(plugin.Order{Kind: plugin.Read}, func(string) {
		a.order(plugin.Order{Kind: plugin.Read}, func(string) {
			if a.lastKeyAt.Equal(askedAfter) {
				*u = unheard{}
			}
		})
	})
}
