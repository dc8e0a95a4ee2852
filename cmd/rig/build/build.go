// Package build compiles the checkout's programs, once per calling process.
package build

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/parkmux/parkmux/cmd/rig/pinned"
)

// Parkmux returns the path of a parkmux binary. It has the race detector if
// the caller has.
var Parkmux = sync.OnceValues(func() (string, error) { return compile("cmd/parkmux", Race()) })

// Hog returns the path of the MCP server that holds memory.
var Hog = sync.OnceValues(func() (string, error) { return compile("cmd/rig/hog", false) })

// Race reports whether this process runs under the race detector.
func Race() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// compile builds into a folder named after this process, so that test
// packages that run together never replace each other's binaries.
func compile(pkg string, race bool) (string, error) {
	root, err := pinned.Root()
	if err != nil {
		return "", err
	}
	builds := filepath.Join(root, ".tools", "builds")
	removeAbandoned(builds)
	binary := filepath.Join(builds, strconv.Itoa(os.Getpid()), filepath.Base(pkg))
	cmd := exec.Command("go", "build", "-buildvcs=false", "-race="+strconv.FormatBool(race), "-o", binary, "./"+pkg)
	cmd.Dir = root
	if !race {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return binary, nil
}

// removeAbandoned deletes the builds of processes that have ended.
func removeAbandoned(builds string) {
	entries, _ := os.ReadDir(builds)
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			_ = os.RemoveAll(filepath.Join(builds, entry.Name()))
		}
	}
}
