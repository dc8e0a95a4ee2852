package policy

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Mode is how far parkmux goes by itself.
type Mode int

// The modes.
const (
	Suggest Mode = iota // mark sessions, and ask under pressure
	Auto                // park without asking
	Off                 // only measure
)

// Threshold is an amount of memory: Bytes if that is set, else a Share (0 to 1)
// of the machine's. The zero value is no amount at all.
type Threshold struct {
	Share float64
	Bytes uint64
}

// Of returns the threshold in bytes on a machine that has total.
func (t Threshold) Of(total uint64) uint64 { return cmp.Or(t.Bytes, uint64(t.Share*float64(total))) }

// Rules are the user's settings. Sizes are in bytes.
type Rules struct {
	Mode       Mode
	IdleAfter  time.Duration
	HeavyAbove uint64

	LowMemory Threshold // of memory still available
	Budget    uint64    // for all sessions together; 0 is none
	// Under pressure this replaces IdleAfter, and HeavyAbove does not apply.
	PressureIdleAfter time.Duration
}

// Suggested returns the sessions worth parking, best first: those with a cold
// prompt cache before those with a warm one, then by memory freed and time
// idle. It returns none in Off mode, and never one with a blocker or one that
// was started outside parkmux.
func Suggested(facts []Facts, rules Rules, now time.Time, underPressure bool) []Facts {
	var suggested []Facts
	for _, f := range facts {
		if rules.suggests(f, now, underPressure) {
			suggested = append(suggested, f)
		}
	}
	slices.SortFunc(suggested, func(a, b Facts) int {
		if warm := CacheWarm(a, now); warm != CacheWarm(b, now) {
			if warm {
				return 1
			}
			return -1
		}
		return cmp.Or(cmp.Compare(worth(b, now), worth(a, now)),
			cmp.Compare(b.IdleFor(now), a.IdleFor(now)), cmp.Compare(a.ID, b.ID))
	})
	return suggested
}

// Unattended returns the sessions that Auto mode parks without asking: the
// suggested ones, or else those that relieve the pressure, but never one that
// is in view. In other modes there are none.
func Unattended(facts []Facts, rules Rules, pressure Pressure, now time.Time) []Facts {
	if rules.Mode != Auto {
		return nil
	}
	unseen := slices.DeleteFunc(slices.Clone(facts), func(f Facts) bool { return f.InView })
	if suggested := Suggested(unseen, rules, now, false); len(suggested) > 0 {
		return suggested
	}
	return Relieve(unseen, rules, pressure, now)
}

func (r Rules) suggests(f Facts, now time.Time, underPressure bool) bool {
	timed := !f.LastUsed.IsZero() || !f.LastTurn.IsZero()
	if r.Mode == Off || f.Outside || !f.State.AtRest() || !timed || len(Blockers(f)) > 0 {
		return false
	}
	idle := f.IdleFor(now)
	if underPressure {
		// Pressure never withdraws a suggestion, whatever the settings.
		return idle >= r.PressureIdleAfter || r.suggests(f, now, false)
	}
	return idle >= r.IdleAfter && f.MemoryKnown && f.Bytes > r.HeavyAbove
}

// worth grows with the logarithm of idle time: a day counts about three times
// as much as an hour, so a small old session does not outrank a huge one.
func worth(f Facts, now time.Time) float64 {
	return float64(f.knownFrees()) * math.Log2(2+f.IdleFor(now).Hours())
}

func (f Facts) knownFrees() uint64 {
	if !f.MemoryKnown {
		return 0
	}
	return f.Frees
}

// Frees returns the memory that parking all these sessions gives back.
func Frees(facts []Facts) uint64 {
	var sum uint64
	for _, f := range facts {
		sum += f.knownFrees()
	}
	return sum
}

// Relieve returns the fewest sessions whose parking ends the pressure, best
// first, or all that are eligible if no set is enough. Among sets of that size
// it prefers the better-ranked sessions.
func Relieve(facts []Facts, rules Rules, pressure Pressure, now time.Time) []Facts {
	if !pressure.Active() {
		return nil
	}
	ranked := Suggested(facts, rules, now, true)
	need := max(pressure.Need, 1)
	if Frees(ranked) < need {
		return ranked
	}
	largest := slices.SortedFunc(slices.Values(ranked), func(a, b Facts) int {
		return cmp.Compare(b.knownFrees(), a.knownFrees())
	})
	count := 1
	for Frees(largest[:count]) < need {
		count++
	}
	// Take each session in turn if the largest of those after it can make up
	// the rest.
	var chosen []Facts
	for _, f := range ranked {
		i := slices.Index(largest, f)
		largest = slices.Delete(largest, i, i+1)
		if Frees(chosen)+f.knownFrees()+Frees(largest[:count-len(chosen)-1]) >= need {
			if chosen = append(chosen, f); len(chosen) == count {
				break
			}
		}
	}
	return chosen
}
