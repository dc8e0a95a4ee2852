package procmem

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestProcessTellsOfItself(t *testing.T) {
	s := run(t, `"$0" 'two words'; :`)
	hog := s.take("1")
	if args := must(hog.Args()); len(args) != 2 || args[1] != "two words" {
		t.Errorf("args are %q", args)
	}
	if env := must(hog.Environ()); !slices.Contains(env, "PROCMEM_TEST_HOG=1") || slices.Contains(env, "") {
		t.Errorf("the environment is %q", env)
	}
	if cwd := must(hog.Cwd()); cwd != must(filepath.EvalSymlinks(s.dir)) {
		t.Errorf("the folder is %s", cwd)
	}
	if parent := must(hog.Parent()); parent != s.Process {
		t.Errorf("the parent is %v, want %v", parent, s.Process)
	}
}

func TestReusedPIDIsLeftAlone(t *testing.T) {
	s := run(t, `exec "$0"`)
	for _, earlier := range []Process{{s.PID, s.Start - 1}, {s.PID, 0}, {}, {-1, 0}} {
		_, argsErr := earlier.Args()
		if earlier.Alive() || !errors.Is(earlier.Signal(0), ErrGone) || !errors.Is(argsErr, ErrGone) || Tree(earlier, nil) != nil {
			t.Fatalf("%v is taken for a running process", earlier)
		}
		check(t, earlier.Wait(t.Context()))
	}
	check(t, Stop(Process{s.PID, s.Start - 1}, nil, 0))
	s.take("1")
}

func TestWaitSeesAnExitAndReapsNothing(t *testing.T) {
	s := run(t, `sleep 60 & echo $!; exec sleep 60`)
	for _, p := range []Process{s.next(), s.Process} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		if err := p.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("waiting on a running process gave %v", err)
		}
		cancel()
		threads := pprof.Lookup("threadcreate").Count()
		var started, done sync.WaitGroup
		for range 100 {
			started.Add(1)
			done.Go(func() {
				started.Done()
				if err := p.Wait(t.Context()); err != nil || p.Alive() {
					t.Errorf("Wait gave %v, alive: %v", err, p.Alive())
				}
			})
		}
		started.Wait()
		check(t, p.Signal(syscall.SIGKILL))
		done.Wait()
		if added := pprof.Lookup("threadcreate").Count() - threads; added > 50 {
			t.Errorf("100 waits took %d threads", added)
		}
	}
	if _, err := Find(s.PID); !errors.Is(err, ErrGone) {
		t.Errorf("finding a zombie gave %v", err)
	}
	if state := must(must(os.FindProcess(s.PID)).Wait()); state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Errorf("the parent got %v", state)
	}
}
