package mux

import (
	"image"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// hiddenResizeAfter keeps the tabs out of view from repainting at every step
// while the terminal's edge is dragged.
const hiddenResizeAfter = 300 * time.Millisecond

// pane is a session and how this window shows it.
type pane struct {
	*session.Session
	area    image.Rectangle
	visible bool
	cursor  vt.Cursor // as last drawn, in the terminal's coordinates
	reader  *reader   // set while it is scrolled or has a selection
	// lastTime is the resume note's line, until the user types.
	lastTime string
	cardDue  *loop.Timer
	// announced keeps one finish from being announced twice.
	announced bool
	// progress is what it last asked of the terminal's progress bar.
	progress string

	// What the last change was noticed against.
	drawn     *vt.Terminal
	savedID   store.ID
	savedName string
}

type tab struct {
	Tree   *layout.Tree  `json:"tree"`
	Focus  layout.PaneID `json:"focus"`
	Zoomed bool          `json:"zoomed,omitzero"`
}

// workspace is a window's tabs and splits.
type workspace struct {
	tabs   []*tab
	active int
	panes  map[layout.PaneID]*pane

	// These are of the active tab.
	arrangement layout.Arrangement
	shown       []*pane
	lastFocused *pane

	resizeHidden *loop.Timer
}

func (a *App) initWorkspace() {
	a.work.panes = map[layout.PaneID]*pane{}
	a.work.resizeHidden = a.loop.NewTimer(func() {
		for _, t := range a.work.tabs {
			a.sizeTab(t)
		}
	})
}

func (w *workspace) tab() *tab { return w.tabs[w.active] }

// focused returns nil only in a window that has no panes.
func (w *workspace) focused() *pane {
	if len(w.tabs) == 0 {
		return nil
	}
	return w.panes[w.tab().Focus]
}

// titled reports whether the active tab's panes have title lines.
func (w *workspace) titled() bool { return len(w.arrangement.Panes) > 1 }

// ordered returns all panes, by tab and then by position.
func (w *workspace) ordered() []*pane {
	panes := make([]*pane, 0, len(w.panes))
	for _, t := range w.tabs {
		for _, id := range t.Tree.Panes() {
			panes = append(panes, w.panes[id])
		}
	}
	return panes
}

func (w *workspace) tabOf(p *pane) int {
	return slices.IndexFunc(w.tabs, func(t *tab) bool { return t.Tree.Has(p.Key) })
}

func (w *workspace) has(p *pane) bool { return p != nil && w.panes[p.Key] == p }

// find returns the pane of a row, if it is in this window.
func (w *workspace) find(row *roster.Row) *pane {
	if p := w.panes[row.Pane]; p != nil || row.ID == "" || row.Window != nil || row.Outside {
		return p
	}
	for _, p := range w.panes {
		if string(p.Record.ID) == row.ID {
			return p
		}
	}
	return nil
}

// paneArea is the screen less the sidebar and the status row.
func (a *App) paneArea() image.Rectangle {
	size := a.screenSize()
	return image.Rect(a.dockedWidth(), 0, size.X, max(size.Y-1, 1))
}

// splitArea leaves a row for the titles of the top panes.
func (a *App) splitArea() image.Rectangle {
	area := a.paneArea()
	area.Min.Y = min(area.Min.Y+1, area.Max.Y)
	return area
}

// sizeTab lays a tab out and resizes its panes. One that does not fit keeps its size.
func (a *App) sizeTab(t *tab) layout.Arrangement {
	arrangement := t.Tree.Arrange(a.splitArea())
	if t.Zoomed || len(arrangement.Panes) == 1 || arrangement.Rect(t.Focus).Empty() {
		arrangement = layout.Arrangement{Panes: []layout.Placement{{ID: t.Focus, Rect: a.paneArea()}}}
	}
	for _, placed := range arrangement.Panes {
		p := a.work.panes[placed.ID]
		p.area = placed.Rect
		if !p.area.Empty() && a.display != nil {
			p.Resize(p.area.Size())
			p.fitReader()
		}
	}
	return arrangement
}

// arrange follows any change to the tabs, the focus or the room for them.
func (a *App) arrange() {
	w := &a.work
	for _, p := range w.shown {
		p.visible = false
	}
	w.shown = w.shown[:0]
	a.rowsChanged()
	a.presence.layoutStale = true
	if len(w.tabs) == 0 {
		return
	}
	w.arrangement = a.sizeTab(w.tab())
	for _, placed := range w.arrangement.Panes {
		if p := w.panes[placed.ID]; !p.area.Empty() {
			p.visible, w.shown = true, append(w.shown, p)
		}
	}
	if a.display == nil {
		return
	}
	a.display.layout = true
	if len(w.tabs) > 1 {
		w.resizeHidden.Set(hiddenResizeAfter)
	}
	if now := w.focused(); now != w.lastFocused {
		if a.display.focused && w.lastFocused != nil {
			w.lastFocused.reportFocus(false)
			now.reportFocus(true)
		}
		if w.lastFocused != nil && w.lastFocused.progress != now.progress {
			a.showProgress(now)
		}
		w.lastFocused = now
	}
	a.markSeen()
}

func (p *pane) reportFocus(focused bool) {
	if term, _ := p.Screen(); term.Modes().FocusReports {
		report := "\x1b[O"
		if focused {
			report = "\x1b[I"
		}
		p.Pass([]byte(report))
		p.Flush()
	}
}

// inView reports whether the user can see a pane.
func (a *App) inView(p *pane) bool { return p.visible && a.display != nil && a.display.focused }

func (a *App) markSeen() {
	for _, p := range a.work.shown {
		if a.inView(p) {
			p.Seen()
		}
	}
}

func (a *App) adopt(s *session.Session) *pane {
	p := &pane{Session: s}
	p.drawn, _ = s.Screen()
	p.cardDue = a.loop.NewTimer(func() { a.wantCard(p.Record) })
	a.work.panes[s.Key] = p
	a.sampleSoon()
	return p
}

func (a *App) addTab(s *session.Session) *pane {
	p := a.adopt(s)
	a.work.tabs = append(a.work.tabs, &tab{Tree: layout.New(s.Key), Focus: s.Key})
	a.focus(p)
	return p
}

// replace closes a pane, and puts a session in its place.
func (a *App) replace(old *pane, s *session.Session) *pane {
	t := a.work.tabs[a.work.tabOf(old)]
	old.Close()
	a.forgetPane(old)
	_ = t.Tree.Replace(old.Key, s.Key) // it fails only if the keys are the same
	if t.Focus == old.Key {
		t.Focus = s.Key
	}
	p := a.adopt(s)
	a.arrange()
	return p
}

// show gives a session the focus: in place of the focused pane if that is
// untouched, else in a new tab.
func (a *App) show(s *session.Session) *pane {
	if current := a.work.focused(); current != nil && current.Untouched() {
		return a.replace(current, s)
	}
	return a.addTab(s)
}

func (a *App) focus(p *pane) {
	w := &a.work
	if !w.has(p) {
		return
	}
	w.active = w.tabOf(p)
	t := w.tab()
	t.Zoomed, t.Focus = t.Zoomed && t.Focus == p.Key, p.Key
	a.dropNotices(func(n *notice) bool { return n.visit == p })
	a.arrange()
}

// remove takes a pane out of the window, and closes it.
func (a *App) remove(p *pane) {
	w := &a.work
	if !w.has(p) {
		return
	}
	p.Close()
	at := w.tabOf(p)
	t := w.tabs[at]
	a.forgetPane(p)
	switch next := t.Tree.Remove(p.Key); {
	case next == "":
		w.tabs = slices.Delete(w.tabs, at, at+1)
		if at < w.active || w.active == len(w.tabs) {
			w.active = max(w.active-1, 0)
		}
	case t.Focus == p.Key:
		t.Focus, t.Zoomed = next, false
	}
	a.arrange()
}

func (a *App) forgetPane(p *pane) {
	p.cardDue.Stop()
	delete(a.work.panes, p.Key)
	a.withdraw(p)
	if a.offer != nil && a.offer.pane == p {
		a.offer = nil
	}
}

// shownRow returns a pane as its tab and title show it: one that only stands
// for a session shows how that is.
func (a *App) shownRow(p *pane) *roster.Row {
	row := a.rowOf(p)
	if live := a.elsewhere(p); live != nil {
		row.State = live.State
	}
	return row
}

// rowOf returns a pane as lists show it.
func (a *App) rowOf(p *pane) *roster.Row {
	row := p.Row()
	row.Title, row.Home, row.InView = a.others.Titles.Of(row.Record), row.Record.Dir, a.inView(p)
	return &row
}
