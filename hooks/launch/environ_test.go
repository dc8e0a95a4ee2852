package launch

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv(markVariable, "")
	t.Setenv("CLAUDE_PID", "1")
	write(t, dir+"/claude", "#!/bin/sh\n")
	self, _ := os.Executable()
	if err := os.Symlink(self, dir+"/link"); err != nil {
		t.Fatal(err)
	}
	expect := func(when, program string, want error) {
		t.Helper()
		if path, err := Find(program); !errors.Is(err, want) || err == nil && path != dir+"/claude" {
			t.Errorf("%s: got %q, %v; want %v", when, path, err, want)
		}
	}
	expect("on PATH", "claude", nil)
	expect("no such name", "absent", ErrMissing)
	expect("no such path", dir+"/absent", ErrMissing)
	expect("a link", "link", ErrLoop)

	t.Setenv(markVariable, Getenv(Mark(os.Environ()), markVariable))
	expect("started by a wrapper", "claude", ErrLoop)
	t.Setenv("CLAUDE_PID", "2")
	expect("started by a session's tool", "claude", nil)

	aged := func(hops int) string {
		return fmt.Sprintf("%d %d %s", hops, time.Now().Add(-time.Minute).UnixMilli(), enclosingSession(os.Environ()))
	}
	t.Setenv(markVariable, aged(1))
	expect("started from a session's editor", "claude", nil)
	t.Setenv(markVariable, aged(maxHops))
	expect("started by a slow wrapper", "claude", ErrLoop)
}

func TestEnviron(t *testing.T) {
	const kept = "ANTHROPIC_API_KEY=k CLAUDE_CODE_USE_BEDROCK=1 CLAUDE_CODE_SSE_PORT=1 TMUX_TMPDIR=/t PARKMUX_CLAUDE=c "
	for outer, want := range map[string]string{
		"TMUX=x TMUX_PANE=1 TERM=screen TERM_PROGRAM=tmux TERM_PROGRAM_VERSION=3 LINES=9 HERDR_ENV=1": "",
		"CLAUDECODE=1 CLAUDE_CODE_CHILD_SESSION=1 GIT_EDITOR=true PARKMUX_LAUNCH=1":                   "",
		"ITERM_SESSION_ID=1 TERM_PROGRAM=iTerm.app TERM_PROGRAM_VERSION=3.6":                          "TERM_PROGRAM=iTerm.app TERM_PROGRAM_VERSION=3.6",
		"TERM=xterm-kitty KITTY_WINDOW_ID=1":                                                          "TERM_PROGRAM=kitty",
	} {
		got := Environ(strings.Fields(kept + outer))
		if !slices.Equal(got, strings.Fields(kept+"TERM=xterm-256color COLORTERM=truecolor "+want)) {
			t.Errorf("%s gave %q", outer, got)
		}
	}
}

func TestWithConfigDir(t *testing.T) {
	for _, c := range []struct{ set, dir, want string }{
		{"", "/h/.claude", ""}, {"/work", "/h/.claude", ""}, {"", "/work", "/work"},
		{"/h/.claude", "/h/.claude", "/h/.claude"}, {"/work/", "/work", "/work/"},
	} {
		env := WithConfigDir([]string{"HOME=/h", "CLAUDE_CONFIG_DIR=" + c.set}, c.dir)
		if Getenv(env, configDirVariable) != c.want || ConfigDir(env) != c.dir {
			t.Errorf("%+v gave %q", c, env)
		}
	}
}

func TestEndpoint(t *testing.T) {
	for env, want := range map[string]string{
		"ANTHROPIC_API_KEY=secret":                                      "anthropic",
		"ANTHROPIC_BASE_URL=https://api.anthropic.com/":                 "anthropic",
		"ANTHROPIC_BASE_URL=https://u:secret@Proxy:8/v1/?k=secret#s":    "anthropic https://proxy:8/v1",
		"CLAUDE_CODE_USE_BEDROCK=True AWS_DEFAULT_REGION=eu-west-1":     "bedrock eu-west-1",
		"CLAUDE_CODE_USE_BEDROCK=0 CLAUDE_CODE_USE_VERTEX=1":            "vertex",
		"CLAUDE_CODE_USE_FOUNDRY=1 ANTHROPIC_FOUNDRY_BASE_URL=http://f": "foundry http://f",
	} {
		if got := Endpoint(strings.Fields(env)); got != want {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
	for _, url := range []string{"u:secret@proxy", "https://u:1/secret@proxy", "https://secret#x@proxy", "https://u:secret%@proxy"} {
		if got := Endpoint([]string{"ANTHROPIC_BASE_URL=" + url}); strings.Contains(got, "secret") || got == "anthropic" {
			t.Errorf("%s gave %q", url, got)
		}
	}
}

func TestSettings(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv(configDirVariable, "")
	write(t, home+"/.claude/settings.json", "\ufeff{\r\n\"language\":\"繁體中文\",\"model\":7,\"fastMode\":true}")
	write(t, dir+"/.claude/settings.json", `{"disableAllHooks":true,"fastMode":false,"Language":"x"}`)
	write(t, dir+"/.claude/settings.local.json", `{"broken"`)
	read := func(args ...string) Config { return Settings(home+"/.claude", dir, Parse(args, Program{})) }

	if got, want := read(), (Config{Language: "繁體中文", DisableAllHooks: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := read("--settings", `{"disableAllHooks":false}`); got.DisableAllHooks {
		t.Error("--settings did not override the project")
	}
	if got := read("--setting-sources", "user"); !got.FastMode {
		t.Errorf("the project's settings were read: %+v", got)
	}
}
