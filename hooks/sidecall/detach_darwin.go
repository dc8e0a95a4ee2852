package sidecall

import "syscall"

// detached keeps a call off the terminal, in a group of its own. If parkmux is
// killed, the call runs to its end unheard.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
