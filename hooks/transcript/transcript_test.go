package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func user(text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`{"type":"user","message":{"content":%s}}`, strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(quoted)))
}

func reply(id, text string) string {
	return fmt.Sprintf(`{"message":{"model":"m-1","content":[{"type":"text","text":%q}]},"type":"assistant","uuid":%q}`, text, id)
}

func call(name, input string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":"call","message":{"content":[{"type":"tool_use","name":%q,"input":%s}]}}`, name, input)
}

func result(text, details string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","content":%q}]},"toolUseResult":%s}`, text, details)
}

func output(text string) string { return user(commandOutputTag + text + "</local-command-stdout>") }

func save(t testing.TB, rows ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTyped(t *testing.T) {
	for prompt, want := range map[string]bool{
		"fix it": true, "/etc/hosts is wrong": true, "<div>why?</div>": true, "修好它": true, "<": true,
		" ": false, "/park later": false, "/parkmux:save": false, "<task-notification>\n": false,
		`<teammate-message id="a">`: false, "[Request interrupted by user]": false, "<<autonomous-loop>>": false,
	} {
		if Typed(prompt) != want {
			t.Errorf("Typed(%q) = %v", prompt, !want)
		}
	}
}

func TestScan(t *testing.T) {
	const recap = `{"type":"system","subtype":"away_summary","content":"Half done. (disable recaps in /config)"}`
	named := func(id string) string { return `{"attachment":{"type":"model","identity":{"modelId":"` + id + `"}}}` }
	base := Facts{Model: "m-1", LastPrompt: "hi", LastTurn: Turn{ID: "a"}}
	for name, c := range map[string]struct {
		rows []string
		edit func(*Facts)
	}{
		"rows that do not count": {[]string{
			"not json", "", `{"type":"user","isSidechain":true,"message":{"content":"sub"}}`,
			`{"type":"assistant","isSidechain":true,"uuid":"s"}`, `{"type":"assistant","uuid":"e","message":{"model":"<synthetic>"}}`,
			`{"type":"user","isCompactSummary":true,"message":{"content":"summary"}}`, result(reply("x", "y"), `"text"`),
			`{"type":"user","origin":{"kind":"peer"},"message":{"content":"peer"}}`, `{"type":"user","message":{"content":"cut`,
		}, func(*Facts) {}},
		"a huge last row": {[]string{result(strings.Repeat("x", 2*tailSize), "{}")}, func(f *Facts) { f.LastPrompt = "" }},
		"a fresh recap":   {[]string{recap}, func(f *Facts) { f.Recap, f.RecapFresh = "Half done.", true }},
		"a stale recap":   {[]string{recap, reply("a", "")}, func(f *Facts) { f.Recap = "Half done." }},
		"a provider's id": {[]string{named("us.m-1[1m]")}, func(f *Facts) { f.Model = "us.m-1[1m]" }},
		"an older id":     {[]string{named("m-0[1m]")}, func(*Facts) {}},
		"/model":          {[]string{output("Set model to `Opus 5.6 (1M context)` with `high` effort")}, func(f *Facts) { f.Model, f.Effort = "opus[1m]", "high" }},
		"/model opusplan": {[]string{output("Set model to `Opus in plan mode, else Sonnet`")}, func(f *Facts) { f.Model = "opusplan" }},
		"/model with an id": {[]string{
			user("<command-name>/model</command-name><command-args>claude-opus-4-1</command-args>"), output("Set model to `Opus 4.1`"),
		}, func(f *Facts) { f.Model = "claude-opus-4-1" }},
		"/model, replied": {[]string{output("Set model to `Opus 5.6`"), reply("a", "")}, func(*Facts) {}},
		"/add-dir": {[]string{
			output("Added /old as a working directory"),
			`{"attachment":{"type":"environment","snapshot":{"additionalWorkingDirectories":["/a"]}}}`,
			output("Added \x1b[1m/b c\x1b[22m as a working directory for this session"),
		}, func(f *Facts) { f.AddDirs = []string{"/a", "/b c"} }},
		"a worktree that was left": {[]string{
			`{"type":"worktree-state","worktreeSession":{"worktreePath":"/w"}}`, `{"type":"worktree-state","worktreeSession":null}`,
		}, func(*Facts) {}},
		"a row saved by hand": {[]string{`{"type": "custom-title", "customTitle": "mine"}` + "\r"}, func(f *Facts) { f.CustomTitle = "mine" }},
	} {
		want := base
		want.Worked = true
		c.edit(&want)
		got, err := Scan(save(t, append([]string{"\ufeff" + user("hi"), reply("a", "hello")}, c.rows...)...))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", name, err, got, want)
		}
	}
}

