// Package daemon follows conversations into Claude Code's daemon, where ← and --bg put them.
//
// Each runs there in a worker, under a process that hosts its pty. All calls block.
package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/procmem"
)

// stopLimit outlasts the longest time that Claude Code gives SessionEnd hooks.
const stopLimit = 90 * time.Second

// Worker returns the session that runs a job.
func Worker(configDir, job string) (state.Running, bool) {
	for _, running := range state.ReadRegistry(configDir) {
		if running.InDaemon() && running.Job == job {
			return running, true
		}
	}
	return state.Running{}, false
}

// HasOwnTurns reports whether a worker can be resumed by its own id. After ← it has
// a new one at once, but no transcript until its next turn.
func HasOwnTurns(worker state.Running) bool {
	_, err := transcript.Find(worker.ConfigDir, worker.SessionID)
	return err == nil || !IsFirst(worker)
}

// Conversation returns the id under which the turns of a running worker can be resumed.
func Conversation(worker state.Running) string {
	if HasOwnTurns(worker) {
		return worker.SessionID
	}
	return cmp.Or(origins(worker.ConfigDir)[worker.Job], worker.SessionID)
}

// CarriesOn reports whether the daemon has a job that began as a conversation.
func CarriesOn(configDir, id string) bool {
	return slices.Contains(slices.Collect(maps.Values(origins(configDir))), id)
}

// origins returns the conversation that each job was forked from, if any.
func origins(configDir string) map[string]string {
	var roster struct {
		Workers map[string]struct {
			Dispatch struct{ Launch struct{ SessionID string } }
		}
	}
	readJSON(filepath.Join(configDir, "daemon", "roster.json"), &roster)
	found := map[string]string{}
	for job, worker := range roster.Workers {
		if origin, forked := strings.CutSuffix(worker.Dispatch.Launch.SessionID, ".jsonl"); forked {
			found[job] = filepath.Base(origin)
		}
	}
	return found
}

// IsFirst reports whether a worker still has the conversation that it began with, after which its job is named.
func IsFirst(worker state.Running) bool { return strings.HasPrefix(worker.SessionID, worker.Job) }

// Launch returns the flags and the environment that a worker runs with. It has been given both after its process began.
func Launch(worker state.Running) (flags, env []string) {
	var job struct {
		RespawnFlags []string
		ProviderEnv  map[string]string
	}
	readJSON(filepath.Join(worker.ConfigDir, "jobs", filepath.Base(worker.Job), "state.json"), &job)
	process, _ := Find(worker.ConfigDir)
	env, _ = process.Environ() // a daemon that is gone takes its workers with it
	for name, value := range job.ProviderEnv {
		env = launch.Setenv(env, name, value)
	}
	return job.RespawnFlags, env
}

// RootOf returns the top of the processes that serve one worker alone, or zero for a process that is no worker.
func RootOf(worker procmem.Process) procmem.Process {
	host, _ := worker.Parent() // one that is gone has no arguments
	if args, _ := host.Args(); !slices.Contains(args, "--bg-pty-host") {
		return procmem.Process{}
	}
	return host
}

// Find returns the daemon of a config folder, if one runs.
func Find(configDir string) (procmem.Process, bool) {
	var lock struct{ PID int }
	readJSON(filepath.Join(configDir, "daemon.lock"), &lock)
	process, err := procmem.Find(lock.PID)
	args, _ := process.Args()
	return process, err == nil && hooks.IsDaemon(args)
}

// Stop ends a worker with its tree, and no other. It has to ask the daemon, which would start again one that a signal has ended.
func Stop(claude string, worker state.Running) error {
	ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, claude, "stop", worker.Job)
	cmd.Env, cmd.Dir = launch.Mark(launch.WithConfigDir(launch.Environ(os.Environ()), worker.ConfigDir)), "/"
	tree := new(procmem.Sampler).Sample([]procmem.Process{worker.Process}, hooks.IsDaemon)[worker.Process]
	if output, err := cmd.CombinedOutput(); err != nil && worker.Process.Alive() {
		return fmt.Errorf("claude stop: %w: %s", err, output)
	}
	if err := worker.Process.Wait(ctx); err != nil {
		return err
	}
	for _, left := range tree.Members { // the daemon leaves background shells running
		_ = procmem.Stop(left.Process, hooks.IsDaemon, hooks.StrayGrace) // the worker has ended either way
	}
	return nil
}

// readJSON leaves a value zero if its file is missing or half written.
func readJSON[T any](path string, value *T) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, value)
}
