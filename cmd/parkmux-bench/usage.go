package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// ownProcesses returns the contender's clients and servers, without the children.
func (t *trial) ownProcesses() []int {
	if t.contender.kind == bare {
		return nil
	}
	program, err := os.Stat(t.contender.program)
	if !t.ok(err) {
		return nil
	}
	pids, err := t.contender.box.Processes()
	t.ok(err)
	pids = slices.DeleteFunc(pids, func(pid int) bool {
		path, _ := (&process.Process{Pid: int32(pid)}).Exe()
		running, err := os.Stat(path)
		return err != nil || !os.SameFile(program, running)
	})
	if len(pids) == 0 {
		t.ok(errors.New("the contender has no process"))
	}
	return pids
}

// startCPUMeter returns a function that tells how much CPU the contender's own
// processes have used since.
func (t *trial) startCPUMeter() func() time.Duration {
	before := map[int]time.Duration{}
	for _, pid := range t.ownProcesses() {
		if used, err := cpuTime(pid); err == nil {
			before[pid] = used
		}
	}
	return func() (total time.Duration) {
		for pid, start := range before {
			if used, err := cpuTime(pid); err == nil { // A hook call, say, may have ended.
				total += used - start
			}
		}
		return total
	}
}

// ownMegabytes returns the memory of the contender's own processes.
func (t *trial) ownMegabytes() (total float64) {
	for _, pid := range t.ownProcesses() {
		bytes, err := memory(pid)
		t.ok(err)
		total += float64(bytes) / (1 << 20)
	}
	return total
}
