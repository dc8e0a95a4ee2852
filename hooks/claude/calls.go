package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// These bound how long after the prompt shows the mod may still load. Nothing tells of one that is switched off.
const shortestModWait, longestModWait = 1500 * time.Millisecond, 10 * time.Second

func (a *agent) Serve(call hooks.Call) {
	if call.Path == plugin.HookPath {
		call.Reply(encode(a.hook(call)))
		return
	}
	if !a.active() || !a.owns(call.Caller) {
		call.Reply(encode(plugin.Reply{Stranger: a.active()}))
		return
	}
	switch call.Path {
	case plugin.OrdersPath:
		a.mod.hold(call.Reply)
	case plugin.LoadPath:
		a.guardLoad(call)
	default:
		call.Reply(encode(plugin.Reply{}))
		var batch plugin.Batch
		if call.Path == plugin.EventsPath && json.Unmarshal(call.Body, &batch) == nil {
			a.hear(batch)
		}
	}
}

// guardLoad keeps /resume from giving a conversation a second process.
func (a *agent) guardLoad(call hooks.Call) {
	var load plugin.Load
	_ = json.Unmarshal(call.Body, &load) // an empty id is refused below
	id, err := store.ParseID(load.ID)
	if err != nil || id == a.Facts.ID {
		call.Reply(encode(plugin.Reply{}))
		return
	}
	holder := a.pane.Holder
	loop.Async(a.pane.Loop, func() string { return holder(id) }, func(place string) {
		call.Reply(encode(plugin.Reply{Skip: place}))
	})
}

func (a *agent) hook(call hooks.Call) (answer plugin.Answer) {
	var e plugin.Event
	if json.Unmarshal(call.Body, &e) != nil || !a.active() {
		return answer
	}
	if runner, err := procmem.Find(e.PID); err != nil || !call.Caller.Within(runner) || !a.owns(runner) {
		return answer
	}
	a.Tracker.Hook(e, time.Now())
	if e.AgentID == "" {
		a.expectTranscript(e.Transcript)
		if !a.view.cycling() { // a hook's word may be older than a key
			a.Facts.PermissionMode = cmp.Or(e.PermissionMode, a.Facts.PermissionMode)
		}
		a.Facts.AddDirs = withDir(a.Facts.AddDirs, e.Directory)
		if next := a.Tracker.NextTimer(); e.Name == plugin.Stop {
			if a.Facts.Timer = (store.Timer{}); next.At != 0 {
				a.Facts.Timer = store.Timer{At: time.UnixMilli(next.At).UTC(), Prompt: hooks.ShortTitle(vt.Sanitize(next.Prompt))}
			}
		}
		if e.Name == plugin.PromptSubmit {
			answer.Title = a.nameToGive()
			a.NameTaken = cmp.Or(answer.Title, a.NameTaken)
		}
	}
	a.Refresh()
	return answer
}

func (a *agent) expectTranscript(path string) {
	if filepath.IsAbs(path) && filepath.Base(path) == string(a.Facts.ID)+".jsonl" {
		a.ExpectedTranscript = path
	}
}

func (a *agent) hear(batch plugin.Batch) {
	if batch.Run != a.Mod.Run {
		a.Mod.Run, a.Mod.Heard, a.program.mods = batch.Run, 0, modsLoad
	}
	a.look()
	var signals []hooks.Signal
	for _, e := range batch.Events {
		if e.N <= a.Mod.Heard {
			continue
		}
		a.Mod.Heard = e.N
		if signal := a.modEvent(e); signal != nil {
			signals = append(signals, signal)
		}
	}
	a.Refresh()
	for _, signal := range signals {
		a.pane.Signal(signal)
	}
}

