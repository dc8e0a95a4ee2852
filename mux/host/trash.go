package host

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// undoFor is how long a removed session can be brought back, if the process stays.
const undoFor = 10 * time.Minute

// Trash keeps the files of removed sessions aside for an undo.
type Trash struct {
	loop    *loop.Loop
	disk    *diskQueue
	feed    *feed
	records []store.Record // newest last
}

// Discard takes a stopped session off the list.
func (t *Trash) Discard(record store.Record, done func(error)) {
	t.disk.do(func(w *store.Window) error { return w.Discard(record.ID) }, func(err error) {
		if err == nil {
			t.records = append(t.records, record)
			t.loop.After(undoFor, func() { t.purge(record.ID) })
		}
		done(err)
	})
}

// Undo brings back the session last discarded. It reports false if there is none.
func (t *Trash) Undo(done func(store.Record, error)) bool {
	last := len(t.records) - 1
	if last < 0 {
		return false
	}
	record := t.records[last]
	t.records = t.records[:last]
	t.disk.do(func(w *store.Window) error { return w.Undiscard(record.ID) }, func(err error) { done(record, err) })
	return true
}

func (t *Trash) purge(id store.ID) {
	if at := slices.IndexFunc(t.records, func(r store.Record) bool { return r.ID == id }); at >= 0 {
		t.records = slices.Delete(t.records, at, at+1)
		t.disk.do(func(w *store.Window) error { return w.Purge(id) }, t.feed.report)
	}
}

func (t *Trash) purgeAll() {
	for len(t.records) > 0 {
		t.purge(t.records[0].ID)
	}
}
