package roster

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Snapshot is the sessions at one time. It is not changed after it is made.
type Snapshot struct {
	// Live are those that run in other processes, in a stable order.
	Live []*Row
	// Stopped are in the order of the parked list. One that has just been woken
	// may still be among them.
	Stopped []*Row
	Windows []*Window
	Titles  Titles
	// Problems are the records that could not be used, each given once.
	Problems []store.Problem

	cleanup cleanup
}

// All returns every session once, live ones first.
func (s Snapshot) All() []*Row {
	rows := slices.DeleteFunc(slices.Clone(s.Live), func(r *Row) bool { return r.Shell })
	live := map[string]bool{}
	for _, r := range rows {
		live[r.ID] = true
	}
	for _, r := range s.Stopped {
		if !live[r.ID] {
			rows = append(rows, r)
		}
	}
	return rows
}

// Reader makes snapshots, and reads again only what has changed. It never
// writes: it hides what Tidy would remove.
type Reader struct {
	Store *store.Store
	// Self is the window whose own sessions are left out, if any.
	Self store.WindowID

	entries map[store.ID]store.Entry
	// outOfStep are the entries whose transcripts have changed behind parkmux's back.
	outOfStep map[store.ID]bool
	// These two are hidden. The conversation has been deleted or resumed, or is open now.
	obsolete, runningOutside map[store.ID]bool
	leftovers                []store.Leftover
	deadWindows              []store.WindowID

	stopped    []*Row
	titles     Titles
	configDirs map[string]bool
	reported   map[string]bool
	homes      *store.Homes
}

// Read returns every session.
func Read(from *store.Store) (Snapshot, error) {
	return (&Reader{Store: from}).Update(store.Change{All: true})
}

// Update returns the sessions after a change.
func (r *Reader) Update(change store.Change) (Snapshot, error) {
	var s Snapshot
	// Windows come first: a session that stops meanwhile is then in the store.
	windows, err := readWindows(r.Store)
	if err != nil {
		return s, err
	}
	dead, err := r.Store.DeadWindows()
	if err != nil {
		return s, err
	}
	// A window that was killed has not announced that its sessions are interrupted.
	if slices.ContainsFunc(dead, func(id store.WindowID) bool { return !slices.Contains(r.deadWindows, id) }) {
		change.All = true
	}
	stale, problems, err := r.readEntries(change)
	if err != nil {
		return s, err
	}
	r.deadWindows = dead
	for _, problem := range problems {
		if !r.reported[problem.Path] {
			r.reported[problem.Path] = true
			s.Problems = append(s.Problems, problem)
		}
	}
	home, _ := os.UserHomeDir()
	if titles, _ := foreign.Titles(home); !maps.Equal(titles, r.titles) { // bad entries are for check to report
		r.titles, stale = titles, true
	}
	wereOutside := r.runningOutside
	s.Live, r.runningOutside = r.live(windows)
	if stale || !maps.Equal(wereOutside, r.runningOutside) {
		r.sortStopped()
	}
	s.Stopped, s.Titles, s.cleanup = r.stopped, r.titles, r.dueCleanup()
	s.Windows = slices.DeleteFunc(windows, func(w *Window) bool { return w.ID == r.Self })
	return s, nil
}

func (r *Reader) dueCleanup() cleanup {
	due := cleanup{leftovers: slices.Clone(r.leftovers), deadWindows: r.deadWindows, outOfStep: slices.Collect(maps.Keys(r.outOfStep))}
	if len(r.deadWindows) > 0 {
		for _, e := range r.entries {
			if e.Interrupted() {
				due.interrupted = append(due.interrupted, e.Record)
			}
		}
	}
	for _, ids := range []map[store.ID]bool{r.obsolete, r.runningOutside} {
		for id := range ids {
			due.obsolete = append(due.obsolete, r.entries[id].Record)
		}
	}
	return due
}

func readWindows(from *store.Store) ([]*Window, error) {
	statuses, err := from.Statuses()
	var windows []*Window
	for _, status := range statuses {
		if w := (&Window{ID: status.Window}); json.Unmarshal(status.Data, w) == nil {
			windows = append(windows, w)
		}
	}
	return windows, err
}

func isRunning(e store.Entry) bool { return e.Live && e.Held }

// readEntries reports whether the stopped sessions may have changed.
func (r *Reader) readEntries(change store.Change) (stale bool, problems []store.Problem, err error) {
	if r.entries == nil {
		change.All, r.reported = true, map[string]bool{}
		r.configDirs = map[string]bool{launch.ConfigDir(os.Environ()): true, launch.ConfigDir(nil): true}
	}
	if change.All {
		listing, err := r.Store.Scan()
		if err != nil {
			return false, nil, err
		}
		r.entries, r.obsolete = make(map[store.ID]store.Entry, len(listing.Entries)), map[store.ID]bool{}
		r.outOfStep = map[store.ID]bool{}
		r.leftovers, r.homes = listing.Leftovers, new(store.Homes)
		for _, e := range listing.Entries {
			r.add(e)
		}
		return true, listing.Problems, nil
	}
	r.leftovers = slices.DeleteFunc(r.leftovers, func(l store.Leftover) bool { return !r.Store.IsLeftover(l) })
	for _, id := range change.Sessions {
		old, had := r.entries[id]
		delete(r.entries, id)
		delete(r.obsolete, id)
		delete(r.outOfStep, id)
		e, err := r.Store.Get(id)
		if err == nil {
			r.add(e)
		} else if problem, ok := errors.AsType[*store.Problem](err); ok && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, *problem)
		}
		stale = stale || had && !isRunning(old) || err == nil && !isRunning(e)
	}
	return stale, problems, nil
}

