// Package procmem finds, measures and stops process trees, and tells how short
// of memory the machine is.
//
// A process is named by its pid and its start, so that a reused pid is never
// mistaken for it. Nothing here reaps a child or needs to be its parent.
// Calls block, and all are safe for concurrent use.
package procmem

import (
	"context"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// ErrGone means that the process has exited. It is os.ErrProcessDone.
var ErrGone = os.ErrProcessDone

// Process identifies one process, for good.
type Process struct {
	PID int `json:"pid"`
	// Start is not a time. It is fixed for the process's life, whatever the
	// clock does, and differs across reboots.
	Start int64 `json:"start"`
}

// stat is what the kernel tells cheaply of a running process.
type stat struct {
	Process
	parent   int
	name     string
	resident uint64 // bytes; 0 where it is not cheap
}

// Find returns the process that has pid now, or ErrGone.
func Find(pid int) (Process, error) {
	st, err := readStat(pid)
	return st.Process, err
}

func (p Process) stat() (stat, error) {
	st, err := readStat(p.PID)
	if err == nil && st.Process != p {
		return stat{}, ErrGone
	}
	return st, err
}

// Alive reports whether p may be running. A zombie is not. A process that
// cannot be looked at, for want of descriptors for one, counts as running.
func (p Process) Alive() bool {
	_, err := p.stat()
	return !errors.Is(err, ErrGone)
}

// Exiting reports whether p is gone, or has let go of its memory, and with it its command line.
func (p Process) Exiting() bool {
	args, err := p.Args()
	return err == nil && len(args) == 0 || !p.Alive()
}

// Signal sends sig to p, or gives ErrGone.
func (p Process) Signal(sig syscall.Signal) error {
	// On Linux the handle is a pidfd, so the check holds until the signal.
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Release() }()
	if _, err := p.stat(); err != nil {
		return err
	}
	return handle.Signal(sig)
}

// Wait returns nil once p has exited, or ctx's error.
func (p Process) Wait(ctx context.Context) error {
	if p.awaitExit(ctx) == nil {
		return nil
	}
	// Either ctx is done, or this kernel will not report an exit.
	for pause := time.Millisecond; p.Alive(); pause = min(2*pause, 250*time.Millisecond) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
	return nil
}

// Parent returns p's parent, or ErrGone if either has none to show.
func (p Process) Parent() (Process, error) {
	st, err := p.stat()
	if err != nil {
		return Process{}, err
	}
	return Find(st.parent)
}

// Args returns p's command line, the program first.
func (p Process) Args() ([]string, error) { return inspect(p, (*process.Process).CmdlineSlice) }

// Cwd returns p's working folder.
func (p Process) Cwd() (string, error) { return inspect(p, (*process.Process).Cwd) }

// Environ returns the environment that p started with.
func (p Process) Environ() ([]string, error) {
	env, err := inspect(p, (*process.Process).Environ)
	return slices.DeleteFunc(env, func(entry string) bool { return entry == "" }), err
}

// inspect reads a value by pid, then makes sure that the pid was still p's.
func inspect[T any](p Process, read func(*process.Process) (T, error)) (T, error) {
	value, err := read(byPID(p.PID))
	if !p.Alive() {
		var none T
		return none, ErrGone
	}
	return value, err
}

// byPID skips process.NewProcess, whose checks cost more than most readings.
func byPID(pid int) *process.Process { return &process.Process{Pid: int32(pid)} }
