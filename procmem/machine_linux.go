package procmem

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// stallPercent is the share of time that some task must have waited for
// memory, over both the last 10 and the last 60 seconds.
const stallPercent = 10

// cgroup is one level of the memory controller, in either version.
type cgroup struct {
	dir        string
	limitFiles []string
	usageFile  string
	statPrefix string // of the figures in memory.stat that include descendants
}

var ownCgroups = sync.OnceValue(func() []cgroup {
	return findCgroups(readText("/proc/self/cgroup"), readText("/proc/self/mountinfo"))
})

func withKernelLimits(m Machine) Machine {
	m.Stalled = isStalled(readText("/proc/pressure/memory"))
	return within(m, ownCgroups())
}

// findCgroups returns the process's memory cgroup and its visible ancestors.
func findCgroups(membership, mounts string) []cgroup {
	hasMemory := func(list string) bool { return slices.Contains(strings.Split(list, ","), "memory") }
	var path, fsType string
	var kind cgroup
	for line := range strings.SplitSeq(membership, "\n") {
		switch parts := strings.SplitN(line, ":", 3); {
		case len(parts) < 3:
		case hasMemory(parts[1]):
			path, fsType = parts[2], "cgroup"
			kind = cgroup{limitFiles: []string{"memory.limit_in_bytes"}, usageFile: "memory.usage_in_bytes", statPrefix: "total_"}
		case parts[1] == "" && fsType == "":
			path, fsType = parts[2], "cgroup2"
			kind = cgroup{limitFiles: []string{"memory.max", "memory.high"}, usageFile: "memory.current"}
		}
	}
	for line := range strings.Lines(mounts) {
		// See proc_pid_mountinfo(5).
		before, after, _ := strings.Cut(line, " - ")
		mount, source := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(source) < 3 || source[0] != fsType || fsType == "cgroup" && !hasMemory(source[2]) {
			continue
		}
		below, err := filepath.Rel(mount[3], path)
		if err != nil || !filepath.IsLocal(below) {
			continue
		}
		var groups []cgroup
		for ; ; below = filepath.Dir(below) {
			kind.dir = filepath.Join(mount[4], below)
			groups = append(groups, kind)
			if below == "." {
				return groups
			}
		}
	}
	return nil
}

// within narrows m to the tightest of the groups' limits.
func within(m Machine, groups []cgroup) Machine {
	physical := m.Total
	for _, g := range groups {
		limit := physical
		for _, name := range g.limitFiles {
			if n, err := g.number(name); err == nil { // "max" is no limit.
				limit = min(limit, n)
			}
		}
		if limit == physical {
			continue
		}
		used, _ := g.number(g.usageFile)
		// The page cache gives way on demand, as in MemAvailable.
		figures := readFigures(filepath.Join(g.dir, "memory.stat"))
		used -= min(used, figures[g.statPrefix+"inactive_file"]+figures[g.statPrefix+"active_file"])
		m.Total = min(m.Total, limit)
		m.Available = min(m.Available, limit-min(limit, used))
		m.Stalled = m.Stalled || isStalled(readText(filepath.Join(g.dir, "memory.pressure")))
	}
	return m
}

func (g cgroup) number(name string) (uint64, error) {
	return strconv.ParseUint(readText(filepath.Join(g.dir, name)), 10, 64)
}

func isStalled(pressure string) bool {
	var last10, last60 float64
	_, err := fmt.Sscanf(pressure, "some avg10=%f avg60=%f", &last10, &last60)
	return err == nil && min(last10, last60) >= stallPercent
}
