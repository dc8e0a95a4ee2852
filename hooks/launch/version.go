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

// Version runs Claude Code to ask for its version, such as "2.1.358".
func Version(path string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Env, cmd.WaitDelay = Mark(os.Environ()), time.Second
	output, err := cmd.Output()
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	return version, err
}

// Tested reports whether a version is one that the tests run on.
func Tested(version string) bool { return version == OldestTested || version == NewestTested }
