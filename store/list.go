package store

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Listing is what the sessions' folders hold.
type Listing struct {
	// Entries are in order of id.
	Entries []Entry
	// Problems are the records that cannot be used.
	Problems  []Problem
	Leftovers []Leftover
}

// Scan reads every session's folder, and changes nothing.
func (s *Store) Scan() (Listing, error) {
	names, err := listNames(s.path(sessionsDir))
	if err != nil {
		return Listing{}, err
	}
	entries := make([]Entry, len(names))
	errs := make([]error, len(names))
	workers := min(runtime.GOMAXPROCS(0), 4)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for i := w * len(names) / workers; i < (w+1)*len(names)/workers; i++ {
				entries[i], errs[i] = s.Get(ID(names[i]))
			}
		})
	}
	wg.Wait()
	var l Listing
	for i, err := range errs {
		if p, ok := errors.AsType[*Problem](err); ok {
			l.Problems = append(l.Problems, *p)
		}
		if leftover := (Leftover{names[i]}); err != nil && s.IsLeftover(leftover) {
			l.Leftovers = append(l.Leftovers, leftover)
		}
	}
	l.Entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == "" })
	return l, nil
}

// List is Scan for callers that clear nothing up.
func (s *Store) List() ([]Entry, []Problem, error) {
	l, err := s.Scan()
	return l.Entries, l.Problems, err
}

// Problems returns every record that cannot be used, the shared preferences
// if they cannot, and all that was set aside. It changes nothing.
func (s *Store) Problems() ([]Problem, error) {
	_, problems, err := s.List()
	if err != nil {
		return nil, err
	}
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
	p := Problem{Kind: Damaged, SetAside: true, Path: s.path(damagedDir, name), Err: errors.New("set aside")}
	label, _, _ := strings.Cut(name, ".")
	p.ID, _ = ParseID(label)
	_, err := folder{s, p.ID, p.Path}.load()
	if cause, ok := errors.AsType[*Problem](err); ok && cause.Kind == Damaged {
		p.Path, p.Err = cause.Path, cause.Err
	}
	return p
}
