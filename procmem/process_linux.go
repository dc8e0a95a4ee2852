package procmem

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Start holds clock ticks since boot in its low bits (21 years' worth), and a
// hash of the boot id above. It stays under 2^53, for readers of JSON.
const (
	tickBits = 36
	bootBits = 17
)

var bootMark = sync.OnceValue(func() int64 {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return int64(crc32.ChecksumIEEE(id)%(1<<bootBits)) << tickBits
})

// StartTicks returns field 22 of /proc/PID/stat, which Claude Code's registry
// has, in decimal, as procStart. On macOS it is 0.
func (p Process) StartTicks() uint64 { return uint64(p.Start % (1 << tickBits)) }

// readStat parses /proc/PID/stat itself: gopsutil has no start in ticks, and
// would read the file once for each figure.
func readStat(pid int) (stat, error) {
	var buf [1024]byte
	line, err := readOnce("/proc/"+strconv.Itoa(pid)+"/stat", buf[:])
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ESRCH) {
		return stat{}, ErrGone
	}
	if err != nil {
		return stat{}, err
	}
	return parseStat(pid, line)
}

func parseStat(pid int, line []byte) (stat, error) {
	// The fields, as numbered in proc_pid_stat(5).
	const state, parent, threads, started, resident = 3, 4, 20, 22, 24
	// The name may hold spaces and brackets of its own.
	open, end := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	var fields [resident + 1][]byte
	rest := bytes.TrimSpace(line[end+1:])
	for i := state; i < len(fields); i++ {
		fields[i], rest, _ = bytes.Cut(rest, []byte(" "))
	}
	if open < 0 || end < open || len(fields[state]) == 0 || len(fields[resident]) == 0 {
		return stat{}, fmt.Errorf("cannot parse /proc/%d/stat", pid)
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(string(fields[field]), 10, 64)
		return n
	}
	// The first thread turns zombie while others may still run.
	if s := fields[state][0]; s == 'X' || s == 'Z' && number(threads) <= 1 {
		return stat{}, ErrGone
	}
	return stat{
		Process:  Process{pid, bootMark() | number(started)},
		parent:   int(number(parent)),
		name:     string(line[open+1 : end]),
		resident: uint64(number(resident)) * uint64(os.Getpagesize()),
	}, nil
}

// readOnce reads a small file of /proc in three system calls.
func readOnce(path string, buf []byte) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	n, err := unix.Read(fd, buf)
	return buf[:max(n, 0)], err
}

// update reads only the processes that are new or have lost their parent, and
// not even the list while no process has started or ended.
func (t *table) update() error {
	// The load average ends with the number of threads and the newest pid.
	var buf [128]byte
	load, _ := readOnce("/proc/loadavg", buf[:])
	_, census, _ := strings.Cut(string(load), "/")
	if census == t.census && census != "" && !strings.HasPrefix(census, "0 ") {
		return nil
	}
	dir, err := os.Open("/proc")
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	stats := make(map[int]stat, len(names))
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			stats[pid] = t.stats[pid]
		}
	}
	for pid, st := range stats {
		if _, hasParent := stats[st.parent]; st.PID != 0 && (hasParent || st.parent == 0) {
			continue
		}
		if stats[pid], err = readStat(pid); err != nil {
			delete(stats, pid)
		}
	}
	t.census = census
	t.set(stats)
	return nil
}

func (p Process) awaitExit(ctx context.Context) error {
	fd, err := unix.PidfdOpen(p.PID, 0)
	if err != nil {
		return err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return err
	}
	file := os.NewFile(uintptr(fd), "pidfd")
	defer file.Close()
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = file.SetReadDeadline(time.Unix(1, 0)) })()
	return conn.Read(func(uintptr) bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready > 0 || !p.Alive()
	})
}
