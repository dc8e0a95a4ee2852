package roster

import (
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/store"
)

// Follower keeps a window's view of the other sessions up to date.
type Follower struct {
	// Changed gets each new snapshot, and what changed in the store before it.
	Changed func(Snapshot, store.Change, error)
	// Registered gets the pid of each Claude Code whose registry entry changes.
	Registered func(pid int)

	refresh chan struct{}
}

// NewFollower returns a Follower whose callbacks are still to be set.
func NewFollower() *Follower { return &Follower{refresh: make(chan struct{}, 1)} }

// Refresh asks for a new snapshot, and returns at once. Call it to notice changes
// that are never announced, such as a process that was killed.
func (f *Follower) Refresh() {
	select {
	case f.refresh <- struct{}{}:
	default:
	}
}

// Run follows the store and the registries for the rest of the process's life,
// and calls back on its own goroutine. If the system's limit on watches is
// reached, only Refresh causes a new snapshot.
func (f *Follower) Run(reader *Reader) {
	var changes <-chan store.Change
	if watcher, err := reader.Store.Watch(); err == nil {
		changes = watcher.Changes()
	}
	var events <-chan fsnotify.Event
	var failures <-chan error
	registries, err := fsnotify.NewWatcher()
	if err == nil {
		events, failures = registries.Events, registries.Errors
	}
	watched := map[string]bool{}

	change := store.Change{All: true, Cards: true, Prefs: true}
	for {
		snapshot, err := reader.Update(change)
		f.Changed(snapshot, change, err)
		for configDir := range reader.configDirs {
			if dir := state.RegistryDir(configDir); events != nil && !watched[dir] {
				// The folder appears with the first session.
				watched[dir] = registries.Add(dir) == nil
			}
		}
		change = f.await(changes, events, failures, watched)
	}
}

// await returns once a new snapshot is called for. It passes on the registries'
// changes meanwhile, and takes a registry that has gone out of watched.
func (f *Follower) await(changes <-chan store.Change, events <-chan fsnotify.Event, failures <-chan error, watched map[string]bool) store.Change {
	unannounced := store.Change{All: changes == nil}
	for {
		select {
		case change := <-changes:
			return change
		case <-f.refresh:
			return unannounced
		case <-failures:
			return unannounced
		case event := <-events:
			if pid, ok := state.EntryPID(event.Name); ok {
				f.Registered(pid)
			} else if _, err := os.Stat(event.Name); err != nil {
				delete(watched, filepath.Clean(event.Name))
			}
		}
	}
}
