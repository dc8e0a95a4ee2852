package host

import (
	"cmp"
	"time"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

const (
	slowestSample = 10 * time.Second
	// sampleAfterChange lets a process that has just started, or worked, settle.
	sampleAfterChange = 700 * time.Millisecond
	// A figure that moves by less than one part in this many is left as it is,
	// so that an idle window draws and publishes nothing.
	steadiness = 40
)

// Monitor measures memory. Each process measures its own sessions, and the one
// that leads also those outside parkmux, so more windows cost no more.
type Monitor struct {
	loop     *loop.Loop
	store    *store.Store
	rules    policy.Rules
	interval time.Duration
	sessions *Sessions
	peers    *Peers
	listing  *Listing
	sampled  func(sample)

	sampler       procmem.Sampler
	regular, soon *loop.Timer
	sampling      bool
	machine       procmem.Machine
	outside       map[int]roster.Memory // by pid
	daemon        uint64                // zero unless this process leads
	// history is of every live session, whichever process measured it.
	history map[procmem.Process][]policy.Sample
}

// sample is the outcome of one round of measuring.
type sample struct {
	machine procmem.Machine
	live    []*roster.Row
}

func newMonitor(l *loop.Loop, o Options, sessions *Sessions, peers *Peers, listing *Listing, sampled func(sample)) *Monitor {
	m := &Monitor{
		loop: l, store: o.Store, rules: o.Config.Rules(), sessions: sessions, peers: peers, listing: listing, sampled: sampled,
		// It must be short beside the idle times that it has to notice.
		interval: max(min(o.Config.Park.IdleAfter/2, o.Config.Pressure.IdleAfter/2, slowestSample), time.Second),
	}
	m.regular, m.soon = l.NewTimer(m.sample), l.NewTimer(m.sample)
	return m
}

// Machine returns the machine's memory, which is zero while unknown.
func (m *Monitor) Machine() procmem.Machine { return m.machine }

// Daemon returns what Claude Code's daemon holds besides its sessions, whichever process measured it.
func (m *Monitor) Daemon() uint64 {
	bytes := m.daemon
	for _, w := range m.peers.snapshot.Windows {
		bytes = cmp.Or(bytes, w.Daemon)
	}
	return bytes
}

// History returns the recent samples of a live session, oldest first.
func (m *Monitor) History(process procmem.Process) []policy.Sample { return m.history[process] }

func (m *Monitor) sampleSoon() { m.soon.Ensure(sampleAfterChange) }

func (m *Monitor) sample() {
	m.regular.Set(m.interval)
	if m.sampling {
		return
	}
	m.sampling = true
	m.peers.poll()
	var rows []*roster.Row
	for _, s := range m.sessions.All() {
		if !s.Row().State.AtRest() {
			s.Refresh() // for a shell's folder, and in case a change of the registry went unnoticed
		}
		if _, running := s.Process(); running && !s.Shell() {
			rows = append(rows, new(s.Row()))
		}
	}
	leads, live := m.peers.leads(), m.listing.Live()
	for _, row := range live {
		if row.Outside && leads {
			rows = append(rows, row)
		}
	}
	var machine procmem.Machine
	var daemon uint64
	loop.Async(m.loop, func() map[procmem.Process]procmem.Usage {
		if leads {
			_ = importForeign(m.store) // cc-mod-park may still be in use, and check reports what is wrong with its list
			daemon = roster.DaemonOverhead(&m.sampler, live)
		}
		machine, _ = procmem.System() // left zero, it shows as unknown
		return roster.Sample(&m.sampler, rows)
	}, func(usage map[procmem.Process]procmem.Usage) {
		if !steady(m.daemon, daemon) {
			m.daemon = daemon
		}
		m.record(machine, usage)
	})
}

// record is the only writer of a session's Memory.
func (m *Monitor) record(machine procmem.Machine, usage map[procmem.Process]procmem.Usage) {
	m.sampling = false
	if !steady(m.machine.Available, machine.Available) || m.machine.Stalled != machine.Stalled {
		m.machine = machine
	}
	outside := map[int]roster.Memory{}
	for _, row := range m.peers.snapshot.Live {
		if used, measured := usage[row.Process()]; measured && row.Outside {
			outside[row.Record.PID] = steadied(m.outside[row.Record.PID], used)
		}
	}
	m.outside = outside
	for _, s := range m.sessions.list {
		if process, running := s.Process(); running && usage[process].Known {
			s.SetMemory(steadied(s.Memory(), usage[process]))
		}
	}
	live := m.listing.Live()
	m.extendHistory(live)
	for _, row := range live {
		leaking := policy.Leaking(m.history[row.Process()], m.rules)
		if s := m.sessions.byKey(row.Pane); s != nil {
			memory := s.Memory()
			memory.Leaking = leaking
			s.SetMemory(memory)
		} else if memory, measured := outside[row.Record.PID]; measured {
			memory.Leaking = leaking
			outside[row.Record.PID] = memory
		}
	}
	m.sampled(sample{machine, live})
}

func (m *Monitor) extendHistory(live []*roster.Row) {
	now, history := time.Now(), make(map[procmem.Process][]policy.Sample, len(live))
	for _, row := range live {
		samples := m.history[row.Process()]
		for len(samples) > 0 && now.Sub(samples[0].At) > policy.LeakWindow {
			samples = samples[1:]
		}
		history[row.Process()] = append(samples, policy.Sample{At: now, Bytes: row.Bytes, Idle: row.State.AtRest() && !row.Background})
	}
	m.history = history
}

func steady(old, now uint64) bool { return max(old, now)-min(old, now) < old/steadiness }

func steadied(old roster.Memory, usage procmem.Usage) roster.Memory {
	if old.Known == usage.Known && steady(old.Bytes, usage.Bytes) && steady(old.Frees, usage.Frees) {
		return old
	}
	return roster.MemoryOf(usage)
}

// TotalMemory returns what live sessions hold together.
func TotalMemory(live []*roster.Row) (bytes uint64, known bool) {
	for _, row := range live {
		bytes, known = bytes+row.Bytes, known || row.MemoryKnown
	}
	return bytes, known || len(roster.Policy(live)) == 0
}
