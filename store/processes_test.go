package store_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/parkmux/parkmux/store"
)

const nobody = 65534

// host runs a window with a live session until it is killed.
func host(s *store.Store, _ []string) error {
	window, lease, r := must(s.OpenWindow()), must(s.Acquire(id(1))), record(1)
	defer lease.Close()
	defer window.Close(false)
	r.Live = true
	if err := errors.Join(lease.Save(r), window.SaveLayout(store.Layout{Dir: r.Dir}), window.Publish([]byte("up"))); err != nil {
		return err
	}
	fmt.Println("ready")
	time.Sleep(time.Minute)
	return nil
}

func TestKilledHostLeavesAnInterruptedSession(t *testing.T) {
	s := newStore(t)
	child := command(t, s, "host")
	startReady(t, child)
	if e, st := must(s.Get(id(1))), must(s.Statuses()); e.Interrupted() || len(st) != 1 || string(st[0].Data) != "up" {
		t.Fatalf("while it runs: %+v, %v", e, st)
	}
	w := must(s.Watch())
	defer w.Close()
	kill(t, child)
	if e, st := must(s.Get(id(1))), must(s.Statuses()); !e.Interrupted() || len(st) != 0 {
		t.Fatalf("once it is dead: %+v, %v", e, st)
	}
	clearUp(s)
	awaitChange(t, w, func(c store.Change) bool { return c.All })
	if layouts := must(s.Layouts(record(1).Dir)); len(layouts) != 1 || layouts[0].Alive {
		t.Fatalf("layouts: %+v", layouts)
	}
}

const counters, countRounds = 20, 4

// count parks a session of its own, and adds to three shared counters.
func count(s *store.Store, args []string) error {
	untilFree := func(try func() error) error {
		for {
			if err := try(); !errors.Is(err, store.ErrHeld) {
				return err
			}
		}
	}
	own := must(strconv.Atoi(args[0]))
	lease := must(s.Acquire(id(own)))
	err := errors.Join(lease.Save(record(own)), lease.Close())
	for range countRounds {
		err = errors.Join(err,
			s.EditPrefs(func(p *store.Prefs) { p.Freed++ }),
			untilFree(func() error { return s.Edit(id(0), func(r *store.Record) { r.Turns++ }) }),
			untilFree(func() error {
				lease, err := s.Acquire(id(0))
				if err != nil {
					return err
				}
				r := must(lease.Load())
				r.Turns++
				return errors.Join(lease.Save(r), lease.Close())
			}))
	}
	return err
}

func TestTwentyProcessesLoseNoUpdate(t *testing.T) {
	s := newStore(t)
	park(t, s, record(0))
	var children []*exec.Cmd
	for n := 1; n <= counters; n++ {
		children = append(children, command(t, s, "count", strconv.Itoa(n)))
		check(t, children[n-1].Start())
	}
	for _, child := range children {
		check(t, child.Wait())
	}
	entries, problems, err := s.List()
	if err != nil || len(problems) > 0 || len(entries) != counters+1 {
		t.Fatalf("listed %d, %v, %v", len(entries), problems, err)
	}
	if turns, freed := entries[0].Turns, must(s.Prefs()).Freed; turns != 2*counters*countRounds || freed != counters*countRounds {
		t.Fatalf("counted %d turns and %d bytes", turns, freed)
	}
}

// churn wakes and parks session 1, and creates and removes session 2, for ever.
func churn(s *store.Store, _ []string) error {
	fmt.Println("ready")
	for {
		lease, brief := must(s.Acquire(id(1))), must(s.Acquire(id(2)))
		r := must(lease.Load())
		r.Live, r.Turns = !r.Live, r.Turns+1
		r.Note = strings.Repeat("n", r.Turns%5000)
		err := errors.Join(lease.SaveDraft(store.Draft{Text: strings.Repeat("d", 50000)}, store.PowerCut), lease.Save(r), lease.Close(),
			brief.SaveDraft(store.Draft{Text: "brief"}, store.PowerCut), brief.Save(record(2)), brief.Remove(),
			s.EditPrefs(func(p *store.Prefs) { p.Freed++ }))
		if err != nil {
			return err
		}
	}
}

