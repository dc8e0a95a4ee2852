package launch

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"
)

// The releases of Claude Code that the tests run on.
const (
	OldestTested = "2.1.290"
	NewestTested = "2.1.358"
)

// Query returns a command that asks Claude Code something, and gives up after ten seconds.
func Query(path string, args ...string) (cmd *exec.Cmd, done func()) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	cmd = exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.WaitDelay = Mark(os.Environ()), time.Second
	return cmd, cancel
}

// Version runs Claude Code to ask for its version, such as "2.1.358".
func Version(path string) (string, error) {
	cmd, done := Query(path, "--version")
	defer done()
	output, err := cmd.Output()
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	return version, err
}

// Tested reports whether a version is one that the tests run on.
func Tested(version string) bool { return version == OldestTested || version == NewestTested }
