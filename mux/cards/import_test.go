package cards

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/store"
)

func TestImport(t *testing.T) {
	f := setUp(t)
	job, start := f.turn(1, "hi"), time.Now().Add(-time.Hour)
	minute := func(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }
	list := func(parkedAt, writtenAt int, more string) {
		path := foreign.ParkedPath(f.Box.Home)
		f.WriteFile(path, fmt.Sprintf(`[{"id":%q,"dir":%q,"title":"A\nB","goal":"G","model":"opus","parkedAt":%d}%s]`,
			job.ID, f.Dir, minute(parkedAt).UnixMilli(), more))
		if err := os.Chtimes(path, time.Time{}, minute(writtenAt)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when string, want int) {
		t.Helper()
		var total atomic.Int64
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				n, err := Import(f.store, f.Box.Home)
				if total.Add(int64(n)); err != nil {
					t.Errorf("%s: %v", when, err)
				}
			})
		}
		if wg.Wait(); total.Load() != int64(want) {
			t.Errorf("%s: imported %d, want %d", when, total.Load(), want)
		}
	}
	expect("no list", 0)
	list(0, 1, "")
	expect("a list", 1)
	r, err := f.store.Get(job.ID)
	if err != nil || r.Live || r.Reason != store.Imported || r.Title != "A B" || r.Goal != "G" || r.Model != "opus" ||
		r.Transcript != job.Transcript || r.PermissionMode != "plan" {
		t.Errorf("got %+v, %v", r, err)
	}

	lease, err := f.store.Acquire(job.ID)
	if err != nil || lease.Remove() != nil {
		t.Fatal("cannot remove the record", err)
	}
	expect("removed", 0)
	list(0, 2, "")
	expect("the list was written again", 0)
	list(3, 4, "")
	expect("parked anew", 1)

	f.WriteFile(job.Transcript, fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"content":[{"type":"text","text":"Done."}]}}`+"\n",
		minute(6).Format(time.RFC3339)))
	list(8, 9, "")
	expect("resumed without parkmux, then parked anew", 1)

	entry := func(id store.ID) string {
		return fmt.Sprintf(`,{"id":%q,"dir":"/gone","parkedAt":%d}`, id, start.UnixMilli())
	}
	list(8, 10, entry("../x")+entry(sessionID(2)))
	n, err := Import(f.store, f.Box.Home)
	if _, named := errors.AsType[*foreign.Error](err); n != 1 || !named {
		t.Errorf("with a bad entry: %d, %v", n, err)
	}
	expect("the bad entry was reported", 0)
}
