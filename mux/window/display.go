package window

import (
	"image"
	"os"
	"time"

	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
	"golang.org/x/sys/unix"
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

// display is the outer terminal, and the pace at which frames are sent to it.
type display struct {
	updates  *updates
	terminal *tty.Terminal
	stream   *loop.Stream
	frame    *render.Frame // nil until enter, as is canvas
	canvas   *ui.Canvas
	size     image.Point
	colour   bool
	focused  bool
	// learnt gets what the terminal has said of itself.
	learnt     func(vt.Host)
	unanswered *loop.Timer

	// out holds sequences that go before the next frame, and trailer those that go after it.
	out, trailer []byte
	// echoDue is set from a key until the output that answers it has been drawn.
	echoDue bool
	// paidUntil is when the frames so far would have ended at the pace of a flood.
	paidUntil time.Time
	pacing    *loop.Timer
}

func openDisplay(u *updates, learnt func(vt.Host), input loop.Handler) (*display, error) {
	terminal, err := tty.Open()
	if err != nil {
		return nil, err
	}
	d := &display{
		updates: u, terminal: terminal, size: image.Pt(terminal.Size()), colour: os.Getenv("NO_COLOR") == "",
		focused: true, learnt: learnt, pacing: u.loop.NewTimer(func() {}),
	}
	if d.stream, err = u.loop.Stream(terminal.Fd(), input); err != nil {
		terminal.Restore(nil)
		return nil, err
	}
	d.unanswered = u.timer(d.learn)
	d.unanswered.Set(answerTimeout)
	return d, nil
}

// enter takes over the screen.
func (d *display) enter() {
	d.frame = render.New(d.size.X, d.size.Y, tty.Depth(os.Getenv))
	d.canvas = ui.NewCanvas(d.frame)
	d.canvas.Theme = ui.NewTheme(vt.Host{}, d.colour)
	d.out = d.terminal.Enter(nil)
}

func (d *display) close(exitMessage []byte) {
	d.stream.Stop()
	d.terminal.Restore(exitMessage)
}

// abandon lets go of a terminal that has hung up, on every descriptor: an SSH
// server would wait for them.
func (d *display) abandon() {
	d.close(nil) // SIGHUP can also come while the terminal is still there
	_ = d.terminal.Close()
	if null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0); err == nil {
		for fd := range 3 {
			_ = unix.Dup2(int(null.Fd()), fd)
		}
		_ = null.Close()
	}
}

// reply takes what the terminal has said.
func (d *display) reply(raw []byte) {
	if d.terminal.IsBarrier(raw) {
		d.trailer = append(d.trailer, raw...)
		return
	}
	if d.terminal.Reply(raw) && d.terminal.Answered() {
		d.updates.apply(d.learn)
	}
	d.send((*tty.Terminal).Requery)
}

func (d *display) learn() {
	d.unanswered.Stop()
	host := d.terminal.Host()
	d.learnt(host)
	if tty.Depth(os.Getenv) == render.Colors16 {
		host.Background = vt.DefaultColor // a shade of it would round to the same colour
	}
	d.canvas.Theme = ui.NewTheme(host, d.colour)
}

// barrierWaits reports whether the next frame answers a barrier.
func (d *display) barrierWaits() bool { return len(d.trailer) > 0 }

// resize reports whether the terminal has a new size.
func (d *display) resize() bool {
	size := image.Pt(d.terminal.Size())
	if size == d.size {
		return false
	}
	d.size = size
	d.frame.Resize(size.X, size.Y)
	return true
}

func (d *display) aboveStatus() image.Rectangle {
	return image.Rect(0, 0, d.size.X, max(d.size.Y-1, 1))
}

// send queues a sequence for the terminal, such as a notification.
func (d *display) send(build func(terminal *tty.Terminal, buf []byte) []byte) {
	if len(d.out)+len(d.stream.Queued()) < maxBacklog {
		d.out = build(d.terminal, d.out)
	}
}

func (d *display) notify(body string) {
	d.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Notify(buf, "parkmux", body) })
}

func (d *display) showProgress(progress string) {
	d.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Progress(buf, progress) })
}

func (d *display) setTitle(title string) { d.out = d.terminal.Title(d.out, title) }

func (d *display) hasSequences() bool { return len(d.out)+len(d.trailer) > 0 }

// wait returns how long the next frame must still be put off. One that follows
// a quiet spell, or answers a key, goes out at once.
func (d *display) wait() time.Duration {
	if d.echoDue {
		return 0
	}
	return max(time.Until(d.paidUntil), 0) - (burst-1)*frameInterval
}

// ready reports whether a frame may go out now. If not, the loop turns again when one may.
func (d *display) ready() bool {
	if len(d.stream.Queued()) > 0 {
		return false
	}
	if wait := d.wait(); wait > 0 {
		d.pacing.Ensure(wait)
		return false
	}
	d.pacing.Stop()
	return true
}

// flush sends the frame. echoed says that it holds the focused pane's answer to any key.
func (d *display) flush(modes vt.Modes, cursor vt.Cursor, echoed bool) {
	d.out = d.frame.Flush(d.terminal.Mirror(d.out, modes), cursor)
	if len(d.out) > 0 {
		d.stream.Write(d.out)
		if !d.echoDue {
			d.paidUntil = time.Now().Add(max(time.Until(d.paidUntil), 0) + frameInterval)
		}
		d.echoDue = d.echoDue && !echoed
	}
	d.stream.Write(d.trailer)
	if d.out, d.trailer = d.out[:0], nil; cap(d.out) > 1<<20 {
		d.out = nil
	}
}
