package claude

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/daemon"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/procmem"
)

const (
	// stopGrace is how long Claude Code gets to flush its transcript before it is killed, beyond the time of the user's SessionEnd hooks.
	stopGrace = 5 * time.Second
	// censusLasts is how long a measure of memory stands for what a stop frees.
	censusLasts = time.Second
)

// family is the processes of a session. Its methods block.
type family struct {
	pane, claude procmem.Process
	facts        hooks.Facts
}

// settings includes the flags that a wrapper script has added.
func (f family) settings() launch.Config {
	args, _ := f.claude.Args() // one that has ended had at least the flags of its start
	flags := slices.Concat(f.facts.Flags, launch.Parse(launch.Arguments(args), launch.Program{Dir: f.facts.Place.Dir}).Lasting)
	return launch.Settings(f.facts.ConfigDir, f.facts.Place.Dir, launch.Command{Lasting: flags})
}

// ranByHook returns the environment of a process that a hook, or the status line, has started, or else nil.
// The Bash tool's processes have no project folder there, and MCP servers no pid.
func (f family) ranByHook(p procmem.Process) []string {
	env, _ := p.Environ() // one that has ended has none
	if launch.Getenv(env, "CLAUDE_PID") != strconv.Itoa(f.claude.PID) || launch.Getenv(env, "CLAUDE_PROJECT_DIR") == "" {
		return nil
	}
	return env
}

// census is a look at a session's processes.
type census struct {
	at    time.Time
	frees uint64
	// hooks are the user's that run.
	hooks []procmem.Process
	// cleanupManaged is launch.Config's.
	cleanupManaged bool
	login          string
}

func (f family) count() census {
	settings, sampler := f.settings(), new(procmem.Sampler)
	usage := sampler.Sample([]procmem.Process{f.pane}, hooks.IsDaemon)[f.pane]
	if root := daemon.RootOf(f.claude); root.PID != 0 {
		usage = usage.Plus(sampler.Sample([]procmem.Process{root}, hooks.IsDaemon)[root])
	}
	found := census{at: time.Now(), frees: usage.Frees, cleanupManaged: settings.CleanupManaged, login: launch.Login(f.facts.ConfigDir)}
	for _, member := range usage.Members {
		if parent, _ := member.Parent(); parent != f.claude {
			continue
		}
		env, command := f.ranByHook(member.Process), ""
		if len(member.Args) == 3 && member.Args[1] == "-c" {
			command = member.Args[2]
		}
		// A shell may have become its command. Only newer releases then mark what is no status line.
		isHook := command != "" && command != settings.StatusLine || launch.Getenv(env, "CLAUDE_CODE_CHILD_NOTES_DIR") != ""
		if env != nil && isHook && command != plugin.HookCommand && !slices.Contains(member.Args, plugin.HookArgument) {
			found.hooks = append(found.hooks, member.Process)
		}
	}
	return found
}

// stop ends the pane's tree. What the user's SessionEnd hooks leave running goes on, as it does after any exit.
func (f family) stop() error {
	env, _ := f.claude.Environ() // one that has ended needs no time
	millis, _ := strconv.Atoi(launch.Getenv(env, "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS"))
	return procmem.Stopping{
		Root: f.pane, Program: f.claude, Spare: hooks.IsDaemon,
		Grace:    stopGrace + max(f.settings().EndHookTimeout, time.Duration(millis)*time.Millisecond),
		Finishes: func(p procmem.Process) bool { return f.ranByHook(p) != nil },
	}.Run()
}

// hookWatch knows whether a hook of the user's runs. One that is asynchronous shows in no other way.
type hookWatch struct {
	last census
	// cancel ends the wait for the hooks of the last census.
	cancel func()
}

// look takes a census, calls changed with it, and does so again when its hooks have ended. done, if not nil, follows the first.
func (w *hookWatch) look(l *loop.Loop, of family, changed func(census), done func()) {
	loop.Async(l, of.count, func(found census) {
		if found.at.After(w.last.at) {
			w.stop()
			w.last = found
			changed(found)
			if len(found.hooks) > 0 {
				w.await(l, func() { w.look(l, of, changed, nil) })
			}
		}
		if done != nil {
			done()
		}
	})
}

func (w *hookWatch) await(l *loop.Loop, ended func()) {
	ctx, cancel := context.WithCancel(context.Background())
	running := w.last.hooks
	w.cancel = cancel
	loop.Async(l, func() (err error) {
		for _, hook := range running {
			err = errors.Join(err, hook.Wait(ctx))
		}
		return err
	}, func(error) {
		if ctx.Err() == nil {
			ended()
		}
	})
}

func (w *hookWatch) stop() {
	if w.cancel != nil {
		w.cancel()
	}
}
