package launch

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const sessionID = "0a1b2c3d-1111-4111-8111-111111111111"

func TestDirect(t *testing.T) {
	for line, want := range map[string]bool{
		"": false, "hello": false, "-c": false, "--model mcp": false, "--add-dir a mcp": false,
		"--append-system-prompt -p": false, "-- -p": false, "-np": false, "-dp": false, "-d2e": false,
		"-r update": false, "fix mcp": false, "--verbose sync": false, "--remote-control": false,
		"-p hi": true, "hi --print": true, "-cp": true, "--add-dir a -p": true, "-r -p": true,
		"mcp list": true, "--verbose mcp": true, "--add-dir=a mcp": true, "-- mcp": true, "sync": true,
		"--bg x": true, "--background": true, "-v": true, "-h": true, "-w --tmux=classic": true,
		"--desktop": true, "--cloud": true, "--model": true, "--dangerously-skip-permissions daemon": true,
	} {
		if got := Parse(strings.Fields(line), Program{}).Direct; got != want {
			t.Errorf("%q: Direct = %v, want %v", line, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	t.Chdir("/")
	t.Setenv("HOME", "/home/u")
	for _, c := range []struct {
		args []string
		want Command
	}{
		{[]string{"-cnmine", "fix it"}, Command{Prompt: true, Resumes: true, Continues: true, Name: "mine"}},
		{[]string{"-r", strings.ToUpper(sessionID), "--fork-session"}, Command{Resumes: true, ResumeID: sessionID, Fork: true}},
		{[]string{"--resume", "a title", "-w", "--session-id", sessionID}, Command{Resumes: true, Worktree: true}},
		{[]string{"--add-dir", "a", "/b", "--add-dir=~/c", "go"}, Command{
			Prompt: true, AddDirs: []string{"/a", "/b", "/home/u/c"},
			Lasting: []string{"--add-dir=/a", "--add-dir=/b", "--add-dir=/home/u/c"},
		}},
		{[]string{"--settings", "s.json", "--mcp-config", `{"a":1}`, "m.json", "--tools", ""}, Command{
			Settings: []string{"/s.json"},
			Lasting:  []string{"--settings=/s.json", `--mcp-config={"a":1}`, "--mcp-config=/m.json", "--tools="},
		}},
		{[]string{"--system-prompt", "--bare", "-d", "--safe-mode"}, Command{
			Lasting: []string{"--system-prompt=--bare", "--debug", "--safe-mode"},
		}},
		{[]string{"--dangerously-skip-permissions", "--permission-mode", "plan"}, Command{
			PermissionMode: bypassMode, Lasting: []string{"--permission-mode=plan", allowBypass},
		}},
		{[]string{"--model", "opus", "--effort=max", "--permission-mode", "manual"}, Command{
			Model: "opus", Effort: "max", PermissionMode: "default",
			Lasting: []string{"--model=opus", "--effort=max", "--permission-mode=manual"},
		}},
		{[]string{"--new", "x", "--newer", "fix it"}, Command{Prompt: true, Lasting: []string{"--new=x", "--newer"}}},
	} {
		if got := Parse(c.args, Program{}); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q:\n got %+v\nwant %+v", c.args, got, c.want)
		}
	}
}

func TestNewWordsAndFlagsComeFromTheCachedHelp(t *testing.T) {
	dir := t.TempDir()
	t.Chdir("/")
	program := Program{Path: filepath.Join(dir, "claude"), CacheDir: filepath.Join(dir, "cache")}
	install := func(command string) {
		write(t, program.Path, "#!/bin/sh\necho >>'"+dir+"/runs'\ncat <<EOF\nUsage\n\nOptions:\n"+
			"  -z, --zap   Takes nothing\n              --not-a-flag <x>\n  --zones <dirs...>\n      Many\n\n"+
			"Commands:\n  "+command+" [options]   New\nEOF\n")
	}
	runs := func() int {
		data, _ := os.ReadFile(filepath.Join(dir, "runs"))
		return len(data)
	}
	install("fly|soar")
	Parse([]string{"--model", "opus", "fix the bug"}, program)
	if runs() != 0 {
		t.Error("the help was read for an ordinary command line")
	}
	if !Parse([]string{"soar"}, program).Direct || Parse([]string{"swim"}, program).Direct {
		t.Error("soar should be a subcommand and swim a prompt")
	}
	got := Parse([]string{"-zc", "--zap", "hi", "--zones", "a", "b"}, program)
	if !got.Prompt || !got.Resumes || !slices.Equal(got.Lasting, []string{"--zap", "--zap", "--zones=/a", "--zones=/b"}) {
		t.Errorf("got %+v", got)
	}
	if runs() != 1 {
		t.Errorf("the help was read %d times", runs())
	}
	install("swim")
	if !Parse([]string{"swim"}, program).Direct {
		t.Error("an upgrade went unnoticed")
	}
}

func TestResume(t *testing.T) {
	dir := t.TempDir()
	const manual = "--permission-mode=default"
	for name, c := range map[string]struct {
		wake Wake
		want string
	}{
		"the last settings beat the first": {
			Wake{Flags: []string{"--model=opus", "--effort=max", "--permission-mode=auto", "--ide"}, Model: "m[1m]", Effort: "low", PermissionMode: "plan"},
			"--model=m[1m] --effort=low --permission-mode=plan --ide",
		},
		"the first stand in":      {Wake{Flags: []string{"--model=opus", "--effort=max", "--permission-mode=plan"}}, "--model=opus --effort=max --permission-mode=plan"},
		"opusplan stays":          {Wake{Flags: []string{"--model=opusplan"}, Model: "claude-sonnet-5-6"}, "--model=opusplan " + manual},
		"opusplan from settings":  {Wake{Config: Config{Model: "opusplan"}, Model: "claude-opus-5-6"}, "--model=opusplan " + manual},
		"opusplan was left":       {Wake{Flags: []string{"--model=opusplan"}, Model: "claude-haiku-5-5"}, "--model=claude-haiku-5-5 " + manual},
		"bypass stays":            {Wake{PermissionMode: bypassMode}, "--permission-mode=bypassPermissions " + allowBypass},
		"bypass was left":         {Wake{Flags: []string{"--dangerously-skip-permissions"}, PermissionMode: "plan"}, "--permission-mode=plan " + allowBypass},
		"no last mode":            {Wake{Flags: []string{"--permission-mode=bypassPermissions"}}, manual},
		"a last mode that is new": {Wake{PermissionMode: "anything"}, manual},
		"folders":                 {Wake{Flags: []string{"--add-dir=" + dir}, AddDirs: []string{dir, dir + "/gone", "."}}, manual + " --add-dir=" + dir},
		"a record that was edited": {
			Wake{Flags: []string{"-p", "--print", "hi", "--", "--resume=x", "--settings", "--bare=1", "--background", "--a b", "---", "--new"}},
			manual + " --new",
		},
	} {
		c.wake.ID = sessionID
		if got, want := strings.Join(Resume(c.wake, "/p"), " "), "--plugin-dir=/p --resume="+sessionID+" "+c.want; got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestAnyCommandLineWakesAsASessionWithoutAPrompt(t *testing.T) {
	words := rapid.SliceOf(rapid.SampledFrom(strings.Fields(
		"-p -c -cp -r -w -n -d -x - -- --model --add-dir --tools --debug --bare --bare=x --new --new=x --settings " +
			"--dangerously-skip-permissions --permission-mode --resume=x --fork-session mcp hi /tmp {} plan")))
	rapid.Check(t, func(t *rapid.T) {
		args := words.Draw(t, "args")
		first, started := Parse(args, Program{}), Parse(Start(args, "/p"), Program{})
		if !started.Direct {
			started.Lasting = append([]string(nil), started.Lasting[1:]...)
		}
		if !reflect.DeepEqual(first, started) {
			t.Fatalf("the plugin changed %+v to %+v", first, started)
		}
		for _, flags := range [][]string{first.Lasting, args} {
			woken := Parse(Resume(Wake{ID: sessionID, Flags: flags, PermissionMode: "plan"}, "/p"), Program{})
			if woken.Direct || woken.Prompt || woken.Fork || woken.Worktree || woken.ResumeID != sessionID || woken.PermissionMode != "plan" {
				t.Fatalf("%q woke as %+v", flags, woken)
			}
		}
	})
}

func BenchmarkStartPath(b *testing.B) {
	home := b.TempDir()
	write(b, home+"/.claude/settings.json", `{"language":"English","env":{"EDITOR":"vi"}}`)
	for b.Loop() {
		path, _ := Find("sh")
		c := Parse([]string{"--model", "opus", "fix the bug"}, Program{Path: path})
		env := Mark(Environ(os.Environ()))
		Endpoint(env)
		Settings(home+"/.claude", home, c)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}
