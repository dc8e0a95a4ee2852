package mux

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/panes/vt"
)

const herdrTimeout = 2 * time.Second

// herdr is what a surrounding Herdr has been told of this window.
type herdr struct {
	state, title string
	busy         bool
	// reports keeps the release from overtaking one.
	reports sync.WaitGroup
}

func insideHerdr() bool {
	return os.Getenv("HERDR_ENV") == "1" && os.Getenv("HERDR_BIN_PATH") != "" && os.Getenv("HERDR_PANE_ID") != ""
}

// reportToHerdr gives it the focused pane's title, and the state of the pane
// that most needs attention.
func (a *App) reportToHerdr() {
	h, focused := &a.presence.herdr, a.work.focused()
	if h.busy || focused == nil || a.display == nil || !insideHerdr() {
		return
	}
	states := map[policy.State]bool{}
	for _, p := range a.work.panes {
		states[p.Row().State] = states[p.Row().State] || !p.Shell
	}
	state, title := "idle", vt.Truncate(a.rowOf(focused).Title, 80)
	for _, busier := range []policy.State{policy.Unknown, policy.Working, policy.Blocked} {
		if states[busier] {
			state = busier.String()
		}
	}
	newState, newTitle := state != h.state, title != h.title
	if !newState && !newTitle {
		return
	}
	h.state, h.title, h.busy = state, title, true
	h.reports.Add(1)
	a.loop.Go(func() {
		defer h.reports.Done()
		if newState {
			tellHerdr("report-agent", "--agent", "claude", "--state", state)
		}
		if newTitle {
			tellHerdr("report-metadata", "--title", notAFlag(title))
		}
		a.loop.Post(func() { h.busy, a.presence.statusStale = false, true })
	})
}

// notAFlag gives a title that starts with a dash a hyphen in its place.
func notAFlag(title string) string {
	if title != "" && title[0] == '-' {
		return "‐" + title[1:]
	}
	return title
}

func (a *App) leaveHerdr() {
	if a.presence.herdr.state != "" {
		a.presence.herdr.state = ""
		a.presence.herdr.reports.Wait()
		tellHerdr("release-agent", "--agent", "claude")
	}
}

// tellHerdr blocks. What Herdr makes of it is no concern of the sessions.
func tellHerdr(command string, args ...string) {
	ctx, cancel := context.WithTimeout(context.Background(), herdrTimeout)
	defer cancel()
	args = append([]string{"pane", command, os.Getenv("HERDR_PANE_ID"), "--source", "parkmux"}, args...)
	_ = exec.CommandContext(ctx, os.Getenv("HERDR_BIN_PATH"), args...).Run()
}
