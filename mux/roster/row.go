// Package roster lists every session of this user: those in any parkmux window,
// those started without parkmux, and the stopped ones in the store.
//
// The sidebar and the commands share it. Reading blocks and changes nothing:
// Tidy alone writes.
package roster

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Row is one session. Windows publish theirs as JSON, so fields are only ever added.
type Row struct {
	policy.Facts
	Record store.Record `json:"record"`

	// These are set for one that is in a pane.
	Pane     layout.PaneID  `json:"pane,omitzero"`
	Shell    bool           `json:"shell,omitzero"`
	Socket   string         `json:"socket,omitzero"`
	Asking   string         `json:"asking,omitzero"`
	Evidence state.Evidence `json:"evidence,omitzero"`
	Leaking  bool           `json:"leaking,omitzero"`
	// Parking is set while a park is under way, whose end a wake waits for.
	Parking     bool `json:"parking,omitzero"`
	ParkPending bool `json:"park_pending,omitzero"`

	// Daemon is set for one that runs in Claude Code's daemon, under Worker if that is known.
	Daemon bool            `json:"daemon,omitzero"`
	Worker procmem.Process `json:"worker,omitzero"`
	// Unwatched is set for one of those that no terminal shows, so that nobody can be typing at it.
	Unwatched bool `json:"-"`

	// Window is set for one that is in another process.
	Window *Window `json:"-"`
	// Title is one line of plain text, and Home the folder where it is listed.
	Title string `json:"-"`
	Home  string `json:"-"`
}

// Window is what a parkmux process publishes of itself.
type Window struct {
	ID       store.WindowID `json:"-"`
	PID      int            `json:"pid"`
	Terminal string         `json:"terminal,omitzero"`
	Detached bool           `json:"detached,omitzero"`
	// UsedAt is when the user last turned to it. The last used window watches
	// the machine's memory for all of them.
	UsedAt time.Time `json:"used_at,omitzero"`
	Rows   []Row     `json:"rows,omitempty"`
	// Stopped is the address of each pane that shows a stopped session.
	Stopped map[store.ID]string `json:"stopped,omitempty"`
	// Outside is that window's measure of the sessions outside parkmux, by pid.
	Outside map[int]Memory `json:"outside,omitempty"`
	// Daemon is its measure of Claude Code's daemon, without the sessions.
	Daemon uint64 `json:"daemon,omitzero"`
}

// Memory is the measure of a session's process tree.
type Memory struct {
	Known   bool   `json:"known"`
	Bytes   uint64 `json:"bytes"`
	Frees   uint64 `json:"frees"`
	Leaking bool   `json:"leaking,omitzero"`
}

// MemoryOf returns the figures of a sample.
func MemoryOf(u procmem.Usage) Memory { return Memory{Known: u.Known, Bytes: u.Bytes, Frees: u.Frees} }

// Describe puts the figures in facts.
func (m Memory) Describe(facts *policy.Facts) {
	facts.MemoryKnown, facts.Bytes, facts.Frees = m.Known, m.Bytes, m.Frees
}

// FactsOf returns the facts of a session that is not running.
func FactsOf(r store.Record) policy.Facts {
	facts := policy.Facts{
		ID: string(r.ID), State: policy.Parked, Pinned: r.Pinned,
		LastUsed: r.LastUsed, LastTurn: r.LastTurn, ContextTokens: r.ContextTokens,
	}
	if r.Live || r.Reason == store.Crash {
		facts.State = policy.Interrupted
	}
	return facts
}

// Titles are the names that Herdr has given, by session id.
type Titles map[string]string

// Of returns a session's title.
func (t Titles) Of(r store.Record) string {
	title := cmp.Or(r.Name, t[string(r.ID)], r.Title, r.FirstPrompt, filepath.Base(r.Dir))
	return vt.Truncate(vt.Sanitize(title), 200)
}

// Process returns the row's process, which may have ended.
func (r *Row) Process() procmem.Process {
	return procmem.Process{PID: r.Record.PID, Start: r.Record.ProcStart}
}

// Key stays the same for a row as it is parked, woken or moved.
func (r *Row) Key() string { return cmp.Or(r.ID, string(r.Pane)) }

// Detached reports whether the session runs with no terminal.
func (r *Row) Detached() bool { return r.Window != nil && r.Window.Detached }

// Place names where a session of another window runs.
func (r *Row) Place() string {
	switch {
	case r.Window == nil:
		return text.AnotherWindow.String()
	case r.Window.Detached:
		return text.DetachedPlace.With(r.Window.PID)
	}
	return text.WindowPlace.With(r.Window.Terminal, r.Window.PID)
}

// Label is how the parked list names a session: by its note, if it has one.
func (r *Row) Label() string {
	if r.State.Stopped() && r.Record.Note != "" {
		return vt.Sanitize(r.Record.Note)
	}
	return r.Title
}

// StoppedAt returns when a stopped session was last running.
func (r *Row) StoppedAt() time.Time {
	if r.Record.Live || r.Record.StoppedAt.IsZero() {
		return r.Record.LastUsed
	}
	return r.Record.StoppedAt
}

// OnPurpose tells a park from a stop by a quit, hang-up or crash.
func (r *Row) OnPurpose() bool {
	reason := r.Record.Reason
	return r.State == policy.Parked && reason != store.Quit && reason != store.HangUp
}

// In reports whether the session is listed in a folder. One that Claude Code
// moved to a worktree is also listed where it was started.
func (r *Row) In(dir string) bool {
	return r.Home == dir || r.Record.Worktree != "" && strings.HasPrefix(r.Record.Worktree, dir+"/.claude/worktrees/")
}

// Uses reports whether the session belongs in the list of a config folder.
func (r *Row) Uses(configDir string) bool {
	return r.Record.ConfigDir == configDir || r.Record.ConfigDir == ""
}

// Words returns the text that filters and the finder look in.
func (r *Row) Words() string {
	return strings.Join([]string{r.Title, r.Record.Note, r.Record.AutoName, r.Record.Branch, text.Path(r.Record.Dir)}, " ")
}

// Policy returns the facts of the rows that are Claude Code sessions.
func Policy(rows []*Row) []policy.Facts {
	facts := make([]policy.Facts, 0, len(rows))
	for _, r := range rows {
		if !r.Shell && r.ID != "" {
			facts = append(facts, r.Facts)
		}
	}
	return facts
}
