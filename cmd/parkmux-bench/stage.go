package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"
)

// stage is a trial's stand-ins, one in each tab.
type stage struct {
	listener *net.UnixListener
	panes    []net.Conn
	// x, y and pane place a pane within the window.
	x, y int
	pane size
}

func (s *stage) close() {
	if s.listener != nil {
		s.listener.Close()
	}
	for _, pane := range s.panes {
		pane.Close()
	}
}

// windowFor returns the size of window in which the contender gives its child a
// pane of the wanted size. It is found by trying, as a sidebar may change width.
func (t *trial) windowFor(wanted size) size {
	window, known := t.contender.windows[wanted]
	if known || t.err != nil {
		return window
	}
	window = wanted
	for range 10 {
		var got size
		_, err := t.try(t.contender, func(probe *trial) ([]float64, error) {
			probe.openWindow(window)
			got = probe.stage.pane
			return nil, probe.err
		})
		if !t.ok(err) {
			return window
		}
		if got == wanted {
			t.contender.windows[wanted] = window
			return window
		}
		window = size{window.Cols + wanted.Cols - got.Cols, window.Rows + wanted.Rows - got.Rows}
	}
	t.ok(fmt.Errorf("found no window that gives a pane of %v", wanted))
	return window
}

// open starts the contender with a stand-in in a pane of the given size.
func (t *trial) open(pane size) net.Conn { return t.openWindow(t.windowFor(pane)) }

func (t *trial) openWindow(window size) net.Conn {
	self, err := os.Executable()
	if !t.ok(err) {
		return nil
	}
	socket := filepath.Join(t.runDir, "stand-ins")
	t.stage.listener, t.err = net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	cmd := t.contender.command(t.runDir, self)
	cmd.Env = append(cmd.Env, standInVariable+"="+socket)
	t.launch(cmd, window)
	t.arrival(readyMark, 0) // Does no work on the side, as the start may be timed.
	return t.meetStandIn()
}

// newTab opens and shows another stand-in.
func (t *trial) newTab() net.Conn {
	t.press(t.contender.kind.keys().newTab...)
	return t.meetStandIn()
}

// meetStandIn waits until a new stand-in is on the screen and at rest.
func (t *trial) meetStandIn() net.Conn {
	if t.err != nil || !t.ok(t.stage.listener.SetDeadline(time.Now().Add(patience))) {
		return nil
	}
	pane, err := t.stage.listener.Accept()
	if !t.ok(err) {
		return nil
	}
	t.stage.panes = append(t.stage.panes, pane)
	t.settle()
	t.until("the stand-in's first output", func() (found bool) {
		t.stage.x, t.stage.y, found = t.window.Screen().Find(readyMark)
		return found
	})
	t.stage.pane = t.tell(pane, order{})
	return pane
}

// tell gives a stand-in an order, and returns the size of its pane.
func (t *trial) tell(pane net.Conn, o order) (s size) {
	if t.err == nil && t.ok(pane.SetDeadline(time.Now().Add(patience))) && t.ok(json.NewEncoder(pane).Encode(o)) {
		t.ok(json.NewDecoder(pane).Decode(&s))
	}
	return s
}

// load has a stand-in read content into memory, ready to play.
func (t *trial) load(pane net.Conn, c *content) {
	file := filepath.Join(t.runDir, "content")
	if t.err == nil && t.ok(os.WriteFile(file, c.data, 0o600)) {
		t.tell(pane, order{Load: file})
	}
}

// play times loaded content until its end shows, and checks the screen that it
// leaves. Both figures are in milliseconds.
func (t *trial) play(pane net.Conn, c *content, interval time.Duration) (wall, cpu float64) {
	if t.err != nil {
		return 0, 0
	}
	// The meter is read before the terminal catches up with its emulation.
	t.window.SetEmulating(false)
	meter, position, start := t.startCPUMeter(), t.position(), time.Now()
	t.tell(pane, order{Play: true, Interval: interval})
	wall = milliseconds(t.arrival(endMark, position).Sub(start))
	cpu = milliseconds(meter())
	t.window.SetEmulating(true)
	t.checkScreen(c.lastScreen)
	return wall, cpu
}

// fill plays content, untimed.
func (t *trial) fill(pane net.Conn, c *content) {
	t.load(pane, c)
	t.play(pane, c, 0)
	t.settle()
}

// checkScreen compares the pane's text with want. The rest of a frame may
// follow the mark, so it allows a moment for that.
func (t *trial) checkScreen(want []string) {
	deadline, s := time.Now().Add(time.Second), t.stage
	t.until("the final screen", func() bool {
		for y, got := range t.window.Screen().Region(s.x, s.y, s.pane.Cols, s.pane.Rows).Lines() {
			if got != want[y] {
				if time.Now().After(deadline) {
					t.ok(fmt.Errorf("wrong final screen, in row %d of the pane:\n got %q\nwant %q", y+1, got, want[y]))
				}
				return false
			}
		}
		return true
	})
}
