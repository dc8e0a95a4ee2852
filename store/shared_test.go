package store_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parkmux/parkmux/store"
)

func TestWatcherNamesWhatChanged(t *testing.T) {
	s := newStore(t)
	park(t, s, record(9))
	w := must(s.Watch())
	only := func(n int) func(store.Change) bool {
		return func(c store.Change) bool {
			if c.All || slices.Contains(c.Sessions, id(9)) {
				t.Errorf("got %+v", c)
			}
			return slices.Contains(c.Sessions, id(n))
		}
	}
	child := command(t, s, "host")
	startReady(t, child)
	defer kill(t, child)
	awaitChange(t, w, only(1))
	park(t, s, record(2))
	awaitChange(t, w, only(2))
	check(t, acquire(t, s, 3).Remove())
	awaitChange(t, w, only(3))
	check(t, s.EditPrefs(func(*store.Prefs) {}))
	awaitChange(t, w, func(c store.Change) bool { return c.Prefs })
	check(t, must(s.OpenWindow()).Close(false))
	awaitChange(t, w, func(c store.Change) bool { return c.Windows })
	check(t, w.Close())
	for range w.Changes() { // It ends once the channel is closed.
	}
}

func TestWatcherThatFallsBehindIsToldToReadAll(t *testing.T) {
	s := newStore(t)
	w := must(s.Watch())
	defer w.Close()
	for n := range 400 {
		check(t, must(s.Acquire(id(n))).Remove())
	}
	awaitChange(t, w, func(c store.Change) bool { return c.All && c.Cards && len(c.Sessions) == 0 })
	if size := must(os.Stat(s.Dir() + "/journal")).Size(); size > 10<<10 {
		t.Errorf("the journal has %d bytes", size)
	}
}

func TestWatcherOutlivesADeletedJournal(t *testing.T) {
	s := newStore(t)
	w := must(s.Watch())
	defer w.Close()
	check(t, os.Remove(s.Dir()+"/journal"))
	awaitChange(t, w, func(c store.Change) bool { return c.All })
	park(t, s, record(1))
	awaitChange(t, w, func(c store.Change) bool { return c.All || slices.Contains(c.Sessions, id(1)) })
}

func TestOpeningWindowsAreNeverTakenForDead(t *testing.T) {
	s := newStore(t)
	keepDoing(t, func() { clearUp(s) })
	for range 100 {
		w := must(s.OpenWindow())
		if got := must(s.Statuses()); len(got) != 1 || got[0].Window != w.ID() {
			t.Fatalf("got %v", got)
		}
		check(t, w.Close(false))
		wantError(t, w.Publish(nil), store.ErrClosed)
	}
}

func TestLayoutsAreKeptPerFolderNewestFirst(t *testing.T) {
	s := newStore(t)
	save := func(dir string, n int) *store.Window {
		w := must(s.OpenWindow())
		check(t, w.SaveLayout(store.Layout{Dir: dir, SavedAt: time.Unix(int64(n), 0), Body: must(json.Marshal(n))}))
		return w
	}
	check(t, save("/other", 1).Close(true))
	defer save("/here", 1).Close(false)
	for n := 2; n <= 9; n++ {
		check(t, save("/here", n).Close(n < 9))
	}
	var got string
	for _, l := range must(s.Layouts("/here")) {
		if got += string(l.Body); l.Alive {
			got += " alive"
		}
	}
	if got != "876541 alive" {
		t.Errorf("got %q", got)
	}
	check(t, s.RemoveLayout(must(s.Layouts("/other"))[0].Window))
	if left := must(s.Layouts("/other")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	_ = wantType[*store.InvalidError](t, s.RemoveLayout("../prefs"))
}

func TestPrefsThatCannotBeRead(t *testing.T) {
	s := newStore(t)
	hide := func(p *store.Prefs) { p.SidebarHidden = true }
	write(t, s.Dir()+"/prefs.json", `{"format":2}`)
	if p := wantType[*store.Problem](t, s.EditPrefs(hide)); p.Kind != store.Newer || p.Format != 2 {
		t.Fatalf("got %+v", p)
	}
	write(t, s.Dir()+"/prefs.json", "{")
	check(t, s.EditPrefs(hide))
	if !must(s.Prefs()).SidebarHidden {
		t.Fatal("the edit was lost")
	}
	wantContent(t, must(s.Problems())[0].Path, "{")
}

func TestInstall(t *testing.T) {
	s := newStore(t)
	files := map[string]store.File{"bin/hello": {Data: []byte("#!/bin/sh\necho hello"), Executable: true}, ".meta/a": {}}
	var dirs [8]string
	var wg sync.WaitGroup
	for i := range dirs {
		wg.Go(func() { dirs[i] = must(s.Install("shim", files)) })
	}
	wg.Wait()
	if len(slices.Compact(slices.Clone(dirs[:]))) != 1 || string(must(exec.Command(dirs[0]+"/bin/hello").Output())) != "hello\n" {
		t.Fatalf("installed %v", dirs)
	}
	check(t, os.Truncate(dirs[0]+"/bin/hello", 0)) // as a power cut may leave it
	wantContent(t, must(s.Install("shim", files))+"/bin/hello", "#!/bin/sh\necho hello")
	files[".meta/a"] = store.File{Data: []byte("changed")}
	wantContent(t, must(s.Install("shim", files))+"/.meta/a", "changed")
	wantContent(t, dirs[0]+"/.meta/a", "")
	_, err := s.Install("shim", map[string]store.File{"../out": {}})
	_ = wantType[*store.InvalidError](t, err)
}
