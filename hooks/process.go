package hooks

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// IsDaemon reports whether a command line is that of Claude Code's daemon. It
// starts as the child of one session and then serves them all, so it is neither
// stopped with that session nor counted as its memory.
func IsDaemon(args []string) bool {
	at := slices.Index(args, "daemon")
	// Before it come the program, and its script if that is run by node.
	return at >= 1 && at <= 2 && len(args) > at+1 && args[at+1] == "run" &&
		(slices.Contains(args, "--origin") || strings.Contains(args[at-1], "claude"))
}

const (
	// StrayGrace is short, since whatever could have ended a stray in good order is gone.
	StrayGrace = 200 * time.Millisecond
	// exitLimit is how long a killed process gets to give back its memory.
	exitLimit = 2 * time.Second
)

// StopStrays ends what a Claude Code that was killed has left running: its MCP
// servers, and the shells of its tools and hooks. They are known by the pane's
// socket in their environment. A daemon that a command started stays. It blocks.
func StopStrays(panePID int, socket string) (err error) {
	for _, p := range procmem.All() {
		leader := p.Leader()
		if leader != panePID && leader != p.PID {
			continue
		}
		if env := environIn(p, socket); env != nil && (leader == panePID || isOrphanedShell(p, env, socket)) {
			err = errors.Join(err, procmem.Stop(p, IsDaemon, StrayGrace))
		}
	}
	return err
}

// StopStraysOf is StopStrays for a session whose parkmux has died. It blocks, and
// reports false if the session's own process has not ended yet.
func StopStraysOf(record store.Record) bool {
	ctx, cancel := context.WithTimeout(context.Background(), exitLimit)
	defer cancel()
	if p := (procmem.Process{PID: record.PID, Start: record.ProcStart}); !p.Exiting() || p.Wait(ctx) != nil {
		return false
	}
	_ = StopStrays(record.PID, record.Socket) // there is nobody to tell
	return true
}

// environIn returns the environment of a process that descends from the pane with that socket, or else nil.
func environIn(p procmem.Process, socket string) []string {
	env, _ := p.Environ() // another user's has none
	if socket == "" || launch.Getenv(env, plugin.SocketVariable) != socket {
		return nil
	}
	return env
}

// isOrphanedShell is false for the shells of a daemon, such as tmux, which has inherited the same environment.
func isOrphanedShell(p procmem.Process, env []string, socket string) bool {
	args, _ := p.Args() // one that has ended has none
	parent, _ := p.Parent()
	starter, _ := strconv.Atoi(launch.Getenv(env, "CLAUDE_PID"))
	_, err := procmem.Find(starter)
	isShell := len(args) > 1 && strings.HasSuffix(args[0], "sh") && args[1] == "-c"
	return isShell && starter != 0 && errors.Is(err, procmem.ErrGone) && environIn(parent, socket) == nil
}
