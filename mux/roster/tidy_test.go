package roster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

const (
	parkedID      store.ID = "00000001-0000-4000-8000-000000000000"
	interruptedID store.ID = "00000002-0000-4000-8000-000000000000"
	resumedID     store.ID = "00000003-0000-4000-8000-000000000000"
	draftedID     store.ID = "00000004-0000-4000-8000-000000000000"
	outsideID     store.ID = "00000005-0000-4000-8000-000000000000"
	damagedID     store.ID = "00000006-0000-4000-8000-000000000000"
	emptyID       store.ID = "00000007-0000-4000-8000-000000000000"
	onlyDraftID   store.ID = "00000008-0000-4000-8000-000000000000"
)

// fixture is a store in a throwaway home.
type fixture struct {
	*testing.T
	home  string
	store *store.Store
}

func newFixture(t *testing.T) fixture {
	f := fixture{T: t, home: t.TempDir()}
	t.Setenv("HOME", f.home)
	t.Setenv("CLAUDE_CONFIG_DIR", f.home+"/.claude")
	var err error
	f.store, err = store.Open(f.home + "/state")
	f.check(err)
	return f
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) write(name, content string) string {
	path := filepath.Join(f.home, name)
	f.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	return path
}

func (f fixture) save(r store.Record, draft string) {
	lease, err := f.store.Acquire(r.ID)
	f.check(err)
	r.Dir = f.home
	f.check(errors.Join(lease.Save(r), lease.SaveDraft(store.Draft{Text: draft}, store.PowerCut), lease.Close()))
}

// saveResumed stores a session whose transcript has a turn from after its park.
func (f fixture) saveResumed(id store.ID, draft string) {
	reply := fmt.Sprintf(`{"type":"assistant","uuid":"u","timestamp":%q,"message":{"role":"assistant","model":"m","content":[{"type":"text","text":"hi"}]}}`,
		time.Now().UTC().Format(time.RFC3339))
	f.save(store.Record{ID: id, StoppedAt: time.Now().Add(-time.Hour), Transcript: f.write(string(id)+".jsonl", reply+"\n")}, draft)
}

// runOutside registers a child process as a Claude Code that has the session open.
func (f fixture) runOutside(id store.ID) {
	child := exec.CommandContext(f.Context(), "cat")
	child.Env = []string{"HOME=" + f.home}
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	f.check(errors.Join(inErr, outErr, child.Start()))
	f.Cleanup(func() { _ = child.Wait() }) // The context has killed it.
	// Its environment can be read for sure only once it runs.
	_, inErr = in.Write([]byte{0})
	_, outErr = out.Read([]byte{0})
	process, err := procmem.Find(child.Process.Pid)
	f.check(errors.Join(inErr, outErr, err))
	entry, err := json.Marshal(state.Entry{
		PID: process.PID, ProcStart: strconv.FormatUint(process.StartTicks(), 10), StartedAt: time.Now().UnixMilli(),
		SessionID: string(id), Dir: f.home, Kind: "interactive", Entrypoint: "cli", Status: "idle",
	})
	f.check(err)
	f.write(fmt.Sprintf(".claude/sessions/%d.json", process.PID), string(entry))
}

// clutter stores one of everything that clean-up removes, and of what it must keep.
func (f fixture) clutter() {
	f.save(store.Record{ID: parkedID}, "")
	f.save(store.Record{ID: interruptedID, Live: true}, "")
	f.saveResumed(resumedID, "")
	f.saveResumed(draftedID, "unsent")
	f.save(store.Record{ID: outsideID}, "")
	f.runOutside(outsideID)
	f.write("state/sessions/"+string(damagedID)+"/record.json", "{")
	f.write("state/sessions/"+string(emptyID)+"/lock", "")
	f.write("state/sessions/"+string(onlyDraftID)+"/draft", "unsent")
	f.write("state/sessions/.removed-0/screen", "")
	f.write("state/windows/0123456789/lock", "")
	f.write("state/prefs.json", "{")
}

type fileState struct {
	content  string
	modified int64
}

func (f fixture) files() map[string]fileState {
	files := map[string]fileState{}
	f.check(filepath.WalkDir(f.store.Dir(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(path) // A folder has none.
		files[path] = fileState{string(content), info.ModTime().UnixNano()}
		return nil
	}))
	return files
}

