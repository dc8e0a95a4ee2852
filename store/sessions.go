package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const (
	sessionsDir = "sessions"
	damagedDir  = "damaged"
	// removedPrefix marks a session's folder on its way out.
	removedPrefix = ".removed-"

	recordName = "record.json"
	screenName = "screen"
	draftName  = "draft"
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
		r.MainRoot = mainRoot(r.RepoRoot)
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
	_ = os.RemoveAll(removed) // List finishes the job if this fails.
	return nil
}

// tidy deals with a folder that gave no record: it sets a damaged one aside,
// whole, and removes an empty one. It returns the new path of the former.
func (f folder) tidy() (aside string) {
	unlock, err := lockDir(f.dir)
	if err != nil {
		return ""
	}
	defer unlock()
	if isHeld(f.path(lockName)) {
		return ""
	}
	switch _, err := f.load(); {
	case isProblem(err, Damaged):
		if aside, err := f.store.setAside(f.dir, string(f.id)); err == nil {
			f.announce()
			return aside
		}
	case isMissing(err):
		names, err := listNames(f.dir)
		if err == nil && (len(names) == 0 || slices.Equal(names, []string{lockName})) {
			_ = f.remove()
		}
	}
	return ""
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

// Draft returns a session's unsent text, which is empty if it has none.
func (s *Store) Draft(id ID) (string, error) {
	draft, err := s.blob(id, draftName)
	return string(draft), err
}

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
	old, err := f.load()
	if err != nil {
		return err
	}
	r := old
	edit(&r)
	return f.save(old, r)
}

// List returns every session in order of id, and the records that it could
// not use. It sets damaged ones aside, so only Problems reports those again.
func (s *Store) List() ([]Entry, []Problem, error) {
	names, err := listNames(s.path(sessionsDir))
	if err != nil {
		return nil, nil, err
	}
	entries := make([]Entry, len(names))
	problems := make([]*Problem, len(names))
	workers := min(runtime.GOMAXPROCS(0), 4)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for i := w * len(names) / workers; i < (w+1)*len(names)/workers; i++ {
				entries[i], problems[i] = s.listOne(names[i])
			}
		})
	}
	wg.Wait()
	var found []Problem
	for _, p := range problems {
		if p != nil {
			found = append(found, *p)
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == "" }), found, nil
}

func (s *Store) listOne(name string) (Entry, *Problem) {
	f, err := s.folder(ID(name))
	if err != nil {
		if strings.HasPrefix(name, removedPrefix) {
			_ = os.RemoveAll(s.path(sessionsDir, name))
		}
		return Entry{}, nil
	}
	entry, err := f.entry()
	if err == nil {
		return entry, nil
	}
	problem, _ := errors.AsType[*Problem](err)
	if !entry.Held && (problem == nil || problem.Kind == Damaged) {
		if aside := f.tidy(); aside != "" && problem != nil {
			problem.Path = filepath.Join(aside, recordName)
		}
	}
	return Entry{}, problem
}

// Problems returns every record that cannot be used, the shared preferences
// if they cannot, and all that was set aside earlier.
func (s *Store) Problems() ([]Problem, error) {
	_, problems, err := s.List()
	if err != nil {
		return nil, err
	}
	problems = slices.DeleteFunc(problems, func(p Problem) bool {
		return strings.HasPrefix(p.Path, s.path(damagedDir)+"/")
	})
	_, err = s.Prefs()
	if p, ok := errors.AsType[*Problem](err); ok {
		problems = append(problems, *p)
	}
	names, err := listNames(s.path(damagedDir))
	for _, name := range names {
		problems = append(problems, s.explainAside(name))
	}
	return problems, err
}

func (s *Store) explainAside(name string) Problem {
	p := Problem{Kind: Damaged, Path: s.path(damagedDir, name), Err: errors.New("set aside")}
	label, _, _ := strings.Cut(name, ".")
	p.ID, _ = ParseID(label)
	_, err := folder{s, p.ID, p.Path}.load()
	if cause, ok := errors.AsType[*Problem](err); ok && cause.Kind == Damaged {
		return *cause
	}
	return p
}
