package roster

import (
	"strings"

	"github.com/parkmux/parkmux/mux/text"
)

// Resolve returns the session that the user means by an id, a unique prefix of
// one, or an exact name or title.
func Resolve(rows []*Row, word string) (*Row, error) {
	if word == "" {
		return nil, text.NoSuchSession.Err(word)
	}
	lower := strings.ToLower(word)
	var matches []*Row
	for _, r := range rows {
		if r.ID == lower {
			return r, nil
		}
		// A name that also begins an id is ambiguous, and a guess could park the wrong one.
		if strings.HasPrefix(r.ID, lower) || word == r.Title || word == r.Record.AutoName || word == r.Record.Title {
			matches = append(matches, r)
		}
	}
	switch len(matches) {
	case 0:
		return nil, text.NoSuchSession.Err(word)
	case 1:
		return matches[0], nil
	}
	var ids []string
	for _, r := range matches[:min(len(matches), 5)] {
		ids = append(ids, r.Record.ID.Short())
	}
	return nil, text.AmbiguousSession.Err(word, len(matches), strings.Join(ids, ", "))
}
