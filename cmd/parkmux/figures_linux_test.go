package main_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

// figuresRead adds up named lines, in kB, of a file in /proc. It returns bytes.
func figuresRead(path string, names ...string) (sum float64) {
	data, _ := os.ReadFile(path) // a process that has ended holds nothing
	for line := range strings.Lines(string(data)) {
		if words := strings.Fields(line); len(words) > 1 && slices.Contains(names, words[0]) {
			kilobytes, _ := strconv.ParseFloat(words[1], 64)
			sum += kilobytes * 1024
		}
	}
	return sum
}

// figuresOf is the kernel's own sum over the world's processes with these names.
func figuresOf(world *story.World, programs []string, names ...string) (sum float64) {
	for _, program := range programs {
		for _, pid := range world.Processes(program) {
			sum += figuresRead(fmt.Sprintf("/proc/%d/smaps_rollup", pid), names...)
		}
	}
	return sum
}

var figuresSession = []string{"claude", "hog"}

func figuresListed(world *story.World) (memory, frees float64) {
	for _, s := range world.List() {
		memory, frees = memory+float64(s.MemoryBytes), frees+float64(s.FreesBytes)
	}
	return memory, frees
}

func figuresAgree(a, b float64) bool { return math.Abs(a-b) <= b/10 }

func TestFiguresAgreeWithTheKernel(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.MCP("indexer", story.Hog{MB: 300}), story.Config("[cards]\nenabled = false"))
	window := world.Open()
	memoryAsk(world, window, "first task")
	second := memoryNewTab(world, window, "second task")
	world.WaitProcesses("hog", 2)
	// Other tests start and end processes that share pages with these, so the two looks may take a few tries.
	world.Until("ls to be within 10% of the kernel's sum", func() bool {
		memory, _ := figuresListed(world)
		return memory > 600e6 && figuresAgree(memory, figuresOf(world, figuresSession, "Pss:", "SwapPss:"))
	})

	held := func() float64 { return figuresOf(world, figuresSession, "Pss_Anon:", "Pss_Shmem:", "SwapPss:") }
	promised, before := world.WaitSession(func(s story.Session) bool { return s.ID == second.ID }).FreesBytes, held()
	window.Prefix("P")
	reported, _ := strconv.ParseFloat(window.SeeMatch(`Freed (\d+) MB`)[1], 64)
	if drop := before - held(); !figuresAgree(float64(promised), drop) || !figuresAgree(reported*1e6, drop) {
		t.Errorf("frees_bytes was %d and the toast said %v MB, but the drop was %.0f", promised, reported, drop)
	}
}

// BenchmarkParkSeven gives the figures of docs/memory.md. It needs a quiet machine.
func BenchmarkParkSeven(b *testing.B) {
	for _, serverMB := range []int{0, 150} {
		b.Run(fmt.Sprintf("mcp=%dMiB", serverMB), func(b *testing.B) {
			options := []story.Option{story.Config("[cards]\nenabled = false")}
			if serverMB > 0 {
				options = append(options, story.MCP("indexer", story.Hog{MB: serverMB}))
			}
			world := story.New(b, options...)
			window := world.Open()
			park := []string{"park", memoryAsk(world, window, "task 1").ID}
			for i := 2; i <= 7; i++ {
				park = append(park, memoryNewTab(world, window, fmt.Sprint("task ", i)).ID)
			}
			world.Patience = time.Minute
			world.WaitSession(func(s story.Session) bool { return s.ID == park[7] && s.IdleSeconds >= 20 })

			report := func(name string, bytes float64) { b.ReportMetric(bytes/1e6, name+"-MB") }
			memory, frees := figuresListed(world)
			report("listed", memory)
			report("frees", frees)
			report("kernel-pss", figuresOf(world, figuresSession, "Pss:", "SwapPss:"))
			report("summed-rss", figuresOf(world, figuresSession, "Rss:"))
			report("parkmux-before", figuresOf(world, []string{"parkmux"}, "Pss:"))
			anonymous := figuresRead("/proc/meminfo", "AnonPages:")
			start := time.Now()
			world.MustRun(park...)
			b.ReportMetric(float64(time.Since(start)), "ns/op")
			report("machine-drop", anonymous-figuresRead("/proc/meminfo", "AnonPages:"))
			report("sessions-after", figuresOf(world, figuresSession, "Pss:", "SwapPss:"))
			report("parkmux-after", figuresOf(world, []string{"parkmux"}, "Pss:"))
		})
	}
}

// BenchmarkIdleCost is the share of a core that parkmux takes while it watches
// twenty sessions among a thousand processes.
func BenchmarkIdleCost(b *testing.B) {
	const sessions, watch = 20, 40 * time.Second
	for _, windows := range []int{1, 10} {
		b.Run(fmt.Sprint("windows=", windows), func(b *testing.B) {
			world := story.New(b)
			// A process starts every second, so no sample finds the machine unchanged.
			world.OpenProgram("/bin/bash", "-c", "for i in {1..1000}; do sleep 600 & done; echo crowded; while sleep 1; do :; done").See("crowded")
			for range windows {
				window := world.Open()
				for tab := range sessions / windows {
					if tab > 0 {
						window.Prefix("c")
					}
					window.WaitPrompt()
				}
			}
			world.Patience = time.Minute
			world.Until("all sessions to settle", func() bool {
				list := world.List()
				return len(list) == sessions && !slices.ContainsFunc(list, func(s story.Session) bool { return s.IdleSeconds < 10 })
			})
			before := figuresCPU(world)
			time.Sleep(watch)
			b.ReportMetric(100*float64(figuresCPU(world)-before)/float64(watch), "%core")
		})
	}
}

func figuresCPU(world *story.World) (total time.Duration) {
	for _, pid := range world.Processes("parkmux") {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, path := range threads {
			data, _ := os.ReadFile(path) // a thread that has ended counts for little
			running, _, _ := strings.Cut(string(data), " ")
			nanoseconds, _ := strconv.ParseInt(running, 10, 64)
			total += time.Duration(nanoseconds)
		}
	}
	return total
}
