package procmem

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func spareDaemon(args []string) bool { return args[len(args)-1] == "daemon" }

// stubborn prints its pid once it ignores SIGTERM.
const stubborn = `sh -c 'trap "" TERM; echo $$; exec sleep 60'`

func wantAlive(t *testing.T, want bool, processes ...Process) {
	t.Helper()
	for i, p := range processes {
		if p.Alive() != want {
			t.Errorf("process %d of those given (%v): alive is %v", i, p, !want)
		}
	}
}

func TestStopEndsTheTreeAndNothingElse(t *testing.T) {
	s := run(t, `
		(sleep 60 & echo $!); read _
		sh -c 'sleep 60 & echo $$; echo $!; wait' daemon & read _
		`+stubborn+` & read _
		perl -e 'use POSIX; setsid; $SIG{TERM} = "IGNORE"; $| = 1; print "$$\n"; sleep 60' & read _`)
	left := s.next()
	daemon, served := s.take(""), s.next()
	ignoring, ownSession := s.take(""), s.take("")

	var got []Process
	for _, m := range Tree(s.Process, spareDaemon) {
		got = append(got, m.Process)
	}
	if len(got) != 3 || got[0] != s.Process || !slices.Contains(got, ignoring) || !slices.Contains(got, ownSession) {
		t.Errorf("the tree is %v", got)
	}
	if tree := Tree(daemon, spareDaemon); len(tree) != 2 {
		t.Errorf("a root that looks spared has the tree %v", tree)
	}
	check(t, Stop(s.Process, spareDaemon, time.Minute))
	wantAlive(t, false, s.Process, ignoring, ownSession)
	wantAlive(t, true, left, daemon, served)
}

func TestStopLetsTheRootFinishEvenIfSuspended(t *testing.T) {
	s := run(t, `trap 'sleep 0.1 && echo saved >file; exit' TERM; sleep 60 & echo $!; wait`)
	child := s.next()
	check(t, s.Signal(syscall.SIGSTOP))
	check(t, Stop(s.Process, nil, time.Minute))
	wantAlive(t, false, s.Process, child)
	if saved := string(must(os.ReadFile(s.dir + "/file"))); saved != "saved\n" {
		t.Errorf("saved %q", saved)
	}
}

func TestStopKillsARootThatOutstaysItsGrace(t *testing.T) {
	s := run(t, `trap "" TERM; `+stubborn+`; :`)
	child, start := s.next(), time.Now()
	check(t, Stop(s.Process, nil, 100*time.Millisecond))
	wantAlive(t, false, s.Process, child)
	if took := time.Since(start); took < 100*time.Millisecond {
		t.Errorf("the grace was cut to %v", took)
	}
}

func TestStopCatchesChildrenForkedMeanwhile(t *testing.T) {
	for name, text := range map[string]string{
		"by the root as it exits": `trap 'sleep 60 & echo $! >>pids; exit' TERM; echo $$; read _`,
		"without a pause":         `sh -c 'trap "" TERM; while :; do sleep 60 & echo $! >>pids; [ $n ] || echo $$; n=1; done' & read _`,
	} {
		t.Run(name, func(t *testing.T) {
			s := run(t, text)
			s.next()
			check(t, Stop(s.Process, nil, time.Minute))
			for pid := range strings.FieldsSeq(string(must(os.ReadFile(s.dir + "/pids")))) {
				if p, err := Find(must(strconv.Atoi(pid))); err == nil {
					t.Errorf("%v survived", p)
				}
			}
		})
	}
}

// The best of several tries, since a busy machine can slow any one.
func TestStopIsQuickDespiteAStubbornChild(t *testing.T) {
	var took []time.Duration
	for range 20 {
		s := run(t, stubborn+` & wait`)
		child, start := s.next(), time.Now()
		check(t, Stop(s.Process, nil, time.Minute))
		took = append(took, time.Since(start))
		wantAlive(t, false, child)
		if slices.Min(took) < 100*time.Millisecond {
			t.Log(took)
			return
		}
	}
	t.Errorf("Stop took %v", took)
}
