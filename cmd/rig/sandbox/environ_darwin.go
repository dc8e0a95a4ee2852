package sandbox

import (
	"strings"

	"golang.org/x/sys/unix"
)

// environ returns the process's environment, mixed with its arguments, which
// the kernel keeps in the same block.
func environ(pid int) ([]string, error) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	return strings.Split(string(data), "\x00"), err
}
