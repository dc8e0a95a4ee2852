// Package launch knows how Claude Code is started: where the program is, what
// its arguments mean, which of them a wake repeats, and the environment and
// settings that it runs with.
//
// It starts no session. The only process that it runs is `claude --help`, and
// only for a word or flag that it does not know.
package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

var (
	// ErrMissing means that Claude Code is not installed under the given name.
	ErrMissing = errors.New("program not found")
	// ErrLoop means that the program leads back to parkmux.
	ErrLoop = errors.New("program leads back to parkmux")
)

// MissingError is ErrMissing, with the name or path that was looked for.
type MissingError struct{ Program string }

func (e *MissingError) Error() string { return e.Program + ": " + ErrMissing.Error() }
func (e *MissingError) Unwrap() error { return ErrMissing }

const (
	markVariable = "PARKMUX_LAUNCH"
	// A wrapper starts parkmux again at once. An editor that a session opened
	// inherits the mark too, but a person takes longer than this to use it.
	loopWindow = 3 * time.Second
	// maxHops stops a wrapper that is slower than loopWindow.
	maxHops = 3
)

// Find returns the absolute path of program, which is a name on PATH or a path.
//
// A link to parkmux gives ErrLoop here. A copy or a wrapper script gives it in
// the parkmux that it starts, provided that its environment came from Mark.
func Find(program string) (path string, err error) {
	if m := inheritedMark(); m.hops >= maxHops || m.hops > 0 && time.Since(m.at).Abs() < loopWindow {
		return "", fmt.Errorf("%s: %w", program, ErrLoop)
	}
	path, err = exec.LookPath(program)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return "", &MissingError{program}
	}
	if err != nil {
		return "", err
	}
	if isSelf(path) {
		return "", fmt.Errorf("%s: %w", path, ErrLoop)
	}
	return filepath.Abs(path)
}

// Origin returns the path by which a running Claude Code was started, or "" if its command line does not tell.
func Origin(commandLine, env []string) string {
	if len(commandLine) == 0 || filepath.Base(commandLine[0]) != "claude" {
		return ""
	}
	candidates := commandLine[:1:1]
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		candidates = append(candidates, filepath.Join(dir, commandLine[0]))
	}
	for _, path := range candidates {
		if _, err := exec.LookPath(path); err == nil && filepath.IsAbs(path) && !isSelf(path) {
			return path
		}
	}
	return ""
}

// Mark returns env with the mark by which Find detects a loop. Use it last on
// every environment given to Claude Code, hosted or exec'd, and never on a shell's.
func Mark(env []string) []string {
	value := fmt.Sprintf("%d %d %s", inheritedMark().hops+1, time.Now().UnixMilli(), enclosingSession(env))
	return Setenv(env, markVariable, value)
}

// mark counts the times that parkmux led to parkmux with no Claude Code between.
type mark struct {
	hops int
	at   time.Time
}

func inheritedMark() mark {
	value := os.Getenv(markVariable)
	if value == "" {
		return mark{}
	}
	var hops int
	var at int64
	var session string
	if _, err := fmt.Sscan(value, &hops, &at, &session); err != nil || session != enclosingSession(os.Environ()) {
		return mark{}
	}
	return mark{hops, time.UnixMilli(at)}
}

// enclosingSession changes whenever an environment passes through Claude Code
// to one of its tools, hooks or servers.
func enclosingSession(env []string) string {
	return Getenv(env, "CLAUDECODE") + "/" + Getenv(env, "CLAUDE_PID") + "/" + Getenv(env, "CLAUDE_CODE_SESSION_ID")
}

func isSelf(path string) bool {
	executable, err := os.Executable()
	if err != nil {
		return false
	}
	self, selfErr := os.Stat(executable)
	other, otherErr := os.Stat(path)
	return selfErr == nil && otherErr == nil && os.SameFile(self, other)
}
