package procmem

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// A reading is trusted for this long while the cheap counters stand still.
	readingLife = 3 * time.Minute
	// The table is read in full this often, to catch a reused pid.
	tableLife = 5 * time.Minute
	// The resident size may drift by this share before a new reading is due.
	driftDivisor = 50
)

// Usage is the memory of one process tree.
type Usage struct {
	// Known is false if the root is gone or cannot be read. Members that
	// cannot be read are missing from the sums.
	Known bool `json:"known"`
	// Bytes is the tree's fair share of memory: PSS plus SwapPss on Linux,
	// the physical footprint on macOS.
	Bytes uint64 `json:"bytes"`
	// Frees is what stopping the tree gives back. It leaves out pages of
	// files, which others share or the kernel can reclaim anyway.
	Frees   uint64        `json:"frees"`
	Members []MemberUsage `json:"members"` // the root first
}

// Plus returns the usage of two trees that have no process in common. It is Known if u is.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Known, u.Bytes + other.Bytes, u.Frees + other.Frees, slices.Concat(u.Members, other.Members)}
}

// MemberUsage is the memory of one process. Its Args must not be changed.
type MemberUsage struct {
	Process
	Name  string   `json:"name"`
	Args  []string `json:"args"`
	Bytes uint64   `json:"bytes"`
	Known bool     `json:"known"`
}

// memory is one process's part of a Usage.
type memory struct {
	bytes, frees uint64
}

// reading is a costly look at a process, and the cheap counters at that time.
type reading struct {
	memory
	known     bool
	args      []string
	at        time.Time
	stat      stat
	namesakes int
}

// Sampler measures process trees again and again, cheaply: the kernel walks a
// process's page tables for each reading, so one is reused until a cheap
// counter moves. The zero value is ready, and its first sample is exact.
type Sampler struct {
	mu       sync.Mutex
	table    table
	tableAt  time.Time
	readings map[Process]reading
}

// Sample returns a Usage for each root.
func (s *Sampler) Sample(roots []Process, spare Spare) map[Process]Usage {
	return s.sampleAt(time.Now(), roots, spare)
}

func (s *Sampler) sampleAt(now time.Time, roots []Process, spare Spare) map[Process]Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	usages := make(map[Process]Usage, len(roots))
	if len(roots) == 0 {
		return usages
	}
	if s.readings == nil {
		s.readings = map[Process]reading{}
	}
	maps.DeleteFunc(s.readings, func(_ Process, r reading) bool { return now.Sub(r.at) >= readingLife })
	if now.Sub(s.tableAt) >= tableLife {
		s.table, s.tableAt = table{}, now
	}
	tableErr := s.table.update()
	for _, root := range roots {
		var usage Usage
		s.table.walk(root, func(st stat) bool {
			r := s.read(st, now)
			if st.Process == root {
				usage.Known = r.known && tableErr == nil
			} else if spare.spares(r.args) {
				return false
			}
			usage.Bytes += r.bytes
			usage.Frees += r.frees
			usage.Members = append(usage.Members, MemberUsage{st.Process, st.name, r.args, r.bytes, r.known})
			return true
		})
		usages[root] = usage
	}
	return usages
}

func (s *Sampler) read(st stat, now time.Time) reading {
	namesakes := s.table.namesakes[st.name]
	if r := s.readings[st.Process]; r.holdsFor(st, namesakes) {
		return r
	}
	r := reading{at: now, stat: st, namesakes: namesakes}
	r.args, _ = st.Args()
	if m, err := measure(st.PID); err == nil && m.bytes > 0 {
		r.memory, r.known = m, true
	}
	s.readings[st.Process] = r
	return r
}

// holdsFor reports whether r still describes the process. Its share of pages
// also moves when others that run the same program come and go.
func (r reading) holdsFor(st stat, namesakes int) bool {
	drift := max(st.resident, r.stat.resident) - min(st.resident, r.stat.resident)
	return r.known && st.resident > 0 && drift <= r.bytes/driftDivisor &&
		st.name == r.stat.name && namesakes == r.namesakes
}

// Holder is the memory of all processes with one name.
type Holder struct {
	Name  string `json:"name"`
	Bytes uint64 `json:"bytes"`
	Count int    `json:"count"`
}

// Holders returns the n names that hold the most memory, largest first. It
// measures every process, so it is for rare use. Another user's processes
// count with their resident size, which is all that can be seen of them.
func Holders(n int) []Holder {
	var t table
	_ = t.update() // With no table there is no one to name.
	byName := map[string]Holder{}
	for pid, st := range t.stats {
		m, err := measure(pid)
		if err != nil {
			m.bytes = st.resident
		}
		if h := byName[st.name]; m.bytes > 0 {
			byName[st.name] = Holder{st.name, h.Bytes + m.bytes, h.Count + 1}
		}
	}
	holders := slices.SortedFunc(maps.Values(byName), func(a, b Holder) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name))
	})
	return holders[:max(0, min(n, len(holders)))]
}
