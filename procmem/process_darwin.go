package procmem

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// From <sys/proc.h>.
const (
	stateZombie = 5      // SZOMB
	flagExiting = 0x2000 // P_WEXIT
)

// StartTicks is 0: only Linux counts a process's start in ticks.
func (p Process) StartTicks() uint64 { return 0 }

func readStat(pid int) (stat, error) {
	if pid <= 0 {
		return stat{}, ErrGone
	}
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil {
		return stat{}, err
	}
	if len(found) == 0 || !isRunning(&found[0]) {
		return stat{}, ErrGone
	}
	return statOf(&found[0]), nil
}

func isRunning(info *unix.KinfoProc) bool {
	return info.Proc.P_stat != stateZombie && info.Proc.P_flag&flagExiting == 0
}

// statOf uses the time of the fork, in microseconds, which the kernel records
// once and never adjusts.
func statOf(info *unix.KinfoProc) stat {
	return stat{
		Process: Process{int(info.Proc.P_pid), info.Proc.P_starttime.Nano() / 1000},
		parent:  int(info.Eproc.Ppid),
		name:    unix.ByteSliceToString(info.Proc.P_comm[:]),
	}
}

func (t *table) update() error {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return err
	}
	stats := make(map[int]stat, len(all))
	for i := range all {
		if isRunning(&all[i]) {
			stats[int(all[i].Proc.P_pid)] = statOf(&all[i])
		}
	}
	t.set(stats)
	return nil
}

// exitQueue is the one kqueue, and the one thread, that all waits share.
type exitQueue struct {
	fd   int
	mu   sync.Mutex
	next chan struct{} // closed at the next exit of any watched process
}

var sharedExitQueue = sync.OnceValues(func() (*exitQueue, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, err
	}
	q := &exitQueue{fd: fd, next: make(chan struct{})}
	go q.run()
	return q, nil
})

func (q *exitQueue) run() {
	var events [16]unix.Kevent_t
	for {
		_, err := unix.Kevent(q.fd, nil, events[:], nil)
		q.mu.Lock()
		close(q.next)
		q.next = make(chan struct{})
		q.mu.Unlock()
		if err != nil && !errors.Is(err, unix.EINTR) {
			return // Each waiter now fails to register, and polls.
		}
	}
}

func (p Process) awaitExit(ctx context.Context) error {
	q, err := sharedExitQueue()
	if err != nil {
		return err
	}
	watch := []unix.Kevent_t{{Ident: uint64(p.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT}}
	for {
		q.mu.Lock()
		next := q.next
		q.mu.Unlock()
		if _, err := unix.Kevent(q.fd, watch, nil, nil); err != nil {
			return err
		}
		if !p.Alive() {
			return nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
