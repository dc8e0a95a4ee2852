// Package state works out what a session is doing from four sources: the mod, the
// reports in its output, Claude Code's registry, and command hooks. Each misses
// something, so where they disagree the busier one wins, and where none speaks
// the state is unknown.
//
// A Tracker reads no clock or file: its owner passes both in.
package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks/plugin"
)

// Activity is what a session is doing. A greater one is busier.
type Activity int

// The activities.
const (
	silent Activity = iota // a source has nothing to say
	Idle
	Unknown
	Working
	Blocked
)

// PromptGrace is how long a submitted prompt counts as work by itself, which
// covers the moment before any source knows of its turn.
const PromptGrace = 2 * time.Second

// RestAfter outlasts the moment of idleness between two queued turns.
const RestAfter = 250 * time.Millisecond

// Tracker holds the latest word of each source. It can be sent as JSON.
type Tracker struct {
	Root    Report   `json:"root,omitzero"`
	Reports []Report `json:"reports,omitempty"` // of tasks that run

	Registry Entry `json:"registry,omitzero"`
	// Mod is in the registry's words, and empty if the mod has not said.
	Mod string `json:"mod,omitzero"`

	LastHook   plugin.Name    `json:"last_hook,omitzero"`
	PromptedAt time.Time      `json:"prompted_at,omitzero"` // zero once that turn has ended
	StoppedAt  time.Time      `json:"stopped_at,omitzero"`
	Tasks      []plugin.Task  `json:"tasks,omitempty"` // as of StoppedAt
	Timers     []plugin.Timer `json:"timers,omitempty"`
	Tool       string         `json:"tool,omitzero"` // the last that asked for permission

	// InTurn is set from a prompt until its turn is known to have ended.
	InTurn bool `json:"in_turn,omitzero"`
	// Limited is set while Claude Code waits out a usage limit, and Hooks while a hook of the user's runs.
	Limited bool `json:"limited,omitzero"`
	Hooks   bool `json:"hooks,omitzero"`
}

// Hook takes an event of the session's own process.
func (t *Tracker) Hook(e plugin.Event, now time.Time) {
	t.LastHook = e.Name
	switch e.Name {
	case plugin.PromptSubmit:
		t.InTurn = true
	case plugin.Stop:
		t.PromptedAt, t.StoppedAt, t.Tool, t.InTurn = time.Time{}, now, "", false
		t.Tasks, t.Timers = e.Tasks, e.Timers
	case plugin.Permission:
		t.Tool = e.Tool
	case plugin.TimerSet:
		t.ExpectTimer()
	}
}

// ExpectTimer notes a timer that no Stop has listed yet.
func (t *Tracker) ExpectTimer() {
	if len(t.Timers) == 0 {
		t.Timers = []plugin.Timer{{}}
	}
}

// Verdict is the merged state of a session.
type Verdict struct {
	Activity   Activity
	Asking     string // what a blocked session waits for, in Claude Code's words
	Background bool
	Scheduled  bool
	Remote     bool
	// TurnEnding means that a hook has told of the end of the turn. The other
	// sources follow once all such hooks have run.
	TurnEnding bool
	// Presumed is activity that may prove to be none: work that only an Enter suggests, or a menu that has left the screen.
	Presumed bool

	// These say more of an Activity or of Background.

	// Limited is work that only waits for a usage limit to reset.
	Limited bool
	// Menu is a block by nothing but a menu or a viewer that the user has opened.
	Menu bool
	// Hooks is background work that is only the user's hooks, and Standby only teammates with nothing to do.
	Hooks, Standby bool
}

