package story

import (
	"fmt"
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

// Processes returns the pids of the world's running processes with the given
// name, such as "claude", "hog" or "sleep".
func (w *World) Processes(name string) []int {
	w.t.Helper()
	pids, err := w.Box.Processes()
	w.check(err)
	return slices.DeleteFunc(pids, func(pid int) bool {
		actual, _ := (&process.Process{Pid: int32(pid)}).Name() // One that has ended has none.
		return actual != name
	})
}

// WaitProcesses waits until exactly n processes have that name, and returns their pids.
func (w *World) WaitProcesses(name string, n int) (pids []int) {
	w.t.Helper()
	w.Until(fmt.Sprintf("%d processes named %s", n, name), func() bool {
		pids = w.Processes(name)
		return len(pids) == n
	})
	return pids
}

// Running reports whether pid is a running process of this world.
func (w *World) Running(pid int) bool {
	w.t.Helper()
	pids, err := w.Box.Processes()
	w.check(err)
	return slices.Contains(pids, pid)
}

// WaitGone waits until a process has ended.
func (w *World) WaitGone(pid int) {
	w.t.Helper()
	w.Until(fmt.Sprintf("process %d to end", pid), func() bool { return !w.Running(pid) })
}
