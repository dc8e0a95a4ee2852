package claude

import (
	"time"

	"github.com/parkmux/parkmux/panes/loop"
)

// alarm has a process looked at again, for what changes by time alone.
type alarm struct {
	timer *loop.Timer // nil while the process is not this parkmux's to follow
	at    time.Time
}

func (a *alarm) active() bool { return a.timer != nil }

func (a *alarm) silence() {
	a.timer.Stop()
	a.timer = nil
}

// lookIn has the process looked at within that time.
func (a *alarm) lookIn(delay time.Duration) {
	if at := time.Now().Add(delay); a.active() && (!a.timer.Pending() || at.Before(a.at)) {
		a.at = at
		a.timer.Set(delay)
	}
}

// within reports whether less than a span has passed since a time, and if so has the process looked at when it has.
func (a *alarm) within(span time.Duration, since time.Time) bool {
	left := span - time.Since(since)
	if left > 0 {
		a.lookIn(left)
	}
	return left > 0
}
