package environ

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
)

// EnterArgument makes parkmux become the program named after it, in the environment that direnv gives its folder.
const EnterArgument = "__enter"

// direnvLimit allows for an .envrc that builds a tool chain.
const direnvLimit = 5 * time.Minute

// loaded returns the folder whose .envrc is in env, or "".
func loaded(env []string) string { return strings.TrimPrefix(launch.Getenv(env, "DIRENV_DIR"), "-") }

// envrcFolder returns the nearest folder with an .envrc, from dir upwards, or "".
func envrcFolder(dir string) string {
	for ; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".envrc")); err == nil {
			return dir
		}
	}
	return ""
}

// Unsuited reports whether direnv would change env on the way into a folder.
func Unsuited(env []string, dir string) bool {
	_, err := exec.LookPath("direnv")
	return err == nil && loaded(env) != envrcFolder(dir)
}

// Enter returns env as direnv makes it for a folder. If its .envrc is not allowed or fails, that
// is the error, and the environment is still rid of any other project's, as a shell's would be. It blocks.
func Enter(env []string, dir string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), direnvLimit)
	defer cancel()
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, "direnv", "exec", dir, "/usr/bin/env", "-0")
	cmd.Env, cmd.Dir, cmd.Stderr, cmd.WaitDelay = env, dir, &complaint, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // an .envrc must not ask for a password on the window's terminal
	output, err := cmd.Output()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"), nil
	}
	if dir != "/" {
		env, _ = Enter(env, "/")
	}
	return env, fmt.Errorf("%w: %s", err, strings.TrimSpace(complaint.String()))
}