func (a *agent) modEvent(e plugin.ModEvent) hooks.Signal {
	switch e.Kind {
	case plugin.Snapshot:
		a.snapshot(e)
	case plugin.BoxChanged:
		a.Mod.SeesAll = a.Mod.SeesAll || e.Changed
		if e.Box != nil {
			a.typing.edited(fromMod(*e.Box))
		}
	case plugin.StateChange:
		a.Tracker.SetMod(e.Status)
	case plugin.Prompt:
		a.promptEntered(e)
	case plugin.Command:
		a.commandRan(e)
		if e.Ours && e.Command == parkCommand {
			return hooks.ParkAsked{Note: strings.Join(strings.Fields(e.Text), " ")}
		} else if e.Ours {
			return hooks.SaveAsked{List: strings.TrimSpace(e.Text) == "list"}
		}
	case plugin.Rewound: // a mod may not rewind to before the first message
		a.Facts.RewoundTo, a.RewindLost, a.view.rewoundAt = e.Text, e.Text == "", time.Now()
	case plugin.End:
		a.modEnded(e.Text)
	case plugin.Done:
		a.mod.done(e.Order, e.Error)
	}
	return nil
}

func (a *agent) snapshot(e plugin.ModEvent) {
	f := &a.Facts
	a.Mod.Loaded, a.Mod.PluginRoot = true, e.PluginRoot
	a.Mod.SeesAll = a.Mod.SeesAll || e.Transcript != ""                         // both came with one release
	if e.ID != string(a.left) || a.Tracker.Registry.SessionID != string(f.ID) { // else it was read before the registry moved on
		a.identify(e.ID)
	}
	a.expectTranscript(e.Transcript)
	a.typing.read(e.Box)
	if a.Mod.SeesAll {
		a.Tracker.SetMod(cmp.Or(e.Status, a.Tracker.Mod, "idle"))
	}
	// The setting says "opusplan" where the model is whichever of its two is in use.
	if f.Model = cmp.Or(e.Model, f.Model); strings.HasPrefix(e.ModelSetting, "opusplan") {
		f.Model = e.ModelSetting
	}
	if e.Fast != nil {
		f.Fast = store.SwitchOf(*e.Fast)
	}
	if e.Thinking != nil {
		now := store.SwitchOf(*e.Thinking)
		if a.Thinking = cmp.Or(a.Thinking, now); now != a.Thinking {
			f.Thinking, a.Thinking = now, now
		}
	}
}

func (a *agent) promptEntered(e plugin.ModEvent) {
	if e.Dropped {
		a.Tracker.PromptedAt, a.Box.Refused = time.Time{}, e.Origin == "composer"
		a.Box.refusedAt = time.Now()
		return
	}
	a.Facts.RewoundTo, a.RewindLost = "", false
	a.Box.forgetSent()
	a.submitted = true
	if (e.Origin == "composer" || e.Origin == "bridge") && e.Command == "" && transcript.Typed(e.Text) {
		a.prompted(e.Text)
	} else if a.Facts.Transcript == "" { // it needs a record all the same
		a.prompted("")
	}
	a.Progress = max(a.Progress, hooks.Begun)
}

// commandRan ends the grace of the Enter that ran a command, unless that began a turn.
func (a *agent) commandRan(e plugin.ModEvent) {
	if !a.submitted || e.Ours {
		a.Tracker.PromptedAt = time.Time{}
	}
	// An older release does not report that the command has left the box, where a park would take it for a draft.
	if e.Ours && a.typing.lastKey.Edit == draft.Submit && strings.HasPrefix(a.Box.Text, "/") && !a.Mod.SeesAll {
		a.typing.edited(labelled{})
	}
}

func (a *agent) modEnded(reason string) {
	switch reason {
	case "clear", "resume":
	case "unload":
		a.Mod, a.ModExpected, a.Tracker.Mod = modSeen{}, false, ""
	case "prompt_input_exit", "logout":
		a.Ending = hooks.ByUser
	default:
		a.Ending = hooks.BySignal
	}
}

// awaitsMod reports whether the mod is still expected to load.
func (a *agent) awaitsMod() bool {
	if a.Mod.Loaded || !a.ModExpected {
		return false
	}
	wait := longestModWait
	if a.program.mods != modsLoad { // a machine that is slow to show the prompt is as slow to load the mod
		wait = min(max(3*a.view.readyAt.Sub(a.Started), shortestModWait), wait)
	}
	if a.view.readyAt.IsZero() || a.within(wait, a.view.readyAt) {
		return true
	}
	a.ModExpected, a.program.mods = false, modsIgnored
	return false
}
