package procmem

import "golang.org/x/sys/unix"

// levelWarning is DISPATCH_MEMORYPRESSURE_WARN. Normal is 1 and critical 4.
const levelWarning = 2

func withKernelLimits(m Machine) Machine {
	level, err := unix.SysctlUint32("kern.memorystatus_vm_pressure_level")
	m.Stalled = err == nil && level >= levelWarning
	return m
}
