package mux

import (
	"image"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	doubleClick = 400 * time.Millisecond
	wheelRows   = 3
	// edgeScroll is the pace of a selection that is dragged past a pane's edge.
	edgeScroll = 40 * time.Millisecond
)

// pointer is the state of the mouse.
type pointer struct {
	// grab takes all reports from a press to its release, wherever they fall.
	grab      func(keys.Mouse)
	last      keys.Mouse
	pressedAt time.Time
	pressed   image.Point
	clicks    int
	repeat    *loop.Timer
	report    []byte
}

func (a *App) initPointer() {
	a.pointer.repeat = a.loop.NewTimer(func() {
		if m := &a.pointer; m.grab != nil {
			m.grab(m.last)
		}
	})
}

func (a *App) mouse(m keys.Mouse) {
	ptr, at := &a.pointer, image.Pt(m.X, m.Y)
	ptr.last = m
	if grab := ptr.grab; grab != nil && (m.Action == keys.Move || m.Action == keys.Release) {
		if m.Action == keys.Release {
			ptr.grab = nil
		}
		grab(m)
		return
	}
	wheel := wheelSteps(m)
	if m.Action == keys.Press {
		ptr.press(at)
		a.windowUsed()
		a.display.echo = true
	}
	p := a.paneAt(at)
	clicks := m.Action == keys.Press && (m.Button == keys.LeftButton || m.Button == keys.RightButton && at.In(a.sidebarArea()))
	if m.Action == keys.Press && at.In(a.paneArea()) && !at.In(a.sidebarArea()) {
		a.cancelLine()
	}
	switch {
	case clicks && a.clickWidget(at):
	case a.keyboard.dialog != nil:
		if m.Action == keys.Press {
			a.closeDialog()
		} else if wheel != 0 {
			a.keyboard.dialog.Wheel(wheel)
			a.redraw()
		}
	case at.In(a.sidebarArea()):
		if wheel != 0 {
			a.side.Scroll(wheel)
			a.redraw()
		}
	case a.side.preview != nil: // it covers the panes
	case p != nil:
		a.mouseOnPane(p, m)
	case m.Action == keys.Press:
		a.grabDivider(at)
	}
}

func (ptr *pointer) press(at image.Point) {
	if at != ptr.pressed || time.Since(ptr.pressedAt) > doubleClick {
		ptr.clicks = 0
	}
	ptr.pressed, ptr.pressedAt, ptr.clicks = at, time.Now(), ptr.clicks%3+1
	ptr.grab = func(keys.Mouse) {}
}

func wheelSteps(m keys.Mouse) int {
	switch m.Action {
	case keys.WheelUp:
		return -1
	case keys.WheelDown:
		return 1
	}
	return 0
}

func (a *App) clickWidget(at image.Point) bool {
	a.disarm()
	a.grabDivider(at) // a title lies on one, and can be dragged too
	if a.keyboard.dialog != nil {
		a.pointer.grab = func(keys.Mouse) {}
	}
	hit := a.display.canvas.Click(at)
	if hit {
		a.redraw()
	}
	return hit
}

func (a *App) paneAt(at image.Point) *pane {
	id, _ := a.work.arrangement.PaneAt(at)
	return a.work.panes[id]
}

func (a *App) grabDivider(at image.Point) {
	if divider, ok := a.work.arrangement.DividerAt(at); ok {
		tree := a.work.tab().Tree
		a.pointer.grab = func(m keys.Mouse) {
			if tree.Drag(divider, image.Pt(m.X, m.Y), a.splitArea()) {
				a.arrange()
			}
		}
	}
}

func (a *App) mouseOnPane(p *pane, m keys.Mouse) {
	term, _ := p.Screen()
	modes, wheel := term.Modes(), wheelSteps(m)
	toProgram := p.Phase() == session.Live && p.reader == nil && (modes.Mouse != vt.MouseOff || wheel != 0 && modes.AltScreen)
	if m.Action == keys.Press && (p != a.work.focused() || a.side.Active) {
		// This click only moves the focus: it could answer a prompt otherwise.
		a.leaveSidebar()
		a.focus(p)
		if toProgram {
			return
		}
	}
	switch {
	case toProgram:
		if m.Action == keys.Press {
			a.pointer.grab = func(m keys.Mouse) { a.passMouse(p, m) }
			p.Used()
		}
		a.passMouse(p, m)
	case wheel != 0:
		a.scroll(p, wheel*wheelRows)
	case m.Action == keys.Press && m.Button == keys.LeftButton:
		a.beginSelection(p, m)
	}
}

func (a *App) passMouse(p *pane, m keys.Mouse) {
	term, _ := p.Screen()
	modes := term.Modes()
	modes.AltScroll = true // as most terminals have it, so that the wheel scrolls a pager
	m.X = max(min(m.X, p.area.Max.X-1)-p.area.Min.X, 0)
	m.Y = max(min(m.Y, p.area.Max.Y-1)-p.area.Min.Y, 0)
	a.pointer.report = m.Encode(a.pointer.report[:0], modes)
	a.writeTo(p)
	p.Pass(a.pointer.report)
}

func (a *App) beginSelection(p *pane, m keys.Mouse) {
	r := a.openReader(p)
	r.Press(m.X-p.area.Min.X, m.Y-p.area.Min.Y, a.pointer.clicks)
	a.pointer.grab = func(m keys.Mouse) {
		if p.reader != r || a.display == nil {
			return
		}
		a.display.panes = true
		if m.Action == keys.Move {
			if r.Drag(m.X-p.area.Min.X, m.Y-p.area.Min.Y) {
				a.pointer.repeat.Ensure(edgeScroll)
			}
			return
		}
		if selected := r.Release(); selected != "" {
			a.copy(selected)
		} else if r.AtBottom() && !r.byKeys && !r.conversation {
			a.closeReader(p)
		}
	}
}
