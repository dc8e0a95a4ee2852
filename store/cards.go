package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	// cardsDir holds a file for each card. Its lock also guards the jobs, so
	// that finishing a job and forgetting its session exclude each other.
	cardsDir     = "cards"
	cardSuffix   = ".json"
	cardsPerRepo = 5
)

// Card says where a session stood. Its texts are single lines.
type Card struct {
	Format   int    `json:"format"` // set on saving
	ID       ID     `json:"id"`
	RepoRoot string `json:"repo_root,omitzero"`
	Dir      string `json:"dir"`
	// Transcript is the file that it was made from.
	Transcript string `json:"transcript,omitzero"`

	Doing string `json:"doing"`
	Next  string `json:"next"`
	Open  string `json:"open"`
	// Left is where it left off, in 80 characters, and Step what comes next, in 60.
	Left string `json:"left"`
	Step string `json:"step"`

	// Turn is the id of the last reply that the card covers.
	Turn    string    `json:"turn"`
	SavedAt time.Time `json:"saved_at"`

	// Fallback is why the model gave no summary, and empty if it did. Doing and
	// Left then hold Claude Code's recap if FromRecap, else the last prompt.
	Fallback  string `json:"fallback,omitzero"`
	FromRecap bool   `json:"from_recap,omitzero"`
}

// Repo returns the folder that the card is kept under.
func (c Card) Repo() string { return cmp.Or(c.RepoRoot, c.Dir) }

// Card returns a session's card. The error is ErrNotFound or a *Problem.
func (s *Store) Card(id ID) (Card, error) {
	if err := id.validate(); err != nil {
		return Card{}, err
	}
	var card Card
	if err := readJSON(s.cardPath(id), &card, &card.Format); err != nil {
		return Card{}, err
	}
	card.ID = id
	return card, nil
}

// Cards returns the five newest cards of the repo that place is in, or else of
// its folder, newest first. Files that are damaged or newer are passed over.
func (s *Store) Cards(place Place) ([]Card, error) {
	cards, err := s.repoCards(cmp.Or(place.RepoRoot, place.Dir))
	return cards[:min(len(cards), cardsPerRepo)], err
}

// Forget deletes a session's card and its job. A call for that job that is
// under way, in any process, will save nothing.
func (s *Store) Forget(id ID) error {
	if err := id.validate(); err != nil {
		return err
	}
	return s.withCardsLocked(func() error {
		defer s.announce(Change{Cards: true})
		// The job goes first, or a crash between the two would remake the card.
		return errors.Join(s.removeFile(jobsDir, id), s.removeFile(cardsDir, id))
	})
}

// saveCard needs the lock. It deletes the cards that this one pushes out of
// its repo's five, except those of sessions that still have a record.
func (s *Store) saveCard(card Card) error {
	if err := writeJSON(s.cardPath(card.ID), card); err != nil {
		return err
	}
	defer s.announce(Change{Cards: true})
	cards, _ := s.repoCards(card.Repo()) // What is missed now goes with the next card.
	for _, old := range cards[min(len(cards), cardsPerRepo):] {
		if _, err := os.Lstat(s.path(sessionsDir, string(old.ID), recordName)); isMissing(err) {
			_ = os.Remove(s.cardPath(old.ID))
		}
	}
	return nil
}

func (s *Store) repoCards(repo string) ([]Card, error) {
	cards, err := s.AllCards()
	return slices.DeleteFunc(cards, func(card Card) bool { return card.Repo() != repo }), err
}

// AllCards returns the cards of every repo, newest first.
func (s *Store) AllCards() ([]Card, error) {
	ids, err := s.listIDs(cardsDir)
	var cards []Card
	for _, id := range ids {
		if card, err := s.Card(id); err == nil {
			cards = append(cards, card)
		}
	}
	slices.SortStableFunc(cards, func(a, b Card) int { return b.SavedAt.Compare(a.SavedAt) })
	return cards, err
}

func (s *Store) cardPath(id ID) string { return s.path(cardsDir, string(id)+cardSuffix) }

// listIDs returns the sessions that have a file in cardsDir or jobsDir.
func (s *Store) listIDs(dir string) ([]ID, error) {
	names, err := listNames(s.path(dir))
	var ids []ID
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, cardSuffix); ok && ID(id).validate() == nil {
			ids = append(ids, ID(id))
		}
	}
	return ids, err
}

func (s *Store) removeFile(dir string, id ID) error {
	if err := os.Remove(s.path(dir, string(id)+cardSuffix)); err != nil {
		return ignoreMissing(err)
	}
	return syncPath(s.path(dir))
}

func (s *Store) withCardsLocked(change func() error) error {
	unlock, err := makeAndLockDir(s.path(cardsDir))
	if err != nil {
		return err
	}
	defer unlock()
	removeUnfinished(s.path(cardsDir))
	removeUnfinished(s.path(jobsDir))
	return change()
}
