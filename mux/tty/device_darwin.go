package tty

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// deviceNames returns paths that may open the terminal on fd afresh. It never
// gives /dev/tty, which kqueue refuses.
func deviceNames(fd int) []string {
	var opened, named unix.Stat_t
	if unix.Fstat(fd, &opened) != nil {
		return nil
	}
	number := opened.Rdev
	if unix.Stat("/dev/tty", &named) == nil && named.Rdev == number {
		self, err := unix.SysctlKinfoProc("kern.proc.pid", os.Getpid())
		if err != nil {
			return nil
		}
		number = self.Eproc.Tdev
	}
	name := fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(number)))
	if unix.Stat(name, &named) != nil || named.Rdev != number {
		return nil
	}
	return []string{name}
}
