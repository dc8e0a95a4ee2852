package policy

import (
	"slices"
	"time"
)

// Sample is a session's memory at one time.
type Sample struct {
	At    time.Time `json:"at"`
	Bytes uint64    `json:"bytes"` // 0 if unknown
	Idle  bool      `json:"idle"`
}

const (
	// LeakWindow is how much history Leaking looks at.
	LeakWindow = 30 * time.Minute
	// It needs this much, all of it idle, unless the rules take less for idle.
	leakMinSpan = 5 * time.Minute
	leakParts   = 4
	// A leak has added this much, and at least a tenth.
	leakMinGrowth     = 50 << 20
	leakGrowthDivisor = 10
)

// Leaking reports whether a session keeps growing while idle. The history is
// oldest first.
//
// The idle stretch at its end is cut into parts, and the lowest figure of each
// must be above that of the one before. So neither one step up nor the sawtooth
// of a garbage collector is a leak.
func Leaking(history []Sample, rules Rules) bool {
	if len(history) == 0 {
		return false
	}
	start, end := len(history), history[len(history)-1].At
	var known []uint64
	for start > 0 && history[start-1].Idle && elapsed(history[start-1].At, end) <= LeakWindow {
		start--
	}
	for _, s := range history[start:] {
		if s.Bytes > 0 {
			known = append(known, s.Bytes)
		}
	}
	if len(known) < 2*leakParts || elapsed(history[start].At, end) < min(leakMinSpan, rules.PressureIdleAfter) {
		return false
	}
	var lows [leakParts]uint64
	for i := range lows {
		lows[i] = slices.Min(known[i*len(known)/leakParts : (i+1)*len(known)/leakParts])
	}
	growth := max(leakMinGrowth, lows[0]/leakGrowthDivisor)
	for i := 1; i < leakParts; i++ {
		if lows[i] < lows[i-1]+growth/(2*leakParts) {
			return false
		}
	}
	return lows[leakParts-1] >= lows[0]+growth
}
