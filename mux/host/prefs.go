package host

import "github.com/parkmux/parkmux/store"

// Prefs is this process's copy of what all windows remember together.
type Prefs struct {
	store   *store.Store
	disk    *diskQueue
	feed    *feed
	current store.Prefs
}

func loadPrefs(from *store.Store, disk *diskQueue, f *feed) *Prefs {
	current, _ := from.Prefs() // check reports a damaged file
	return &Prefs{store: from, disk: disk, feed: f, current: current}
}

// Get returns the preferences as last read or edited.
func (p *Prefs) Get() store.Prefs { return p.current }

// Edit changes the copy at once, and the file soon. edit is called for each.
func (p *Prefs) Edit(edit func(*store.Prefs)) {
	edit(&p.current)
	p.disk.do(func(*store.Window) error { return p.store.EditPrefs(edit) }, p.feed.report)
	p.feed.emit(Changed{})
}
