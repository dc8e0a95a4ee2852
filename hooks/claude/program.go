// Package claude is Claude Code as a program for a pane: it starts and wakes it,
// and follows each process through the mod, its output, its registry and its transcript.
package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Words are what parkmux says inside Claude Code.
type Words struct {
	Park, ParkHint, Save string
	// Unreachable is for a command that cannot reach parkmux.
	Unreachable string
}

const parkCommand, saveCommand = "park", "save"

func (w Words) commands() string {
	list, _ := json.Marshal([]plugin.SlashCommand{ // it holds nothing that cannot be encoded
		{Name: parkCommand, Description: w.Park, Hint: w.ParkHint, Unreachable: w.Unreachable},
		{Name: saveCommand, Description: w.Save, Hint: "[list]", Unreachable: w.Unreachable},
	})
	return string(list)
}

// Program is the user's Claude Code. Only Prepare may be called off the loop.
type Program struct {
	// Name is looked up at each start, so that a wake gets an updated one.
	Name string
	// Self is parkmux, which command hooks call.
	Self  string
	Store *store.Store
	Words Words

	// What earlier processes have shown of this installation.
	refusesPlugin, refusesFastFlag, ignoresMod bool
}

// Emulator returns the options of a terminal that Claude Code reports its status to.
func Emulator(o vt.Options) vt.Options {
	o.Echo = []string{state.StatusQuery}
	return o
}

// Prepare is part of hooks.Program.
func (p *Program) Prepare(record store.Record, env []string, consent hooks.Consent) (store.Record, error) {
	record.ConfigDir = cmp.Or(record.ConfigDir, launch.ConfigDir(env))
	if info, err := os.Stat(record.Dir); err != nil || !info.IsDir() {
		if !consent.InHome {
			consent.InHome = true
			return record, &hooks.FolderGone{Dir: record.Dir, Home: record.Home(), Consent: consent}
		}
		record.Dir = record.Home()
	}
	if here := launch.Endpoint(env); record.Endpoint != "" && record.Endpoint != here && !consent.AnyEndpoint {
		consent.AnyEndpoint = true
		return record, &hooks.OtherEndpoint{Was: record.Endpoint, Now: here, Consent: consent}
	}
	if record.Transcript == "" { // it may have been written after the record, or never
		before := hooks.FactsOf(record)
		record = read(before, "").applyTo(before, transcript.Facts{}, false).Apply(record, before)
		if record.Transcript == "" && record.Reason == store.Imported {
			return record, &hooks.ConversationGone{ID: record.ID}
		}
	}
	return record, nil
}

// Start is part of hooks.Program. It is the one path by which Claude Code is started and woken.
func (p *Program) Start(l hooks.Launch) (panes.Command, hooks.Agent, error) {
	path, err := launch.Find(p.Name)
	if err != nil {
		return panes.Command{}, nil, err
	}
	archive := ""
	if !p.refusesPlugin {
		dir, err := p.Store.Install("plugin", map[string]store.File{plugin.ArchiveName: {Data: plugin.Archive()}})
		if err != nil {
			return panes.Command{}, nil, err
		}
		archive = filepath.Join(dir, plugin.ArchiveName)
	}
	a := newAgent(p, l.Record)
	args := launch.Start(l.Args, archive)
	if !l.Wake {
		a.begin(launch.Parse(l.Args, launch.Program{Path: path, CacheDir: p.Store.CacheDir(), Dir: l.Record.Dir}), l.Env)
	}
	f := &a.Facts
	config := launch.Settings(f.ConfigDir, f.Place.Dir, launch.Command{Lasting: f.Flags})
	if l.Wake {
		args = launch.Resume(launch.Wake{
			ID: string(f.ID), Fresh: f.Transcript == "", Flags: f.Flags, AddDirs: f.AddDirs,
			Model: f.Model, Effort: f.Effort, Fast: f.Fast, Ultracode: f.Ultracode == store.On, PermissionMode: f.PermissionMode,
			Config: config, NoFastFlag: p.refusesFastFlag,
		}, archive)
		a.wake()
	}
	env := launch.Unsetenv(launch.WithConfigDir(launch.Environ(l.Env), f.ConfigDir), launch.PaneVariable)
	env = launch.Setenv(launch.Setenv(env, plugin.ProgramVariable, p.Self), plugin.SocketVariable, l.Socket)
	env = launch.Setenv(env, plugin.CommandsVariable, p.Words.commands())
	f.Endpoint = launch.Endpoint(env)
	a.DefaultModel = cmp.Or(config.Model, "default")
	a.TempDir = cmp.Or(launch.Getenv(env, "CLAUDE_CODE_TMPDIR"), launch.Getenv(env, "TMPDIR"), "/tmp")
	a.ModExpected = archive != "" && !p.ignoresMod && !config.DisableAllHooks && !barsMods(f.Flags)
	return panes.Command{Path: path, Args: args, Env: launch.Mark(env), Dir: f.Place.Dir}, a, nil
}

