package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/cmd/rig/build"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
)

type kind string

const (
	parkmux kind = "parkmux"
	tmux    kind = "tmux"
	zellij  kind = "zellij"
	// bare is the child alone on the terminal.
	bare kind = "none"
)

var multiplexers = []kind{parkmux, tmux, zellij}

// contender is a way to host a child.
type contender struct {
	name    string
	kind    kind
	program string
	// box lasts for all trials, so that caches are warm as they are in daily use.
	box *sandbox.Sandbox
	// windows has, for a size of pane, the size of window that gives it.
	windows map[size]size
}

// keys is how one multiplexer is told to do something.
type keys struct {
	newTab []string
	// pickTab comes before a tab's number.
	pickTab []string
	// search leads up to find, the input that goes back to the needle.
	search []string
	find   string
}

func (k kind) keys() keys {
	if k == zellij {
		return keys{
			newTab:  []string{"ctrl+t", "n"},
			pickTab: []string{"ctrl+t"},
			search:  slices.Concat([]string{"ctrl+s", "s"}, strings.Split(needle, ""), []string{"enter"}),
			find:    "p",
		}
	}
	prefix, searchBack := parkmuxPrefix, "/"
	if k == tmux {
		prefix, searchBack = "ctrl+b", "?"
	}
	return keys{
		newTab:  []string{prefix, "c"},
		pickTab: []string{prefix},
		search:  []string{prefix, "[", searchBack},
		find:    needle + "\r",
	}
}

const parkmuxPrefix = `ctrl+\`

// The peers get parkmux's scrollback and colours, and no start-up screens.
const (
	tmuxConfig = `set -g history-limit 10000
set -g default-terminal tmux-256color
set -as terminal-features ",*:RGB"
set -g base-index 1
set -g mode-keys vi
set -g assume-paste-time 0
`
	zellijConfig = `scroll_buffer_size 10000
show_startup_tips false
show_release_notes false
`
)

// command starts the contender with child in each pane, and its sockets in runDir.
func (c *contender) command(runDir, child string) *exec.Cmd {
	var cmd *exec.Cmd
	switch c.kind {
	case parkmux:
		cmd = c.box.Command(c.program)
		cmd.Env = append(cmd.Env, "PARKMUX_CLAUDE="+child)
	case tmux:
		cmd = c.box.Command(c.program, "-u", "-S", filepath.Join(runDir, "tmux"), "-f", c.box.Path(".tmux.conf"))
		cmd.Env = append(cmd.Env, "SHELL="+child)
	case zellij:
		cmd = c.box.Command(c.program)
		cmd.Env = append(cmd.Env, "SHELL="+child, "ZELLIJ_SOCKET_DIR="+runDir)
	case bare:
		cmd = c.box.Command(child)
	}
	return cmd
}

func (b *bench) findContenders() error {
	if err := b.addParkmux(); err != nil {
		return err
	}
	for _, k := range []kind{tmux, zellij} {
		for _, program := range findPrograms(string(k)) {
			version, err := exec.Command(program, "-V").Output()
			if err != nil {
				return fmt.Errorf("%s -V: %w", program, err)
			}
			if err := b.add(strings.TrimSpace(string(version)), k, program); err != nil {
				return err
			}
		}
	}
	if err := b.add(string(bare), bare, ""); err != nil {
		return err
	}
	if len(b.contenders) == 0 {
		return fmt.Errorf("no contender matches -with %s", b.with)
	}
	return nil
}

func (b *bench) addParkmux() (err error) {
	if !b.with.MatchString(string(parkmux)) {
		return nil
	}
	var program string
	if b.parkmux == "" {
		program, err = build.Parkmux()
	} else if program, err = exec.LookPath(b.parkmux); err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return err
	}
	return b.add(string(parkmux), parkmux, program)
}

// findPrograms looks in every folder on PATH, and in the checkout's .tools.
func findPrograms(name string) (programs []string) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if root, err := pinned.Root(); err == nil {
		tools, _ := filepath.Glob(filepath.Join(root, ".tools", "*", "bin"))
		dirs = append(dirs, tools...)
	}
	for _, dir := range dirs {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(program) {
			programs = append(programs, program)
		}
	}
	return programs
}

func (b *bench) add(name string, k kind, program string) error {
	if !b.with.MatchString(name) || slices.ContainsFunc(b.contenders, func(c *contender) bool { return c.name == name }) {
		return nil
	}
	box, err := b.newSandbox()
	if err != nil {
		return err
	}
	b.contenders = append(b.contenders, &contender{name, k, program, box, map[size]size{}})
	return errors.Join(box.WriteFile(".tmux.conf", tmuxConfig), box.WriteFile(".config/zellij/config.kdl", zellijConfig))
}

func (b *bench) newSandbox() (*sandbox.Sandbox, error) {
	claude, err := pinned.Claude(pinned.Current)
	if err != nil {
		return nil, err
	}
	return sandbox.New(claude, b.api.URL)
}