// expectNoChange backdates the state folder first, so that a coarse clock hides no write.
func (f fixture) expectNoChange(during func()) {
	f.Helper()
	for path := range f.files() {
		f.check(os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
	}
	before := f.files()
	during()
	if after := f.files(); !maps.Equal(before, after) {
		f.Errorf("the state folder was\n%v\nand is\n%v", before, after)
	}
}

func (f fixture) update(r *Reader, change store.Change) Snapshot {
	f.Helper()
	snapshot, err := r.Update(change)
	f.check(err)
	return snapshot
}

func (f fixture) read() Snapshot { return f.update(&Reader{Store: f.store}, store.Change{}) }

func (f fixture) expectStates(s Snapshot, want map[store.ID]policy.State) {
	f.Helper()
	got := map[store.ID]policy.State{}
	for _, row := range slices.Concat(s.Live, s.Stopped) {
		got[row.Record.ID] = row.State
	}
	if !maps.Equal(got, want) {
		f.Errorf("listed %v, want %v", got, want)
	}
}

func (f fixture) expectNames(dir string, want ...store.ID) {
	f.Helper()
	files, err := os.ReadDir(filepath.Join(f.store.Dir(), dir))
	f.check(err)
	if !slices.EqualFunc(files, want, func(file fs.DirEntry, id store.ID) bool { return file.Name() == string(id) }) {
		f.Errorf("%s holds %v, want %v", dir, files, want)
	}
}

var clutterListed = map[store.ID]policy.State{
	parkedID: policy.Parked, interruptedID: policy.Interrupted, draftedID: policy.Parked, outsideID: policy.Idle,
}

func TestListingChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.clutter()
	f.expectNoChange(func() {
		reader := &Reader{Store: f.store}
		first := f.update(reader, store.Change{})
		if len(first.Problems) != 1 || first.Problems[0].ID != damagedID {
			t.Errorf("reported %v", first.Problems)
		}
		again := f.update(reader, store.Change{Sessions: []store.ID{resumedID, outsideID, damagedID, emptyID}})
		for _, snapshot := range []Snapshot{first, again} {
			if f.expectStates(snapshot, clutterListed); !snapshot.TidyDue() || len(snapshot.Windows) > 0 {
				t.Errorf("due: %t, windows: %v", snapshot.TidyDue(), snapshot.Windows)
			}
		}
		Holder(f.store, store.Record{ID: parkedID}, procmem.Process{})
		if problems, err := f.store.Problems(); err != nil || len(problems) != 2 {
			t.Errorf("check would report %v, %v", problems, err)
		}
	})
}

func TestTidyRemovesOnlyWhatTheListingHid(t *testing.T) {
	f := newFixture(t)
	f.clutter()
	reader := &Reader{Store: f.store}
	found := f.update(reader, store.Change{})
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { Tidy(f.store, found) })
	}
	wg.Wait()
	f.expectNames("sessions", parkedID, interruptedID, draftedID, onlyDraftID)
	f.expectNames("windows")
	if aside, _ := filepath.Glob(f.store.Dir() + "/damaged/*/record.json"); len(aside) != 1 {
		t.Errorf("set aside %v", aside)
	}
	for _, after := range []Snapshot{f.read(), f.update(reader, store.Change{Sessions: []store.ID{resumedID, outsideID}})} {
		if f.expectStates(after, clutterListed); after.TidyDue() {
			t.Errorf("still due: %+v", after.cleanup)
		}
		f.expectNoChange(func() { Tidy(f.store, after) })
	}
}

func TestTidyKeepsWhatCameIntoUseAfterTheListing(t *testing.T) {
	f := newFixture(t)
	for _, id := range []store.ID{parkedID, resumedID, draftedID} {
		f.saveResumed(id, "")
	}
	f.write("state/sessions/"+string(damagedID)+"/record.json", "{")
	f.write("state/sessions/"+string(emptyID)+"/lock", "")
	found := f.read()
	f.expectStates(found, nil)

	f.save(store.Record{ID: parkedID, StoppedAt: time.Now()}, "")
	f.write("state/sessions/"+string(draftedID)+"/draft", "unsent")
	f.save(store.Record{ID: damagedID}, "")
	for _, id := range []store.ID{resumedID, emptyID} {
		lease, err := f.store.Acquire(id)
		f.check(err)
		defer lease.Close()
	}
	f.expectNoChange(func() { Tidy(f.store, found) })
}

func TestReaderNoticesAKilledWindowWithNoCleanUp(t *testing.T) {
	f := newFixture(t)
	lease, err := f.store.Acquire(interruptedID)
	f.check(err)
	f.check(lease.Save(store.Record{Dir: f.home, Live: true}))
	reader := &Reader{Store: f.store}
	f.expectStates(f.update(reader, store.Change{}), map[store.ID]policy.State{interruptedID: policy.Unknown})

	// A kill leaves both locks free, and the reader is told of neither.
	f.check(lease.Close())
	f.write("state/windows/0123456789/lock", "")
	f.expectStates(f.update(reader, store.Change{}), map[store.ID]policy.State{interruptedID: policy.Interrupted})
}

func TestWhatAKilledWindowLeftIsStoppedOnceItsSessionHasEnded(t *testing.T) {
	f := newFixture(t)
	socket := f.home + "/pane"
	session := exec.Command("/bin/sh", "-c", "trap '' HUP; sleep 600 & echo $!; read -r _")
	session.Env, session.SysProcAttr = []string{plugin.SocketVariable + "=" + socket, "PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	input, err := session.StdinPipe()
	f.check(err)
	output, err := session.StdoutPipe()
	f.check(errors.Join(err, session.Start()))
	var childPID int
	_, err = fmt.Fscan(output, &childPID)
	f.check(err)
	own, ownErr := procmem.Find(session.Process.Pid)
	child, err := procmem.Find(childPID)
	f.check(errors.Join(ownErr, err))
	t.Cleanup(func() { _ = child.Signal(syscall.SIGKILL) })
	f.save(store.Record{ID: interruptedID, Live: true, PID: own.PID, ProcStart: own.Start, Socket: socket}, "unsent")
	f.write("state/windows/0123456789/lock", "")

	tidy := func() Snapshot {
		found, err := Read(f.store)
		f.check(err)
		Tidy(f.store, found)
		found, err = Read(f.store)
		f.check(err)
		return found
	}
	if left := tidy(); !left.TidyDue() || !child.Alive() {
		t.Fatalf("while the session runs: due = %t, its child runs = %t", left.TidyDue(), child.Alive())
	}
	f.check(input.Close())
	_ = session.Wait() // read fails at the end of its input
	if left := tidy(); left.TidyDue() || child.Alive() {
		t.Errorf("once it has ended: due = %t, its child runs = %t", left.TidyDue(), child.Alive())
	}
}
