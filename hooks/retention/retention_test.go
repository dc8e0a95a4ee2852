package retention

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/store"
)

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

const text = `{"type":"user","message":{"content":"hunter2"}}` + "\n"

// parked returns a stopped session whose transcript has a copy.
func parked(t *testing.T) (*store.Store, *store.Lease, store.Record) {
	dir := t.TempDir()
	st, err := store.Open(filepath.Join(dir, "store"))
	must(t, err)
	r := store.Record{ID: "ab12cd34-0000-4000-8000-000000000001", Dir: dir, ConfigDir: filepath.Join(dir, "config"), StoppedAt: time.Now(), LastPrompt: "hunter2"}
	r.Transcript = filepath.Join(r.ConfigDir, "projects", "app", string(r.ID)+".jsonl")
	must(t, errors.Join(os.MkdirAll(filepath.Dir(r.Transcript), 0o700), os.WriteFile(r.Transcript, []byte(text), 0o600)))
	lease, err := st.Acquire(r.ID)
	must(t, err)
	t.Cleanup(func() { _ = lease.Close() })
	r.TranscriptStamp = Stamp(r.Transcript)
	must(t, errors.Join(lease.Save(r), Keep(st, r)))
	return st, lease, r
}

func TestJudge(t *testing.T) {
	removeAt := func(age time.Duration, settings string) func(store.Record) error {
		return func(r store.Record) error {
			return errors.Join(os.WriteFile(filepath.Join(r.ConfigDir, "settings.json"), []byte(settings), 0o600),
				os.Chtimes(r.Transcript, time.Time{}, time.Now().Add(-age)), os.Remove(r.Transcript))
		}
	}
	for name, c := range map[string]struct {
		change func(store.Record) error
		want   Fate
	}{
		"nothing":           {func(store.Record) error { return nil }, Intact},
		"a run of a script": {func(r store.Record) error { return os.WriteFile(r.Transcript, []byte(text+text), 0o600) }, Grown},
		"an edit in place": {func(r store.Record) error {
			return errors.Join(os.WriteFile(r.Transcript, []byte(strings.Replace(text, "hunter2", "XXXXXXX", 1)), 0o600),
				os.Chtimes(r.Transcript, time.Time{}, time.Now().Add(time.Second)))
		}, Rewritten},
		"deleted today": {removeAt(0, "{}"), Deleted},
		"deleted while older ones stay": {func(r store.Record) error {
			older := filepath.Join(filepath.Dir(r.Transcript), "older.jsonl")
			return errors.Join(os.WriteFile(older, nil, 0o600), os.Chtimes(older, time.Time{}, time.Now().Add(-9*day)), removeAt(8*day, "{}")(r))
		}, Deleted},
		"perhaps cleaned up under other settings": {removeAt(8*day, "{}"), Unclear},
		"its projects are on a disk that is away": {func(r store.Record) error {
			projects := filepath.Join(r.ConfigDir, "projects")
			return errors.Join(os.RemoveAll(projects), os.Symlink("/no/such/disk", projects))
		}, Unclear},
		"cleaned up":                           {removeAt(31*day, "{}"), Aged},
		"cleaned up early, as the user chose":  {removeAt(3*day, `{"cleanupPeriodDays":2}`), Aged},
		"old, but younger than the user chose": {removeAt(40*day, `{"cleanupPeriodDays":365}`), Unclear},
		"cleaned up by policy": {func(r store.Record) error {
			return errors.Join(os.WriteFile(filepath.Join(r.ConfigDir, "remote-settings.json"), []byte(`{"cleanupPeriodDays":7}`), 0o600), removeAt(40*day, "{}")(r))
		}, Deleted},
		"put in the trash": {func(r store.Record) error { return os.Rename(r.Transcript, filepath.Join(r.Dir, "trash")) }, Unclear},
		"its disk is away": {func(r store.Record) error { return os.RemoveAll(r.ConfigDir) }, Unclear},
		"moved to another project": {func(r store.Record) error {
			return os.Rename(filepath.Dir(r.Transcript), filepath.Dir(r.Transcript)+"-2")
		}, Moved},
	} {
		t.Run(name, func(t *testing.T) {
			st, _, r := parked(t)
			must(t, c.change(r))

			followed, fate, err := Follow(st, r)
			must(t, err)
			kept, _ := os.ReadFile(st.KeptPath(r.ID))
			gone := !strings.Contains(string(kept)+followed.LastPrompt, "hunter2")
			if fate != c.want || gone != (fate == Deleted || fate == Rewritten) {
				t.Errorf("the fate is %d, not %d, and the text is gone: %t", fate, c.want, gone)
			}
			if due := Due(st, followed); due != Intact {
				t.Errorf("%d is still due", due)
			}
		})
	}
}

func TestAWakeFollowsTheSidecarAndIsNoRewriteItself(t *testing.T) {
	st, lease, r := parked(t)
	sidecar := strings.TrimSuffix(r.Transcript, ".jsonl")
	redacted, deleted := filepath.Join(sidecar, "redacted"), filepath.Join(sidecar, "deleted")
	must(t, errors.Join(os.Mkdir(sidecar, 0o700), os.WriteFile(redacted, []byte(text), 0o600), os.WriteFile(deleted, []byte(text), 0o600), Keep(st, r)))
	must(t, errors.Join(os.Remove(redacted), os.WriteFile(redacted, nil, 0o600), os.Remove(deleted)))
	must(t, os.Chtimes(r.Transcript, time.Time{}, time.Now().Add(-2*day)))
	r.TranscriptStamp = Stamp(r.Transcript)
	must(t, errors.Join(lease.Save(r), Restore(st, lease, &r)))

	stored, err := lease.Load()
	must(t, err)
	kept, _ := os.ReadFile(filepath.Join(filepath.Dir(st.KeptPath(r.ID)), "sidecar", "redacted"))
	if _, err := os.Stat(deleted); err == nil || len(kept) > 0 || Due(st, stored) != Intact {
		t.Errorf("the deleted file gives %v, the copy holds %q, and %d is due", err, kept, Due(st, stored))
	}
}