func TestKillAtAnyPointLosesNothing(t *testing.T) {
	s, random := newStore(t), rand.New(rand.NewPCG(1, 2))
	park(t, s, record(1))
	turns := 0
	for round := 0; round < 200 || turns == 0; round++ {
		child := command(t, s, "churn")
		startReady(t, child)
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		kill(t, child)

		clearUp(s)
		entries, problems, err := s.List()
		if err != nil || len(problems) > 0 || len(entries) == 0 {
			t.Fatalf("round %d: listed %v, %v, %v", round, entries, problems, err)
		}
		e, draft := entries[0], must(s.Draft(id(1))).Text
		if e.ID != id(1) || e.Held || e.Turns < turns || len(e.Note) != e.Turns%5000 || e.Turns > 0 && len(draft) != 50000 {
			t.Fatalf("round %d: %+v with a draft of %d bytes", round, e, len(draft))
		}
		if len(entries) > 1 && must(s.Draft(id(2))).Text != "brief" {
			t.Fatalf("round %d: a session is half removed", round)
		}
		turns = e.Turns
		must(s.Prefs())
	}
	acquire(t, s, 1)
	check(t, s.EditPrefs(func(*store.Prefs) {}))
	for _, dir := range []string{s.Dir(), s.Dir() + "/sessions", pathOf(s, 1, "")} {
		for _, file := range must(os.ReadDir(dir)) {
			if strings.HasPrefix(file.Name(), ".") {
				t.Errorf("%s was left in %s", file.Name(), dir)
			}
		}
	}
}

// keepDoing runs work in a loop until the test ends.
func keepDoing(t *testing.T, work func()) {
	var wg sync.WaitGroup
	wg.Go(func() {
		for t.Context().Err() == nil {
			work()
		}
	})
	t.Cleanup(wg.Wait)
}

func TestProbesNeitherBlockALeaseNorSeeAFalseInterruption(t *testing.T) {
	s := newStore(t)
	park(t, s, record(1))
	for range 2 {
		keepDoing(t, func() {
			if e, err := s.Get(id(1)); err != nil || e.Interrupted() {
				t.Errorf("got %+v, %v", e, err)
			}
		})
	}
	live := record(1)
	live.Live = true
	for range 30 {
		lease := must(s.Acquire(id(1)))
		check(t, errors.Join(lease.Save(live), lease.Save(record(1)), lease.Close()))
	}
}

func TestOneHolderWhileFoldersComeAndGo(t *testing.T) {
	s := newStore(t)
	keepDoing(t, func() {
		clearUp(s)
		if _, problems, err := s.List(); err != nil || len(problems) > 0 {
			t.Errorf("listed %v, %v", problems, err)
		}
	})
	var holders, leases atomic.Int32
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for leases.Load() < 100 && !t.Failed() {
				lease, err := s.Acquire(id(1))
				if errors.Is(err, store.ErrHeld) {
					continue
				}
				if err != nil || holders.Add(1) != 1 {
					t.Errorf("%d holders, %v", holders.Load(), err)
					return
				}
				err = lease.SaveDraft(store.Draft{Text: "x"}, store.PowerCut)
				holders.Add(-1)
				if leases.Add(1)%2 == 0 {
					err = errors.Join(err, lease.Remove())
				}
				if err := errors.Join(err, lease.Close()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
}

func TestLeaseStaysHeldThroughAHandOver(t *testing.T) {
	s := newStore(t)
	old := acquire(t, s, 1)
	check(t, old.SaveDraft(store.Draft{Text: "kept"}, store.PowerCut))
	pair := must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0))
	defer unix.Close(pair[0])
	defer unix.Close(pair[1])
	check(t, unix.Sendmsg(pair[0], []byte{0}, unix.UnixRights(int(old.File().Fd())), nil, 0))
	check(t, old.Close())
	_, err := s.Acquire(id(1))
	wantError(t, err, store.ErrHeld)
	stranger := must(os.Open(pathOf(s, 1, "lock")))
	defer stranger.Close()
	_, err = s.AdoptLease(id(1), stranger)
	wantError(t, err, store.ErrHeld)

	rights := make([]byte, unix.CmsgSpace(4))
	_, _, _, _, err = unix.Recvmsg(pair[1], []byte{0}, rights, 0)
	check(t, err)
	file := os.NewFile(uintptr(must(unix.ParseUnixRights(&must(unix.ParseSocketControlMessage(rights))[0]))[0]), "lock")
	_, err = s.AdoptLease(id(2), file)
	_ = wantType[*store.InvalidError](t, err)
	adopted := must(s.AdoptLease(id(1), file))
	check(t, errors.Join(adopted.Save(record(1)), adopted.Close()))
	if must(s.Get(id(1))).Held || must(s.Draft(id(1))).Text != "kept" {
		t.Fatal("the lock stayed, or the draft went")
	}
}

