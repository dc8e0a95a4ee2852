package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/shirou/gopsutil/v4/process"
)

const soakPanes = 20

// soak keeps real sessions streaming, parking and waking, and prints what
// parkmux holds as it goes. Goroutines can be counted only by ending the
// process, so a first, short run gives the count to compare with.
func (b *bench) soak(length time.Duration) error {
	at := slices.IndexFunc(b.contenders, func(c *contender) bool { return c.kind == parkmux })
	if at < 0 {
		return errors.New("-soak needs parkmux among the contenders")
	}
	for _, length := range []time.Duration{0, length} {
		if _, err := b.try(b.contenders[at], func(t *trial) ([]float64, error) { return nil, t.soak(length) }); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) soak(length time.Duration) error {
	t.openClaude()
	for range soakPanes - 1 {
		t.waitPrompt()
		t.press(parkmuxPrefix, "c")
	}
	start, reported, parks := time.Now(), time.Time{}, 0
	for round := 0; t.err == nil && (round < 2 || time.Since(start) < length); round++ {
		for pane := range soakPanes {
			t.press(parkmuxPrefix, "n")
			prompt := fmt.Sprintf("slow: 2 in round %d of pane %d", round, pane)
			t.converse(prompt, "❯ "+prompt) // typing wakes a parked one
			if pane%2 == 0 && t.parkOne() {
				parks++
			}
		}
		if time.Since(reported) >= length/10 {
			reported = time.Now()
			t.reportHoldings(time.Since(start), parks)
		}
	}
	for idle := false; !idle && t.err == nil; {
		idle = !slices.ContainsFunc(t.sessions(), func(s listed) bool { return s.State != "parked" })
		t.parkOne()
	}
	t.until("the side calls to end", func() bool {
		pids, err := t.contender.box.Processes()
		return t.ok(err) && len(pids) == 1
	})
	t.settle()
	t.reportHoldings(time.Since(start), parks)
	if position := t.position(); t.ok(t.window.Signal(syscall.SIGABRT)) {
		<-t.window.Exited()
		fmt.Printf("with all parked: %d goroutines\n\n", bytes.Count(outer.Join(t.window.Output()[position:]), []byte("\ngoroutine ")))
	}
	return t.err
}

type listed struct {
	ID, State string
	Blockers  []string
}

func (t *trial) sessions() (sessions []listed) {
	output, err := t.contender.box.Command(t.contender.program, "ls", "--json").Output()
	if t.ok(err) {
		t.ok(json.Unmarshal(output, &sessions))
	}
	return sessions
}

// parkOne parks a session that is at rest, and reports whether there was one.
func (t *trial) parkOne() bool {
	for _, s := range t.sessions() {
		if s.State != "parked" && len(s.Blockers) == 0 {
			return t.contender.box.Command(t.contender.program, "park", s.ID).Run() == nil
		}
	}
	return false
}

func (t *trial) reportHoldings(elapsed time.Duration, parks int) {
	if t.err != nil {
		return
	}
	own := &process.Process{Pid: int32(t.window.PID())}
	held, memoryErr := memory(t.window.PID())
	descriptors, descriptorsErr := own.NumFDs()
	threads, threadsErr := own.NumThreads()
	if t.ok(errors.Join(memoryErr, descriptorsErr, threadsErr)) {
		fmt.Printf("%8v %5d parks %6.1f MB %s %4d descriptors %3d threads\n",
			elapsed.Round(time.Second), parks, float64(held)/(1<<20), memoryName, descriptors, threads)
	}
}