func barsMods(flags []string) bool {
	return slices.Contains(flags, "--bare") || slices.Contains(flags, "--safe-mode")
}

// Rejected is part of hooks.Program. Managed settings can come from the
// organization's server, so only Claude Code's own refusal tells for certain.
func (p *Program) Rejected(printed string) bool {
	switch {
	case !p.refusesPlugin && forbidsPlugins(printed):
		p.refusesPlugin = true
	case !p.refusesFastFlag && strings.Contains(printed, "unknown option '--fast-mode"):
		p.refusesFastFlag = true
	default:
		return false
	}
	return true
}

func forbidsPlugins(printed string) bool {
	return strings.Contains(printed, "--plugin-dir") && strings.Contains(printed, "disableSideloadFlags")
}

// Adopt is part of hooks.Program.
func (p *Program) Adopt(record store.Record, exported json.RawMessage) (hooks.Agent, error) {
	a := newAgent(p, record)
	return a, json.Unmarshal(exported, &a.known)
}

// Observe returns an agent for a process that runs without parkmux, which it can only read about and stop.
func (p *Program) Observe(record store.Record) (hooks.Agent, error) {
	process := procmem.Process{PID: record.PID, Start: record.ProcStart}
	args, argsErr := process.Args()
	env, envErr := process.Environ()
	a := newAgent(p, record)
	a.Facts.Flags = launch.Parse(launch.Arguments(args), launch.Program{Dir: record.Dir}).Lasting
	a.Facts.Endpoint, a.DefaultModel = launch.Endpoint(env), "default"
	return a, errors.Join(argsErr, envErr)
}

// Preview is part of hooks.Program.
func (p *Program) Preview(last *vt.Terminal, size image.Point, typed store.Draft) *vt.Terminal {
	return screen.WithDraft(last, size, typed)
}

// begin takes what the command line of a first start says.
func (a *agent) begin(command launch.Command, env []string) {
	f := &a.Facts
	f.ConfigDir, f.Flags, f.Name = launch.ConfigDir(env), command.Lasting, command.Name
	f.Model, f.Effort, f.PermissionMode = command.Model, command.Effort, command.PermissionMode
	if command.Prompt || command.Resumes {
		a.Progress = hooks.Begun
	}
	if id, err := store.ParseID(command.ResumeID); err == nil {
		restoreTranscript(a.program.Store, id)
	}
}

// wake notes what the flags of a wake cannot restore.
func (a *agent) wake() {
	f := &a.Facts
	a.Progress, f.ShellDir = hooks.Resumed, ""
	a.restoring = restoring{rewind: f.RewoundTo != "", ultracode: f.Ultracode == store.On && !launch.TakesSwitches(f.Flags)}
}

// restoreTranscript puts back the transcript of a session that is about to be
// resumed by a flag. If that fails, Claude Code reports the missing conversation.
func restoreTranscript(from *store.Store, id store.ID) {
	if lease, err := from.Acquire(id); err == nil {
		if record, err := lease.Load(); err == nil {
			_ = lease.RestoreTranscript(record)
		}
		_ = lease.Close()
	}
}

// Resumes returns the conversation that a command line would carry on under its own id, if that can be told.
func Resumes(command launch.Command, env []string, dir string) (store.ID, bool) {
	id := command.ResumeID
	if command.Continues && id == "" {
		id = transcript.Newest(launch.ConfigDir(env), dir)
	}
	parsed, err := store.ParseID(id)
	return parsed, err == nil && !command.Fork
}
