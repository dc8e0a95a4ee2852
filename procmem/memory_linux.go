package procmem

import (
	"os"
	"strconv"
	"strings"
)

const kib = 1024

func measure(pid int) (memory, error) {
	maps, err := byPID(pid).MemoryMaps(true)
	if err != nil {
		return memory{}, err
	}
	sum := (*maps)[0]
	m := memory{bytes: (sum.Pss + sum.Swap) * kib, frees: (min(sum.Anonymous, sum.Pss) + sum.Swap) * kib}
	// That is exact unless pages are swapped out, shared with a fork, or
	// shared memory. gopsutil lacks the figures that tell those apart.
	unclear := sum.Swap + sum.SharedDirty + sum.PrivateDirty - min(sum.PrivateDirty, sum.Anonymous)
	if unclear > sum.Pss/driftDivisor {
		rollup := readFigures("/proc/" + strconv.Itoa(pid) + "/smaps_rollup")
		if anonymous, ok := rollup["Pss_Anon:"]; ok { // since Linux 5.3
			m.bytes = (rollup["Pss:"] + rollup["SwapPss:"]) * kib
			m.frees = (anonymous + rollup["Pss_Shmem:"] + rollup["SwapPss:"]) * kib
		}
	}
	return m, nil
}

// readFigures reads the lines of a file that are a name and then a number.
func readFigures(path string) map[string]uint64 {
	figures := map[string]uint64{}
	for line := range strings.Lines(readText(path)) {
		if words := strings.Fields(line); len(words) >= 2 {
			if n, err := strconv.ParseUint(words[1], 10, 64); err == nil {
				figures[words[0]] = n
			}
		}
	}
	return figures
}

// readText returns "" for a file that this kernel does not offer.
func readText(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}
