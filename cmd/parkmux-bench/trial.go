package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
)

const patience = 30 * time.Second

type size struct{ Cols, Rows int }

var usualPane = size{120, 40}

// trial is one sample of one contender.
//
// Its steps return no errors. The first failure is kept in err and turns the
// later steps into no-ops, so that a measure reads as its recipe.
type trial struct {
	*bench
	contender *contender
	// runDir holds sockets and files until the trial ends.
	runDir   string
	window   *outer.Terminal
	launched time.Time
	stage    stage
	// cleanUp lists further files to delete when it ends.
	cleanUp []string
	err     error
}

// try runs take in a new trial, and leaves no process or state behind.
func (b *bench) try(c *contender, take func(*trial) ([]float64, error)) ([]float64, error) {
	runDir, err := os.MkdirTemp(c.box.Root, "")
	if err != nil {
		return nil, err
	}
	t := &trial{bench: b, contender: c, runDir: runDir}
	values, err := take(t)
	if err != nil && t.window != nil {
		t.window.SetEmulating(true)
		err = fmt.Errorf("%w\nThe window, %s:\n%s", err, t.window.State(), t.window.Screen())
	}
	err = errors.Join(err, c.box.KillAll())
	t.closeWindow()
	t.stage.close()
	// A killed Claude Code may leave its lock, which would hold up the next one for seconds.
	for _, leftover := range append(t.cleanUp, t.runDir, ".local/state", ".claude.json.lock") {
		err = errors.Join(err, os.RemoveAll(c.box.Path(leftover)))
	}
	return values, err
}

// ok keeps err if it is the first, and reports whether all is still well.
func (t *trial) ok(err error) bool {
	if t.err == nil {
		t.err = errors.Join(err, t.ctx.Err())
	}
	return t.err == nil
}

// launch runs cmd in a new window, in place of the trial's last.
func (t *trial) launch(cmd *exec.Cmd, window size) {
	if t.err != nil {
		return
	}
	t.closeWindow()
	runtime.GC() // Now, rather than while timing.
	t.launched = time.Now()
	t.window, t.err = outer.Start(cmd, outer.Options{Cols: window.Cols, Rows: window.Rows})
}

func (t *trial) closeWindow() {
	if t.window != nil {
		t.window.Close()
	}
}

// until polls for a condition.
func (t *trial) until(what string, done func() bool) {
	for start := time.Now(); t.ok(nil) && !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			t.ok(fmt.Errorf("waited %v for %s", patience, what))
		}
	}
}

// position returns a place in the window's output, to search from.
func (t *trial) position() int {
	if t.err != nil {
		return 0
	}
	return len(t.window.Output())
}

// arrival waits for mark in the output from a position on, and returns when it
// was read. That time comes from the log, so polling does not blur it.
func (t *trial) arrival(mark string, position int) (at time.Time) {
	var recent []byte
	t.until("the mark "+mark, func() bool {
		for _, chunk := range t.window.Output()[position:] {
			position++
			recent = append(recent[:copy(recent, recent[max(0, len(recent)-len(mark)+1):])], chunk.Data...)
			if bytes.Contains(recent, []byte(mark)) {
				at = chunk.At
				return true
			}
		}
		return false
	})
	return at
}

// timeUntil returns the milliseconds from the start of act to the arrival of mark.
func (t *trial) timeUntil(mark string, act func()) float64 {
	if t.err != nil {
		return 0
	}
	t.window.SetEmulating(false)
	defer t.window.SetEmulating(true)
	position, start := t.position(), time.Now()
	act()
	return milliseconds(t.arrival(mark, position).Sub(start))
}

// timeCommand returns the milliseconds that a command takes to succeed.
func (t *trial) timeCommand(cmd *exec.Cmd) float64 {
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.ok(fmt.Errorf("%s: %w\n%s", cmd, err, output))
	}
	return milliseconds(time.Since(start))
}

// press presses keys, with time between them for a multiplexer to change mode.
func (t *trial) press(keys ...string) {
	for _, key := range keys {
		if t.err == nil {
			t.ok(t.window.Press(key))
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// settle waits until the contender has stopped writing and working.
func (t *trial) settle() {
	const quietSpell, nearlyIdle = 50 * time.Millisecond, time.Millisecond
	t.until("the contender to come to rest", func() bool {
		position, cpu := t.position(), t.startCPUMeter()
		time.Sleep(quietSpell)
		return t.position() == position && cpu() < nearlyIdle
	})
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
