package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/shirou/gopsutil/v4/process"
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
			{name: "echo of the key that wakes", unit: "ms", target: target{plus: 16}},
		},
		take: func(t *trial) ([]float64, error) { return startParkAndWake(t, 0) },
	}, {
		name:  "claude/100MB",
		kinds: []kind{parkmux, bare},
		figures: []figure{
			{name: "park", unit: "ms", target: target{times: 1, of: bare, plus: 100}},
			{name: "wake to prompt", unit: "ms", target: nearlyBare},
		},
		take: func(t *trial) ([]float64, error) {
			figures, err := startParkAndWake(t, 100<<20)
			return figures[min(1, len(figures)):min(3, len(figures))], err
		},
	}, {
		name:    "claude/memory",
		kinds:   []kind{parkmux, bare},
		figures: []figure{{name: "Claude Code's own, after a turn", unit: "MiB", target: target{times: 1, of: bare, plus: 12}}},
		take:    sessionMemory,
	}, {
		name:    "hook",
		kinds:   []kind{parkmux},
		figures: []figure{{name: "one call", unit: "ms", target: target{plus: 5}}},
		take:    callHooks,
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
// The transcript is padded to a size before the stop.
func startParkAndWake(t *trial, transcriptBytes int) ([]float64, error) {
	t.openClaude()
	start := milliseconds(t.typeAtPrompt().Sub(t.launched))
	t.press("backspace")
	t.converse("hello", "You said: hello")
	id, pid := t.restingSession()
	t.padTranscript(id, transcriptBytes)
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
	var wake, echo time.Duration
	if t.contender.kind == parkmux {
		asked = time.Now()
		t.window.Send(probeKey)
		echo = t.shown("the key", func() bool { return t.window.Screen().Shows("❯ " + probeKey) }).Sub(asked)
		wake = t.shown("the key in the woken prompt", t.promptHasProbe).Sub(asked)
	} else {
		t.launch(t.contender.box.Command("claude", "--resume", id), usualPane)
		wake = t.typeAtPrompt().Sub(t.launched)
	}
	t.see("You said: hello")
	return []float64{start, park, milliseconds(wake), milliseconds(echo)}, t.err
}

// sessionMemory leaves out the program's code, which all sessions share.
func sessionMemory(t *trial) ([]float64, error) {
	const calmDown = 12 * time.Second
	t.openClaude()
	t.waitPrompt()
	t.converse("hello", "You said: hello")
	_, pid := t.restingSession()
	if t.err != nil {
		return nil, t.err
	}
	time.Sleep(calmDown)
	bytes, err := privateMemory(pid)
	return []float64{float64(bytes) / (1 << 20)}, err
}

// padTranscript appends rows such as a subagent leaves, which a resume reads and does not show.
func (t *trial) padTranscript(id string, size int) {
	if size == 0 || t.err != nil {
		return
	}
	paths, _ := filepath.Glob(t.contender.box.Path(".claude/projects/*/" + id + ".jsonl"))
	if len(paths) != 1 {
		t.ok(fmt.Errorf("found %d transcripts of the session", len(paths)))
		return
	}
	file, err := os.OpenFile(paths[0], os.O_WRONLY|os.O_APPEND, 0)
	if !t.ok(err) {
		return
	}
	for row := 0; row<<16 < size && t.err == nil; row++ {
		_, err := fmt.Fprintf(file, `{"type":"user","isSidechain":true,"uuid":"00000000-0000-4000-8000-%012d","sessionId":%q,`+
			`"message":{"role":"user","content":%q}}`+"\n", row, id, strings.Repeat("padding ", 1<<13))
		t.ok(err)
	}
	t.ok(errors.Join(file.Sync(), file.Close()))
	t.cleanUp = append(t.cleanUp, paths[0])
}

// callHooks runs the plugin's own command line, as Claude Code does, against a live session.
func callHooks(t *trial) ([]float64, error) {
	t.openClaude()
	t.waitPrompt()
	t.converse("hello", "You said: hello")
	id, pid := t.restingSession()
	if t.err != nil {
		return nil, t.err
	}
	env, err := (&process.Process{Pid: int32(pid)}).Environ()
	t.ok(err)
	env = append(slices.DeleteFunc(env, func(entry string) bool { return entry == "" }), fmt.Sprint("CLAUDE_PID=", pid))
	var calls []float64
	for range 50 {
		cmd := exec.Command("/bin/sh", "-c", plugin.HookCommand)
		cmd.Env = env
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"Stop","session_id":%q}`, id))
		calls = append(calls, t.timeCommand(cmd))
		time.Sleep(5 * time.Millisecond)
	}
	return []float64{quantile(calls, 0.5)}, t.err
}

func idle(t *trial) ([]float64, error) {
	// For a while after a turn Claude Code still clears hints and gives memory back.
	const sessions, calmDown, watch = 10, 25 * time.Second, 30 * time.Second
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
			sessions := t.sessions()
			return len(sessions) == 1 && len(sessions[0].Blockers) == 0
		})
	}
	t.settle()
	return id, pid
}
