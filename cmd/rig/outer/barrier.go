package outer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/vt"
)

// BarrierEnv, in its environment, has parkmux answer barriers.
const BarrierEnv = tty.BarrierVariable + "=1"

// barriers numbers each piece of input. A barrier carries the number of the last before it.
type barriers struct {
	on                   bool
	inputs, sent, passed int
}

// note takes an event of the emulator.
func (b *barriers) note(e vt.Event) {
	sequence := fmt.Sprintf("\x1b]%d;%s\a", e.Code, e.Text)
	word, isBarrier := strings.CutPrefix(sequence, tty.BarrierPrefix)
	switch {
	case !isBarrier:
	case sequence == tty.BarriersOn:
		b.on, b.sent = true, b.passed // any that an earlier parkmux swallowed are sent again
	case sequence == tty.BarriersOff:
		b.on = false
	default:
		b.passed, _ = strconv.Atoi(strings.TrimSuffix(word, "\a"))
	}
}

// Barrier returns a condition to poll. It holds once parkmux has handled all
// input and resizes so far, and the screen shows the frame that followed. What
// a pane's program or slow work makes of the input may still be to come.
//
// It also holds whenever no answer can come: while the terminal shows another
// program, is not reading or has closed.
func (t *Terminal) Barrier() (passed func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	b, wanted := &t.barriers, t.barriers.inputs
	return func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		if b.passed >= wanted || !b.on || t.stalled || t.deferred || t.closed || t.Status() >= 0 {
			return true
		}
		if b.sent < wanted {
			b.sent = b.inputs
			t.input = fmt.Appendf(t.input, "%s%d\a", tty.BarrierPrefix, b.sent)
			t.changed.Broadcast()
		}
		return false
	}
}

// ShowsParkmux reports whether a parkmux that has BarrierEnv has the screen.
func (t *Terminal) ShowsParkmux() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.barriers.on
}
