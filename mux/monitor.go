package mux

import (
	"os"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/procmem"
)

const (
	slowestSample = 10 * time.Second
	// sampleAfterChange lets a process that has just started, or worked, settle.
	sampleAfterChange = 700 * time.Millisecond
	// A figure that moves by less than one part in this many is left as it is,
	// so that an idle window draws and publishes nothing.
	steadiness = 40
)

// monitor measures memory. Each window measures its own sessions, and the one
// that leads also those outside parkmux, so more windows cost no more.
type monitor struct {
	sampler  procmem.Sampler
	timer    *loop.Timer
	soon     *loop.Timer
	sampling bool
	machine  procmem.Machine
	outside  map[int]roster.Memory
	// history is of every live session, however it was measured.
	history map[procmem.Process][]policy.Sample
	pressure
}

type sample struct {
	usage   map[procmem.Process]procmem.Usage
	machine procmem.Machine
}

func (a *App) initMonitor() {
	a.monitor.failed = map[string]time.Time{}
	a.monitor.timer, a.monitor.soon = a.loop.NewTimer(a.sample), a.loop.NewTimer(a.sample)
}

func (a *App) sampleSoon() { a.monitor.soon.Ensure(sampleAfterChange) }

// sampleInterval is never coarse beside the idle times that it has to notice.
func (a *App) sampleInterval() time.Duration {
	return max(min(a.config.Park.IdleAfter/2, a.config.Pressure.IdleAfter/2, slowestSample), time.Second)
}

func (a *App) sample() {
	m := &a.monitor
	m.timer.Set(a.sampleInterval())
	if m.sampling {
		return
	}
	m.sampling = true
	// A process that is killed announces nothing, so the others have to be looked at.
	if len(a.others.Windows) > 0 || len(a.others.Live) > 0 {
		a.others.follower.Refresh()
	}
	var roots []procmem.Process
	for _, p := range a.work.panes {
		a.followShell(p)
		if process, running := p.Process(); running && !p.Shell {
			if !p.Row().State.AtRest() {
				p.Refresh() // in case a change of the registry went unnoticed
			}
			roots = append(roots, process)
		}
	}
	leads := a.leads()
	for _, row := range a.others.Live {
		if row.Outside && leads {
			roots = append(roots, row.Process())
		}
	}
	loop.Async(a.loop, func() sample {
		if leads { // cc-mod-park may still be in use
			_, _ = cards.Import(a.store, os.Getenv("HOME")) // check reports what is wrong with its list
		}
		machine, _ := procmem.System() // left zero, it shows as unknown
		return sample{m.sampler.Sample(roots, hooks.IsDaemon), machine}
	}, a.sampled)
}

func (a *App) sampled(s sample) {
	m := &a.monitor
	m.sampling = false
	if !steady(m.machine.Available, s.machine.Available) || m.machine.Stalled != s.machine.Stalled {
		m.machine = s.machine
	}
	outside := map[int]roster.Memory{}
	for _, row := range a.others.Live {
		if usage, measured := s.usage[row.Process()]; measured && row.Outside {
			outside[row.Record.PID] = steadied(m.outside[row.Record.PID], usage)
		}
	}
	m.outside = outside
	for _, p := range a.work.panes {
		if process, running := p.Process(); running && s.usage[process].Known {
			p.Memory = steadied(p.Memory, s.usage[process])
		}
	}
	live := a.liveRows()
	a.recordHistory(live)
	a.rowsChanged()
	a.judgePressure(s.machine, live)
	a.nightCards()
}

func steady(old, now uint64) bool { return max(old, now)-min(old, now) < old/steadiness }

func steadied(old roster.Memory, usage procmem.Usage) roster.Memory {
	if old.Known == usage.Known && steady(old.Bytes, usage.Bytes) && steady(old.Frees, usage.Frees) {
		return old
	}
	return roster.MemoryOf(usage)
}

func (a *App) recordHistory(live []*roster.Row) {
	m, now := &a.monitor, time.Now()
	history := make(map[procmem.Process][]policy.Sample, len(live))
	for _, row := range live {
		samples := m.history[row.Process()]
		for len(samples) > 0 && now.Sub(samples[0].At) > policy.LeakWindow {
			samples = samples[1:]
		}
		samples = append(samples, policy.Sample{At: now, Bytes: row.Bytes, Idle: row.State.AtRest() && !row.Background})
		history[row.Process()] = samples
		if p := a.work.panes[row.Pane]; p != nil {
			p.Memory.Leaking = policy.Leaking(samples, a.config.Rules())
		} else if memory, measured := m.outside[row.Record.PID]; measured {
			memory.Leaking = policy.Leaking(samples, a.config.Rules())
			m.outside[row.Record.PID] = memory
		}
	}
	m.history = history
}

func totalMemory(live []*roster.Row) (bytes uint64, known bool) {
	for _, row := range live {
		bytes, known = bytes+row.Bytes, known || row.MemoryKnown
	}
	return bytes, known || len(roster.Policy(live)) == 0
}

func (a *App) suggested(live []*roster.Row) map[string]bool {
	marks := map[string]bool{}
	for _, facts := range policy.Suggested(roster.Policy(live), a.config.Rules(), time.Now(), a.monitor.level.Active()) {
		marks[facts.ID] = true
	}
	return marks
}

func (a *App) memoryFooter(live []*roster.Row) []ui.Line {
	m := &a.monitor
	line := func(label text.Message, figure string) ui.Line {
		return ui.Line{
			Left:  []ui.Span{{Text: label.String(), Style: ui.Dim, Click: a.openMemory}},
			Right: []ui.Span{{Text: figure, Click: a.openMemory}},
		}
	}
	total, known := totalMemory(live)
	footer := []ui.Line{
		line(text.SessionsTotal, text.Memory(total, known)),
		line(text.Available, text.Memory(m.machine.Available, m.machine.Total > 0)),
		line(text.FreedTotal, text.Size(a.others.prefs.Freed)),
	}
	if m.level.Active() {
		footer[1].Right[0].Style = a.theme().Red
	}
	return footer
}
