package policy

import (
	"time"

	"github.com/parkmux/parkmux/procmem"
)

// Cause is why memory counts as short. It is empty when it does not.
type Cause string

// The causes, gravest first.
const (
	LowMemory  Cause = "low_memory"
	Stalls     Cause = "stalls"
	OverBudget Cause = "over_budget"
)

// Pressure is a shortage of memory, or none.
type Pressure struct {
	Cause     Cause  `json:"cause,omitzero"`
	Available uint64 `json:"available"`
	Need      uint64 `json:"need,omitzero"` // the bytes to free to end it
}

// Active reports whether there is any pressure.
func (p Pressure) Active() bool { return p.Cause != "" }

const (
	// Pressure ends only a tenth beyond the threshold at which it began.
	marginDivisor = 10
	// Stalls have no size, so they ask for a twentieth of the machine.
	stallNeedDivisor = 20
	// Stalls are over after this many samples in a row without one.
	calmSamples = 3
)

// Gauge turns samples into Pressure that does not flap at a threshold. The
// zero value is ready. Like any plain value, it has one owner.
type Gauge struct {
	low, over bool
	calmDue   int
}

// Update takes a sample of the machine and the Bytes of all sessions together.
// A zero Machine, from a sample that failed, is never low. In Off mode there
// is no pressure.
func (g *Gauge) Update(machine procmem.Machine, sessions uint64, rules Rules) Pressure {
	p := Pressure{Available: machine.Available}
	if rules.Mode == Off {
		*g = Gauge{}
		return p
	}
	floor := rules.LowMemory.Of(machine.Total)
	safeFloor := floor + floor/marginDivisor
	safeBudget := rules.Budget - rules.Budget/marginDivisor
	g.low = machine.Total > 0 && (machine.Available < floor || g.low && machine.Available < safeFloor)
	g.over = rules.Budget > 0 && (sessions > rules.Budget || g.over && sessions > safeBudget)
	g.calmDue = max(0, g.calmDue-1)
	if machine.Stalled {
		g.calmDue = calmSamples
	}
	if g.over {
		p.Cause, p.Need = OverBudget, sessions-safeBudget
	}
	if g.calmDue > 0 {
		p.Cause, p.Need = Stalls, max(p.Need, machine.Total/stallNeedDivisor)
	}
	if g.low {
		p.Cause, p.Need = LowMemory, max(p.Need, safeFloor-machine.Available)
	}
	return p
}

const (
	// SnoozeFor is how long a dismissed prompt stays away.
	SnoozeFor = 30 * time.Minute
	// A need must also have grown by this much to be much worse.
	worseNeed = 1 << 30
)

// Snooze is a dismissed prompt, and how things stood then. The zero value
// holds nothing back.
type Snooze struct {
	Until     time.Time
	Available uint64
	Need      uint64
}

// NewSnooze snoozes the prompt about p.
func NewSnooze(p Pressure, now time.Time) Snooze {
	return Snooze{now.Round(0).Add(SnoozeFor), p.Available, p.Need}
}

// Holds reports whether the prompt about p is to stay away. It comes back
// early if things get much worse: available memory has halved, or the need has
// doubled and grown by a gigabyte.
func (s Snooze) Holds(p Pressure, now time.Time) bool {
	left := elapsed(now, s.Until)
	halved := p.Cause != OverBudget && p.Available < s.Available/2
	doubled := s.Need > 0 && p.Need >= s.Need+max(s.Need, worseNeed)
	// More time left than a snooze has means that the clock was set back.
	return left > 0 && left <= 2*SnoozeFor && !halved && !doubled
}
