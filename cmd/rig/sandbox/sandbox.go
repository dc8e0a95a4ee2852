// Package sandbox makes a throwaway home in which Claude Code and parkmux run
// without seeing anything of the user's: no configuration, no credentials, no
// sessions.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Sandbox is a folder tree and the environment that points into it. Setting
// it up is not safe for concurrent use.
type Sandbox struct {
	// Root holds everything else.
	Root string
	Home string
	// Bin comes first on PATH.
	Bin string
	// Dir is a trusted git repository, where commands start.
	Dir string

	env []string
}

// New makes a sandbox whose `claude` is the given program, and talks to the
// API at apiURL. The caller must Close it.
func New(claude, apiURL string) (*Sandbox, error) {
	// Not under TMPDIR, which on macOS leaves no room in a socket's path.
	root, err := os.MkdirTemp("/tmp", "pm")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Root: root}
	if err := s.furnish(claude, apiURL); err != nil {
		return nil, errors.Join(err, os.RemoveAll(root))
	}
	return s, nil
}

func (s *Sandbox) furnish(claude, apiURL string) (err error) {
	// Claude Code knows a folder by its real path.
	if s.Root, err = filepath.EvalSymlinks(s.Root); err != nil {
		return err
	}
	s.Home, s.Bin = filepath.Join(s.Root, "h"), filepath.Join(s.Root, "bin")
	tmp := filepath.Join(s.Root, "t")
	for _, dir := range []string{s.Home, s.Bin, tmp} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	s.env = []string{
		"HOME=" + s.Home,
		"TMPDIR=" + tmp,
		"XDG_CONFIG_HOME=" + filepath.Join(s.Home, ".config"),
		"XDG_STATE_HOME=" + filepath.Join(s.Home, ".local", "state"),
		"XDG_CACHE_HOME=" + filepath.Join(s.Home, ".cache"),
		"XDG_DATA_HOME=" + filepath.Join(s.Home, ".local", "share"),
		"PATH=" + s.Bin + ":/usr/bin:/bin:/usr/sbin:/sbin",
		"SHELL=/bin/bash",
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
		"COLORTERM=truecolor",
		"GIT_CONFIG_NOSYSTEM=1",
		"ANTHROPIC_BASE_URL=" + apiURL,
		"ANTHROPIC_AUTH_TOKEN=mock",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1",
		"DISABLE_TELEMETRY=1",
	}
	err = errors.Join(
		s.Link("claude", claude),
		s.Link("git", git),
		s.WriteFile(".gitconfig", "[user]\n\tname = Sandbox\n\temail = sandbox@example.invalid\n"),
		s.WriteFile(claudeState, `{"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true,"theme":"dark","projects":{}}`),
		// Claude Code's default, auto, needs a check that only the real API makes.
		s.WriteFile(ClaudeSettings, `{"permissions":{"defaultMode":"default"}}`),
	)
	if err != nil {
		return err
	}
	s.Dir, err = s.Repo("app")
	return err
}

// Files that tests and the demo write, relative to Home.
const (
	ClaudeSettings = ".claude/settings.json"
	ParkmuxConfig  = ".config/parkmux/config.toml"
	claudeState    = ".claude.json"
)

// Env returns the whole environment for a process in the sandbox.
func (s *Sandbox) Env() []string { return slices.Clone(s.env) }

// Setenv sets a variable for the processes started from now on.
func (s *Sandbox) Setenv(name, value string) {
	s.Unsetenv(name)
	s.env = append(s.env, name+"="+value)
}

// Unsetenv removes a variable for the processes started from now on.
func (s *Sandbox) Unsetenv(name string) {
	s.env = slices.DeleteFunc(s.env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

// Link puts program on PATH under name, in place of any that has that name.
func (s *Sandbox) Link(name, program string) error {
	link := filepath.Join(s.Bin, name)
	return errors.Join(os.RemoveAll(link), os.Symlink(program, link))
}

// Path returns the absolute form of a path relative to Home.
func (s *Sandbox) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Home, path)
}

// WriteFile writes a file, and makes its folder. A relative path starts at Home.
func (s *Sandbox) WriteFile(path, text string) error {
	path = s.Path(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// Command returns a command that runs in Dir with the sandbox's environment.
// A program in Bin is found before one on the caller's PATH.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	if linked, err := exec.LookPath(filepath.Join(s.Bin, program)); err == nil {
		program = linked
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env()
	return cmd
}

// Repo makes a trusted git repository in Home, with one commit on main, and
// returns its path.
func (s *Sandbox) Repo(name string) (string, error) {
	dir := s.Path(name)
	if err := s.WriteFile(filepath.Join(dir, "README.md"), "# "+name+"\n"); err != nil {
		return "", err
	}
	for _, args := range [][]string{{"init", "-b", "main"}, {"add", "."}, {"commit", "-m", "Start"}} {
		git := s.Command("git", args...)
		git.Dir = dir
		if output, err := git.CombinedOutput(); err != nil {
			return "", fmt.Errorf("git %s: %w\n%s", args[0], err, output)
		}
	}
	return dir, s.Trust(dir)
}

// Close ends every process in the sandbox and deletes it.
func (s *Sandbox) Close() error {
	return errors.Join(s.KillAll(), os.RemoveAll(s.Root))
}
