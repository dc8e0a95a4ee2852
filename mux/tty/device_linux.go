package tty

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// deviceNames returns paths that may open the terminal on fd afresh.
func deviceNames(fd int) []string {
	names := []string{"/proc/self/fd/" + strconv.Itoa(fd)}
	// After su the device is another user's, but anyone may open their own
	// controlling terminal. This ioctl succeeds only on that one.
	if _, err := unix.IoctlGetUint32(fd, unix.TIOCGPGRP); err == nil {
		names = append(names, "/dev/tty")
	}
	return names
}
