package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const (
	// The prompt box counts as covered once it has been away this long: at the start, and later.
	firstDialogAfter = time.Second
	dialogAfter      = 150 * time.Millisecond
	// After Shift+Tab the footer is believed once it has changed and modeSettles
	// has passed, or after modeStays if it has not changed.
	modeSettles = 150 * time.Millisecond
	modeStays   = time.Second
	// strictestMode is the mode that Shift+Tab can reach which lets the least through.
	strictestMode = "plan"
)

// view is what the screen has shown.
type view struct {
	*alarm
	prompt screen.Prompt
	stage  hooks.Stage
	// readyAt is when the prompt first took keys.
	readyAt time.Time
	// awaySince is set while Claude Code takes input, and not at its prompt.
	awaySince time.Time
	// echoDueFrom is when text was last typed at the prompt.
	lastOutput, echoDueFrom time.Time
	entered                 bool // Enter has been pressed
	// choseRewind is set from an answer to the last question of a rewind that no mod will report.
	choseRewind bool
	rewoundAt   time.Time
	// What the footer last said, which it may go on saying after it is out of date.
	mode, effort string
	// cycledAt is set from Shift+Tab until the footer is believed again.
	cycledAt time.Time
}

// echoDue reports whether text has been typed, and nothing drawn since.
func (v *view) echoDue() bool { return v.lastOutput.Before(v.echoDueFrom) }

func (a *agent) readScreen() {
	v, f := &a.view, &a.Facts
	before := v.prompt
	v.prompt = screen.Read(a.pane.Term)
	p := v.prompt
	if !p.Shown {
		return
	}
	a.Tracker.Limited = p.Limited
	if v.choseRewind {
		a.RewindLost, v.rewoundAt, v.choseRewind = true, time.Now(), false
	}
	if a.restoring.mode == "" {
		f.PermissionMode = cmp.Or(v.readMode(p.PermissionMode), f.PermissionMode)
	}
	if p.Effort != v.effort && p.Effort != "" {
		f.Effort, v.effort = p.Effort, p.Effort
	}
	if p.Labelled && a.Up {
		f.Ultracode = switched(f.Ultracode, p.Ultracode || a.restoring.ultracode)
		if !a.Mod.Loaded {
			f.Fast = switched(f.Fast, p.Fast)
		}
	}
	a.typing.shown(before, p)
}

// switched leaves a switch unknown until it has been seen to be on.
func switched(was store.Switch, on bool) store.Switch {
	if was == "" && !on {
		return ""
	}
	return store.SwitchOf(on)
}

// cycleMode returns the mode to assume until the footer tells: the worst, so that a crash cannot bring a looser one back.
func (v *view) cycleMode() string {
	v.cycledAt = time.Now()
	v.lookIn(0)
	return strictestMode
}

// cycling reports whether Shift+Tab may still be taking effect.
func (v *view) cycling() bool { return time.Since(v.cycledAt) <= modeStays }

// readMode returns the mode that the footer shows, or "" if that is not to be believed yet.
func (v *view) readMode(shown string) string {
	if shown == "" || v.within(modeSettles, v.cycledAt) || shown == v.mode && v.within(modeStays, v.cycledAt) {
		return ""
	}
	v.mode, v.cycledAt = shown, time.Time{}
	return shown
}

// mayAsk reports whether the cursor stands as after the question of a wrapper script, which is one once the screen rests.
func (v *view) mayAsk(term *vt.Terminal) bool {
	return v.readyAt.IsZero() && !term.Modes().BracketedPaste && term.Cursor().X > 0
}

func (v *view) rests() bool { return time.Since(v.lastOutput) >= firstDialogAfter }

// judgeStage works out what a key would meet. restored is set once the conversation is as it should be.
func (v *view) judgeStage(term *vt.Terminal, blocked, restored bool) {
	if v.prompt.Shown && v.prompt.Focused && !blocked {
		v.awaySince, v.readyAt, v.stage = time.Time{}, cmp.Or(v.readyAt, time.Now()), hooks.Ready
		if !restored {
			v.stage = hooks.Loading
			v.lookIn(lookAfterOutput)
		}
		return
	}
	patience := dialogAfter
	if v.readyAt.IsZero() {
		patience = firstDialogAfter
		if v.mayAsk(term) && (v.stage == hooks.Dialog || v.rests()) {
			v.stage = hooks.Dialog
			return
		}
		if !term.Modes().BracketedPaste || strings.TrimSpace(term.ScreenText()) == "" {
			v.awaySince, v.stage = time.Time{}, hooks.Loading
			return
		}
	}
	v.awaySince = cmp.Or(v.awaySince, time.Now())
	if v.stage = hooks.Dialog; !blocked && v.within(patience, v.awaySince) {
		v.stage = hooks.Loading
	}
}
