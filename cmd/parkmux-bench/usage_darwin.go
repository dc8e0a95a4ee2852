package main

import (
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// macOS has no PSS.
const memoryName = "RSS"

func cpuTime(pid int) (time.Duration, error) {
	times, err := (&process.Process{Pid: int32(pid)}).Times()
	if err != nil {
		return 0, err
	}
	return time.Duration((times.User + times.System) * float64(time.Second)), nil
}

func memory(pid int) (uint64, error) {
	info, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	if err != nil {
		return 0, err
	}
	return info.RSS, nil
}

func privateMemory(pid int) (uint64, error) { return memory(pid) }
