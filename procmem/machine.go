package procmem

import "github.com/shirou/gopsutil/v4/mem"

// Machine is the memory that this process and its children can use, in bytes.
type Machine struct {
	Total     uint64 `json:"total"`
	Available uint64 `json:"available"`
	// Stalled means that the kernel itself reports lasting memory pressure.
	Stalled bool `json:"stalled"`
}

// System samples the machine, within the limits of this process's cgroup.
func System() (Machine, error) {
	virtual, err := mem.VirtualMemory()
	if err != nil {
		return Machine{}, err
	}
	return withKernelLimits(Machine{Total: virtual.Total, Available: virtual.Available}), nil
}