// failsToWrite checks that every kind of write gives want.
func failsToWrite(s *store.Store, lease *store.Lease, want error) error {
	r := record(1)
	r.Note = "new"
	_, installErr := s.Install("plugin", map[string]store.File{"a": {Data: []byte(strings.Repeat("x", 100))}})
	for i, err := range []error{
		lease.Save(r), lease.SaveDraft(store.Draft{Text: strings.Repeat("new", 100)}, store.PowerCut), installErr,
		s.Edit(id(2), func(r *store.Record) { r.Note = "new" }),
		s.EditPrefs(func(p *store.Prefs) { p.Freed = 2 }),
	} {
		if !errors.Is(err, want) {
			return fmt.Errorf("write %d gave: %w", i, errors.Join(err, errors.New("not "+want.Error())))
		}
	}
	return lease.Close()
}

// onFullDisk cuts every write short, as a full disk does.
func onFullDisk(s *store.Store, _ []string) error {
	if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 10, Max: 10}); err != nil {
		return err
	}
	return failsToWrite(s, must(s.Acquire(id(1))), syscall.EFBIG)
}

func onReadOnlyDisk(s *store.Store, _ []string) error {
	lease := must(s.Acquire(id(1)))
	// Root may write anywhere, so it gives the store away and follows it.
	if os.Geteuid() == 0 {
		owner := strconv.Itoa(nobody)
		if err := errors.Join(exec.Command("/usr/bin/env", "PATH=/usr/bin:/bin:/usr/sbin", "chown", "-R", owner, s.Dir()).Run(), syscall.Setuid(nobody)); err != nil {
			return err
		}
	}
	if err := exec.Command("/bin/chmod", "-R", "u-w", s.Dir()).Run(); err != nil {
		return err
	}
	defer func() { _ = exec.Command("/bin/chmod", "-R", "u+w", s.Dir()).Run() }()
	if entries, _, err := must(store.Open(s.Dir())).List(); len(entries) != 2 {
		return errors.Join(errors.New("the sessions are not listed"), err)
	}
	return failsToWrite(s, lease, os.ErrPermission)
}

func TestFailedWritesChangeNothing(t *testing.T) {
	for _, role := range []string{"full", "read-only"} {
		t.Run(role, func(t *testing.T) {
			s := must(store.Open(must(os.MkdirTemp("/tmp", "store"))))
			defer os.RemoveAll(s.Dir())
			park(t, s, record(1))
			park(t, s, record(2))
			write(t, pathOf(s, 1, "draft"), "old")
			check(t, s.EditPrefs(func(p *store.Prefs) { p.Freed = 1 }))

			child := command(t, s, role)
			child.Stderr = nil
			if out, err := child.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			entries, problems, _ := s.List()
			changed := slices.ContainsFunc(entries, func(e store.Entry) bool { return e.Note != "" })
			if len(entries) != 2 || len(problems) > 0 || changed || must(s.Prefs()).Freed != 1 {
				t.Fatalf("listed %+v, %v", entries, problems)
			}
			wantContent(t, pathOf(s, 1, "draft"), "old")
			if files := must(os.ReadDir(pathOf(s, 1, ""))); len(files) != 3 {
				t.Fatalf("left behind: %v", files)
			}
		})
	}
}