// Verdict merges the sources.
func (t *Tracker) Verdict(now time.Time) Verdict {
	v := Verdict{Background: t.background(), Scheduled: len(t.Timers) > 0, Remote: t.Registry.Bridge != ""}
	registry, root := t.Registry.activity(), t.Root.activity()
	if root == Working && registry == Idle && v.Background {
		root = Idle // it stays "working" for as long as a shell runs
	}
	v.Activity = max(registry, root, Entry{Status: t.Mod}.activity())
	v.Hooks = t.Hooks && !v.Background
	v.Standby = v.Background && !t.Hooks && t.onlyTeammates()
	v.Background = v.Background || t.Hooks
	v.TurnEnding = v.Activity == Working && t.LastHook == plugin.Stop
	if t.prompted(now) && v.Activity < Working {
		v.Activity, v.Presumed = Working, true
	}
	for _, r := range append(slices.Clip(t.Reports), t.Root) {
		if r.activity() == Blocked {
			v.Activity, v.Asking = Blocked, r.Message
		}
	}
	switch v.Activity {
	case silent:
		v.Activity = Unknown
	case Idle:
		if v.Limited = t.Limited; v.Limited {
			v.Activity = Working
		}
	case Blocked:
		v.Asking = cmp.Or(v.Asking, t.Tool, t.Registry.WaitingFor)
		v.Menu = t.Registry.WaitingFor == "dialog open" && root <= Idle && !t.InTurn && !t.Limited
	}
	return v
}

// Entered notes that an Enter, pressed at some earlier time, has emptied the prompt.
func (t *Tracker) Entered(pressed, now time.Time) {
	if t.StoppedAt.Before(pressed) && !t.Registry.Since().After(pressed) { // else its turn is known of already
		t.PromptedAt = now
	}
}

func (t *Tracker) prompted(now time.Time) bool {
	return !t.PromptedAt.IsZero() && now.Sub(t.PromptedAt) < PromptGrace
}

// SetMod takes the state that the mod reports.
func (t *Tracker) SetMod(status string) {
	if status == "idle" && t.Mod != "idle" && t.Mod != "" {
		t.PromptedAt = time.Time{}
	}
	t.Mod = status
}

// ModAlone reports whether only the mod says that the session is not at rest.
func (t *Tracker) ModAlone() bool {
	return Entry{Status: t.Mod}.activity() > Idle && max(t.Registry.activity(), t.Root.activity()) == Idle
}

// SetRegistry takes the session's entry.
func (t *Tracker) SetRegistry(e Entry) {
	wasActive := t.Registry.activity() > Unknown
	t.Registry = e
	if e.activity() != Idle {
		return
	}
	t.Tool, t.InTurn = "", t.InTurn && !wasActive
	if wasActive && !e.Since().Before(t.PromptedAt.Truncate(time.Millisecond)) {
		t.PromptedAt = time.Time{}
	}
	// The user can end a task with no hook firing. The registry is "idle" only
	// when no shell or subagent runs, but it does not cover the other kinds.
	if e.Status == "idle" && e.Since().After(t.StoppedAt) {
		t.Tasks = slices.DeleteFunc(t.Tasks, func(task plugin.Task) bool {
			return task.Type == "shell" || task.Type == "subagent"
		})
	}
}

func (t *Tracker) background() bool {
	return t.Registry.Status == "shell" || len(t.Reports) > 0 || slices.ContainsFunc(t.Tasks, isUserWork)
}

// onlyTeammates reports whether nothing is in the background but teammates, none of whom reports work.
func (t *Tracker) onlyTeammates() bool {
	return t.Registry.Status != "shell" && len(t.Reports) == 0 &&
		!slices.ContainsFunc(t.Tasks, func(task plugin.Task) bool { return isUserWork(task) && task.Type != "teammate" })
}

// NextTimer returns the timer that is due first, or zero if no time is known.
func (t *Tracker) NextTimer() (next plugin.Timer) {
	for _, timer := range t.Timers {
		if timer.At != 0 && (next.At == 0 || timer.At < next.At) {
			next = timer
		}
	}
	return next
}

// isUserWork leaves out Claude Code's own housekeeping, whose end is never reported.
func isUserWork(task plugin.Task) bool {
	return task.Type != "dream" && task.Type != "auto-mode scan"
}

// Evidence is the last word of each source, in Claude Code's own terms.
type Evidence struct {
	Output   string `json:"output,omitzero"`
	Registry string `json:"registry,omitzero"`
	Hook     string `json:"hook,omitzero"`
	Mod      string `json:"mod,omitzero"`
}

// Evidence returns what the Verdict rests on.
func (t *Tracker) Evidence() Evidence {
	return Evidence{t.Root.State, t.Registry.Status, string(t.LastHook), t.Mod}
}
