package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parkmux/parkmux/store"
)

type cardShelf struct {
	*store.Store
	t *testing.T
}

func newCardShelf(t *testing.T) cardShelf {
	st, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return cardShelf{st, t}
}

func (cardShelf) id(n int) store.ID {
	return store.ID(fmt.Sprintf("%08d-1111-4111-8111-111111111111", n))
}

func (s cardShelf) queue(n int) store.Job {
	s.t.Helper()
	err := s.QueueJob(store.Job{ID: s.id(n), Dir: "/repo"})
	job, readErr := s.Job(s.id(n))
	if err := errors.Join(err, readErr); err != nil {
		s.t.Fatal(err)
	}
	return job
}

func (s cardShelf) put(n int, repo string, at int64) {
	s.t.Helper()
	if err := s.FinishJob(s.queue(n), &store.Card{RepoRoot: repo, Dir: repo + "/sub", SavedAt: time.Unix(at, 0)}); err != nil {
		s.t.Fatal(err)
	}
}

func TestARepoKeepsFiveCardsAndThoseOfRecordedSessions(t *testing.T) {
	s := newCardShelf(t)
	lease, err := s.Acquire(s.id(1))
	if err != nil {
		t.Fatal(err)
	}
	defer lease.Close()
	if err := lease.Save(store.Record{Dir: "/repo"}); err != nil {
		t.Fatal(err)
	}
	s.put(9, "/other", 0)
	for n := 1; n <= 7; n++ {
		s.put(n, "/repo", int64(n))
	}
	s.put(4, "/repo", 8)

	cards, _ := s.Cards(store.Place{Dir: "/repo/elsewhere", RepoRoot: "/repo"})
	var order string
	for _, card := range cards {
		order += string(card.ID[7])
	}
	if order != "47653" {
		t.Errorf("listed %s", order)
	}
	for n, kept := range map[int]bool{1: true, 2: false, 9: true} {
		if _, err := s.Card(s.id(n)); (err == nil) != kept {
			t.Errorf("card %d: %v", n, err)
		}
	}
}

func TestAJobFinishedLate(t *testing.T) {
	s := newCardShelf(t)
	underWay := s.queue(1)
	s.queue(1)
	err := s.FinishJob(underWay, &store.Card{Dir: "/repo"})
	if jobs, _ := s.Jobs(); err != nil || len(jobs) != 1 {
		t.Fatalf("asking again during a call left %d jobs: %v", len(jobs), err)
	}

	if err := s.Forget(s.id(1)); err != nil {
		t.Fatal(err)
	}
	s.queue(1)
	err = s.FinishJob(underWay, &store.Card{Dir: "/repo"})
	if _, cardErr := s.Card(s.id(1)); !errors.Is(err, store.ErrNotFound) || !errors.Is(cardErr, store.ErrNotFound) {
		t.Errorf("a forgotten card came back: %v, %v", err, cardErr)
	}
}

func TestACardOfANewerFormatIsLeftAlone(t *testing.T) {
	s := newCardShelf(t)
	job := s.queue(1)
	path := filepath.Join(s.Dir(), "cards", string(job.ID)+".json")
	const newer = `{"format":99}`
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	err := s.FinishJob(job, &store.Card{Dir: "/repo"})
	if data, _ := os.ReadFile(path); err == nil || string(data) != newer {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestCardsAreAnnounced(t *testing.T) {
	s := newCardShelf(t)
	watcher, err := s.Watch()
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()
	s.put(1, "/repo", 1)
	select {
	case change := <-watcher.Changes():
		if !change.Cards {
			t.Errorf("got %+v", change)
		}
	case <-time.After(10 * time.Second):
		t.Error("no change arrived")
	}
}
