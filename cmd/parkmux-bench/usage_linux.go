package main

import (
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

const memoryName = "PSS"

// cpuTime reads the process's CPU clock, which unlike /proc/PID/stat counts in
// nanoseconds. The clock's id is what clock_getcpuclockid(3) computes.
func cpuTime(pid int) (time.Duration, error) {
	const schedulerClock = 2
	var used unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano()), err
}

func memory(pid int) (uint64, error) {
	maps, err := (&process.Process{Pid: int32(pid)}).MemoryMaps(true)
	if err != nil {
		return 0, err
	}
	return (*maps)[0].Pss << 10, nil
}

func privateMemory(pid int) (uint64, error) {
	maps, err := (&process.Process{Pid: int32(pid)}).MemoryMaps(true)
	if err != nil {
		return 0, err
	}
	return (*maps)[0].Anonymous << 10, nil
}
