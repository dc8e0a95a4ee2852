// Package claude is Claude Code as a program for a pane: it starts and wakes it,
// and follows each process through the mod, its output, its registry and its transcript.
package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/daemon"
	"github.com/parkmux/parkmux/hooks/environ"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/hooks/secret"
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

// Program is the user's Claude Code. Only Review and Prepare may be called off the loop.
type Program struct {
	// Name is looked up for each new session.
	Name string
	// Self is parkmux, which command hooks call.
	Self    string
	Store   *store.Store
	Words   Words
	Secrets *secret.Vault

	// What earlier processes have shown of this installation.
	refusesPlugin, refusesFastFlag bool
	mods                           modSupport
}

// Emulator returns the options of a terminal that Claude Code reports its status to.
func Emulator(o vt.Options) vt.Options {
	o.Echo = []string{state.StatusQuery}
	return o
}

// Start is part of hooks.Program. It is the one path by which Claude Code is started and woken.
func (p *Program) Start(l hooks.Launch) (panes.Command, hooks.Agent, error) {
	path, err := launch.Find(cmp.Or(l.Record.Environment.Program, p.Name))
	if err != nil {
		return panes.Command{}, nil, err
	}
	archive := ""
	if !p.refusesPlugin && l.Socket != "" {
		// A store that cannot be written is reported by itself, and must not keep Claude Code from running.
		if dir, err := p.Store.Install("plugin", map[string]store.File{plugin.ArchiveName: {Data: plugin.Archive()}}); err == nil {
			archive = filepath.Join(dir, plugin.ArchiveName)
		}
	}
	a := newAgent(p, l.Record)
	args := launch.Start(l.Args, archive)
	if !l.Wake {
		a.begin(launch.Parse(l.Args, launch.Program{Path: path, CacheDir: p.Store.CacheDir(), Dir: l.Record.Dir}), l.Env)
	}
	f := &a.Facts
	flags, _ := p.Secrets.Reveal(f.Flags, f.Withheld)
	config := launch.Settings(f.ConfigDir, f.Place.Dir, launch.Command{Lasting: flags})
	if l.Wake {
		args = launch.Resume(launch.Wake{
			ID: string(f.ID), Fresh: isUnwritten(*f), Flags: flags, AddDirs: f.AddDirs,
			Model: f.Model, Effort: f.Effort, Fast: f.Fast, Thinking: f.Thinking, Ultracode: f.Ultracode == store.On, PermissionMode: f.PermissionMode,
			Config: config, NoFastFlag: p.refusesFastFlag,
		}, archive)
		a.wake()
	}
	env := launch.Unsetenv(launch.WithConfigDir(launch.Environ(l.Env), f.ConfigDir), launch.PaneVariable)
	env = launch.Setenv(launch.Setenv(env, plugin.ProgramVariable, p.Self), plugin.SocketVariable, l.Socket)
	env = launch.Setenv(env, plugin.CommandsVariable, p.Words.commands())
	a.runsWith(path, env)
	a.DefaultModel = cmp.Or(config.Model, "default")
	a.ModExpected = archive != "" && p.mods != modsIgnored && !config.DisableAllHooks && !barsMods(f.Flags)
	// direnv can take long, so it runs in the pane, which keeps what is typed meanwhile.
	if a.Entering = l.Enters && environ.Unsuited(env, f.Place.Dir); a.Entering {
		path, args = p.Self, slices.Concat([]string{environ.EnterArgument, path}, args)
	}
	return panes.Command{Path: path, Args: args, Env: launch.Mark(env), Dir: f.Place.Dir}, a, nil
}

// isUnwritten reports whether a session has no transcript at all. A command such as /clear writes one with no conversation.
func isUnwritten(f hooks.Facts) bool {
	if f.Transcript != "" {
		return false
	}
	_, err := transcript.Find(f.ConfigDir, string(f.ID))
	return err != nil
}

// modSupport is what became of the mod in the last process that was given it.
type modSupport int

