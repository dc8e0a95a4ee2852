package store_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/parkmux/parkmux/store"
)

func fullRecord(n int) store.Record {
	at := time.Date(2026, 8, 1, 12, 0, 0, 0, time.UTC)
	return store.Record{
		Format: store.Format, ID: id(n), Reason: store.ByHand,
		Dir: "/home/me/專案/api", RepoRoot: "/home/me/專案", Branch: "retry", ConfigDir: "/home/me/.claude",
		Transcript: "/home/me/.claude/projects/-home-me-api/" + string(id(n)) + ".jsonl",
		Title:      "Fix the retry path", Name: "retry", AutoName: "fix-retry", NameTried: true,
		FirstPrompt: strings.Repeat("why? ", 30), LastPrompt: strings.Repeat("and? ", 30), Note: "check\tit\n",
		Model: "opus[1m]", Effort: "high", PermissionMode: "plan", Fast: store.On, Ultracode: store.Off,
		RewoundTo: "a-message", ShellDir: "/srv/x", AddDirs: []string{"/srv"},
		Flags: []string{"--mcp-config", "a b.json"}, Worktree: "retry", Endpoint: "example.com",
		Pinned: true, Turns: 7, ContextTokens: 90000, Goal: "g", Now: "n", Next: "x",
		LastUsed: at, LastTurn: at, StoppedAt: at, Freed: 1 << 33, PID: 42, ProcStart: 1 << 50, Socket: "/run/s",
	}
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for state, want := range map[string]string{
		"": "/home/me/.local/state/parkmux", "relative": "/home/me/.local/state/parkmux", "/state/": "/state/parkmux",
	} {
		t.Setenv("XDG_STATE_HOME", state)
		if got := must(store.DefaultDir()); got != want {
			t.Errorf("XDG_STATE_HOME=%q gives %s, want %s", state, got, want)
		}
	}
}

