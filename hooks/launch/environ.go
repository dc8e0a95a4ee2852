package launch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const configDirVariable = "CLAUDE_CONFIG_DIR"

// PaneVariable holds the socket of a shell pane, through which parkmux typed there opens a tab.
const PaneVariable = "PARKMUX_PANE"

// Environ returns the environment for a pane: outer without what identifies
// the outer terminal's window, an outer multiplexer or an outer Claude Code.
//
// TERM_PROGRAM stays if it names a real terminal. Claude Code picks its
// notifications and progress reports by it, and those reach that terminal.
func Environ(outer []string) []string {
	program, version := terminalProgram(outer)
	env := slices.DeleteFunc(slices.Clone(outer), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return namesTerminal(name) || namesSession(name)
	})
	if Getenv(outer, "CLAUDECODE") != "" && Getenv(outer, "GIT_EDITOR") == "true" {
		env = Unsetenv(env, "GIT_EDITOR") // Claude Code's, to keep its tools from waiting.
	}
	env = append(env, "TERM=xterm-256color", "COLORTERM=truecolor")
	if program != "" {
		env = append(env, "TERM_PROGRAM="+program)
	}
	if version != "" {
		env = append(env, "TERM_PROGRAM_VERSION="+version)
	}
	return env
}

func terminalProgram(env []string) (program, version string) {
	switch program = Getenv(env, "TERM_PROGRAM"); strings.ToLower(program) {
	case "tmux", "screen", "zellij", "herdr":
		return "", ""
	case "":
		// Claude Code knows these by TERM, which a pane does not inherit.
		if name, _ := strings.CutPrefix(Getenv(env, "TERM"), "xterm-"); name == "kitty" || name == "ghostty" {
			return name, ""
		}
		return "", ""
	}
	return program, Getenv(env, "TERM_PROGRAM_VERSION")
}

func namesTerminal(name string) bool {
	switch name {
	case "TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TERMCAP", "COLUMNS", "LINES",
		"TMUX", "TMUX_PANE", "STY", "WINDOW", "WINDOWID", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME",
		"TERM_SESSION_ID", "ITERM_SESSION_ID", "ITERM_PROFILE", "ITERM2_COOKIE", "ITERM2_KEY",
		"KITTY_WINDOW_ID", "KITTY_PID", "KITTY_LISTEN_ON", "KITTY_PUBLIC_KEY",
		"WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "ALACRITTY_WINDOW_ID", "ALACRITTY_SOCKET", "ALACRITTY_LOG",
		"GHOSTTY_SURFACE_ID", "GNOME_TERMINAL_SCREEN", "GNOME_TERMINAL_SERVICE", "TILIX_ID", "WT_SESSION":
		return true
	}
	return hasAnyPrefix(name, "HERDR_", "CMUX_", "KONSOLE_DBUS_", "TERMINATOR_")
}

// namesSession matches what Claude Code, or parkmux, tells its children about itself.
func namesSession(name string) bool {
	switch name {
	case "CLAUDECODE", "AI_AGENT", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE", "CLAUDE_PROJECT_DIR",
		"CLAUDE_JOB_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_CODE_ENTRYPOINT",
		"CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_INVOKED_SKILLS", "CLAUDE_CODE_SESSION_ID",
		"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SESSION_KIND", "CLAUDE_CODE_SESSION_NAME",
		"CLAUDE_CODE_BRIDGE_SESSION_ID", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
		"CLAUDE_CODE_PERSONS_COREDUMP_FILTER", markVariable:
		return true
	}
	return hasAnyPrefix(name, "CLAUDE_CODE_CHILD_", "CLAUDE_CODE_MESSAGING_", "CLAUDE_PLUGIN_OPTION_")
}

// ConfigDir returns the absolute path of the config folder that env selects.
func ConfigDir(env []string) string {
	return absolute("", cmp.Or(Getenv(env, configDirVariable), defaultConfigDir(env)))
}

// WithConfigDir returns env changed to select dir, or as it is if dir is empty.
// For the default folder it leaves CLAUDE_CONFIG_DIR unset: setting that, even
// to the default, moves .claude.json and the keychain entry.
func WithConfigDir(env []string, dir string) []string {
	set := Getenv(env, configDirVariable)
	switch {
	case dir == "", dir == ConfigDir(env) && filepath.IsAbs(set):
		return env // The keychain entry is named after this very spelling.
	case dir == defaultConfigDir(env):
		return Unsetenv(env, configDirVariable)
	}
	return Setenv(env, configDirVariable, dir)
}

func defaultConfigDir(env []string) string { return filepath.Join(homeDir(env), ".claude") }

func homeDir(env []string) string { return cmp.Or(Getenv(env, "HOME"), os.Getenv("HOME")) }

// Endpoint names where env sends a conversation, such as "anthropic" or
// "bedrock us-east-1". It holds no credential, so it may be stored and shown.
func Endpoint(env []string) string {
	// The order is Claude Code's. A place is the first of its variables that is set.
	providers := [...]struct{ name, toggle, url, place string }{
		{"gateway", "GATEWAY", "ANTHROPIC_BASE_URL", ""},
		{"bedrock", "BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL", "AWS_REGION AWS_DEFAULT_REGION"},
		{"foundry", "FOUNDRY", "ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_FOUNDRY_RESOURCE"},
		{"anthropic-aws", "ANTHROPIC_AWS", "ANTHROPIC_AWS_BASE_URL", "AWS_REGION AWS_DEFAULT_REGION"},
		{"anthropic-google-cloud", "ANTHROPIC_GOOGLE_CLOUD", "ANTHROPIC_GOOGLE_CLOUD_BASE_URL", "ANTHROPIC_GOOGLE_CLOUD_PROJECT"},
		{"mantle", "MANTLE", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL", "AWS_REGION AWS_DEFAULT_REGION"},
		{"vertex", "VERTEX", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_PROJECT_ID"},
	}
	for _, p := range providers {
		if !isOn(Getenv(env, "CLAUDE_CODE_USE_"+p.toggle)) {
			continue
		}
		where := publicURL(Getenv(env, p.url))
		for name := range strings.FieldsSeq(p.place) {
			where = cmp.Or(where, Getenv(env, name))
		}
		return strings.TrimSpace(p.name + " " + where)
	}
	where := cmp.Or(Getenv(env, "ANTHROPIC_UNIX_SOCKET"), publicURL(Getenv(env, "ANTHROPIC_BASE_URL")))
	if where == "" || where == "https://api.anthropic.com" {
		return "anthropic"
	}
	return "anthropic " + where
}

// publicURL leaves out the parts of a URL that may be secret.
func publicURL(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.User == nil && strings.Contains(text, "@") {
		// There is no telling which part is the password.
		return fmt.Sprintf("#%.4x", sha256.Sum256([]byte(text)))
	}
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/")
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Getenv takes the last of several entries, as os/exec does.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

// Unsetenv returns a copy of env without a variable.
func Unsetenv(env []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

// Setenv returns a copy of env with a variable set.
func Setenv(env []string, name, value string) []string {
	return append(Unsetenv(env, name), name+"="+value)
}
