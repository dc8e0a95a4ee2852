package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// listedCard is a card in cards --json.
type listedCard struct {
	ID      store.ID  `json:"id"`
	Doing   string    `json:"doing"`
	Next    string    `json:"next"`
	Open    string    `json:"open"`
	SavedAt time.Time `json:"saved_at"`
	// Fallback is why the model gave no summary, and empty if it did.
	Fallback string `json:"fallback"`
}

func listCards(st *store.Store, asJSON bool) error {
	found, err := st.Cards(store.Locate("."))
	if err != nil {
		return err
	}
	if asJSON {
		list := make([]listedCard, len(found))
		for i, card := range found {
			list[i] = listedCard{card.ID, card.Doing, card.Next, card.Open, card.SavedAt, card.Fallback}
		}
		return json.NewEncoder(os.Stdout).Encode(list)
	}
	paragraphs := make([]string, len(found))
	for i, card := range found {
		lines := slices.Concat([]string{text.CardSaved(card, time.Now())}, text.CardLines(card), []string{launch.ResumeLine(string(card.ID))})
		paragraphs[i] = strings.Join(lines, "\n  ")
	}
	fmt.Println(cmp.Or(strings.Join(paragraphs, "\n\n"), text.NoCards.String()))
	return nil
}
