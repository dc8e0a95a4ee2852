//go:build linux

package procmem

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseStatWithAnAwkwardName(t *testing.T) {
	line := func(state string, threads int) []byte {
		return fmt.Appendf(nil, "7 (a) b (c)) %s 3 7 7 0 -1 0 0 0 0 0 0 0 0 0 20 0 %d 0 4242 1000 5 0\n", state, threads)
	}
	st := must(parseStat(7, line("S", 1)))
	if st.name != "a) b (c)" || st.parent != 3 || st.StartTicks() != 4242 || st.resident != uint64(5*os.Getpagesize()) {
		t.Errorf("got %+v", st)
	}
	if _, err := parseStat(7, line("Z", 2)); err != nil {
		t.Errorf("a process with one thread left gave %v", err)
	}
	for _, bad := range [][]byte{line("Z", 1), nil, []byte("7 (a) S 3")} {
		if _, err := parseStat(7, bad); err == nil {
			t.Errorf("%q is taken for a running process", bad)
		}
	}
}

func TestFiguresMatchTheKernelsOwn(t *testing.T) {
	for name, c := range map[string]struct{ script, request string }{
		"private": {`"$0"; :`, "128"},
		"shared":  {`"$0"; :`, "128 shared"},
		"forked":  {`perl -e '<STDIN>; vec($x, 128 << 20, 8) = 1; $| = 1; fork && fork && print "$$\n"; sleep 60'; :`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := run(t, c.script)
			s.take(c.request)
			usage := new(Sampler).Sample([]Process{s.Process}, nil)[s.Process]
			var sum uint64
			for _, m := range usage.Members {
				figures := readFigures(fmt.Sprintf("/proc/%d/smaps_rollup", m.PID))
				sum += (figures["Pss:"] + figures["SwapPss:"]) * kib
			}
			wantAbout(t, "the tree", usage.Bytes, sum)
			if usage.Frees < 128*mib || usage.Frees > min(usage.Bytes, 192*mib) {
				t.Errorf("frees %d of %d bytes", usage.Frees, usage.Bytes)
			}
		})
	}
}

func TestCgroupLimits(t *testing.T) {
	const stalled = "some avg10=40.00 avg60=12.50 avg300=1.00 total=9"
	for name, c := range map[string]struct {
		membership, root string
		files            map[string]string
		want             Machine
	}{
		"no limit": {"0::/a", "/", map[string]string{"v2/a/memory.max": "max"}, Machine{1000, 800, false}},
		"an ancestor's limit, less the page cache": {"0::/a/b", "/", map[string]string{
			"v2/a/b/memory.max": "max", "v2/a/memory.max": "500", "v2/a/memory.current": "450",
			"v2/a/memory.stat": "anon 350\ninactive_file 70\nactive_file 30", "v2/a/memory.pressure": stalled,
		}, Machine{500, 150, true}},
		"over memory.high in a container": {"0::/", "/", map[string]string{
			"v2/memory.max": "500", "v2/memory.high": "400", "v2/memory.current": "410",
		}, Machine{400, 0, false}},
		"version 1 in a container": {"4:cpu,memory:/box/1\n0::/", "/box/1", map[string]string{
			"v1/memory.limit_in_bytes": "300", "v1/memory.usage_in_bytes": "200", "v1/memory.stat": "total_inactive_file 50",
		}, Machine{300, 150, false}},
		"version 1 with no limit": {"4:memory:/", "/", map[string]string{"v1/memory.limit_in_bytes": "9223372036854771712"}, Machine{1000, 800, false}},
	} {
		dir := t.TempDir()
		for path, content := range c.files {
			check(t, os.MkdirAll(filepath.Dir(dir+"/"+path), 0o700))
			check(t, os.WriteFile(dir+"/"+path, []byte(content+"\n"), 0o600))
		}
		mounts := strings.NewReplacer("ROOT", c.root, "DIR", dir).Replace(
			"1 0 0:1 ROOT DIR/pids rw - cgroup cgroup rw,pids\n" +
				"2 0 0:2 ROOT DIR/v1 rw shared:9 - cgroup cgroup rw,cpu,memory\n" +
				"3 0 0:3 ROOT DIR/v2 rw - cgroup2 cgroup2 rw")
		if got := within(Machine{Total: 1000, Available: 800}, findCgroups(c.membership, mounts)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestOnlyLastingStallsCount(t *testing.T) {
	for _, pressure := range []string{"", "some avg10=60.00 avg60=4.00", "some avg10=0.50 avg60=30.00"} {
		if isStalled(pressure) {
			t.Errorf("%q counts as stalled", pressure)
		}
	}
}
