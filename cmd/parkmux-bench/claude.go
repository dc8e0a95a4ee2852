package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
)

// claudeMeasures run the real Claude Code.
func claudeMeasures() []measure {
	nearlyBare := target{times: 1.15, of: bare}
	return []measure{{
		name:    "claude",
		kinds:   []kind{parkmux, bare},
		samples: thrice,
		figures: []figure{
			{name: "start to prompt", unit: "ms", target: nearlyBare},
			{name: "park", unit: "ms", target: target{times: 1, of: bare, plus: 100}},
			{name: "wake to prompt", unit: "ms", target: nearlyBare},
		},
		take: startParkAndWake,
	}, {
		name:    "idle/ten-sessions",
		kinds:   []kind{parkmux, tmux},
		samples: func(runs int) int { return (runs + 2) / 3 },
		figures: []figure{
			{name: "CPU", unit: "%", target: target{plus: 0.1}},
			{name: "output", unit: "bytes", target: target{zero: true}},
		},
		take: idle,
	}}
}

// A prompt counts as usable when a key typed at it shows there.
const probeKey = "&"

// startParkAndWake compares with the bare program's start, SIGTERM and --resume.
func startParkAndWake(t *trial) ([]float64, error) {
	t.openClaude()
	start := milliseconds(t.typeAtPrompt().Sub(t.launched))
	t.press("backspace")
	t.converse("hello", "You said: hello")
	id, pid := t.restingSession()
	if t.err != nil {
		return nil, t.err
	}

	stop := func() error { return t.window.Signal(syscall.SIGTERM) }
	if t.contender.kind == parkmux {
		t.press(parkmuxPrefix)
		stop = func() error { return t.window.Press("P") }
	}
	asked := time.Now()
	t.ok(stop())
	t.until("Claude Code to end", func() bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) })
	park := milliseconds(time.Since(asked))

	t.settle()
	var wake time.Duration
	if t.contender.kind == parkmux {
		asked = time.Now()
		t.window.Send(probeKey)
		wake = t.shown("the key in the woken prompt", t.promptHasProbe).Sub(asked)
	} else {
		t.launch(t.contender.box.Command("claude", "--resume", id), usualPane)
		wake = t.typeAtPrompt().Sub(t.launched)
	}
	t.see("You said: hello")
	return []float64{start, park, milliseconds(wake)}, t.err
}

func idle(t *trial) ([]float64, error) {
	const sessions, calmDown, watch = 10, 3 * time.Second, 10 * time.Second
	t.openClaude()
	for i := range sessions {
		if i > 0 {
			t.press(t.contender.kind.keys().newTab...)
			t.until("a new tab", func() bool { return !t.window.Screen().Shows("You said") })
		}
		t.waitPrompt()
		t.converse("hello", "You said: hello")
	}
	if t.err != nil {
		return nil, t.err
	}
	time.Sleep(calmDown)
	cpu, position := t.startCPUMeter(), t.position()
	time.Sleep(watch)
	percent := 100 * cpu().Seconds() / watch.Seconds()
	return []float64{percent, float64(len(outer.Join(t.window.Output()[position:])))}, t.err
}

func (t *trial) openClaude() {
	window := t.windowFor(usualPane)
	t.launch(t.contender.command(t.runDir, filepath.Join(t.contender.box.Bin, "claude")), window)
}

// shown waits for a condition on the screen, and returns when the output that
// met it was read. It looks only after new output, to leave the CPU to others.
func (t *trial) shown(what string, met func() bool) (at time.Time) {
	seen := 0
	t.until(what, func() bool {
		output := t.window.Output()
		if len(output) == seen {
			return false
		}
		seen = len(output)
		if !met() {
			return false
		}
		output = t.window.Output()
		at = output[len(output)-1].At
		return true
	})
	return at
}

func (t *trial) see(text string) {
	t.shown(text, func() bool { return t.window.Screen().Shows(text) })
}

func (t *trial) waitPrompt() {
	t.shown("Claude Code's prompt", func() bool { return t.window.AtClaudePrompt() })
}

func (t *trial) promptHasProbe() bool {
	return t.window.AtClaudePrompt() && strings.HasSuffix(t.window.Screen().BeforeCursor(), "❯ "+probeKey)
}

func (t *trial) typeAtPrompt() time.Time {
	if t.waitPrompt(); t.err == nil {
		t.window.Send(probeKey)
	}
	return t.shown("the key in the prompt", t.promptHasProbe)
}

// converse submits a prompt and waits for the reply.
func (t *trial) converse(prompt, reply string) {
	if t.err == nil {
		t.window.Send(prompt)
	}
	t.shown("the echo", func() bool { return strings.HasSuffix(t.window.Screen().BeforeCursor(), prompt) })
	t.press("enter")
	t.see(reply)
}

// restingSession waits until the one session may be stopped. Claude Code's own
// registry names it, and parkmux must see no blocker.
func (t *trial) restingSession() (id string, pid int) {
	t.until("the session to be idle", func() bool {
		pids, err := t.contender.box.Processes()
		t.ok(err)
		for _, pid = range pids {
			var entry struct{ SessionID, Status string }
			data, _ := os.ReadFile(t.contender.box.Path(fmt.Sprintf(".claude/sessions/%d.json", pid)))
			if json.Unmarshal(data, &entry) == nil && entry.Status == "idle" {
				id = entry.SessionID
				return true
			}
		}
		return false
	})
	if t.contender.kind == parkmux {
		t.until("parkmux to see no blocker", func() bool {
			var sessions []struct{ Blockers []string }
			output, err := t.contender.box.Command(t.contender.program, "ls", "--json").Output()
			return t.ok(err) && t.ok(json.Unmarshal(output, &sessions)) && len(sessions) == 1 && len(sessions[0].Blockers) == 0
		})
	}
	t.settle()
	return id, pid
}
