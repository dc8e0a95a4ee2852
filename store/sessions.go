package store

import (
	"errors"
	"os"
	"path/filepath"
)

const (
	sessionsDir = "sessions"
	damagedDir  = "damaged"
	// removedPrefix marks a session's folder on its way out.
	removedPrefix = ".removed-"

	recordName = "record.json"
	screenName = "screen"
	traceName  = "trace"
)

// folder is one session's folder. Every change to the record, the screen or
// the draft, and to whether the folder exists, is made under lockDir.
type folder struct {
	store *Store
	id    ID
	dir   string
}

func (s *Store) folder(id ID) (folder, error) {
	if err := id.validate(); err != nil {
		return folder{}, err
	}
	return folder{s, id, s.dir + "/" + sessionsDir + "/" + string(id)}, nil
}

func (f folder) path(name string) string { return f.dir + "/" + name }

func (f folder) announce() { f.store.announce(Change{Sessions: []ID{f.id}}) }

func (f folder) load() (Record, error) {
	var r Record
	path := f.path(recordName)
	err := readJSON(path, &r, &r.Format)
	if err == nil {
		if err = r.validate(f.id); err == nil {
			return r, nil
		}
		err = &Problem{Kind: Damaged, Path: path, Err: err}
	}
	if p, ok := errors.AsType[*Problem](err); ok {
		p.ID = f.id
	}
	return Record{}, err
}

func (f folder) entry() (Entry, error) {
	// The record is read during the probe. Otherwise a session that was
	// parked between the two would look interrupted.
	held, done, err := probe(f.path(lockName))
	defer done()
	if err != nil {
		return Entry{}, &Problem{Kind: Unreadable, ID: f.id, Path: f.path(lockName), Err: err}
	}
	r, err := f.load()
	return Entry{r, held}, err
}

// save replaces old, which is zero if there is no record yet, with r.
func (f folder) save(old, r Record) error {
	r.Format = Format
	r.FirstPrompt, r.LastPrompt = clipPrompt(r.FirstPrompt), clipPrompt(r.LastPrompt)
	if r.RepoRoot == old.RepoRoot {
		r.MainRoot = old.MainRoot
	} else {
		r.MainRoot = MainRoot(r.RepoRoot)
	}
	if err := r.validate(f.id); err != nil {
		return err
	}
	if old.ID == "" {
		// A new record is only as durable as the folders that lead to it.
		if err := errors.Join(syncPath(f.store.dir), syncPath(filepath.Dir(f.dir))); err != nil {
			return err
		}
	}
	defer f.announce()
	return writeJSON(f.path(recordName), r)
}

// remove takes the folder out of sight in one step, then deletes it.
func (f folder) remove() error {
	removed := f.store.path(sessionsDir, removedPrefix+randomHex(8))
	if err := os.Rename(f.dir, removed); err != nil {
		return err
	}
	_ = os.RemoveAll(removed) // What stays is a Leftover.
	return nil
}

// Get returns one session. The error is ErrNotFound or a *Problem.
func (s *Store) Get(id ID) (Entry, error) {
	f, err := s.folder(id)
	if err != nil {
		return Entry{}, err
	}
	return f.entry()
}

// Screen returns a session's saved screen, or nil if it has none.
func (s *Store) Screen(id ID) ([]byte, error) { return s.blob(id, screenName) }

// Trace returns what SaveTrace last wrote, or nil.
func (s *Store) Trace(id ID) ([]byte, error) { return s.blob(id, traceName) }

func (s *Store) blob(id ID, name string) ([]byte, error) {
	f, err := s.folder(id)
	if err != nil {
		return nil, err
	}
	data, err := readFile(f.path(name), maxBlobSize)
	return data, ignoreMissing(err)
}

// Edit changes the record of a session that no one holds, or gives ErrHeld.
// Concurrent edits take turns, so edit must be quick and leave the store alone.
func (s *Store) Edit(id ID, edit func(*Record)) error {
	return s.withUnheld(id, func(f folder, old Record) error {
		r := old
		edit(&r)
		return f.save(old, r)
	})
}

// RemoveIf deletes the folder of a session that no one holds, or gives ErrHeld.
// It does nothing unless obsolete says so of the record, which cannot change
// meanwhile. obsolete must be quick, and must not write to the store.
func (s *Store) RemoveIf(id ID, obsolete func(Record) bool) error {
	return s.withUnheld(id, func(f folder, r Record) error {
		if !obsolete(r) {
			return nil
		}
		if err := f.remove(); err != nil {
			return err
		}
		f.announce()
		return syncPath(s.path(sessionsDir))
	})
}

// withUnheld runs change under the folder's lock, which keeps anyone from
// taking the lease.
func (s *Store) withUnheld(id ID, change func(folder, Record) error) error {
	f, err := s.folder(id)
	if err != nil {
		return err
	}
	if err := awaitFree(f.path(lockName)); err != nil {
		return err
	}
	unlock, err := lockDir(f.dir)
	if err != nil {
		return err
	}
	defer unlock()
	if isHeld(f.path(lockName)) {
		return ErrHeld
	}
	r, err := f.load()
	if err != nil {
		return err
	}
	return change(f, r)
}
