package store

import "time"

const prefsName = "prefs.json"

// Prefs is the little state that all windows share.
type Prefs struct {
	SidebarHidden bool `json:"sidebar_hidden,omitzero"`
	// Freed is the bytes that parking has given back so far.
	Freed uint64 `json:"freed,omitzero"`
	// The memory prompt is snoozed until then. That much memory was available,
	// and that much more was needed, at the time.
	SnoozedUntil     time.Time `json:"snoozed_until,omitzero"`
	SnoozedAvailable uint64    `json:"snoozed_available,omitzero"`
	SnoozedNeed      uint64    `json:"snoozed_need,omitzero"`
	// NightCard names the last night on which a night card was made.
	NightCard string `json:"night_card,omitzero"`
	// Imported sessions came from another tool, and are not imported again.
	Imported []ID `json:"imported,omitempty"`
	// ModelFailure is why the last side call to the model failed.
	ModelFailure   string    `json:"model_failure,omitzero"`
	ModelFailureAt time.Time `json:"model_failure_at,omitzero"`
}

type prefsFile struct {
	Format int `json:"format"`
	Prefs
}

// Prefs returns the shared state. It is zero if none was saved, and beside a
// *Problem.
func (s *Store) Prefs() (Prefs, error) {
	var file prefsFile
	if err := readJSON(s.path(prefsName), &file, &file.Format); err != nil {
		return Prefs{}, ignoreMissing(err)
	}
	return file.Prefs, nil
}

// EditPrefs changes the shared state with no lost update. Edits take turns, so
// edit must be quick. A damaged file is set aside and the edit starts afresh.
func (s *Store) EditPrefs(edit func(*Prefs)) error {
	unlock, err := makeAndLockDir(s.dir)
	if err != nil {
		return err
	}
	defer unlock()
	prefs, err := s.Prefs()
	if isProblem(err, Damaged) {
		_, err = s.setAside(s.path(prefsName), prefsName)
	}
	if err != nil {
		return err
	}
	removePrefixed(s.dir, "."+prefsName)
	edit(&prefs)
	defer s.announce(Change{Prefs: true})
	return writeJSON(s.path(prefsName), prefsFile{Format, prefs})
}