func (r *Reader) add(e store.Entry) {
	r.entries[e.ID] = e
	if !e.Held {
		fate := retention.Due(r.Store, e.Record)
		if fate != retention.Intact {
			r.outOfStep[e.ID] = true
		}
		if fate == retention.Rewritten || fate == retention.Deleted {
			r.entries[e.ID] = store.Entry{Record: retention.Erase(e.Record)}
		}
		if fate == retention.Deleted && !hasUserInput(r.Store, e.Record) || ResumedSince(r.Store, e.Record) {
			r.obsolete[e.ID] = true
		}
	}
	if e.ConfigDir != "" {
		r.configDirs[e.ConfigDir] = true
	}
}

func (r *Reader) row(row Row) *Row {
	row.Title, row.Home = r.titles.Of(row.Record), r.homes.Of(row.Record)
	return &row
}

func (r *Reader) sortStopped() {
	r.stopped, r.homes = make([]*Row, 0, len(r.entries)), new(store.Homes)
	for _, e := range r.entries {
		if !isRunning(e) && !r.obsolete[e.ID] && !r.runningOutside[e.ID] {
			r.stopped = append(r.stopped, r.row(Row{Facts: FactsOf(e.Record), Record: e.Record}))
		}
	}
	group := func(row *Row) int {
		if row.OnPurpose() {
			return 0
		}
		return 1
	}
	slices.SortFunc(r.stopped, func(a, b *Row) int {
		return cmp.Or(group(a)-group(b), b.StoppedAt().Compare(a.StoppedAt()), cmp.Compare(a.ID, b.ID))
	})
}

// live returns the running sessions, and the stopped entries that one of those
// outside parkmux has made obsolete.
func (r *Reader) live(windows []*Window) (rows []*Row, obsolete map[store.ID]bool) {
	obsolete = map[store.ID]bool{}
	hostedPIDs, hostedKeys := map[int]bool{}, map[string]bool{}
	for _, w := range windows {
		for _, row := range w.Rows {
			// A pane in transit is in two windows, and a status outlasts its process a little.
			if hostedPIDs[row.Record.PID] || !row.Process().Alive() {
				continue
			}
			hostedPIDs[row.Record.PID], hostedKeys[row.Key()] = true, true
			if r.configDirs[row.Record.ConfigDir] = true; row.Worker.PID != 0 {
				hostedPIDs[row.Worker.PID] = true
			}
			if w.ID != r.Self && !row.State.Stopped() { // a wake counts once it is confirmed
				row.Window = w
				rows = append(rows, r.row(row))
			}
		}
	}
	var unpublished []*Row
	for _, e := range r.entries {
		// Its window has not published its state yet.
		if isRunning(e) && !hostedKeys[string(e.ID)] {
			row := Row{Facts: FactsOf(e.Record), Record: e.Record, Socket: e.Socket}
			row.State, hostedPIDs[e.PID], hostedKeys[row.ID] = policy.Unknown, true, true
			unpublished = append(unpublished, r.row(row))
		}
	}
	delete(r.configDirs, "")
	for dir := range r.configDirs {
		for _, running := range state.ReadRegistry(dir) {
			// Behind a wrapper script, a hosted session has another pid than its pane.
			hosted := hostedPIDs[running.PID] || hostedKeys[running.SessionID] && inPane(running)
			if hosted || !running.InTerminal() && !running.InDaemon() || running.Process.Exiting() {
				continue
			}
			row, ok := measuredOutsideRow(running, windows)
			if !ok || row.Daemon && (hostedKeys[row.ID] || hostedPIDs[row.Worker.PID]) {
				continue
			}
			unpublished = append(unpublished, r.row(row))
			if e, stored := r.entries[row.Record.ID]; stored && resumedBy(r.Store, e, running) {
				obsolete[e.ID] = true
			}
		}
	}
	slices.SortFunc(unpublished, func(a, b *Row) int { return a.Record.PID - b.Record.PID })
	return append(rows, unpublished...), obsolete
}

// Holder returns the row of the window that has a session's lease. It passes over that of one process.
func Holder(from *store.Store, record store.Record, except procmem.Process) Row {
	windows, _ := readWindows(from) // without them the place is merely not named
	for _, w := range windows {
		for _, row := range w.Rows {
			if row.Record.ID == record.ID && !row.State.Stopped() && row.Process() != except {
				row.Window = w
				return row
			}
		}
	}
	return Row{Record: record}
}

// Addresses returns the sockets of the panes that may answer for a session, the likeliest first. It blocks.
func Addresses(from *store.Store, id store.ID) (addresses []string) {
	// The record names the owner before its window has published that.
	if entry, err := from.Get(id); err == nil && entry.Held && entry.Socket != "" {
		addresses = append(addresses, entry.Socket)
	}
	windows, _ := readWindows(from) // without them, the lease still keeps two owners apart
	var stopped []string
	for _, w := range windows {
		if at := slices.IndexFunc(w.Rows, func(row Row) bool { return row.Record.ID == id }); at >= 0 {
			addresses = append(addresses, w.Rows[at].Socket)
		} else if socket := w.Stopped[id]; socket != "" {
			stopped = append(stopped, socket)
		}
	}
	return append(addresses, stopped...)
}