const (
	modsUntried modSupport = iota
	modsLoad
	modsIgnored
)

// runsWith notes who and where the process runs as.
func (k *known) runsWith(program string, env []string) {
	f := &k.Facts
	f.Environment, f.Endpoint, f.ConfigDir = environ.Capture(program, env), launch.Endpoint(env), launch.ConfigDir(env)
	k.TempDir = cmp.Or(launch.Getenv(env, "CLAUDE_CODE_TMPDIR"), launch.Getenv(env, "TMPDIR"), "/tmp")
}

// followEntering takes the environment that direnv has made, once the pane's process has it.
func (k *known) followEntering(process procmem.Process) {
	args, _ := process.Args() // one that has ended has neither
	if len(args) == 0 || slices.Contains(args, environ.EnterArgument) {
		return
	}
	if env, _ := process.Environ(); len(env) > 0 {
		k.Entering = false
		k.runsWith(k.Facts.Environment.Program, env)
	}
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
	err := json.Unmarshal(exported, &a.known)
	if a.WholeFlags != nil {
		p.Secrets.Keep(a.Facts.Withheld, a.WholeFlags)
	}
	return a, err
}

// Observe returns an agent for a process that runs without parkmux, which it can only read about and stop.
func (p *Program) Observe(record store.Record) (hooks.Agent, error) {
	process := procmem.Process{PID: record.PID, Start: record.ProcStart}
	args, argsErr := process.Args()
	env, envErr := process.Environ()
	a := newAgent(p, record)
	program := launch.Origin(args, env)
	args = launch.Arguments(args)
	if entry, _ := state.ReadEntry(record.ConfigDir, process); entry.InDaemon() {
		a.Up, a.Job = true, entry.Job
		args, env = daemon.Launch(state.Running{Entry: entry, ConfigDir: record.ConfigDir})
	}
	// It may have come from a pane, whose plugin a wake adds by itself.
	flags := slices.DeleteFunc(launch.Parse(args, launch.Program{Dir: record.Dir}).Lasting, func(flag string) bool {
		return strings.HasPrefix(flag, "--plugin-dir=") && filepath.Base(flag) == plugin.ArchiveName
	})
	a.Facts.Flags, a.Facts.Withheld = p.Secrets.Withhold(flags)
	a.Facts.Environment, a.Facts.Endpoint, a.DefaultModel = environ.Capture(program, env), launch.Endpoint(env), "default"
	return a, errors.Join(argsErr, envErr)
}

// Preview is part of hooks.Program.
func (p *Program) Preview(last *vt.Terminal, size image.Point, typed store.Draft) *vt.Terminal {
	return screen.WithDraft(last, size, typed)
}

// begin takes what the command line of a first start says.
func (a *agent) begin(command launch.Command, env []string) {
	f := &a.Facts
	f.ConfigDir, f.Name = launch.ConfigDir(env), command.Name
	f.Flags, f.Withheld = a.program.Secrets.Withhold(command.Lasting)
	_, f.OwnAgent = launch.OwnAgent(command.Lasting, f.ConfigDir, f.Place.Dir)
	f.Model, f.Effort, f.PermissionMode = command.Model, command.Effort, command.PermissionMode
	if command.Prompt || command.Resumes {
		a.Progress = hooks.Begun
	}
	if id, err := store.ParseID(command.ResumeID); err == nil {
		a.program.restoreTranscript(id)
	}
}

// wake notes what the flags of a wake cannot restore.
func (a *agent) wake() {
	f := &a.Facts
	a.Progress, f.ShellDir = hooks.Resumed, ""
	f.AddDirs, _ = launch.AddedDirs(nil, f.AddDirs, "", "")
	if f.Timer.Missed(time.Now()) {
		f.Timer = store.Timer{}
	}
	a.restoring = restoring{mode: f.PermissionMode, rewind: f.RewoundTo != "", ultracode: f.Ultracode == store.On && !launch.TakesSwitches(f.Flags)}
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
