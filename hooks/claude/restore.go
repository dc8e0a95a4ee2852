package claude

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/state"
)

// restoring is what a wake's flags cannot bring back, and the mod has to. The
// prompt does not count as ready until that is done.
type restoring struct {
	rewind, ultracode bool
	ordered           bool

	// mode is the permission mode that it had, until the footer shows none that is looser.
	mode string
	// Shift+Tab has been pressed so many times, the last at pressedAt, when the footer showed pressedIn.
	presses   int
	pressedAt time.Time
	pressedIn string
}

func (r restoring) due() bool { return r.rewind || r.ultracode || r.mode != "" }

// restoreMode undoes a looser mode, which a wrapper script's flag can force over that of the wake.
func (a *agent) restoreMode() {
	const mostPresses = 6 // more than there are modes
	r, shown := &a.restoring, a.view.prompt.PermissionMode
	if r.presses > 0 { // an older release does not name the usual mode
		shown = cmp.Or(shown, "default")
	}
	switch {
	case r.mode == "" || !a.view.prompt.Focused:
	case shown == r.mode, r.presses == 0 && !launch.Looser(shown, r.mode), shown == strictestMode && r.mode == "dontAsk":
		a.Facts.PermissionMode, r.mode = cmp.Or(shown, r.mode), ""
	case shown == r.pressedIn && a.within(answerLimit, r.pressedAt):
	case shown == r.pressedIn || r.presses == mostPresses:
		a.pane.Signal(hooks.ModeLoosened{Was: launch.ModeName(r.mode)})
		r.mode, a.refuseSubmit = "", true
	default:
		r.presses, r.pressedAt, r.pressedIn = r.presses+1, time.Now(), shown
		a.pane.Send([]byte(shiftTabKey))
		a.within(answerLimit, r.pressedAt)
	}
}

func (a *agent) restore() {
	a.restoreMode()
	r := &a.restoring
	// Claude Code refuses a rewind under a dialog.
	if !r.due() || r.mode != "" || r.ordered || a.awaitsMod() || !a.view.prompt.Shown || a.verdict.Activity != state.Idle {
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
