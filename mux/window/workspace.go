package window

import (
	"encoding/json"
	"image"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
)

// hiddenResizeAfter keeps the tabs out of view from repainting at every step
// while the terminal's edge is dragged.
const hiddenResizeAfter = 300 * time.Millisecond

// tab is stored in layouts, so fields are only ever added.
type tab struct {
	Tree   *layout.Tree  `json:"tree"`
	Focus  layout.PaneID `json:"focus"`
	Zoomed bool          `json:"zoomed,omitzero"`
}

func newTab(key layout.PaneID) *tab { return &tab{Tree: layout.New(key), Focus: key} }

// workspace is the tabs, their splits and the focus.
type workspace struct {
	sessions *host.Sessions
	listing  *host.Listing
	display  *display
	notices  *ui.Notices

	area   image.Rectangle
	tabs   []*tab
	active int
	panes  map[layout.PaneID]*pane

	// arrange derives these, for the active tab.
	arrangement layout.Arrangement
	shown       []*pane
	lastFocused *pane

	resizeHidden *loop.Timer
}

func newWorkspace(u *updates, sessions *host.Sessions, listing *host.Listing, d *display, notices *ui.Notices) *workspace {
	w := &workspace{sessions: sessions, listing: listing, display: d, notices: notices, panes: map[layout.PaneID]*pane{}}
	w.resizeHidden = u.timer(func() {
		for _, t := range w.tabs {
			w.sizeTab(t)
		}
	})
	return w
}

func (w *workspace) tab() *tab { return w.tabs[w.active] }

// focused returns nil only in a window that has no panes.
func (w *workspace) focused() *pane {
	if len(w.tabs) == 0 {
		return nil
	}
	return w.panes[w.tab().Focus]
}

// paneOf returns nil for a session that has no pane, and for nil.
func (w *workspace) paneOf(s *session.Session) *pane {
	if s != nil {
		if p := w.panes[s.Key]; p != nil && p.session == s {
			return p
		}
	}
	return nil
}

func (w *workspace) has(p *pane) bool { return p != nil && w.paneOf(p.session) == p }

// find returns the pane of a row, if it is in this window.
func (w *workspace) find(row *roster.Row) *pane { return w.paneOf(w.sessions.Find(row)) }

func (w *workspace) paneAt(at image.Point) *pane {
	id, _ := w.arrangement.PaneAt(at)
	return w.panes[id]
}

func (w *workspace) tabOf(p *pane) int {
	return slices.IndexFunc(w.tabs, func(t *tab) bool { return t.Tree.Has(p.session.Key) })
}

// shownRow returns a pane as its tab and title show it: one that only stands
// for a session shows how that is.
func (w *workspace) shownRow(p *pane) *roster.Row {
	row := w.listing.Row(p.session)
	if live := w.listing.Elsewhere(p.session); live != nil {
		row.State = live.State
	}
	return row
}

// splitArea leaves a row for the titles of the top panes.
func (w *workspace) splitArea() image.Rectangle {
	area := w.area
	area.Min.Y = min(area.Min.Y+1, area.Max.Y)
	return area
}

func (w *workspace) setArea(area image.Rectangle) {
	w.area = area
	w.sessions.SetStartSize(area.Size())
	w.arrange()
}

// sizeTab lays a tab out and resizes its panes.
func (w *workspace) sizeTab(t *tab) layout.Arrangement {
	arrangement := t.Tree.Arrange(w.splitArea())
	if t.Zoomed || len(arrangement.Panes) == 1 || arrangement.Rect(t.Focus).Empty() {
		arrangement = layout.Arrangement{Panes: []layout.Placement{{ID: t.Focus, Rect: w.area}}}
	}
	for _, placed := range arrangement.Panes {
		w.panes[placed.ID].resize(placed.Rect)
	}
	return arrangement
}

// arrange follows any change to the tabs, the focus or the room for them.
func (w *workspace) arrange() {
	for _, p := range w.shown {
		p.visible = false
	}
	w.shown = nil
	if len(w.tabs) == 0 {
		return
	}
	w.arrangement = w.sizeTab(w.tab())
	for _, placed := range w.arrangement.Panes {
		if p := w.panes[placed.ID]; !p.area.Empty() {
			p.visible, w.shown = true, append(w.shown, p)
		}
	}
	if len(w.tabs) > 1 {
		w.resizeHidden.Set(hiddenResizeAfter)
	}
	if was, now := w.lastFocused, w.focused(); was != nil && was != now {
		if w.display.focused {
			if w.has(was) {
				was.reportFocus(false)
			}
			now.reportFocus(true)
		}
		if was.progress != now.progress { // the terminal has one progress bar
			w.display.showProgress(now.progress)
		}
	}
	w.lastFocused = w.focused()
	w.sessions.SetPlacement(w.placement())
	w.markInView()
}

func (w *workspace) placement() host.Placement {
	placement := host.Placement{Active: w.active}
	placement.Tabs, _ = json.Marshal(w.tabs) // they hold nothing that cannot be encoded
	for _, t := range w.tabs {
		placement.Order = append(placement.Order, t.Tree.Panes()...)
	}
	return placement
}

func (w *workspace) inView(p *pane) bool { return p.visible && w.display.focused }

// markInView tells the host which sessions the user can see.
func (w *workspace) markInView() {
	var inView []*session.Session
	for _, p := range w.shown {
		if w.inView(p) {
			inView = append(inView, p.session)
		}
	}
	w.sessions.SetInView(inView)
	for _, s := range inView {
		s.Seen()
	}
}

