package sidecall

import "syscall"

// detached keeps a call off the terminal, in a group of its own, and ends it
// if parkmux is killed.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
