package store

import (
	"errors"
	"os"
)

// A session that the user removes in a window waits in that window's folder, so
// that it can be brought back, and goes with the window however that ends.

func (w *Window) discarded(id ID) string {
	return w.store.path(windowsDir, string(w.id), "removed-"+string(id))
}

// Discard takes a stopped session out of the store, whole. It gives ErrHeld for
// one that is running.
func (w *Window) Discard(id ID) error {
	lease, err := w.store.Acquire(id)
	if err != nil {
		return err
	}
	defer lease.Close()
	return lease.removeBy(func() error {
		if err := os.RemoveAll(w.discarded(id)); err != nil {
			return err
		}
		return os.Rename(lease.dir, w.discarded(id))
	})
}

// Undiscard puts a discarded session back. It fails if the session has a folder again.
func (w *Window) Undiscard(id ID) error {
	if err := os.Rename(w.discarded(id), w.store.path(sessionsDir, string(id))); err != nil {
		return err
	}
	w.store.announce(Change{Sessions: []ID{id}})
	return syncPath(w.store.path(sessionsDir))
}

// Purge deletes a discarded session and its card, unless it has a record again.
func (w *Window) Purge(id ID) error {
	err := os.RemoveAll(w.discarded(id))
	if _, missing := w.store.Get(id); isMissing(missing) {
		err = errors.Join(err, w.store.Forget(id))
	}
	return err
}
