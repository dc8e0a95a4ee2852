package session

import (
	"image"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// screen chooses between the process's screen and a picture of the last one.
type screen struct {
	size image.Point
	// sized is set once a window has said what size is.
	sized bool
	live  bool
	// last is nil while the process's screen is all that is needed.
	last *vt.Terminal
	// drawn is the typing that has been drawn into last.
	drawn store.Draft
	// alternate is set if the program's prompt was on the alternate screen, which it clears as it exits.
	alternate bool
	changed   bool
}

// follow shows the picture until the process has all that was typed, so that typing shows at once and never goes back.
func (c *screen) follow(s *Session) {
	state, phase := s.State(), s.Phase()
	_, stopping := state.Phase.(life.Stopping)
	behind := phase == Waking || state.Holding() && state.Outbox.Owes() && state.Report.Stage != hooks.Plain && state.Report.Up
	live := state.Running() && !stopping && (!behind || state.Report.Stage == hooks.Dialog)
	c.changed, c.live = c.changed || live != c.live, live
	switch {
	case live && phase != Waking:
		c.last, c.drawn = nil, store.Draft{}
		if state.Report.Stage == hooks.Ready {
			c.alternate = s.process.pane.Term.Modes().AltScreen
		}
	case c.last == nil && s.process.agent != nil:
		c.last = s.process.agent.Picture()
	}
	if len(state.Outbox.Keys) == 0 || c.last == nil {
		return
	}
	if typed := state.Typed(); !typed.Equal(c.drawn) || c.drawn.Empty() {
		c.last, c.drawn, c.changed = s.pool.program(state.Shell).Preview(c.last, c.size, typed), typed, true
	}
}

// keepLast falls back on the stored screen, if the exit of the process has cleared its own.
func (c *screen) keepLast(s *Session) {
	if c.last == nil && c.alternate && !s.process.pane.Term.Modes().AltScreen {
		c.last, c.live, c.changed = StoredScreen(s.pool.Store, s.Record().ID), false, true
	}
}

// picture returns the screen to store, or nil if there is none.
func (c *screen) picture(s *Session) []byte {
	switch {
	case c.last != nil:
		return c.last.Snapshot()
	case s.process.agent != nil:
		return s.process.agent.Picture().Snapshot()
	}
	return nil
}

func (c *screen) takeChanged() (changed bool) {
	changed, c.changed = c.changed, false
	return changed
}

// erase blanks the last screen, which shows what the user has since deleted.
func (c *screen) erase() { c.last, c.drawn, c.changed = blankScreen(), store.Draft{}, true }

func blankScreen() *vt.Terminal { return vt.New(1, 1, vt.Options{}).Still() }
