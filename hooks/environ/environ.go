// Package environ gives a session the account and the project's environment that it had,
// whichever terminal wakes it. It stores no secret, and so can only tell if one has changed.
package environ

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/secret"
	"github.com/parkmux/parkmux/store"
)

// treatment is what a wake does about a variable.
type treatment int

const (
	followsTerminal treatment = iota
	restored
	compared
)

func treatmentOf(name string) treatment {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix("_"+name, "_"+suffix) })
	}
	switch {
	// Each terminal, login or prompt has its own.
	case starts("_", "SSH_", "XDG_", "DBUS_", "GPG_", "VSCODE_", "CURSOR_", "WARP_", "WT_", "ITERM", "GHOSTTY_", "ZED_", "STARSHIP_", "ATUIN_", "MCFLY_", "PARKMUX_", "DIRENV_"):
		return followsTerminal
	case ends("TOKEN", "KEY", "KEY_ID", "SECRET", "PASSWORD", "PASS", "URL", "URI", "DSN", "HEADERS"), starts("CLAUDE_CODE_USE_"),
		slices.Contains([]string{"PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE", "PGSERVICE", "MYSQL_PWD"}, name):
		return compared
	case ends("PROFILE", "REGION", "PROJECT", "PROJECT_ID", "ENV", "CONTEXT", "WORKSPACE", "MODEL", "CONFIG_NAME", "SUBSCRIPTION_ID", "TENANT_ID"),
		slices.Contains([]string{"KUBECONFIG", "CONDA_PREFIX", "PYENV_VERSION", "RBENV_VERSION", "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG", "AZURE_CONFIG_DIR", "GH_CONFIG_DIR"}, name):
		return restored
	case starts("ANTHROPIC_", "AWS_", "AZURE_", "CLOUDSDK_", "DATABASE_", "DB_"), ends("HOST", "ACCOUNT"):
		return compared
	}
	return followsTerminal
}

// ChoosesAccount reports whether a variable may decide who a model call is billed to.
func ChoosesAccount(name string) bool {
	provider, _, _ := strings.Cut(name, "_")
	return slices.Contains([]string{"ANTHROPIC", "CLAUDE", "AWS", "AZURE", "GOOGLE", "CLOUDSDK"}, provider)
}

// variables returns those that a pane would get, and that are not left to the terminal.
func variables(env []string) map[string]string {
	found := map[string]string{}
	for _, entry := range launch.Environ(env) {
		if name, value, _ := strings.Cut(entry, "="); value != "" && treatmentOf(name) != followsTerminal {
			found[name] = value
		}
	}
	return found
}

func byName(entries []string) map[string]string {
	found := map[string]string{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		found[name] = value
	}
	return found
}

// mark is sixteen bits of a digest: enough to notice a change, and too few to confirm a guess.
func mark(salt, value string) string { return fmt.Sprintf("%.2x", sha256.Sum256([]byte(salt+value))) }

// Capture returns what is to be stored of the environment that a program starts with.
func Capture(program string, env []string) store.Environment {
	e := store.Environment{Program: program, Direnv: loaded(env), Salt: rand.Text()[:10]}
	all := variables(env)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if value := all[name]; treatmentOf(name) == restored && utf8.ValidString(value) && !secret.Shows(value) {
			e.Values = append(e.Values, name+"="+value)
		} else {
			e.Marks = append(e.Marks, name+"="+mark(e.Salt, value))
		}
	}
	return e
}

// Resume returns env made as like a stored one as can be, for a session in dir,
// and the names of the variables that still differ. It blocks.
func Resume(was store.Environment, env []string, dir string) (resumed, differing []string) {
	known := was.Salt != ""
	// With nothing to compare with, it is as a shell would have it there.
	enters := known && loaded(env) != was.Direnv || !known && Unsuited(env, dir)
	if enters && loaded(env) != "" {
		env, _ = Enter(env, "/") // a failure shows as a difference
	}
	if enters && (!known || was.Direnv != "") {
		env, _ = Enter(env, dir)
	}
	env = launch.Setenv(env, "PWD", dir)
	if !known {
		return env, nil
	}
	// The project may have moved, or have lost its .envrc.
	if now := loaded(env); now != was.Direnv && (now == "" || now != envrcFolder(dir)) {
		differing = append(differing, ".envrc")
	}
	values, marks, now := byName(was.Values), byName(was.Marks), variables(env)
	names := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(values)), slices.Collect(maps.Keys(marks)), slices.Collect(maps.Keys(now)))))
	for _, name := range slices.Compact(names) {
		switch marked, value := marks[name], now[name]; {
		case marked != "" && value != "" && marked == mark(was.Salt, value), marked == "" && values[name] == value:
		case marked != "" || treatmentOf(name) != restored || isGone(values[name]):
			differing = append(differing, name)
		default:
			env = restore(env, name, values[name])
		}
	}
	return env, differing
}

func isGone(value string) bool {
	_, err := os.Stat(value)
	return filepath.IsAbs(value) && !strings.Contains(value, ":") && errors.Is(err, fs.ErrNotExist)
}

// restore sets a variable, or unsets it if the value is empty. A virtual environment brings its place on PATH along.
func restore(env []string, name, value string) []string {
	if name == "VIRTUAL_ENV" || name == "CONDA_PREFIX" {
		old := launch.Getenv(env, name)
		path := slices.DeleteFunc(filepath.SplitList(launch.Getenv(env, "PATH")), func(dir string) bool { return old != "" && dir == filepath.Join(old, "bin") })
		if value != "" {
			path = slices.Insert(path, 0, filepath.Join(value, "bin"))
		}
		env = launch.Setenv(env, "PATH", strings.Join(path, ":"))
	}
	if value == "" {
		return launch.Unsetenv(env, name)
	}
	return launch.Setenv(env, name, value)
}

// Leave returns env without the virtual environment of the project in one folder, if the other is in another project.
// One that lies above both, as in the home folder, is no project's.
func Leave(env []string, from, to string) []string {
	venv, repo := launch.Getenv(env, "VIRTUAL_ENV"), store.Locate(from).RepoRoot
	within := func(folder string) bool { return strings.HasPrefix(to+"/", folder+"/") }
	if venv == "" || within(filepath.Dir(venv)) || within(cmp.Or(repo, from)) {
		return env
	}
	return restore(env, "VIRTUAL_ENV", "")
}
