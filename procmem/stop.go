package procmem

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// How often the tree is looked at again while the root shuts down.
	surveyInterval = 10 * time.Millisecond
	// What outlives the root gets this long between SIGTERM and SIGKILL.
	leftoverGrace = 40 * time.Millisecond
	// A killed process takes time to give back a large heap, and cannot die
	// at all while it is stuck in the kernel.
	killPatience = 5 * time.Second
)

// LeftoverError means that the root has ended, but not all its descendants:
// they belong to another user, or are stuck in the kernel.
type LeftoverError struct {
	Processes []Process
}

func (e *LeftoverError) Error() string {
	return fmt.Sprintf("%d processes could not be ended", len(e.Processes))
}

// Stop ends root and its tree, and returns when they are gone. The root gets
// SIGTERM, and SIGKILL after grace. What then remains of the tree, in any
// process session, gets the same with a short wait. Spared subtrees, processes
// that had left the tree before, and the caller itself are not signalled.
//
// A root that is already gone is no error. After any error other than a
// *LeftoverError, the root may still be running.
func Stop(root Process, spare Spare, grace time.Duration) error {
	return Stopping{Root: root, Program: root, Spare: spare, Grace: grace}.Run()
}

// Stopping is Stop, with all its choices.
type Stopping struct {
	// Program gets the first signal and the grace. If Root only wraps it, the end of Root would hang it up.
	Root, Program Process
	Spare         Spare
	Grace         time.Duration
	// Finishes, if set, picks those to be left alone among the processes that start after the signal.
	Finishes func(Process) bool
}

// Run blocks until the tree is gone.
func (how Stopping) Run() error {
	program, grace := how.Program, how.Grace
	s := sweep{Stopping: how, doomed: map[Process]bool{how.Root: true}, spared: map[Process]bool{}, leaders: map[int]bool{}}
	if err := s.table.update(); err != nil {
		return err
	}
	s.before = s.table.stats
	s.survey()
	if err := terminate(program); errors.Is(err, ErrGone) && len(s.doomed) == 0 {
		return nil
	} else if err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	if !s.watch(program, grace) {
		s.kill()
		if !allExit(killPatience, program) {
			return fmt.Errorf("process %d outlived SIGKILL: %w", program.PID, context.DeadlineExceeded)
		}
	}
	s.survey()
	for p := range s.doomed {
		_ = terminate(p) // kill finds out who cannot be signalled.
	}
	allExit(leftoverGrace, slices.Collect(maps.Keys(s.doomed))...)
	// A fork that was under way during one round is caught by the next.
	for killed := s.kill(); len(killed) > 0 && allExit(killPatience, killed...); {
		killed = s.kill()
	}
	if s.survey(); len(s.doomed) > 0 {
		return &LeftoverError{slices.Collect(maps.Keys(s.doomed))}
	}
	return nil
}

// terminate also continues p, since a stopped process handles no signal.
func terminate(p Process) error {
	err := p.Signal(syscall.SIGTERM)
	if err == nil {
		_ = p.Signal(syscall.SIGCONT)
	}
	return err
}

func allExit(limit time.Duration, processes ...Process) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return !slices.ContainsFunc(processes, func(p Process) bool { return p.Wait(ctx) != nil })
}

// sweep follows a tree as it falls apart: an orphan's link to it is lost, so
// its members have to be remembered.
type sweep struct {
	Stopping
	table   table
	before  map[int]stat     // every process at the start
	doomed  map[Process]bool // the members still running
	spared  map[Process]bool
	leaders map[int]bool // the pids of all members ever, as ids of process sessions
}

// survey brings doomed up to date.
func (s *sweep) survey() {
	_ = s.table.update() // The older table still names the known members.
	known := slices.Collect(maps.Keys(s.doomed))
	clear(s.doomed)
	for _, p := range known {
		s.table.walk(p, s.admit)
	}
	for _, st := range s.table.stats {
		if s.before[st.PID].Process != st.Process && s.isStray(st.Process) {
			s.table.walk(st.Process, s.admit)
		}
	}
}

func (s *sweep) admit(st stat) bool {
	p := st.Process
	if s.doomed[p] || s.spared[p] {
		return false
	}
	if p != s.Root {
		// A member is asked about each time, since it may have called exec.
		finishes := s.Finishes != nil && s.before[p.PID].Process != p && s.Finishes(p)
		if args, _ := p.Args(); p.PID == os.Getpid() || s.Spare.spares(args) || finishes {
			s.spared[p] = true
			delete(s.leaders, p.PID)
			return false
		}
	}
	s.doomed[p], s.leaders[p.PID] = true, true
	return true
}

// isStray reports whether p, a new process, was forked and orphaned between
// two surveys: it is in a member's process session, and its parent is not.
func (s *sweep) isStray(p Process) bool {
	session, err := unix.Getsid(p.PID)
	if err != nil || !s.leaders[session] {
		return false
	}
	st, err := p.stat()
	if err != nil {
		return false
	}
	parentSession, err := unix.Getsid(st.parent)
	return err == nil && parentSession != session
}

// watch reports whether p exits within grace.
func (s *sweep) watch(p Process, grace time.Duration) bool {
	deadline := time.Now().Add(grace)
	for !allExit(min(surveyInterval, time.Until(deadline)), p) {
		if time.Now().After(deadline) {
			return false
		}
		s.survey()
	}
	return true
}

// kill stops every member, so that none can fork out of sight, and then kills
// them. It returns those that it could signal.
func (s *sweep) kill() []Process {
	var frozen []Process
	tried := map[Process]bool{}
	for grew := true; grew; {
		grew = false
		s.survey()
		for p := range s.doomed {
			if !tried[p] && p.Signal(syscall.SIGSTOP) == nil {
				frozen, grew = append(frozen, p), true
			}
			tried[p] = true
		}
	}
	for _, p := range frozen {
		if s.spared[p] {
			_ = p.Signal(syscall.SIGCONT)
		} else {
			_ = p.Signal(syscall.SIGKILL)
		}
	}
	return slices.DeleteFunc(frozen, func(p Process) bool { return s.spared[p] })
}
