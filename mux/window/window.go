// Package window shows a host's sessions on a terminal: it keeps the tabs and
// the focus, routes input and composes the frame.
//
// Input becomes either bytes for a pane or a command. Commands and the host's
// events change the window's parts, and the next frame is drawn from those.
// All of it belongs to the loop's goroutine.
package window

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// StatusRefused is the exit status of what a guard has refused.
const StatusRefused = 3

// Window joins the parts that show one host on one terminal. None of the parts knows it.
type Window struct {
	host    *host.Host
	keys    ui.Keys
	updates *updates
	display *display
	exit    *exitMessage
	herdr   *herdr

	notices *ui.Notices
	prompt  *ui.Prompt
	dialogs *dialogs

	workspace *workspace
	sidebar   *sidebar
	offer     *startOffer
	readers   *readers
	opener    *opener
	parker    *parker
	pressure  *pressurePrompt
	announcer *announcer

	keyboard *keyboard
	composer *composer

	// settled is the count of updates that afterUpdates has followed.
	settled uint64
	// nextChange fires when a widget will look different by itself.
	nextChange *loop.Timer
}

// Open takes the terminal on standard input, and attaches to a host. It shows
// nothing until Enter, so that a first session can start loading before that.
func Open(l *loop.Loop, h *host.Host, c config.Config, from *store.Store, place store.Place) (*Window, error) {
	u := &updates{loop: l}
	w := &Window{
		host: h, keys: ui.Keys{Prefix: c.Prefix, Table: c.Keys}, updates: u, exit: &exitMessage{}, herdr: newHerdr(u),
		notices: ui.NewNotices(time.Now), prompt: &ui.Prompt{}, nextChange: u.timer(func() {}),
	}
	var err error
	w.display, err = openDisplay(u, h.Sessions.SetTerminal, loop.Handler{
		Data: func(data []byte) {
			l.Hurry()
			w.keyboard.read(data)
		},
		End: w.HangUp,
	})
	if err != nil {
		return nil, err
	}
	totals := memoryTotals{h.Monitor, h.Pressure, h.Prefs}
	w.workspace = newWorkspace(u, h.Sessions, h.Listing, w.display, w.notices)
	w.dialogs = &dialogs{updates: u, keys: w.keys, listing: h.Listing, totals: totals}
	w.sidebar = newSidebar(u, c.Sidebar, w.keys, from, h, totals, w.workspace, w.display, w.notices, w.prompt)
	w.offer = &startOffer{updates: u, store: from, place: place, listing: h.Listing, workspace: w.workspace, notices: w.notices}
	w.readers = &readers{updates: u, store: from, keys: c.Keys, display: w.display, notices: w.notices, prompt: w.prompt}
	w.opener = &opener{
		updates: u, sessions: h.Sessions, client: h.Client, listing: h.Listing, workspace: w.workspace,
		notices: w.notices, prompt: w.prompt, run: w.run, here: place.Dir,
	}
	w.parker = &parker{
		updates: u, sessions: h.Sessions, client: h.Client, listing: h.Listing, workspace: w.workspace,
		notices: w.notices, exit: w.exit, run: w.run,
	}
	w.pressure = &pressurePrompt{
		pressure: h.Pressure, listing: h.Listing, budget: uint64(c.Pressure.Budget), display: w.display, notices: w.notices, dialogs: w.dialogs,
	}
	w.announcer = &announcer{
		updates: u, store: from, keys: w.keys, listing: h.Listing, workspace: w.workspace, display: w.display, notices: w.notices, dialogs: w.dialogs,
	}
	w.keyboard = newKeyboard(u, w.keys, h.Peers, w.display, w.workspace, w.prompt, w.dialogs, w.sidebar, w.readers, w.run)
	w.composer = &composer{
		updates: u, mouse: c.Mouse, display: w.display, workspace: w.workspace, sidebar: w.sidebar, offer: w.offer, dialogs: w.dialogs,
		status: statusRow{h.Listing, w.workspace, w.sidebar, w.keyboard, w.notices, w.prompt},
	}
	h.Attach(listener{w})
	w.fit()
	return w, nil
}

// ShowNew shows a session that has just been started, with the start band if it has no prompt.
func (w *Window) ShowNew(s *session.Session) {
	if p := w.workspace.addTab(s); !s.Prompted() {
		w.offer.begin(p)
	}
}

// ShowRow shows a session that is stopped, or live in another parkmux. With
// force, it does not ask before taking that from its window.
func (w *Window) ShowRow(row *roster.Row, force bool) {
	p := w.workspace.addTab(w.host.Sessions.AddStopped(row))
	if row.State.Stopped() || row.Parking {
		w.host.Client.Wake(p.session, hooks.Consent{})
		return
	}
	w.host.Peers.Expect(row)
	if force {
		w.opener.take(row, p)
	} else {
		w.opener.askTake(row, p, giveUpTaking{row, p})
	}
}

// Enter takes over the screen.
func (w *Window) Enter() { w.updates.apply(w.display.enter) }

// Connected reports whether the window still has its terminal.
func (w *Window) Connected() bool { return !w.updates.closed }

// Draw sends a frame if anything has changed. It is called after each turn of the loop.
func (w *Window) Draw() {
	if w.display.barrierWaits() { // it must not overtake the signal of a resize
		w.FollowSize()
	}
	if w.settled != w.updates.count {
		w.afterUpdates()
		w.settled = w.updates.count
	}
	w.composer.draw()
}

// afterUpdates brings up to date what is derived from the other parts.
func (w *Window) afterUpdates() {
	w.notices.Expire()
	w.offer.refresh()
	w.sidebar.followSelection()
	w.herdr.report(w.workspace)
	w.nextChange.Stop()
	var next time.Time
	for _, at := range [...]time.Time{w.notices.NextChange(), w.offer.nextChange(), w.composer.status.nextChange()} {
		if next.IsZero() || !at.IsZero() && at.Before(next) {
			next = at
		}
	}
	if !next.IsZero() {
		w.nextChange.Set(time.Until(next))
	}
}

// FollowSize fits the window to the terminal, and reports whether that has changed size.
func (w *Window) FollowSize() (changed bool) {
	if changed = w.Connected() && w.display.resize(); changed {
		w.updates.apply(w.fit)
	}
	return changed
}

// Repaint follows a resize or a suspension. Even at the same size, the terminal
// may have been smaller in between and have lost what it showed.
func (w *Window) Repaint() {
	if !w.FollowSize() {
		w.updates.apply(w.display.frame.Invalidate)
	}
}

// fit gives the panes all but the sidebar and the status row.
func (w *Window) fit() {
	area := w.display.aboveStatus()
	area.Min.X = w.sidebar.dockedWidth()
	w.workspace.setArea(area)
}

// HangUp lets go of the terminal, and leaves the host to go on without the window.
func (w *Window) HangUp() {
	if w.Connected() {
		w.updates.closed = true
		w.display.abandon()
		w.host.HangUp()
	}
}

// Restore gives the terminal back at once, after an error, a panic or a fatal signal. It may be called off the loop.
func (w *Window) Restore() { w.display.terminal.Restore(nil) }

// Close gives the terminal back with the exit message on it, and returns the exit status.
func (w *Window) Close() (status int) {
	if w.Connected() {
		w.updates.closed = true
		w.display.close(w.exit.text)
		w.herdr.release()
	}
	return w.exit.status
}

// exitMessage is what the window leaves behind.
type exitMessage struct {
	status int
	text   []byte
}

func (m *exitMessage) say(line string) { m.text = append(m.text, line+"\r\n"...) }