func TestTimers(t *testing.T) {
	repeating := result("", `{"id":"t","humanSchedule":"Every minute","recurring":true}`)
	single := result("", `{"id":"t","humanSchedule":"At nine"}`)
	fire := func(cron string) string {
		return `{"type":"system","subtype":"scheduled_task_fire","taskId":"t","cron":"` + cron + `"}`
	}
	wakeup := func(in time.Duration) string {
		return result("", fmt.Sprintf(`{"scheduledFor":%d}`, time.Now().Add(in).UnixMilli()))
	}
	for i, c := range []struct {
		rows []string
		want bool
	}{
		{[]string{repeating}, true}, {[]string{single}, true}, {[]string{fire("* * * * *")}, true},
		{[]string{wakeup(time.Hour)}, true}, {[]string{wakeup(-time.Hour)}, false},
		{[]string{single, fire("0 9 2 1 *")}, false},
		{[]string{repeating, fire("* * * * *"), call("CronDelete", `{"id":"t"}`)}, false},
	} {
		if facts, _ := Scan(save(t, append(c.rows, reply("a", ""))...)); facts.Timers != c.want {
			t.Errorf("case %d: Timers = %v", i, facts.Timers)
		}
	}
}

func TestDigestHoldsOnlyPromptsTextAndFileNames(t *testing.T) {
	edit := call("Edit", `{"file_path":"/a.go","new_string":"secret"}`)
	path := save(t, user("<task-notification>secret"), user("fix it"), edit, result("secret", "{}"), edit,
		call("Bash", `{"command":"secret"}`), user("<bash-input>secret</bash-input>"), output("secret"),
		`{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"secret"},{"type":"text","text":"Done."}]}}`)
	if got, err := Digest(path); err != nil || got != "User: fix it\nFile: /a.go\nClaude: Done." {
		t.Errorf("got %q, %v", got, err)
	}
	if got, _ := FirstPrompt(path); got != "fix it" {
		t.Errorf("FirstPrompt = %q", got)
	}
	if got, _ := Conversation(path, 8); !slices.Equal(got, []Message{{Role: Command, Text: "ret"}, {Role: Assistant, Text: "Done."}}) {
		t.Errorf("Conversation = %v", got)
	}
	got, _ := Digest(save(t, user("old"), reply("a", strings.Repeat("字", digestLength)), user("new")))
	if utf8.RuneCountInString(got) != digestLength || !strings.HasSuffix(got, "字\nUser: new") || !utf8.ValidString(got) {
		t.Errorf("a long digest has %d characters", utf8.RuneCountInString(got))
	}
}

func TestRowsAreReadWholeInBothDirections(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t")
	rapid.Check(t, func(t *rapid.T) {
		var rows []string
		for i, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 9, chunkSize - 2, chunkSize - 1, chunkSize, 2 * chunkSize}), 1, 6).Draw(t, "sizes") {
			rows = append(rows, strings.Repeat(string(rune('a'+i)), size))
		}
		rows = append(rows, "end")
		if err := os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		f, _ := open(path)
		defer f.Close()
		var back, forth []string
		_ = f.backward(f.size, func(line []byte, _ int64) bool { back = slices.Insert(back, 0, string(line)); return true })
		_ = f.forward(f.size, func(line []byte) bool { forth = append(forth, strings.TrimSpace(string(line))); return true })
		if !slices.Equal(back, rows) || !slices.Equal(forth, rows) {
			t.Fatalf("%d rows read as %d backwards and %d forwards", len(rows), len(back), len(forth))
		}
	})
}

func TestFind(t *testing.T) {
	config := t.TempDir()
	want := filepath.Join(config, "projects", "p", "abc.jsonl")
	if err := errors.Join(os.MkdirAll(filepath.Dir(want), 0o700), os.WriteFile(want, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if got, err := Find(config, "abc"); got != want {
		t.Errorf("got %q, %v", got, err)
	}
	for _, id := range []string{"other", "../p/abc"} {
		if _, err := Find(config, id); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", id, err)
		}
	}
}

// sized returns a transcript that ends in 4 MB of turns. The rest is a hole.
func sized(t testing.TB, megabytes int64) string {
	code := strings.Repeat("\tif err := do(\"this\"); err != nil {\n", 200)
	turn := strings.Join([]string{"", user("go on"), call("Read", `{"file_path":"/a.go"}`), result(code, "{}"), reply("a", code[:300])}, "\n")
	tail := strings.Repeat(turn, 4<<20/len(turn))
	path := save(t, user("first"), "")
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_, err = f.WriteAt([]byte(tail), megabytes<<20-int64(len(tail)))
	}
	if err := errors.Join(err, f.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAHugeTranscriptCostsNoMoreThanASmallOne(t *testing.T) {
	read := func(megabytes int64) (string, uint64) {
		path := sized(t, megabytes)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		facts, _ := Scan(path)
		digest, _ := Digest(path)
		first, _ := FirstPrompt(path)
		runtime.ReadMemStats(&after)
		return first + facts.LastPrompt + digest, after.TotalAlloc - before.TotalAlloc
	}
	small, smallCost := read(5)
	huge, hugeCost := read(500)
	if small != huge || !strings.HasPrefix(huge, "firstgo on") || hugeCost > smallCost*11/10 {
		t.Errorf("5 MB took %d bytes and 500 MB %d; the same result: %v", smallCost, hugeCost, small == huge)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, megabytes := range []int64{5, 500} {
		path := sized(b, megabytes)
		b.Run(fmt.Sprintf("Scan/%dMB", megabytes), func(b *testing.B) {
			for b.Loop() {
				_, _ = Scan(path)
			}
		})
		b.Run(fmt.Sprintf("Digest/%dMB", megabytes), func(b *testing.B) {
			for b.Loop() {
				_, _ = Digest(path)
			}
		})
	}
}
