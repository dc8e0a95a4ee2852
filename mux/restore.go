package mux

import (
	"encoding/json"
	"slices"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// savedWindow is the body of a stored layout.
type savedWindow struct {
	Tabs   []*tab                      `json:"tabs"`
	Active int                         `json:"active"`
	Panes  map[layout.PaneID]savedPane `json:"panes"`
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

func (a *App) savedLayout() store.Layout {
	saved := savedWindow{Tabs: a.work.tabs, Active: a.work.active, Panes: map[layout.PaneID]savedPane{}, Detached: a.display == nil}
	for key, p := range a.work.panes {
		saved.Panes[key] = savedPane{Session: p.Record.ID, Shell: p.Shell, Dir: p.Record.Dir, Name: p.Record.Name, Socket: p.Socket()}
	}
	body, _ := json.Marshal(saved) // it holds nothing that cannot be encoded
	return store.Layout{Dir: a.place.Dir, Detached: saved.Detached, Body: body}
}

// restorable is a saved window, less the panes that cannot come back.
type restorable struct {
	savedWindow
	window store.WindowID
	panes  map[layout.PaneID]restorablePane
}

type restorablePane struct {
	record store.Record
	shell  bool
	socket string // set if it runs, and is to be taken over
}

// findLayout returns the newest window of a folder that is closed or detached,
// and has something to bring back. It blocks.
func findLayout(from *store.Store, dir string) (restorable, error) {
	layouts, err := from.Layouts(dir)
	if err != nil {
		return restorable{}, err
	}
	for _, saved := range layouts {
		if !saved.Alive || saved.Detached {
			if r := readLayout(from, saved); len(r.panes) > 0 {
				return r, nil
			}
		}
	}
	return restorable{}, text.NothingToRestore.Err(text.Path(dir))
}

// readLayout blocks.
func readLayout(from *store.Store, saved store.SavedLayout) restorable {
	r := restorable{window: saved.Window, panes: map[layout.PaneID]restorablePane{}}
	if json.Unmarshal(saved.Body, &r.savedWindow) != nil {
		return r
	}
	for key, p := range r.Panes {
		pane := restorablePane{shell: p.Shell, record: store.Record{Dir: p.Dir, Name: p.Name}}
		if saved.Alive {
			pane.socket = p.Socket
		}
		entry, err := from.Get(p.Session)
		if err == nil {
			pane.record = entry.Record
		}
		// A session that was forgotten, or is live in some other window, stays away.
		if pane.socket != "" || p.Shell || err == nil && !entry.Held {
			r.panes[key] = pane
		}
	}
	return r
}

// Restore opens a window with the tabs and splits last closed in its folder.
func Restore() Opening {
	return func(a *App) error {
		r, err := findLayout(a.store, a.place.Dir)
		if err == nil {
			a.restore(r)
		}
		return err
	}
}

func (a *App) restoreNewest(dir string, done func(error)) {
	var err error
	loop.Async(a.loop, func() (r restorable) {
		r, err = findLayout(a.store, store.Locate(dir).Dir)
		return r
	}, func(r restorable) {
		if current := a.work.focused(); err == nil && current != nil {
			a.restore(r)
			if current.Untouched() && len(a.work.panes) > 1 {
				a.remove(current)
			}
		}
		done(err)
	})
}

// restore adds a saved window's tabs. No process starts until its pane is touched.
func (a *App) restore(r restorable) {
	w := &a.work
	for i, t := range r.Tabs {
		if t == nil || t.Tree == nil {
			continue
		}
		for _, key := range t.Tree.Panes() {
			saved, ok := r.panes[key]
			if !ok || w.find(&roster.Row{Pane: key, Facts: roster.FactsOf(saved.record)}) != nil {
				t.Tree.Remove(key)
				continue
			}
			p := a.adopt(a.host.Stopped(key, saved.record, saved.shell))
			if saved.socket != "" {
				a.takeInto(p, saved.socket)
			}
		}
		keys := t.Tree.Panes()
		if len(keys) == 0 {
			continue
		}
		if !slices.Contains(keys, t.Focus) {
			t.Focus, t.Zoomed = keys[0], false
		}
		w.tabs = append(w.tabs, t)
		if i <= r.Active {
			w.active = len(w.tabs) - 1
		}
	}
	a.arrange()
	a.presence.supersedes = append(a.presence.supersedes, r.window)
}

// takeInto puts a running pane in the place that waits for it.
func (a *App) takeInto(place *pane, socket string) {
	a.host.Take(socket, control.Take{Where: terminalName(), Whole: true}, func(s *session.Session, err error) {
		switch {
		case err == nil:
			a.receive(s, place, a.addTab)
		case place.Record.ID == "" && !place.Shell:
			a.remove(place)
			a.report(err)
		default:
			a.fail(place, err)
		}
	})
}
