package window

import (
	"image"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	doubleClick = 400 * time.Millisecond
	wheelRows   = 3
	// edgeScroll is the pace of a selection that is dragged past a pane's edge.
	edgeScroll = 40 * time.Millisecond
)

// pointer routes the mouse's reports.
type pointer struct {
	updates   *updates
	display   *display
	workspace *workspace
	prompt    *ui.Prompt
	dialogs   *dialogs
	sidebar   *sidebar
	readers   *readers
	writer    *paneWriter
	run       func(ui.Command)

	// grab takes all reports from a press to its release, wherever they fall.
	grab      func(keys.Mouse)
	last      keys.Mouse
	pressed   image.Point
	pressedAt time.Time
	clicks    int
	repeat    *loop.Timer
	encoded   []byte
}

func (ptr *pointer) report(m keys.Mouse) {
	ptr.last = m
	switch grab := ptr.grab; {
	case grab != nil && m.Action == keys.Move:
		grab(m)
	case grab != nil && m.Action == keys.Release:
		ptr.grab = nil
		grab(m)
	case m.Action == keys.Press:
		ptr.updates.apply(func() { ptr.press(m) })
	default:
		ptr.hover(m)
	}
}

func (ptr *pointer) repeatDrag() {
	if ptr.grab != nil {
		ptr.grab(ptr.last)
	}
}

// clicksWidgets reports whether a press is of a button that widgets take.
func (ptr *pointer) clicksWidgets(m keys.Mouse) bool {
	return m.Button == keys.LeftButton || m.Button == keys.RightButton && image.Pt(m.X, m.Y).In(ptr.sidebar.area())
}

func (ptr *pointer) press(m keys.Mouse) {
	at := image.Pt(m.X, m.Y)
	if at != ptr.pressed || time.Since(ptr.pressedAt) > doubleClick {
		ptr.clicks = 0
	}
	ptr.pressed, ptr.pressedAt, ptr.clicks = at, time.Now(), ptr.clicks%3+1
	ptr.grab = func(keys.Mouse) {}
	onSidebar := at.In(ptr.sidebar.area())
	if at.In(ptr.workspace.area) && !onSidebar {
		ptr.run(ptr.prompt.Cancel())
	}
	switch p := ptr.workspace.paneAt(at); {
	case ptr.clicksWidgets(m) && ptr.clickWidget(at, m.Button):
	case ptr.dialogs.current != nil:
		ptr.dialogs.close()
	case onSidebar, ptr.sidebar.preview != nil: // the preview covers the panes
	case p != nil:
		ptr.pressPane(p, m)
	default:
		ptr.grabDivider(at)
	}
}

func (ptr *pointer) clickWidget(at image.Point, button keys.Button) (hit bool) {
	if ptr.dialogs.current == nil {
		ptr.grabDivider(at) // a title lies on one, and can be dragged too
	}
	command, hit := ptr.display.canvas.Click(at)
	if click, ok := command.(ui.SidebarClick); ok {
		command = ptr.sidebar.click(click, button, ptr.clicks)
	}
	ptr.run(command)
	return hit
}

func (ptr *pointer) grabDivider(at image.Point) {
	w := ptr.workspace
	if divider, ok := w.arrangement.DividerAt(at); ok {
		tree := w.tab().Tree
		ptr.grab = later(ptr.updates, func(m keys.Mouse) {
			if tree.Drag(divider, image.Pt(m.X, m.Y), w.splitArea()) {
				w.arrange()
			}
		})
	}
}

func (ptr *pointer) pressPane(p *pane, m keys.Mouse) {
	toProgram := takesMouse(p, m)
	if p != ptr.workspace.focused() || ptr.sidebar.active() {
		// This click only moves the focus: it could answer a prompt otherwise.
		ptr.sidebar.leave()
		ptr.workspace.focus(p)
		if toProgram {
			return
		}
	}
	if toProgram {
		ptr.grab = func(m keys.Mouse) { ptr.pass(p, m) }
		p.session.Used()
		ptr.pass(p, m)
	} else if m.Button == keys.LeftButton {
		ptr.beginSelection(p, m)
	}
}

// hover takes the wheel, and movement with no button down.
func (ptr *pointer) hover(m keys.Mouse) {
	at, notches := image.Pt(m.X, m.Y), wheelNotches(m)
	scroll := func(by func(int)) {
		if notches != 0 {
			ptr.updates.apply(func() { by(notches) })
		}
	}
	switch p := ptr.workspace.paneAt(at); {
	case ptr.dialogs.current != nil:
		scroll(ptr.dialogs.current.Wheel)
	case at.In(ptr.sidebar.area()):
		scroll(ptr.sidebar.widget.Scroll)
	case p == nil, ptr.sidebar.preview != nil:
	case takesMouse(p, m):
		ptr.pass(p, m)
	default:
		scroll(func(notches int) { ptr.readers.scroll(p, notches*wheelRows) })
	}
}

func wheelNotches(m keys.Mouse) int {
	switch m.Action {
	case keys.WheelUp:
		return -1
	case keys.WheelDown:
		return 1
	}
	return 0
}

// takesMouse reports whether a report is for the pane's program.
func takesMouse(p *pane, m keys.Mouse) bool {
	modes := p.screen().Modes()
	return p.phase() == session.Live && p.reader == nil && (modes.Mouse != vt.MouseOff || wheelNotches(m) != 0 && modes.AltScreen)
}

func (ptr *pointer) pass(p *pane, m keys.Mouse) {
	if !ptr.workspace.has(p) { // it has gone in the middle of a drag
		return
	}
	modes := p.screen().Modes()
	modes.AltScroll = true // as most terminals have it, so that the wheel scrolls a pager
	m.X = max(min(m.X, p.area.Max.X-1)-p.area.Min.X, 0)
	m.Y = max(min(m.Y, p.area.Max.Y-1)-p.area.Min.Y, 0)
	ptr.encoded = m.Encode(ptr.encoded[:0], modes)
	ptr.writer.to(p).Pass(ptr.encoded)
}

func (ptr *pointer) beginSelection(p *pane, m keys.Mouse) {
	r := openReader(p)
	r.mode.Press(m.X-p.area.Min.X, m.Y-p.area.Min.Y, ptr.clicks)
	ptr.grab = later(ptr.updates, func(m keys.Mouse) {
		switch {
		case p.reader != r:
		case m.Action != keys.Move:
			ptr.readers.endSelection(p)
		case r.mode.Drag(m.X-p.area.Min.X, m.Y-p.area.Min.Y):
			ptr.repeat.Ensure(edgeScroll)
		}
	})
}
