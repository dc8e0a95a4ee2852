package procmem

import (
	"slices"

	"golang.org/x/sys/unix"
)

// Spare picks, by its command line, a process that is to be left out of a tree
// along with its descendants. A nil Spare spares none.
type Spare func(args []string) bool

func (s Spare) spares(args []string) bool { return s != nil && len(args) > 0 && s(args) }

// Member is one process of a tree.
type Member struct {
	Process
	Name string   `json:"name"`
	Args []string `json:"args"` // nil if they cannot be read
}

// Tree returns root and its descendants, parents first, or nil if root is gone.
// The root is never spared.
func Tree(root Process, spare Spare) []Member {
	var t table
	_ = t.update() // With no table the tree is the root alone.
	var members []Member
	t.walk(root, func(st stat) bool {
		args, _ := st.Args()
		if st.Process != root && spare.spares(args) {
			return false
		}
		members = append(members, Member{st.Process, st.name, args})
		return true
	})
	return members
}

// table is the machine's processes as of the last update. One table serves
// any number of trees, since finding children takes a pass over all processes.
type table struct {
	stats     map[int]stat
	children  map[int][]int
	namesakes map[string]int // how many processes have each name
	census    string         // on Linux, changes when a process starts or ends
}

func (t *table) set(stats map[int]stat) {
	t.stats, t.children, t.namesakes = stats, map[int][]int{}, map[string]int{}
	for pid, st := range stats {
		t.children[st.parent] = append(t.children[st.parent], pid)
		t.namesakes[st.name]++
	}
	for _, pids := range t.children {
		slices.Sort(pids)
	}
}

// walk visits root, and the children of each process for which visit returns
// true. The table only nominates: each process is read afresh, so one that has
// left the tree, or a stranger with a reused pid, is not visited.
func (t *table) walk(root Process, visit func(stat) bool) {
	st, err := root.stat()
	if err != nil {
		return
	}
	for queue := []stat{st}; len(queue) > 0; queue = queue[1:] {
		if !visit(queue[0]) {
			continue
		}
		for _, pid := range t.children[queue[0].PID] {
			if child, err := readStat(pid); err == nil && child.parent == queue[0].PID {
				queue = append(queue, child)
			}
		}
	}
}

// Within reports whether p is root, or descends from it.
func (p Process) Within(root Process) bool {
	for err := error(nil); err == nil && p.PID > 1; p, err = p.Parent() {
		if p == root {
			return true
		}
	}
	return false
}

// All returns every process of the machine.
func All() []Process {
	var t table
	_ = t.update() // With no table there is no one to name.
	all := make([]Process, 0, len(t.stats))
	for _, st := range t.stats {
		all = append(all, st.Process)
	}
	return all
}

// Leader returns the pid that names p's process session, or 0 if p is gone.
func (p Process) Leader() int {
	session, _ := unix.Getsid(p.PID)
	return max(session, 0)
}
