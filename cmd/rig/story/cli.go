package story

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
)

// Result is what a command without a terminal left.
type Result struct {
	Stdout, Stderr string
	// Status is 128 plus the signal, if one ended the command.
	Status int
}

// Run runs parkmux without a terminal, to its end.
func (w *World) Run(args ...string) Result {
	w.t.Helper()
	return w.RunCommand(w.Command(w.Parkmux(), args...))
}

// RunCommand runs a command from Command without a terminal, to its end.
func (w *World) RunCommand(cmd *exec.Cmd) Result {
	w.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// In a session of its own it cannot open the terminal of whoever runs the tests.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A process that it leaves running may keep the pipes open.
	cmd.WaitDelay = time.Second
	w.check(cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The status tells.
		close(ended)
	}()
	w.waitClosed(cmd.String()+" to end", ended)
	return Result{stdout.String(), stderr.String(), outer.ExitStatus(cmd.ProcessState)}
}

// MustRun runs parkmux, expects success, and returns its standard output.
func (w *World) MustRun(args ...string) string {
	w.t.Helper()
	result := w.Run(args...)
	if result.Status != 0 {
		w.t.Fatalf("parkmux %q exited %d:\n%s%s", args, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Session is an entry of `parkmux ls --json`. It is spelled out here, as a
// script would, so that a renamed field fails the tests.
type Session struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Dir         string   `json:"dir"`
	Branch      string   `json:"branch"`
	State       string   `json:"state"`
	PID         int      `json:"pid"`
	Outside     bool     `json:"outside"`
	Daemon      bool     `json:"daemon"`
	Pinned      bool     `json:"pinned"`
	Detached    bool     `json:"detached"`
	MemoryBytes int64    `json:"memory_bytes"`
	FreesBytes  int64    `json:"frees_bytes"`
	IdleSeconds float64  `json:"idle_seconds"`
	Suggested   bool     `json:"suggested"`
	Note        string   `json:"note"`
	Model       string   `json:"model"`
	Effort      string   `json:"effort"`
	Blockers    []string `json:"blockers"`
}

// List returns what `parkmux ls --json` prints, given any further flags.
func (w *World) List(flags ...string) (sessions []Session) {
	w.t.Helper()
	output := w.MustRun(append([]string{"ls", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(output), &sessions); err != nil {
		w.t.Fatalf("parkmux ls --json: %v\n%s", err, output)
	}
	return sessions
}

// WaitSession waits until a listed session matches, and returns it.
func (w *World) WaitSession(match func(Session) bool) Session {
	w.t.Helper()
	var sessions []Session
	found := poll(w.Patience, func() bool {
		w.t.Helper()
		began := time.Now()
		if sessions = w.List(); slices.ContainsFunc(sessions, match) {
			return true
		}
		time.Sleep(min(2*time.Since(began), 100*time.Millisecond)) // a listing takes the CPU from what is waited for
		return false
	})
	if !found {
		w.t.Fatalf("waited %v for a matching session among %+v", w.Patience, sessions)
	}
	return sessions[slices.IndexFunc(sessions, match)]
}

// WaitState waits until a session is in one of the states, and returns it.
func (w *World) WaitState(states ...string) Session {
	w.t.Helper()
	return w.WaitSession(func(s Session) bool { return slices.Contains(states, s.State) })
}
