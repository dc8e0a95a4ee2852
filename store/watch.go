package store

import "github.com/fsnotify/fsnotify"

// Watcher follows the changes that any process, this one included, makes to
// the store. It does no work while nothing changes.
//
// A process that is killed announces nothing. Its sessions are announced when
// someone calls ClearDeadWindow for it.
type Watcher struct {
	store   *Store
	notify  *fsnotify.Watcher
	changes chan Change
}

// Watch reports every change made after it returns: call it before List.
func (s *Store) Watch() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{store: s, notify: notify, changes: make(chan Change)}
	seen, err := w.follow()
	if err != nil {
		notify.Close()
		return nil, err
	}
	go w.run(seen)
	return w, nil
}

// Changes delivers changes, merged for as long as no one receives them.
// Close closes it.
func (w *Watcher) Changes() <-chan Change { return w.changes }

// Close stops watching.
func (w *Watcher) Close() error { return w.notify.Close() }

// follow starts to watch the journal, and returns its count at that moment.
func (w *Watcher) follow() (uint64, error) {
	j, err := w.store.openJournal()
	if err != nil {
		return 0, err
	}
	defer release(j.fd)
	return j.count, w.notify.Add(w.store.path(journalName))
}

func (w *Watcher) run(seen uint64) {
	defer close(w.changes)
	var pending Change
	for {
		var out chan<- Change
		if !pending.isEmpty() {
			out = w.changes
		}
		select {
		case out <- pending:
			pending = Change{}
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if event.Has(fsnotify.Remove | fsnotify.Rename) {
				seen, _ = w.follow()
				pending.add(topicAll)
			} else {
				seen = w.store.readJournal(seen, &pending)
			}
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			// Events were dropped, but the journal knows what they said.
			seen = w.store.readJournal(seen, &pending)
		}
	}
}
