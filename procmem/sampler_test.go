package procmem

import (
	"slices"
	"syscall"
	"testing"
	"time"
)

func wantAbout(t *testing.T, what string, got, want uint64) {
	t.Helper()
	if got < want-want/10 || got > want+want/10 {
		t.Errorf("%s is %d KiB, want about %d", what, got>>10, want>>10)
	}
}

func TestSamplerFollowsATree(t *testing.T) {
	s := run(t, `echo $$; read _; "$0" daemon; :`)
	var sampler Sampler
	sample := func(spare Spare) Usage { return sampler.Sample([]Process{s.Process}, spare)[s.Process] }
	s.next()
	if alone := sample(nil); !alone.Known || len(alone.Members) != 1 {
		t.Fatalf("the shell alone: %+v", alone)
	}
	hog := s.take("\n1")
	small := sample(nil)
	if len(small.Members) != 2 || small.Members[1].Process != hog || small.Members[1].Args[1] != "daemon" {
		t.Fatalf("with a child: %+v", small)
	}
	s.take("64")
	large := sample(nil)
	wantAbout(t, "the growth", large.Bytes-small.Bytes, 64*mib)
	wantAbout(t, "the growth of what is freed", large.Frees-small.Frees, 64*mib)
	if spared := sample(spareDaemon); len(spared.Members) != 1 || spared.Bytes > 32*mib {
		t.Errorf("with the child spared: %+v", spared)
	}
	check(t, s.Signal(syscall.SIGKILL))
	check(t, s.Wait(t.Context()))
	if gone := sample(nil); gone.Known || gone.Bytes != 0 {
		t.Errorf("once gone: %+v", gone)
	}
}

func TestSamplerForgetsOldReadings(t *testing.T) {
	a, b := run(t, `exec sleep 60`), run(t, `exec sleep 60`)
	var sampler Sampler
	now := time.Now()
	sampler.sampleAt(now, []Process{a.Process}, nil)
	sampler.sampleAt(now.Add(readingLife), []Process{b.Process}, nil)
	if _, kept := sampler.readings[a.Process]; kept || len(sampler.readings) != 1 {
		t.Errorf("kept %v", sampler.readings)
	}
}

func TestReadingHoldsOnlyWhileCountersStandStill(t *testing.T) {
	was := stat{name: "node", resident: 200 * mib}
	r := reading{memory: memory{bytes: 100 * mib}, known: true, stat: was, namesakes: 2}
	for name, c := range map[string]struct {
		now       stat
		namesakes int
		want      bool
	}{
		"slight drift":       {stat{name: "node", resident: 201 * mib}, 2, true},
		"grown":              {stat{name: "node", resident: 205 * mib}, 2, false},
		"shrunk":             {stat{name: "node", resident: 195 * mib}, 2, false},
		"another program":    {stat{name: "deno", resident: 200 * mib}, 2, false},
		"shared differently": {was, 1, false},
	} {
		if got := r.holdsFor(c.now, c.namesakes); got != c.want {
			t.Errorf("%s: holds is %v", name, got)
		}
	}
}

func TestHoldersNamesAHog(t *testing.T) {
	hog := run(t, `exec "$0"`).take("64")
	holders := Holders(10000)
	i := slices.IndexFunc(holders, func(h Holder) bool { return h.Name == must(hog.stat()).name })
	if i < 0 || holders[i].Bytes < 64*mib || holders[i].Count < 2 || holders[0].Bytes < holders[len(holders)-1].Bytes {
		t.Errorf("got %v", holders)
	}
	if top := Holders(1); len(top) != 1 {
		t.Errorf("asked for one, got %v", top)
	}
}

func TestSystem(t *testing.T) {
	if m := must(System()); m.Available == 0 || m.Available >= m.Total {
		t.Errorf("got %+v", m)
	}
}

// Each round is one sample, ten seconds after the last, and a process has
// started since. 50 ms of it would be 0.5% of a core.
func BenchmarkTwentySessionsAmongAThousandProcesses(b *testing.B) {
	run(b, `i=0; while [ $((i+=1)) -le 1000 ]; do sleep 600 & done; echo $$; wait`).next()
	var roots []Process
	for range 20 {
		s := run(b, `"$0"; :`)
		s.take("100")
		roots = append(roots, s.Process)
	}
	var sampler Sampler
	for now := time.Now(); b.Loop(); now = now.Add(10 * time.Second) {
		sampler.table.census = ""
		sampler.sampleAt(now, roots, nil)
		must(System())
	}
}
