package mux

import (
	"image"
	"os"
	"time"

	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	// frameInterval is the time between two frames of a flood.
	frameInterval = 16 * time.Millisecond
	// burst is how many frames after a quiet spell go out with no wait. A program
	// often answers in several writes.
	burst = 8
	// answerTimeout is how long panes wait to learn the terminal's colours.
	answerTimeout = time.Second
	// maxBacklog is how much may wait for a terminal that has stopped reading.
	// It holds two of the largest clipboard writes.
	maxBacklog = 24 << 20
)

// display is the outer terminal, and what is still to be sent to it.
type display struct {
	terminal *tty.Terminal
	stream   *loop.Stream
	frame    *render.Frame
	canvas   *ui.Canvas
	size     image.Point
	colour   bool
	focused  bool

	// out holds sequences that go before the next frame.
	out []byte
	// panes is set when a pane has changed, widgets when the sidebar or the
	// status row has, and layout when anything may be anywhere.
	panes, widgets, layout bool
	// echo is set from a key until the output that answers it has been drawn.
	echo    bool
	covered bool // something lay over a pane in the last frame
	// paidUntil is when the frames so far would have ended at the pace of a flood.
	paidUntil time.Time
	pacing    *loop.Timer
}

func openDisplay(a *App) (*display, error) {
	terminal, err := tty.Open()
	if err != nil {
		return nil, err
	}
	d := &display{
		terminal: terminal, size: image.Pt(terminal.Size()), colour: os.Getenv("NO_COLOR") == "",
		focused: true, pacing: a.loop.NewTimer(func() {}),
	}
	input := func(data []byte) {
		a.loop.Hurry()
		a.input(data)
	}
	if d.stream, err = a.loop.Stream(terminal.Fd(), loop.Handler{Data: input, End: a.hangUp}); err != nil {
		terminal.Restore(nil)
		return nil, err
	}
	a.keyboard.stale = a.loop.NewTimer(a.flushInput)
	a.keyboard.unanswered = a.loop.After(answerTimeout, a.learnTerminal)
	return d, nil
}

// enter takes over the screen.
func (d *display) enter() {
	d.frame = render.New(d.size.X, d.size.Y, tty.Depth(os.Getenv))
	d.canvas = ui.NewCanvas(d.frame)
	d.canvas.Theme = ui.NewTheme(vt.Host{}, d.colour)
	d.out, d.layout = d.terminal.Enter(nil), true
}

// learnTerminal passes on what the terminal has said of itself.
func (a *App) learnTerminal() {
	a.keyboard.unanswered.Stop()
	if d := a.display; d != nil {
		host := d.terminal.Host()
		a.host.SetTerminal(host)
		if tty.Depth(os.Getenv) == render.Colors16 {
			host.Background = vt.DefaultColor // a shade of it would round to the same colour
		}
		d.canvas.Theme = ui.NewTheme(host, d.colour)
		a.redraw()
	}
}

func (a *App) resized() {
	d := a.display
	if d == nil {
		return
	}
	if size := image.Pt(d.terminal.Size()); size != d.size {
		d.size = size
		d.frame.Resize(size.X, size.Y)
		a.arrange()
	} else if a.presence.started {
		// It may have been smaller in between, and have lost what it showed.
		d.frame.Invalidate()
		d.layout = true
	}
}

// redraw has the sidebar, the status row and any dialog drawn again.
func (a *App) redraw() {
	if a.display != nil {
		a.display.widgets = true
	}
}

// send queues a sequence for the terminal, such as a notification.
func (a *App) send(build func(terminal *tty.Terminal, buf []byte) []byte) {
	if d := a.display; d != nil && len(d.out)+len(d.stream.Queued()) < maxBacklog {
		d.out = build(d.terminal, d.out)
	}
}

func (a *App) notify(title, body string) {
	a.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Notify(buf, title, body) })
}

// wait returns how long the next frame must still be put off. One that follows
// a quiet spell, or answers a key, goes out at once.
func (d *display) wait() time.Duration {
	if d.echo {
		return 0
	}
	return max(time.Until(d.paidUntil), 0) - (burst-1)*frameInterval
}

// draw sends a frame if one is called for and the terminal is keeping up.
// Otherwise the changes wait for a later frame: frames are dropped, never bytes.
func (a *App) draw() {
	d := a.display
	if d == nil || !d.panes && !d.widgets && !d.layout && len(d.out) == 0 || len(d.stream.Queued()) > 0 || len(a.work.tabs) == 0 {
		return
	}
	if wait := d.wait(); wait > 0 {
		d.pacing.Ensure(wait)
		return
	}
	d.pacing.Stop()
	answered := d.panes && !a.work.focused().midFrame()
	if d.widgets || d.layout {
		d.out = d.terminal.Title(d.out, a.windowTitle())
	}
	cursor := a.compose()
	d.out = d.frame.Flush(d.terminal.Mirror(d.out, a.inputModes()), cursor)
	if len(d.out) > 0 {
		d.stream.Write(d.out)
		if !d.echo {
			d.paidUntil = time.Now().Add(max(time.Until(d.paidUntil), 0) + frameInterval)
		}
		d.echo = d.echo && !answered
	}
	if d.out = d.out[:0]; cap(d.out) > 1<<20 {
		d.out = nil
	}
}
