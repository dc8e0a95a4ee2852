// Package story is the vocabulary of tests that read as user stories: the real
// parkmux and the real Claude Code in a terminal, over the scripted API, in a
// throwaway home.
//
//	world := story.New(t)
//	window := world.Open()
//	window.WaitPrompt()
//	window.Submit("hello")
//	window.See("You said: hello")
//
// Every step waits for what it expects, and ends the test, showing the screens,
// if that does not come. So call steps from the test's own goroutine.
//
// PARKMUX_TEST_BINARY names a parkmux to test in place of a fresh build.
package story

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/build"
	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
)

// World is one user's machine: a home, a repository and an API.
type World struct {
	API *api.Server
	Box *sandbox.Sandbox
	// Dir is where commands start: at first a trusted git repository.
	Dir string
	// Patience is how long a step waits.
	Patience time.Duration

	t        testing.TB
	terminal outer.Options
	env      []string
	shared   *shared
}

// shared is what a world has in common with its views from In and With.
type shared struct {
	parkmux func() error
	windows []*Window
}

// New makes a world that lasts until the end of the test.
func New(t testing.TB, options ...Option) *World {
	t.Helper()
	w := &World{t: t, Patience: 20 * time.Second, terminal: outer.Options{Cols: 120, Rows: 40}}
	w.shared = &shared{parkmux: sync.OnceValue(w.installParkmux)}
	claude, err := pinned.Claude(pinned.Current)
	w.check(err)
	w.API, err = api.Start()
	w.check(err)
	t.Cleanup(w.API.Close)
	w.Box, err = sandbox.New(claude, w.API.URL)
	w.check(err)
	t.Cleanup(w.close)
	w.Dir = w.Box.Dir
	// By default the detector sleeps a second at exit, in every hook call too.
	w.Box.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+w.raceLog())
	w.check(LocalHour(12)(w)) // At night parkmux makes cards of its own accord.
	for _, option := range options {
		w.check(option(w))
	}
	return w
}

// InEachRenderer runs tell as a subtest for each of Claude Code's renderers.
func InEachRenderer(t *testing.T, tell func(*testing.T, *World), options ...Option) {
	for _, renderer := range []Renderer{Fullscreen, Classic} {
		t.Run(string(renderer), func(t *testing.T) {
			tell(t, New(t, append([]Option{Using(renderer)}, options...)...))
		})
	}
}

func (w *World) installParkmux() (err error) {
	program := os.Getenv("PARKMUX_TEST_BINARY")
	if program == "" {
		if program, err = build.Parkmux(); err != nil {
			return err
		}
	}
	if !filepath.IsAbs(program) {
		return fmt.Errorf("PARKMUX_TEST_BINARY must be an absolute path, not %q", program)
	}
	return w.Box.Link("parkmux", program)
}

// Parkmux puts parkmux on the world's PATH and returns its path. Open and Run
// do so themselves.
func (w *World) Parkmux() string {
	w.t.Helper()
	w.check(w.shared.parkmux())
	return filepath.Join(w.Box.Bin, "parkmux")
}

func (w *World) raceLog() string { return filepath.Join(w.Box.Root, "race") }

func (w *World) close() {
	if w.t.Failed() {
		w.t.Log(w.screens(), w.traces())
	}
	if err := w.Box.KillAll(); err != nil {
		w.t.Error(err)
	}
	for _, window := range w.shared.windows {
		window.Terminal.Close()
	}
	reports, _ := filepath.Glob(w.raceLog() + ".*")
	for _, path := range reports {
		report, _ := os.ReadFile(path)
		w.t.Errorf("data race in parkmux:\n%s", report)
	}
	if err := w.Box.Close(); err != nil {
		w.t.Error(err)
	}
}

func (w *World) screens() string {
	var all strings.Builder
	for i, window := range w.shared.windows {
		if i < len(w.shared.windows)-4 && window.Terminal.Status() >= 0 { // a long story leaves many behind
			continue
		}
		screen := window.Terminal.Screen()
		fmt.Fprintf(&all, "\nwindow %d, %s, cursor at %d,%d:\n", i+1, window.Terminal.State(), screen.Cursor.X, screen.Cursor.Y)
		for _, line := range screen.Lines() {
			fmt.Fprintf(&all, "|%s\n", line)
		}
	}
	return all.String()
}

// traces returns the last events of each session, if parkmux has been installed and answers.
func (w *World) traces() string {
	var all strings.Builder
	parkmux := filepath.Join(w.Box.Bin, "parkmux")
	folders, _ := os.ReadDir(w.Box.Path(".local/state/parkmux/sessions"))
	for _, folder := range folders[:min(len(folders), 3)] {
		why, _ := w.Box.Command(parkmux, "why", folder.Name()).Output()
		trace, _ := w.Box.Command(parkmux, "why", "--trace", folder.Name()).Output()
		lines := strings.SplitAfter(string(trace), "\n")
		fmt.Fprintf(&all, "\n%s%s", why, strings.Join(lines[max(len(lines)-25, 0):], ""))
	}
	return all.String()
}

func (w *World) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// In returns the same world, with commands starting in dir.
func (w *World) In(dir string) *World {
	view := *w
	view.Dir = w.Box.Path(dir)
	return &view
}

// With returns the same world, with "NAME=value" added to the environment of
// the commands that start from it.
func (w *World) With(env ...string) *World {
	view := *w
	view.env = slices.Concat(w.env, env)
	return &view
}

// Repo makes another trusted git repository and returns its path. Make it
// before any session starts.
func (w *World) Repo(name string) string {
	w.t.Helper()
	dir, err := w.Box.Repo(name)
	w.check(err)
	return dir
}

// WriteFile writes a file. A relative path starts at the home folder.
func (w *World) WriteFile(path, text string) {
	w.t.Helper()
	w.check(w.Box.WriteFile(path, text))
}

// ReadFile reads a file. A relative path starts at the home folder.
func (w *World) ReadFile(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.Box.Path(path))
	w.check(err)
	return string(data)
}

// Command returns a command in this world, not yet started.
func (w *World) Command(program string, args ...string) *exec.Cmd {
	cmd := w.Box.Command(program, args...)
	cmd.Dir, cmd.Env = w.Dir, append(cmd.Env, w.env...)
	return cmd
}

// Until waits for a condition. What names it in the failure: "waited 20s for <what>".
func (w *World) Until(what string, done func() bool) {
	w.t.Helper()
	if !poll(w.Patience, done) {
		w.t.Fatalf("waited %v for %s", w.Patience, what)
	}
}

// poll asks often at first, then less so, as a condition may start a process.
func poll(limit time.Duration, done func() bool) bool {
	for start := time.Now(); !done(); {
		waited := time.Since(start)
		if waited > limit {
			return false
		}
		time.Sleep(min(2*time.Millisecond+waited/10, 100*time.Millisecond))
	}
	return true
}

// WaitTurns waits until the API has seen at least n turns, and returns them all.
func (w *World) WaitTurns(n int) []api.Request {
	w.t.Helper()
	w.Until(fmt.Sprintf("%d turns", n), func() bool { return len(w.API.Turns()) >= n })
	return w.API.Turns()
}

// WaitHeld waits until a reply is held at gate.
func (w *World) WaitHeld(gate *api.Gate) {
	w.t.Helper()
	w.waitClosed("a reply to reach the gate", gate.Reached())
}

func (w *World) waitClosed(what string, done <-chan struct{}) {
	w.t.Helper()
	select {
	case <-done:
	case <-time.After(w.Patience):
		w.t.Fatalf("waited %v for %s", w.Patience, what)
	}
}
