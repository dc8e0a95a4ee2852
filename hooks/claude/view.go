package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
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
	// editShowsIn is how long a text is waited for that the screen shows differently.
	editShowsIn = 2 * time.Second
	// strictestMode is the mode that Shift+Tab can reach which lets the least through.
	strictestMode = "plan"
)

// view is what the screen has shown.
type view struct {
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
	// editedAt is when the mod reported a text that the screen is yet to show, or zero.
	editedAt time.Time
	// boxMoved is set if the box shows a change that the mod may not have been told of.
	boxMoved bool
	askedAt  time.Time

	// What the footer last said, which it may go on saying after it is out of date.
	mode, effort string
	// cycledAt is set from Shift+Tab until the footer is believed again.
	cycledAt time.Time
}

// echoDue reports whether text has been typed, and nothing drawn since.
func (v *view) echoDue() bool { return v.lastOutput.Before(v.echoDueFrom) }

// editUndrawn reports whether Claude Code may not have applied the last edit that
// the mod reported. Until it has, a key or a question would meet the old text.
func (a *agent) editUndrawn() bool {
	v := &a.view
	if !v.editedAt.IsZero() && (!v.prompt.Shown || v.prompt.Shows(a.Box.Text, a.Box.Cursor) || !a.within(editShowsIn, v.editedAt)) {
		v.editedAt = time.Time{}
	}
	return !v.editedAt.IsZero()
}

func (a *agent) readScreen() {
	v, f := &a.view, &a.Facts
	before := v.prompt
	v.prompt = screen.Read(a.pane.Term)
	p := v.prompt
	if !p.Shown {
		return
	}
	if v.choseRewind {
		a.RewindLost, v.rewoundAt, v.choseRewind = true, time.Now(), false
	}
	a.readMode(p.PermissionMode)
	if p.Effort != v.effort && p.Effort != "" {
		f.Effort, v.effort = p.Effort, p.Effort
	}
	if p.Labelled && a.Up {
		f.Ultracode = switched(f.Ultracode, p.Ultracode || a.restoring.ultracode)
		if !a.Mod.Loaded {
			f.Fast = switched(f.Fast, p.Fast)
		}
	}
	a.readBox(before, p)
}

// switched leaves a switch unknown until it has been seen to be on.
func switched(was store.Switch, on bool) store.Switch {
	if was == "" && !on {
		return ""
	}
	return store.SwitchOf(on)
}

// cycleMode assumes the worst until the footer tells, so that a crash cannot bring a looser mode back.
func (a *agent) cycleMode() {
	a.view.cycledAt, a.Facts.PermissionMode = time.Now(), strictestMode
	a.lookIn(0)
}

func (a *agent) readMode(shown string) {
	v := &a.view
	if shown == "" || a.within(modeSettles, v.cycledAt) || shown == v.mode && a.within(modeStays, v.cycledAt) {
		return
	}
	v.mode, v.cycledAt, a.Facts.PermissionMode = shown, time.Time{}, shown
}

// heardMode takes a hook's word, which may be older than a key.
func (a *agent) heardMode(mode string) {
	if time.Since(a.view.cycledAt) > modeStays {
		a.Facts.PermissionMode = cmp.Or(mode, a.Facts.PermissionMode)
	}
}

func (a *agent) judgeStage() {
	v, term := &a.view, a.pane.Term
	blocked := a.verdict.Activity == state.Blocked
	if v.prompt.Shown && v.prompt.Focused && !blocked {
		v.awaySince, v.readyAt, v.stage = time.Time{}, cmp.Or(v.readyAt, time.Now()), hooks.Ready
		if !a.Up || a.restoring.due() {
			v.stage = hooks.Loading
			a.lookIn(lookAfterOutput)
		}
		return
	}
	patience := dialogAfter
	if v.readyAt.IsZero() {
		patience = firstDialogAfter
		if !term.Modes().BracketedPaste || strings.TrimSpace(term.ScreenText()) == "" {
			v.awaySince, v.stage = time.Time{}, hooks.Loading
			return
		}
	}
	v.awaySince = cmp.Or(v.awaySince, time.Now())
	if v.stage = hooks.Dialog; !blocked && a.within(patience, v.awaySince) {
		v.stage = hooks.Loading
	}
}
