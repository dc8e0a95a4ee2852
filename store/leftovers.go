package store

import (
	"os"
	"slices"
	"strings"
)

// Leftover is a folder among the sessions that no one holds and that gives no
// session: its record is damaged, it is empty, or its removal was cut short.
type Leftover struct{ name string }

func (l Leftover) isHalfRemoved() bool { return strings.HasPrefix(l.name, removedPrefix) }

// IsLeftover reports whether l is still to be cleared. It changes nothing.
func (s *Store) IsLeftover(l Leftover) bool {
	if l.isHalfRemoved() {
		_, err := os.Lstat(s.path(sessionsDir, l.name))
		return err == nil
	}
	f, err := s.folder(ID(l.name))
	return err == nil && f.condition() != folderInUse
}

// ClearLeftover sets a damaged folder aside, whole, and deletes any other. It
// leaves one that has come into use. If it fails, the next Scan finds l again.
func (s *Store) ClearLeftover(l Leftover) {
	if l.isHalfRemoved() {
		_ = os.RemoveAll(s.path(sessionsDir, l.name))
	} else if f, err := s.folder(ID(l.name)); err == nil {
		f.tidy()
	}
}

type folderCondition int

const (
	// folderInUse covers all that clean-up must leave alone, the unknown included.
	folderInUse folderCondition = iota
	folderDamaged
	folderEmpty
)

func (f folder) condition() folderCondition {
	switch entry, err := f.entry(); {
	case entry.Held:
	case isProblem(err, Damaged):
		return folderDamaged
	case isMissing(err):
		files, err := os.ReadDir(f.dir)
		if err == nil && !slices.ContainsFunc(files, func(file os.DirEntry) bool { return file.Name() != lockName }) {
			return folderEmpty
		}
	}
	return folderInUse
}

// tidy sets the folder aside if it is damaged, and removes it if it is empty.
func (f folder) tidy() {
	unlock, err := lockDir(f.dir)
	if err != nil {
		return
	}
	defer unlock()
	switch f.condition() {
	case folderDamaged:
		if _, err := f.store.setAside(f.dir, string(f.id)); err == nil {
			f.announce()
		}
	case folderEmpty:
		_ = f.remove()
	}
}

// DeadWindows returns the windows that ended without Close, in order of id.
// It changes nothing.
func (s *Store) DeadWindows() ([]WindowID, error) {
	ids, err := s.windowIDs()
	return slices.DeleteFunc(ids, s.isWindowAlive), err
}

// ClearDeadWindow deletes a dead window's folder, and announces a change to All
// since its sessions have become interrupted. Its layout stays. If it fails,
// DeadWindows finds the window again.
func (s *Store) ClearDeadWindow(id WindowID) {
	if id.validate() != nil {
		return
	}
	dir := s.path(windowsDir, string(id))
	unlock, err := lockDir(dir)
	if err != nil {
		return
	}
	defer unlock()
	// A window that is just opening looks dead until it has had this lock.
	if !s.isWindowAlive(id) && os.RemoveAll(dir) == nil {
		s.announce(Change{All: true})
	}
}
