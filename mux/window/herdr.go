package window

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

// herdr reports to a Herdr that the window runs inside.
type herdr struct {
	updates *updates
	present bool
	// state and title are as last reported.
	state, title string
	reporting    bool
	// reports keeps the release from overtaking one.
	reports sync.WaitGroup
}

func newHerdr(u *updates) *herdr {
	return &herdr{updates: u, present: os.Getenv("HERDR_ENV") == "1" && os.Getenv("HERDR_BIN_PATH") != "" && os.Getenv("HERDR_PANE_ID") != ""}
}

// report gives Herdr the focused pane's title, and the state of the pane that
// most needs attention.
func (h *herdr) report(w *workspace) {
	if !h.present || h.reporting || w.focused() == nil {
		return
	}
	states := map[policy.State]bool{}
	for _, p := range w.panes {
		if !p.session.Shell() {
			states[p.session.Row().State] = true
		}
	}
	state, title := "idle", vt.Truncate(w.shownRow(w.focused()).Title, 80)
	for _, busier := range []policy.State{policy.Unknown, policy.Working, policy.Blocked} {
		if states[busier] {
			state = busier.String()
		}
	}
	newState, newTitle := state != h.state, title != h.title
	if !newState && !newTitle {
		return
	}
	h.state, h.title, h.reporting = state, title, true
	h.reports.Add(1)
	async(h.updates, func() struct{} {
		defer h.reports.Done()
		if newState {
			tellHerdr("report-agent", "--agent", "claude", "--state", state)
		}
		if newTitle {
			tellHerdr("report-metadata", "--title", notAFlag(title))
		}
		return struct{}{}
	}, func(struct{}) { h.reporting = false })
}

// notAFlag gives a title that starts with a dash a hyphen in its place.
func notAFlag(title string) string {
	if title != "" && title[0] == '-' {
		return "‐" + title[1:]
	}
	return title
}

// release blocks.
func (h *herdr) release() {
	if h.state != "" {
		h.reports.Wait()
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
