package loop_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/parkmux/parkmux/panes/loop"
	"golang.org/x/sys/unix"
)

func newLoop(t *testing.T) *loop.Loop {
	l, err := loop.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	l.After(30*time.Second, func() { t.Fatal("the loop stood still") })
	return l
}

func TestTimersFireInOrderAndOnce(t *testing.T) {
	l := newLoop(t)
	var fired []string
	note := func(name string) func() { return func() { fired = append(fired, name) } }
	l.After(time.Hour, note("moved")).Set(300 * time.Millisecond)
	l.After(-time.Second, note("first")).Ensure(time.Hour)
	l.After(0, note("stopped")).Stop()
	l.After(0, note("second"))
	for !slices.Contains(fired, "moved") {
		l.Turn()
	}
	if want := []string{"first", "second", "moved"}; !slices.Equal(fired, want) {
		t.Errorf("fired %v, want %v", fired, want)
	}
}

func TestAnIdleLoopSleeps(t *testing.T) {
	l := newLoop(t)
	timer, turns := l.After(50*time.Millisecond, func() {}), 0
	for ; timer.Pending(); turns++ {
		l.Turn()
	}
	if turns > 20 {
		t.Errorf("%d turns for one timer", turns)
	}
}

func TestNoPostIsLost(t *testing.T) {
	l := newLoop(t)
	const workers, each = 8, 2000
	sum := 0
	for range workers {
		l.Go(func() {
			for range each {
				l.Post(func() { sum++ })
			}
		})
	}
	for sum < workers*each {
		l.Turn()
	}
	if sum != workers*each {
		t.Errorf("ran %d", sum)
	}
}

func TestAWriteLargerThanTheKernelTakesArrivesWhole(t *testing.T) {
	l := newLoop(t)
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []byte
	var streams [2]*loop.Stream
	ended := false
	for i, fd := range fds {
		if err := unix.SetNonblock(fd, true); err != nil {
			t.Fatal(err)
		}
		streams[i], err = l.Stream(fd, loop.Handler{Data: func(p []byte) { got = append(got, p...) }, End: func() { ended = true }})
		if err != nil {
			t.Fatal(err)
		}
	}
	defer unix.Close(fds[1])
	want := bytes.Repeat([]byte("0123456789abcdefg"), 200_000)
	streams[0].Write(want[:len(want)-5])
	streams[0].Write(want[len(want)-5:])
	if len(streams[0].Queued()) == 0 {
		t.Fatal("nothing had to wait")
	}
	for len(streams[0].Queued()) > 0 {
		l.Turn()
	}
	streams[0].Stop()
	_ = unix.Close(fds[0])
	for !ended {
		l.Turn()
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got %d bytes, want the %d that were sent", len(got), len(want))
	}
}
