package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// Placement is how a window arranged the sessions. The host saves it unread,
// also after the window has gone, so it may name sessions that have left since
// and miss some that have come.
type Placement struct {
	Tabs   json.RawMessage `json:"tabs"`
	Active int             `json:"active"`
	// Order is that in which lists show the sessions.
	Order []layout.PaneID `json:"order,omitempty"`
}

func (p Placement) rank(key layout.PaneID) int {
	if at := slices.Index(p.Order, key); at >= 0 {
		return at
	}
	return len(p.Order)
}

// layoutBody is the body of a stored layout.
type layoutBody struct {
	Placement
	Panes map[layout.PaneID]savedPane `json:"panes"`
	// Detached makes a layout that has only changed hands count as changed.
	Detached bool `json:"detached,omitzero"`
}

// savedPane is a session, whose record has the rest, or a shell.
type savedPane struct {
	Session store.ID `json:"session,omitzero"`
	Shell   bool     `json:"shell,omitzero"`
	Dir     string   `json:"dir"`
	Name    string   `json:"name,omitzero"`
	// Socket is set if it was running.
	Socket string `json:"socket,omitzero"`
}

// SavedWindow is a stored layout, less the panes that cannot come back.
type SavedWindow struct {
	id        store.WindowID
	placement Placement
	panes     []restorablePane
}

// Len returns how many panes would come back.
func (w SavedWindow) Len() int { return len(w.panes) }

type restorablePane struct {
	key    layout.PaneID
	record store.Record
	shell  bool
	socket string // set if it runs, and is to be taken over
}

// FindWindow returns the newest window of a folder that is closed or detached,
// and has something to bring back. It blocks.
func FindWindow(from *store.Store, dir string) (SavedWindow, error) {
	layouts, err := from.Layouts(dir)
	if err != nil {
		return SavedWindow{}, err
	}
	for _, saved := range layouts {
		if !saved.Alive || saved.Detached {
			if w := ReadWindow(from, saved); w.Len() > 0 {
				return w, nil
			}
		}
	}
	return SavedWindow{}, text.NothingToRestore.Err(text.Path(dir))
}

// ReadWindow finds out which panes of a layout can come back. It blocks.
func ReadWindow(from *store.Store, saved store.SavedLayout) SavedWindow {
	var body layoutBody
	if json.Unmarshal(saved.Body, &body) != nil {
		return SavedWindow{id: saved.Window}
	}
	w := SavedWindow{id: saved.Window, placement: body.Placement}
	inOrder := func(x, y layout.PaneID) int { return cmp.Or(body.rank(x)-body.rank(y), cmp.Compare(x, y)) }
	for _, key := range slices.SortedFunc(maps.Keys(body.Panes), inOrder) {
		p := body.Panes[key]
		pane := restorablePane{key: key, shell: p.Shell, record: store.Record{Dir: p.Dir, Name: p.Name}}
		if saved.Alive {
			pane.socket = p.Socket
		}
		entry, err := from.Get(p.Session)
		if err == nil {
			pane.record = entry.Record
		}
		// A session that was forgotten, or is live in some other window, stays away.
		if pane.socket != "" || p.Shell || err == nil && !entry.Held {
			w.panes = append(w.panes, pane)
		}
	}
	return w
}

// Layouts turns this process's sessions into a stored layout, and brings those of another back.
type Layouts struct {
	loop     *loop.Loop
	store    *store.Store
	sessions *Sessions
	client   *client.Client
	feed     *feed
	dir      string
	// superseded are the windows whose layouts this one has taken on, until it has saved its own.
	superseded []store.WindowID
}

func (l *Layouts) current() store.Layout {
	body := layoutBody{Placement: l.sessions.placement, Panes: map[layout.PaneID]savedPane{}, Detached: l.sessions.headless()}
	for _, s := range l.sessions.list {
		record := s.Record()
		pane := savedPane{Session: record.ID, Shell: s.Shell(), Dir: record.Dir}
		if record.Transcript == "" { // else its record has the name, which must go when that does
			pane.Name = record.Name
		}
		if _, running := s.Process(); running {
			pane.Socket = s.Socket()
		}
		body.Panes[s.Key] = pane
	}
	data, _ := json.Marshal(body) // it holds nothing that cannot be encoded
	return store.Layout{Dir: l.dir, Detached: body.Detached, Body: data}
}

func (l *Layouts) takeSuperseded() (ids []store.WindowID) {
	ids, l.superseded = l.superseded, nil
	return ids
}

// RestoreNewest restores the window that FindWindow returns for a folder.
func (l *Layouts) RestoreNewest(dir string, done func(error)) {
	var found SavedWindow
	loop.Async(l.loop, func() (err error) {
		found, err = FindWindow(l.store, store.Locate(dir).Dir)
		return err
	}, func(err error) {
		if err == nil && l.sessions.Len() > 0 { // else the host is on its way out
			l.Restore(found)
		}
		done(err)
	})
}

// Restore adds a saved window's sessions, and takes over those that still run.
// No process starts until its pane is touched.
func (l *Layouts) Restore(w SavedWindow) {
	var added []*session.Session
	for _, pane := range w.panes {
		if l.sessions.Find(&roster.Row{Pane: pane.key, Facts: roster.FactsOf(pane.record)}) != nil {
			continue
		}
		s := l.sessions.add(l.sessions.pool.Stopped(pane.key, pane.record, pane.shell))
		if added = append(added, s); pane.socket != "" {
			l.takeInto(s, pane.socket)
		}
	}
	l.superseded = append(l.superseded, w.id)
	l.feed.emit(Restored{added, w.placement})
}

func (l *Layouts) takeInto(s *session.Session, socket string) {
	l.client.Take(socket, s, true, l.sessions.attended, func(err error) {
		stoppedSince := errors.Is(err, life.ErrNotRunning) || errors.Is(err, life.ErrMoved)
		switch {
		case err == nil:
		case s.Record().ID == "" && !s.Shell():
			l.sessions.Close(s, func() {})
			if !stoppedSince {
				l.feed.report(text.NotTaken.Wrap(err))
			}
		case !stoppedSince:
			l.feed.emit(Problem{s, text.NotTaken.Wrap(err)})
		}
	})
}
