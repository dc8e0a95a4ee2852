package claude

import (
	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/state"
)

// restoring is what a wake's flags cannot bring back, and the mod has to. The
// prompt does not count as ready until that is done.
type restoring struct {
	rewind, ultracode bool
	ordered           bool
}

func (r restoring) due() bool { return r.rewind || r.ultracode }

func (a *agent) restore() {
	r := &a.restoring
	// Claude Code refuses a rewind under a dialog.
	if !r.due() || r.ordered || a.awaitsMod() || !a.view.prompt.Shown || a.verdict.Activity != state.Idle {
		return
	}
	rewound := !r.rewind
	finish := func(string) {
		a.restoring = restoring{}
		a.lookIn(0)
		if !rewound { // what was typed ahead was meant for the rewound conversation
			a.Facts.RewoundTo, a.refuseSubmit = "", true
			a.pane.Signal(hooks.NotRewound{})
		}
	}
	if r.ordered = true; !a.Mod.Loaded {
		finish("")
		return
	}
	if r.rewind {
		a.mod.order(plugin.Order{Kind: plugin.Rewind, Text: a.Facts.RewoundTo}, func(refusal string) { rewound = refusal == "" })
	}
	if r.ultracode {
		a.mod.order(plugin.Order{Kind: plugin.Run, Name: "effort", Text: "ultracode"}, nil)
	}
	a.mod.order(plugin.Order{Kind: plugin.Read}, finish)
}
