package cards

import (
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/store"
)

// Resumable returns the record by which a card's session can be woken, if its
// conversation still exists. A session that the user ended has no record, and
// gets one with only its id and folder.
func Resumable(st *store.Store, card store.Card, configDir string) (store.Record, bool) {
	if entry, err := st.Get(card.ID); err == nil {
		return entry.Record, st.TranscriptPath(entry.Record) != ""
	}
	path, err := transcript.Find(configDir, string(card.ID))
	return store.Record{ID: card.ID, Dir: card.Dir, RepoRoot: card.RepoRoot, ConfigDir: configDir, Transcript: path}, err == nil
}
