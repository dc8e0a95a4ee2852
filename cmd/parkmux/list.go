package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/window/present"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// importModPark is the step before a command: it makes records of what is new in
// cc-mod-park's list, and writes nothing unless that list has changed.
func importModPark(st *store.Store) {
	if _, err := cards.Import(st, os.Getenv("HOME")); err != nil {
		conclude(err)
	}
}

// readSessions returns every session, and reports the records that are unusable.
// It changes nothing.
func readSessions(st *store.Store) ([]*roster.Row, error) {
	snapshot, err := roster.Read(st)
	for _, problem := range snapshot.Problems {
		conclude(&problem)
	}
	return snapshot.All(), err
}

// measure brings the live rows up to date, and returns those to suggest, best first.
func (env environment) measure(rows []*roster.Row) ([]roster.Measured, []policy.Facts) {
	measured := roster.Measure(rows)
	var live []*roster.Row
	var total uint64
	for _, m := range measured {
		m.Row.Complete()
		roster.MemoryOf(m.Usage).Describe(&m.Row.Facts)
		live, total = append(live, m.Row), total+m.Bytes
	}
	machine, _ := procmem.System() // left zero, it is never low
	pressure := new(policy.Gauge).Update(machine, total, env.config.Rules())
	return measured, policy.Suggested(roster.Policy(live), env.config.Rules(), time.Now(), pressure.Active())
}

// listed is a session in ls --json. Scripts depend on it, so fields are only ever added.
type listed struct {
	ID       string       `json:"id"`
	Title    string       `json:"title"`
	Name     string       `json:"name"`
	Dir      string       `json:"dir"`
	Branch   string       `json:"branch"`
	State    policy.State `json:"state"`
	PID      int          `json:"pid"`
	Outside  bool         `json:"outside"`
	Daemon   bool         `json:"daemon"`
	Detached bool         `json:"detached"`
	// These two are null if they are unknown.
	MemoryBytes *uint64          `json:"memory_bytes"`
	FreesBytes  *uint64          `json:"frees_bytes"`
	IdleSeconds int              `json:"idle_seconds"`
	Suggested   bool             `json:"suggested"`
	Leaking     bool             `json:"leaking"`
	Pinned      bool             `json:"pinned"`
	Note        string           `json:"note"`
	Model       string           `json:"model"`
	Effort      string           `json:"effort"`
	Blockers    []policy.Blocker `json:"blockers"`
	Reason      store.StopReason `json:"reason"`
	ConfigDir   string           `json:"config_dir"`
}

func (env environment) list(st *store.Store, asJSON, here bool) error {
	rows, err := readSessions(st)
	if err != nil {
		return err
	}
	_, suggestions := env.measure(rows)
	var overhead uint64
	if !asJSON {
		overhead = roster.DaemonOverhead(new(procmem.Sampler), rows)
	}
	if here {
		dir, configDir := store.Locate(".").Dir, launch.ConfigDir(os.Environ())
		rows = slices.DeleteFunc(rows, func(row *roster.Row) bool { return !row.In(dir) || !row.Uses(configDir) })
	}
	now := time.Now()
	suggested := func(row *roster.Row) bool {
		return slices.ContainsFunc(suggestions, func(f policy.Facts) bool { return f.ID == row.ID })
	}
	if !asJSON {
		if printSessions(rows, suggested, now); overhead > 0 {
			fmt.Println(text.DaemonOverhead.With(text.Size(overhead)))
		}
		return nil
	}
	sessions := make([]listed, len(rows))
	for i, row := range rows {
		r := &row.Record
		sessions[i] = listed{
			ID: row.ID, Title: row.Title, Name: cmp.Or(r.Name, r.AutoName), Dir: r.Dir, Branch: r.Branch, State: row.State,
			Outside: row.Outside, Daemon: row.Daemon, Detached: row.Detached(), IdleSeconds: int(row.IdleFor(now).Seconds()),
			Suggested: suggested(row), Leaking: row.Leaking, Pinned: r.Pinned, Note: r.Note, Model: r.Model, Effort: r.Effort,
			Blockers: policy.Blockers(row.Facts), ConfigDir: r.ConfigDir,
		}
		if row.State.Stopped() {
			sessions[i].Reason = cmp.Or(r.Reason, store.Crash)
		} else {
			sessions[i].PID = r.PID
		}
		if row.State.Stopped() || row.MemoryKnown {
			sessions[i].MemoryBytes, sessions[i].FreesBytes = &row.Bytes, &row.Frees
		}
	}
	return json.NewEncoder(os.Stdout).Encode(sessions)
}

func printSessions(rows []*roster.Row, suggested func(*roster.Row) bool, now time.Time) {
	if len(rows) == 0 {
		fmt.Println(text.NoSessions.String())
		return
	}
	table := [][]string{strings.Split(text.ListColumns.String(), "\t")}
	for _, row := range rows {
		memory, idle, remarks := "-", "-", []string(nil)
		if row.Outside || row.Detached() { // from here, any window is another one
			remarks = append(remarks, present.Whereabouts(row))
		}
		if !row.State.Stopped() {
			memory = text.Memory(row.Bytes, row.MemoryKnown)
		}
		if row.State.Stopped() || row.State.AtRest() {
			idle = text.Span(row.IdleFor(now))
		}
		remarks = append(remarks, present.Occupation(row))
		if row.Pinned {
			remarks = append(remarks, text.Pinned.String())
		}
		if row.Leaking {
			remarks = append(remarks, text.Leaking.String())
		}
		if suggested(row) {
			remarks = append(remarks, text.WhySuggested.String(), text.Frees.With(text.Size(row.Frees)))
		}
		table = append(table, []string{
			row.Record.ID.Short(), text.State(row.State), memory, idle, vt.Truncate(row.Title, 32),
			text.Parts(text.Path(row.Record.Dir), row.Record.Branch), text.Parts(append(remarks, vt.Truncate(row.Record.Note, 60))...),
		})
	}
	printTable(table)
}
