// Package pinned installs the releases of Claude Code that the project is
// tested with, from npm into the checkout's ignored .tools folder.
package pinned

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// Version is a release of Claude Code.
type Version string

const (
	// Current is the release that tests, the demo and benchmarks run.
	Current Version = "2.1.358"
	// Older is a release without in-band status (OSC 7501).
	Older Version = "2.1.290"
)

// Root returns the top of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "rig", "pinned")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("the working directory is not inside the parkmux checkout")
		}
		dir = filepath.Dir(dir)
	}
}

// Claude returns the path of a release's native binary, installing it first
// if need be. Any number of processes may call it at once.
func Claude(version Version) (string, error) {
	if version == "" || strings.Trim(string(version), "0123456789.") != "" {
		return "", fmt.Errorf("%q is not a version such as %s", version, Current)
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".tools", "claude-"+string(version))
	binary := filepath.Join(dir, "node_modules", nativePackage(), "claude")
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	fmt.Fprintf(os.Stderr, "Installing Claude Code %s into .tools with npm, once. It takes about 300 MB.\n", version)
	if err := install(version, dir); err != nil {
		return "", fmt.Errorf("install Claude Code %s from npm: %w", version, err)
	}
	_, err = os.Stat(binary)
	return binary, err
}

// nativePackage names the package that holds this platform's binary. All that
// @anthropic-ai/claude-code adds to it is a launcher.
func nativePackage() string {
	return "@anthropic-ai/claude-code-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
}

// install fills dir by a rename, so that nobody sees it half done.
func install(version Version, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	lock, err := os.Create(dir + ".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	if _, err := os.Stat(dir); err == nil {
		return nil // Another process installed it while this one waited.
	}
	partial := dir + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	npm := exec.Command("npm", "install", "--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund",
		"--no-package-lock", "@anthropic-ai/claude-code@"+string(version))
	if output, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	// npm does not fail when an optional dependency, as the binary is, does.
	if _, err := os.Stat(filepath.Join(partial, "node_modules", nativePackage(), "claude")); err != nil {
		return fmt.Errorf("npm did not bring %s: %w", nativePackage(), err)
	}
	return os.Rename(partial, dir)
}
