package claude

import (
	"encoding/json"
	"image"
	"strings"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

const (
	// lookAfterKey and lookAfterOutput are how soon the screen is read after those.
	lookAfterKey    = 30 * time.Millisecond
	lookAfterOutput = 200 * time.Millisecond
	// lookUnprompted is for output that no key has caused, such as a long reply. Every decision looks afresh.
	lookUnprompted = 2 * time.Second
	// startup is how long a process that has reported nothing is checked on.
	startup = 20 * time.Second
	// keysTakeEffect is longer than Claude Code takes to show a key, unless it is stalled.
	keysTakeEffect = 250 * time.Millisecond
	// exitAfterKey is how soon an exit follows the key that asked for it.
	exitAfterKey = 2 * time.Second
)

// known is what has been learnt of a process and cannot be seen again. It moves
// with the pane, between versions of parkmux too, so it only ever gains fields.
type known struct {
	Claude speaker `json:"claude"`
	// Job is set once the conversation has moved to the daemon, where Claude is its worker.
	Job string `json:"job,omitzero"`
	// TurnMoving is set until the worker has taken up the turn that was under way.
	TurnMoving bool `json:"turn_moving,omitzero"`
	// Continues is the id that it had before that.
	Continues store.ID  `json:"continues,omitzero"`
	Started   time.Time `json:"started"`
	// Entering is set until direnv has made the environment.
	Entering bool `json:"entering,omitzero"`
	// WholeFlags are Facts.Flags with their secrets. They are set only on the way to another parkmux.
	WholeFlags []string `json:"whole_flags,omitempty"`
	// OpenedAt is when it turned to its present conversation.
	OpenedAt time.Time `json:"opened_at"`
	TempDir  string    `json:"temp_dir"`
	// DefaultModel is the one that it has if none is chosen.
	DefaultModel string `json:"default_model"`
	// Thinking is as the mod last reported it.
	Thinking store.Switch `json:"thinking,omitzero"`

	Up       bool           `json:"up"`
	Progress hooks.Progress `json:"progress"`
	Ending   hooks.Ending   `json:"ending"`
	Tracker  state.Tracker  `json:"tracker"`
	Facts    hooks.Facts    `json:"facts"`
	Box      box            `json:"box"`

	ModExpected bool    `json:"mod_expected"`
	Mod         modSeen `json:"mod"`

	// ExpectedTranscript is where it is or will be, and Scanned what was last read there.
	ExpectedTranscript string           `json:"expected_transcript"`
	Scanned            transcript.Facts `json:"scanned"`
	// RewindLost is set after a rewind that a wake could not repeat, until the next turn.
	RewindLost bool `json:"rewind_lost"`
	// GivenName and AutoName are parkmux's. NameTaken is the last that Claude Code was told.
	GivenName string `json:"given_name"`
	AutoName  string `json:"auto_name"`
	NameTaken string `json:"name_taken"`
}

// agent follows one process of Claude Code. It joins parts that each follow one thing, and none of which knows it.
type agent struct {
	known
	alarm
	program *Program
	pane    hooks.Pane

	mod    link
	view   view
	typing follower
	turn   turn
	scans  scanQueue
	hooks  hookWatch
	// glance follows output that no key has caused. All but the prompt box has another source.
	glance   *loop.Timer
	underWay *script // nil between orders
	verdict  state.Verdict

	// left is the conversation before this one.
	left store.ID
	// submitted is set if the last Enter put a prompt in the conversation.
	submitted bool
	restoring restoring
	// refuseSubmit turns down the next Submit.
	refuseSubmit      bool
	stopped, outlives bool
	// workerRoot is the top of the processes that run Job.
	workerRoot procmem.Process
}

func newAgent(program *Program, record store.Record) *agent {
	a := &agent{program: program, known: known{Facts: hooks.FactsOf(record), Started: time.Now(), OpenedAt: time.Now()}}
	a.mod.modSeen, a.view.alarm, a.scans.read = &a.Mod, &a.alarm, a.readTranscript
	a.typing = follower{
		alarm: &a.alarm, box: &a.Box, view: &a.view, mod: &a.mod, awaitsMod: a.awaitsMod,
		entered:   func(pressed time.Time) { a.Tracker.Entered(pressed, time.Now()) },
		findImage: func(number string) string { return findImage(a.Facts, a.TempDir, number) },
	}
	return a
}

func (a *agent) Attach(pane hooks.Pane) {
	a.pane, a.timer = pane, pane.Loop.NewTimer(a.Refresh)
	a.glance = pane.Loop.NewTimer(func() {
		switch mayAsk := a.view.mayAsk(a.pane.Term); {
		case screen.Read(a.pane.Term) != a.view.prompt, mayAsk && a.view.rests():
			a.Refresh()
		case mayAsk:
			a.glance.Ensure(firstDialogAfter)
		}
	})
	if a.Mod.Run != "" {
		a.mod.askSnapshot()
	}
	if a.Up {
		a.countProcesses(nil)
	}
	a.lookIn(0)
}

func (a *agent) Output() {
	a.view.lastOutput = time.Now()
	switch {
	case !a.active() || a.pane.Term.Modes().Sync:
	case a.underWay != nil, a.view.stage != hooks.Ready && a.Up && a.verdict.Activity != state.Working, a.starting():
		a.lookIn(0) // once, however many reads this turn of the loop has
	case a.view.lastOutput.Sub(a.typing.lastKeyAt) < lookUnprompted:
		a.lookIn(lookAfterOutput)
	default:
		a.glance.Ensure(lookUnprompted)
	}
}

// starting reports whether Claude Code takes input, and may soon show its prompt.
func (a *agent) starting() bool {
	return (a.view.readyAt.IsZero() || !a.Up) && a.pane.Term.Modes().BracketedPaste && time.Since(a.Started) < startup
}

func (a *agent) Event(e vt.Event) {
	switch {
	case a.Job != "": // the pane may be showing any session of the daemon
	case e.Kind == vt.Title:
		if title := ownTitle(e.Text); title != "" && title != a.Facts.Title && title != a.AutoName && title != a.GivenName {
			a.Facts.Title = title
			a.pane.Changed()
		}
	case e.Kind == vt.OSC && e.Code == state.StatusCode:
		a.Tracker.Status(e.Text)
		a.Refresh()
	}
}

// ownTitle returns a session's title from the one that it gives the terminal, or "" while it has none.
func ownTitle(terminalTitle string) string {
	title := strings.TrimSpace(strings.TrimLeft(terminalTitle, "✳◐◑"))
	if title == "Claude Code" || title == "claude" || strings.HasSuffix(title, "claude agents") {
		return ""
	}
	return hooks.ShortTitle(title)
}

func (a *agent) Typed(key draft.Key) {
	if key.Edit == draft.Other {
		a.Box.shownAtKey = screen.Read(a.pane.Term)
	}
	a.typing.typed(key)
	a.lookIn(lookAfterKey)
	if !a.Mod.SeesAll && a.view.stage != hooks.Ready && screen.OffersRewind(a.pane.Term) {
		a.view.choseRewind = key.Edit == draft.Submit || key.Adds()
	}
	switch {
	case key.Edit == draft.Submit:
		a.view.entered, a.submitted, a.refuseSubmit = true, false, false
		if a.Progress < hooks.Begun {
			if shown := screen.Read(a.pane.Term); shown.ShellMode && shown.Text != "" { // it is in no transcript until it ends
				a.prompted("")
			}
		}
	case key.Edit != draft.Other:
	case key.Text == "Shift+Tab":
		a.Facts.PermissionMode = a.view.cycleMode()
	case key.Text == "Ctrl+Z" && a.pane.Term.Modes().BracketedPaste:
		a.undoSuspend(0, false)
	}
}

func (a *agent) Refresh() {
	if !a.active() {
		return
	}
	a.look()
	a.pane.Changed()
	a.underWay.resume()
}

// look reads the registry and the screen, and acts on what has changed.
func (a *agent) look() {
	if a.Entering {
		a.followEntering(a.pane.Process)
	}
	a.readRegistry()
	a.outlives = a.leavesForDaemon()
	if !a.pane.Term.Modes().Sync {
		a.readScreen()
	}
	a.typing.follow()
	a.mod.doubt(a.Tracker.ModAlone(), &a.alarm)
	was := a.verdict
	a.verdict = a.Tracker.Verdict(time.Now())
	a.verdict.Remote = a.verdict.Remote || launch.HasChannels(a.Facts.Flags)
	a.within(state.PromptGrace, a.Tracker.PromptedAt)
	if a.verdict.Activity == state.Idle && a.view.prompt.Queued {
		a.verdict.Activity = state.Working
	}
	if a.verdict.Activity == state.Blocked && a.view.prompt.Focused && !a.Tracker.InTurn && !a.verdict.Background {
		a.verdict.Presumed = true
	}
	a.restore()
	a.view.judgeStage(a.pane.Term, a.verdict.Activity == state.Blocked, a.Up && !a.restoring.due())
	a.followTurn(was)
}

func (a *agent) Report() hooks.Report {
	r := hooks.Report{
		Up: a.Up, Stage: a.view.stage, Progress: a.Progress, Verdict: a.verdict, Evidence: a.Tracker.Evidence(),
		Draft: a.Box.draft(), Inexact: a.draftHidden() || a.typing.inexact(), Secret: a.Box.Refused, Unsaved: a.RewindLost, Facts: a.Facts, Ending: a.Ending,
		Continues: a.Continues, Away: a.Job != "", Worker: a.workerRoot, Outlives: a.outlives, Submitting: a.underWay != nil && a.underWay.entered,
	}
	if a.stopped && !r.Secret {
		r.Draft = draft.Apply(r.Draft, a.typing.unheard.keys)
	}
	if a.verdict == (state.Verdict{}) {
		r.Activity = state.Unknown
	}
	sinceKey := time.Since(a.typing.lastKeyAt)
	if a.view.entered && r.Activity != state.Idle || sinceKey < keysTakeEffect && a.view.stage == hooks.Ready || a.view.echoDue() || r.Inexact && a.view.prompt.Shown {
		r.Progress = max(r.Progress, hooks.Touched)
	}
	if r.Ending == hooks.Unannounced && !a.Mod.Loaded && sinceKey < exitAfterKey {
		r.Ending = hooks.ByKey
	}
	return r
}

// draftHidden reports whether a viewer may hide a draft that only the screen would show, or an editor holds one.
func (a *agent) draftHidden() bool {
	return a.view.stage == hooks.Dialog && a.verdict.Activity == state.Idle && (!a.Mod.Loaded || !a.pane.Term.Modes().BracketedPaste)
}

func (a *agent) Picture() *vt.Terminal {
	picture := screen.WithoutBlockedPrompts(a.pane.Term)
	if a.Box.Refused {
		return screen.WithDraft(picture, image.Pt(picture.Size()), store.Draft{})
	}
	return picture
}

func (a *agent) Rename(given, automatic string) { a.GivenName, a.AutoName = given, automatic }

// nameToGive returns the name that Claude Code is yet to be told, if any. A name
// stops it from making a title, so the model's waits until it has one.
func (a *agent) nameToGive() string {
	name := a.GivenName
	if name == "" && a.Facts.Title != "" {
		name = a.AutoName
	}
	if name == a.NameTaken || name == a.Tracker.Registry.Name {
		return ""
	}
	return name
}

func (a *agent) Export() json.RawMessage {
	a.release()
	a.WholeFlags, _ = a.program.Secrets.Reveal(nil, a.Facts.Withheld)
	exported, _ := json.Marshal(a.known) // it holds nothing that cannot be encoded
	return exported
}

func (a *agent) release() {
	a.silence()
	a.glance.Stop()
	a.hooks.stop()
	a.underWay.abandon()
	a.mod.hangUp()
}

// undoSuspend continues Claude Code after Ctrl+Z. It has no shell to return to,
// and would wait for ever. It shows that it is waiting by turning pastes off.
func (a *agent) undoSuspend(tries int, suspended bool) {
	a.pane.Loop.After(25*time.Millisecond, func() {
		if !a.active() || tries > 200 {
			return
		}
		switch running := a.pane.Term.Modes().BracketedPaste; {
		case running && suspended:
			a.pane.Signal(hooks.Suspended{})
		case running:
			a.undoSuspend(tries+1, false)
		default:
			_ = a.claude().Signal(syscall.SIGCONT) // an exit is reported anyway
			a.undoSuspend(tries+1, true)
		}
	})
}
