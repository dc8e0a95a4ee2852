package store

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	layoutsDir = "layouts"
	// layoutsKept is how many closed windows are remembered for each folder.
	layoutsKept = 5
)

// Layout is a window's tabs and splits, saved so that they can be restored.
type Layout struct {
	Format   int             `json:"format"`   // set by SaveLayout
	Dir      string          `json:"dir"`      // as Locate spells it
	SavedAt  time.Time       `json:"saved_at"` // now, if left zero
	Detached bool            `json:"detached,omitzero"`
	Body     json.RawMessage `json:"body,omitempty"`
}

// SavedLayout is a layout and the window that it came from.
type SavedLayout struct {
	Layout
	Window WindowID
	Alive  bool
}

// SaveLayout replaces the window's layout, durably.
func (w *Window) SaveLayout(layout Layout) error {
	if !isPath(layout.Dir) {
		return &InvalidError{"dir", layout.Dir}
	}
	layout.Format = Format
	if layout.SavedAt.IsZero() {
		layout.SavedAt = time.Now()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lock == nil {
		return ErrClosed
	}
	unlock, err := makeAndLockDir(w.store.path(layoutsDir))
	if err != nil {
		return err
	}
	defer unlock()
	if err := writeJSON(w.store.layoutPath(w.id), layout); err != nil {
		return err
	}
	if w.layoutDir != layout.Dir {
		w.layoutDir = layout.Dir
		w.store.pruneLayouts(layout.Dir)
	}
	return nil
}

// Layouts returns the layouts saved in dir, newest first. Files that are
// damaged or newer are passed over.
func (s *Store) Layouts(dir string) ([]SavedLayout, error) {
	names, err := listNames(s.path(layoutsDir))
	var layouts []SavedLayout
	for _, name := range names {
		saved := SavedLayout{Window: WindowID(strings.TrimSuffix(name, ".json"))}
		if saved.Window.validate() == nil &&
			readJSON(s.path(layoutsDir, name), &saved.Layout, &saved.Format) == nil && saved.Dir == dir {
			saved.Alive = s.isWindowAlive(saved.Window)
			layouts = append(layouts, saved)
		}
	}
	slices.SortStableFunc(layouts, func(a, b SavedLayout) int { return b.SavedAt.Compare(a.SavedAt) })
	return layouts, err
}

// RemoveLayout deletes a window's layout, if it has one.
func (s *Store) RemoveLayout(id WindowID) error {
	if err := id.validate(); err != nil {
		return err
	}
	return ignoreMissing(os.Remove(s.layoutPath(id)))
}

func (s *Store) layoutPath(id WindowID) string { return s.path(layoutsDir, string(id)+".json") }

// pruneLayouts runs under the folder's lock. What it fails to do, the next
// window will.
func (s *Store) pruneLayouts(dir string) {
	removeUnfinished(s.path(layoutsDir))
	layouts, _ := s.Layouts(dir)
	closed := slices.DeleteFunc(layouts, func(l SavedLayout) bool { return l.Alive })
	for _, old := range closed[min(len(closed), layoutsKept):] {
		_ = s.RemoveLayout(old.Window)
	}
}