func (w *workspace) focus(p *pane) {
	if !w.has(p) {
		return
	}
	w.active = w.tabOf(p)
	t, key := w.tab(), p.session.Key
	t.Zoomed, t.Focus = t.Zoomed && t.Focus == key, key
	w.notices.Withdraw(p.visitTag())
	w.arrange()
}

func (w *workspace) showTab(index int) {
	if index < len(w.tabs) {
		w.focus(w.panes[w.tabs[index].Focus])
	}
}

// cycleTab shows the next tab for 1, and the previous for -1.
func (w *workspace) cycleTab(step int) { w.showTab((w.active + len(w.tabs) + step) % len(w.tabs)) }

func (w *workspace) focusNeighbour(direction layout.Direction) {
	if id, ok := w.tab().Tree.Neighbour(w.tab().Focus, direction, w.splitArea()); ok {
		w.focus(w.panes[id])
	}
}

func (w *workspace) toggleZoom() {
	t := w.tab()
	t.Zoomed = !t.Zoomed && len(t.Tree.Panes()) > 1
	w.arrange()
}

func (w *workspace) resizeFocused(direction layout.Direction) {
	t, cells := w.tab(), 1
	if direction == layout.Left || direction == layout.Right {
		cells = 2 // a cell is half as wide as it is tall
	}
	if t.Tree.ResizeBy(t.Focus, direction, cells, w.splitArea()) {
		w.arrange()
	}
}

func (w *workspace) hasAddress(socket string) bool {
	return slices.ContainsFunc(w.sessions.All(), func(s *session.Session) bool { return s.Socket() == socket })
}

func (w *workspace) newPane(s *session.Session) *pane {
	w.panes[s.Key] = &pane{session: s}
	return w.panes[s.Key]
}

func (w *workspace) addTab(s *session.Session) *pane {
	p := w.newPane(s)
	w.tabs = append(w.tabs, newTab(s.Key))
	w.focus(p)
	return p
}

// addBeside splits the focused pane, or adds a tab if the active one is full.
func (w *workspace) addBeside(s *session.Session, axis layout.Axis) {
	if t := w.tab(); t.Tree.Split(t.Focus, s.Key, axis) != nil {
		w.addTab(s)
		return
	}
	w.focus(w.newPane(s))
}

// show gives a session the focus: in place of the focused pane if that is
// untouched, else in a new tab.
func (w *workspace) show(s *session.Session) *pane {
	current := w.focused()
	if current == nil || !current.session.Untouched() {
		return w.addTab(s)
	}
	p := w.replace(current, s)
	w.sessions.End(current.session)
	return p
}

// replace puts a session in the place of a pane.
func (w *workspace) replace(old *pane, s *session.Session) *pane {
	t, key := w.tabs[w.tabOf(old)], old.session.Key
	w.forget(old)
	_ = t.Tree.Replace(key, s.Key) // it fails only if the keys are the same
	if t.Focus == key {
		t.Focus = s.Key
	}
	p := w.newPane(s)
	w.arrange()
	return p
}

// remove takes out a pane whose session the host has removed.
func (w *workspace) remove(p *pane) {
	at, key := w.tabOf(p), p.session.Key
	t := w.tabs[at]
	w.forget(p)
	switch next := t.Tree.Remove(key); {
	case next == "":
		w.tabs = slices.Delete(w.tabs, at, at+1)
		if at < w.active || w.active == len(w.tabs) {
			w.active = max(w.active-1, 0)
		}
	case t.Focus == key:
		t.Focus, t.Zoomed = next, false
	}
	w.arrange()
}

func (w *workspace) forget(p *pane) {
	delete(w.panes, p.session.Key)
	w.notices.Withdraw(p.tag())
}

// restore adds the tabs of a saved window, which replace an untouched pane.
func (w *workspace) restore(restored host.Restored) {
	current := w.focused()
	var keys []layout.PaneID
	for _, s := range restored.Sessions {
		keys = append(keys, w.newPane(s).session.Key)
	}
	if tabs, active := restoreTabs(restored.Placement, keys); len(tabs) > 0 {
		w.tabs, w.active = append(w.tabs, tabs...), len(w.tabs)+active
	}
	w.arrange()
	if current != nil && current.session.Untouched() && len(w.panes) > 1 {
		w.sessions.End(current.session)
	}
}

// restoreTabs returns the tabs of a placement, with exactly the panes that keys
// names. One that it does not place gets a tab of its own.
func restoreTabs(placement host.Placement, keys []layout.PaneID) (tabs []*tab, active int) {
	var saved []*tab
	if json.Unmarshal(placement.Tabs, &saved) != nil {
		saved = nil
	}
	unplaced := slices.Clone(keys)
	for i, t := range saved {
		if t == nil || t.Tree == nil {
			continue
		}
		for _, key := range t.Tree.Panes() {
			if at := slices.Index(unplaced, key); at >= 0 {
				unplaced = slices.Delete(unplaced, at, at+1)
			} else {
				t.Tree.Remove(key)
			}
		}
		left := t.Tree.Panes()
		if len(left) == 0 {
			continue
		}
		if !slices.Contains(left, t.Focus) {
			t.Focus, t.Zoomed = left[0], false
		}
		if tabs = append(tabs, t); i <= placement.Active {
			active = len(tabs) - 1
		}
	}
	for _, key := range unplaced {
		tabs = append(tabs, newTab(key))
	}
	return tabs, active
}