func TestEverythingIsPrivate(t *testing.T) {
	defer unix.Umask(unix.Umask(0))
	dir := t.TempDir()
	check(t, os.Chmod(dir, 0o777))
	s := must(store.Open(dir))
	lease, window := acquire(t, s, 1), must(s.OpenWindow())
	defer window.Close(false)
	check(t, lease.Save(record(1)))
	check(t, lease.SaveDraft(store.Draft{Text: "secret"}, store.PowerCut))
	check(t, window.Publish([]byte("x")))
	check(t, window.SaveLayout(store.Layout{Dir: "/"}))
	check(t, s.EditPrefs(func(*store.Prefs) {}))
	must(s.Install("shim", map[string]store.File{"bin/edit": {Executable: true}}))
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestOpenRefusesSomeoneElsesFolder(t *testing.T) {
	dir := "/"
	if os.Geteuid() == 0 {
		dir = t.TempDir()
		check(t, os.Chown(dir, nobody, nobody))
	}
	_, err := store.Open(dir)
	if got := wantType[*store.NotPrivateError](t, err); got.Path != dir {
		t.Errorf("the error names %s", got.Path)
	}
}

func TestSocketsFitUnderAnyStateFolder(t *testing.T) {
	short := must(os.MkdirTemp("/tmp", "s"))
	defer os.RemoveAll(short)
	t.Setenv("TMPDIR", short)
	for length := 1; length < 120; length++ {
		s := must(store.Open(filepath.Join(short, strings.Repeat("x", length))))
		dir := must(s.SocketDir())
		socket := filepath.Join(dir, strings.Repeat("s", store.SocketNameMax))
		if len(socket) >= 104 || length == 1 && filepath.Dir(dir) != s.Dir() {
			t.Fatalf("a socket would be %s", socket)
		}
		must(net.Listen("unix", socket)).Close()
		check(t, os.Remove(dir))
		check(t, os.Symlink(short, dir))
		_, err := s.SocketDir()
		_ = wantType[*store.NotPrivateError](t, err)
	}
}

func TestParseID(t *testing.T) {
	if got := must(store.ParseID(strings.ToUpper(string(id(0xabcdef12))))); got != id(0xabcdef12) || got.Short() != "abcdef1" {
		t.Errorf("got %s", got)
	}
	s := newStore(t)
	for _, text := range []string{"", "..", "abcdef1", string(id(1)) + "\n", "../" + string(id(1))[3:], "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"} {
		_, err := store.ParseID(text)
		_ = wantType[*store.InvalidError](t, err)
		_, err = s.Acquire(store.ID(text))
		_ = wantType[*store.InvalidError](t, err)
	}
}

func TestLifeOfASession(t *testing.T) {
	s, want := newStore(t), fullRecord(1)
	lease := acquire(t, s, 1)
	_, err := lease.Load()
	wantError(t, err, store.ErrNotFound)
	check(t, lease.Save(want))
	check(t, lease.SaveScreen([]byte{0, 0xff}))
	check(t, lease.SaveDraft(store.Draft{Text: "a\tb\n"}, store.PowerCut))
	_, err = s.Acquire(id(1))
	wantError(t, err, store.ErrHeld)
	wantError(t, s.Edit(id(1), func(*store.Record) {}), store.ErrHeld)
	if got := must(s.Get(id(1))); !got.Held || !reflect.DeepEqual(got.Record, want) {
		t.Fatalf("got %+v, want %+v, held", got, want)
	}
	check(t, lease.Close())
	wantError(t, lease.Save(want), store.ErrClosed)

	check(t, s.Edit(id(1), func(r *store.Record) { r.Note = "edited" }))
	if got := must(s.Get(id(1))); got.Held || got.Interrupted() || got.Note != "edited" {
		t.Fatalf("got %+v", got)
	}
	if string(must(s.Screen(id(1)))) != "\x00\xff" || must(s.Draft(id(1))).Text != "a\tb\n" {
		t.Fatal("the screen or the draft changed")
	}

	lease = acquire(t, s, 1)
	check(t, lease.SaveDraft(store.Draft{Text: ""}, store.PowerCut))
	wantAbsent(t, pathOf(s, 1, "draft"))
	check(t, lease.Remove())
	wantError(t, lease.Save(want), store.ErrClosed)
	wantError(t, s.Edit(id(1), func(*store.Record) {}), store.ErrNotFound)
	if left := must(os.ReadDir(s.Dir() + "/sessions")); len(left) > 0 {
		t.Fatalf("left behind: %v", left)
	}
}

func TestUnusedSessionLeavesNothing(t *testing.T) {
	s := newStore(t)
	lease := acquire(t, s, 1)
	check(t, lease.SaveScreen([]byte("x")))
	clearUp(s)
	if entries, problems, err := s.List(); len(entries)+len(problems) > 0 || err != nil {
		t.Fatalf("listed %v, %v, %v", entries, problems, err)
	}
	wantContent(t, pathOf(s, 1, "screen"), "x")
	check(t, lease.Close())
	wantAbsent(t, pathOf(s, 1, ""))
}

func TestLeaseOutlivesDeletedStateFolder(t *testing.T) {
	s := newStore(t)
	lease := acquire(t, s, 1)
	check(t, os.RemoveAll(s.Dir()))
	check(t, lease.Save(record(1)))
	if !must(s.Get(id(1))).Held {
		t.Fatal("the session is no longer held")
	}
}

func TestUnfitValuesAreNeitherSavedNorLoaded(t *testing.T) {
	s := newStore(t)
	for n, c := range []struct {
		field string
		spoil func(*store.Record)
	}{
		{"id", func(r *store.Record) { r.ID = id(999) }},
		{"dir", func(r *store.Record) { r.Dir = "" }},
		{"config_dir", func(r *store.Record) { r.ConfigDir = "../x" }},
		{"transcript", func(r *store.Record) { r.Transcript = "/home/me/.profile" }},
		{"transcript", func(r *store.Record) { r.Transcript = "/home/me/.jsonl" }},
		{"model", func(r *store.Record) { r.Model = "--verbose" }},
		{"effort", func(r *store.Record) { r.Effort = "-x" }},
		{"permission_mode", func(r *store.Record) { r.PermissionMode = "-x" }},
		{"add_dirs", func(r *store.Record) { r.AddDirs = []string{"-x"} }},
		{"flags", func(r *store.Record) { r.Flags = []string{"a\x00"} }},
		{"pid", func(r *store.Record) { r.PID = -1 }},
	} {
		r := fullRecord(n)
		c.spoil(&r)
		saveErr := acquire(t, s, n).Save(r)
		write(t, pathOf(s, n, "record.json"), string(must(json.Marshal(r))))
		_, loadErr := s.Get(id(n))
		for _, err := range []error{saveErr, loadErr} {
			if got := wantType[*store.InvalidError](t, err); got.Field != c.field {
				t.Errorf("got %v, want an invalid %s", got, c.field)
			}
		}
	}
}

func TestLongPromptsAreClipped(t *testing.T) {
	s, r := newStore(t), record(1)
	r.LastPrompt = strings.Repeat("字", 1<<20)
	park(t, s, r)
	if got := must(s.Get(id(1))).LastPrompt; len(got) != 1998 || !utf8.ValidString(got) {
		t.Fatalf("kept %d bytes", len(got))
	}
}

func TestDamagedRecordIsSetAsideWhole(t *testing.T) {
	for _, content := range []string{"", `{"format":1,"id":`, "null", "[]", "\x00\x00", `{"format":1,"turns":"x"}`} {
		s := newStore(t)
		park(t, s, record(1))
		write(t, pathOf(s, 2, "record.json"), content)
		write(t, pathOf(s, 2, "draft"), "precious")
		entries, problems, err := s.List()
		if err != nil || len(entries) != 1 || len(problems) != 1 || problems[0].Kind != store.Damaged || problems[0].ID != id(2) {
			t.Fatalf("%q: listed %v, %v, %v", content, entries, problems, err)
		}
		if before := must(s.Problems()); len(before) != 1 || before[0].SetAside || before[0].Path != pathOf(s, 2, "record.json") {
			t.Fatalf("reported %v before the clean-up", before)
		}
		clearUp(s)
		wantAbsent(t, pathOf(s, 2, ""))
		later := must(s.Problems())
		if len(later) != 1 || !later[0].SetAside || later[0].ID != id(2) || later[0].Err.Error() != problems[0].Err.Error() {
			t.Fatalf("reported %v later, %v at first", later, problems)
		}
		wantContent(t, later[0].Path, content)
		wantContent(t, filepath.Dir(later[0].Path)+"/draft", "precious")
	}
}

func TestDamagedRecordIsNeverOverwritten(t *testing.T) {
	s := newStore(t)
	write(t, pathOf(s, 1, "record.json"), "before the lease")
	lease := acquire(t, s, 1)
	write(t, pathOf(s, 1, "record.json"), "under the lease")
	clearUp(s)
	wantContent(t, pathOf(s, 1, "record.json"), "under the lease")
	check(t, lease.Save(record(1)))
	kept := map[string]bool{}
	for _, p := range must(s.Problems()) {
		kept[string(must(os.ReadFile(p.Path)))] = true
	}
	if !kept["before the lease"] || !kept["under the lease"] {
		t.Fatalf("kept %v", kept)
	}
}

func TestNewerAndUnreadableRecordsAreLeftAlone(t *testing.T) {
	for kind, name := range map[store.ProblemKind]string{store.Newer: "record.json", store.Unreadable: "record.json/inner"} {
		const content = `{"dir":{"now":"an object"},"format":2}`
		s := newStore(t)
		lease := acquire(t, s, 1)
		write(t, pathOf(s, 1, name), content)
		errs := []error{lease.Save(record(1)), lease.Remove()}
		check(t, lease.Close())
		_, acquireErr := s.Acquire(id(1))
		errs = append(errs, acquireErr, s.Edit(id(1), func(*store.Record) {}), &must(s.Problems())[0])
		for i, err := range errs {
			if p := wantType[*store.Problem](t, err); p.Kind != kind || p.ID != id(1) {
				t.Errorf("call %d: got %+v, want kind %d", i, p, kind)
			}
		}
		wantContent(t, pathOf(s, 1, name), content)
	}
}

func TestRecordSavedByAnEditorLoads(t *testing.T) {
	s := newStore(t)
	write(t, pathOf(s, 1, "record.json"), fmt.Sprintf("\ufeff{\r\n\"format\": 1, \"id\": %q, \"dir\": \"/\"\r\n}\r\n", id(1)))
	write(t, s.Dir()+"/sessions/.DS_Store", "")
	if entries, problems, err := s.List(); len(entries) != 1 || len(problems) > 0 || err != nil {
		t.Fatalf("listed %v, %v, %v", entries, problems, err)
	}
}

func BenchmarkList(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := newStore(b)
			for n := range size {
				write(b, pathOf(s, n, "record.json"), string(must(json.Marshal(fullRecord(n)))))
				write(b, pathOf(s, n, "lock"), "")
			}
			for b.Loop() {
				if entries, _, _ := s.List(); len(entries) != size {
					b.Fatalf("listed %d", len(entries))
				}
			}
		})
	}
}

func BenchmarkSave(b *testing.B) {
	lease, r := acquire(b, newStore(b), 1), fullRecord(1)
	for b.Loop() {
		check(b, lease.Save(r))
	}
}
