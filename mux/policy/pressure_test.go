package policy

import (
	"testing"
	"time"

	"github.com/parkmux/parkmux/procmem"
)

func TestGaugeDoesNotFlap(t *testing.T) {
	var gauge Gauge
	rules := defaults
	rules.Budget = 2000
	for i, step := range []struct {
		available, sessions uint64
		stalled             bool
		cause               Cause
		need                uint64
	}{
		{1000, 2000, false, "", 0},
		{900, 0, false, LowMemory, 200},
		{1050, 0, false, LowMemory, 50},
		{1100, 0, false, "", 0},
		{1050, 0, false, "", 0},
		{5000, 2100, false, OverBudget, 300},
		{5000, 1900, false, OverBudget, 100},
		{999, 2500, false, LowMemory, 700},
		{5000, 1800, false, "", 0},
		{5000, 0, true, Stalls, 500},
		{5000, 0, false, Stalls, 500},
		{5000, 0, false, Stalls, 500},
		{5000, 0, false, "", 0},
	} {
		got := gauge.Update(procmem.Machine{Total: 10000, Available: step.available, Stalled: step.stalled}, step.sessions, rules)
		if want := (Pressure{step.cause, step.available, step.need}); got != want {
			t.Errorf("step %d: got %+v, want %+v", i, got, want)
		}
	}
}

func TestGaugeSettings(t *testing.T) {
	tight, inBytes := procmem.Machine{Total: 10000, Available: 400}, Threshold{Bytes: 500}
	for name, c := range map[string]struct {
		machine procmem.Machine
		rules   Rules
		want    bool
	}{
		"a threshold in bytes": {tight, Rules{LowMemory: inBytes}, true},
		"no thresholds":        {tight, Rules{}, false},
		"off":                  {tight, Rules{Mode: Off, LowMemory: inBytes, Budget: 1}, false},
		"a failed sample":      {procmem.Machine{}, Rules{LowMemory: inBytes}, false},
	} {
		if got := new(Gauge).Update(c.machine, 9000, c.rules); got.Active() != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSnooze(t *testing.T) {
	then := Pressure{LowMemory, 1000 * mb, 300 * mb}
	snooze := NewSnooze(then, now)
	for name, c := range map[string]struct {
		pressure Pressure
		after    time.Duration
		want     bool
	}{
		"a little worse":     {Pressure{LowMemory, 600 * mb, 700 * mb}, 29 * time.Minute, true},
		"run out":            {then, SnoozeFor, false},
		"half as much left":  {Pressure{LowMemory, 400 * mb, 900 * mb}, time.Minute, false},
		"far over budget":    {Pressure{OverBudget, 9000 * mb, 2000 * mb}, time.Minute, false},
		"the clock set back": {then, -24 * time.Hour, false},
	} {
		if got := snooze.Holds(c.pressure, now.Add(c.after)); got != c.want {
			t.Errorf("%s: holds is %v", name, got)
		}
	}
	if (Snooze{}).Holds(then, now) {
		t.Error("the zero Snooze holds")
	}
}

func TestLeaking(t *testing.T) {
	steady := func(i int) int { return 300 + 2*i }
	for name, c := range map[string]struct {
		samples, busyUntil int
		size               func(i int) int
		want               bool
	}{
		"no history":              {0, 0, steady, false},
		"steady growth":           {60, 0, steady, true},
		"growth under a sawtooth": {180, 0, func(i int) int { return 300 + i + i%10*20 }, true},
		"growth with gaps":        {60, 0, func(i int) int { return i % 2 * steady(i) }, true},
		"too soon to say":         {20, 0, func(i int) int { return 300 + 50*i }, false},
		"growth while working":    {60, 50, steady, false},
		"a sawtooth":              {180, 0, func(i int) int { return 300 + i%10*20 }, false},
		"one step":                {180, 0, func(i int) int { return 300 + i/90*900 }, false},
		"slight growth":           {180, 0, func(i int) int { return 300 + i/10 }, false},
		"growth that has stopped": {180, 0, func(i int) int { return steady(min(i, 80)) }, false},
	} {
		var history []Sample
		for i := range c.samples {
			history = append(history, Sample{now.Add(time.Duration(i) * 10 * time.Second), uint64(c.size(i)) * mb, i >= c.busyUntil})
		}
		if got := Leaking(history, Rules{PressureIdleAfter: time.Hour}); got != c.want {
			t.Errorf("%s: leaking is %v", name, got)
		}
	}
}
