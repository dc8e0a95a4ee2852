package sandbox

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Processes returns the pids of the running processes whose HOME is the
// sandbox's, which finds those that left their parent too.
func (s *Sandbox) Processes() ([]int, error) {
	all, err := process.Pids()
	if err != nil {
		return nil, err
	}
	var pids []int
	for _, pid := range all {
		// What cannot be read has ended, or is another user's.
		env, _ := environ(int(pid))
		if int(pid) != os.Getpid() && slices.Contains(env, "HOME="+s.Home) {
			pids = append(pids, int(pid))
		}
	}
	return pids, nil
}

// KillAll kills the sandbox's processes and waits until they are gone.
func (s *Sandbox) KillAll() error {
	deadline := time.Now().Add(10 * time.Second)
	// A process shows no environment in the middle of an exec, so one empty scan proves nothing.
	for emptyScans := 0; emptyScans < 2; time.Sleep(5 * time.Millisecond) {
		pids, err := s.Processes()
		switch {
		case err != nil:
			return err
		case len(pids) == 0:
			emptyScans++
		case time.Now().After(deadline):
			return fmt.Errorf("processes %v survive SIGKILL", pids)
		default:
			emptyScans = 0
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended by itself.
		}
	}
	return nil
}
