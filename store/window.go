package store

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
)

const (
	windowsDir = "windows"
	statusName = "status"
)

// WindowID names one run of parkmux: ten hex digits, so that with ".sock" it
// fits in SocketNameMax.
type WindowID string

func (id WindowID) validate() error {
	if !matchesHex(string(id), "xxxxxxxxxx") {
		return &InvalidError{"window", string(id)}
	}
	return nil
}

// Window is a running parkmux's presence in the store.
type Window struct {
	store *Store
	id    WindowID

	mu        sync.Mutex
	lock      *os.File // nil once closed
	layoutDir string   // the Dir of the layout saved last
}

// Status is what a running window last published.
type Status struct {
	Window WindowID
	Data   []byte // empty before the first Publish
}

// OpenWindow registers this process as a window, until Close or its exit.
func (s *Store) OpenWindow() (*Window, error) {
	w := &Window{store: s, id: WindowID(randomHex(5))}
	if err := w.register(); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *Window) register() error {
	dir := w.store.path(windowsDir, string(w.id))
	unlock, err := makeAndLockDir(dir)
	if err != nil {
		return err
	}
	defer unlock()
	lock, err := hold(filepath.Join(dir, lockName))
	if err != nil {
		return err
	}
	if w.lock != nil {
		w.lock.Close()
	}
	w.lock = lock
	return nil
}

// ID returns the window's id.
func (w *Window) ID() WindowID { return w.id }

// Publish replaces the window's status atomically, and tells watchers.
// A status means nothing after a reboot, so it does not wait for the disk.
func (w *Window) Publish(status []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lock == nil {
		return ErrClosed
	}
	if !isAt(int(w.lock.Fd()), w.store.windowLock(w.id)) {
		// Someone deleted the state folder.
		if err := w.register(); err != nil {
			return err
		}
	}
	path := w.store.path(windowsDir, string(w.id), statusName)
	if err := os.WriteFile(path+".new", status, fileMode); err != nil {
		return err
	}
	if err := os.Rename(path+".new", path); err != nil {
		return err
	}
	w.store.announce(Change{Windows: true})
	return nil
}

// Close withdraws the window and its status, and its layout unless keepLayout.
// Closing again does nothing.
func (w *Window) Close(keepLayout bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lock == nil {
		return nil
	}
	var err error
	if !keepLayout {
		err = w.store.RemoveLayout(w.id)
	}
	err = errors.Join(err, os.RemoveAll(w.store.path(windowsDir, string(w.id))), w.lock.Close())
	w.lock = nil
	w.store.announce(Change{Windows: true})
	return err
}

// Statuses returns the status of every running window, in order of id. It
// changes nothing.
func (s *Store) Statuses() ([]Status, error) {
	ids, err := s.windowIDs()
	var statuses []Status
	for _, id := range ids {
		if s.isWindowAlive(id) {
			data, readErr := readFile(s.path(windowsDir, string(id), statusName), maxBlobSize)
			err = errors.Join(err, ignoreMissing(readErr))
			statuses = append(statuses, Status{id, data})
		}
	}
	return statuses, err
}

// windowIDs returns the windows that have a folder, running or not.
func (s *Store) windowIDs() ([]WindowID, error) {
	names, err := listNames(s.path(windowsDir))
	var ids []WindowID
	for _, name := range names {
		if id := WindowID(name); id.validate() == nil {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func (s *Store) isWindowAlive(id WindowID) bool { return isHeld(s.windowLock(id)) }

func (s *Store) windowLock(id WindowID) string { return s.path(windowsDir, string(id), lockName) }
