package host

import (
	"encoding/json"
	"os"
	"runtime/debug"
	"time"

	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

const releaseMemoryAfter = time.Second

// statusPublisher tells other processes of this one, through its status and its layout.
type statusPublisher struct {
	store        *store.Store
	terminalName func() string
	sessions     *Sessions
	listing      *Listing
	peers        *Peers
	monitor      *Monitor
	layouts      *Layouts
	disk         *diskQueue

	writing bool
	// encodedAt is what status and layout were made from.
	encodedAt      statusVersion
	status, layout string

	stopped       int // sessions, at encodedAt
	releaseMemory *loop.Timer
}

type statusVersion struct {
	revision uint64
	usedAt   time.Time
}

func newStatusPublisher(l *loop.Loop, o Options, sessions *Sessions, listing *Listing, peers *Peers, monitor *Monitor, layouts *Layouts, disk *diskQueue) *statusPublisher {
	return &statusPublisher{
		store: o.Store, terminalName: o.TerminalName, sessions: sessions, listing: listing, peers: peers, monitor: monitor, layouts: layouts, disk: disk,
		releaseMemory: l.NewTimer(func() { l.Go(debug.FreeOSMemory) }),
	}
}

// publish writes the status and the layout if they have changed, one write at a time.
func (p *statusPublisher) publish(revision uint64, withLayout bool) {
	version := statusVersion{revision, p.peers.usedAt}
	if p.writing || version == p.encodedAt {
		return
	}
	p.encodedAt = version
	p.watchStops()
	status, layout := p.encodeStatus(), p.layout
	var saved store.Layout
	if withLayout && p.sessions.Len() > 0 {
		saved = p.layouts.current()
		layout = string(saved.Body)
	}
	newStatus, newLayout := status != p.status, layout != p.layout
	if !newStatus && !newLayout {
		return
	}
	p.writing, p.status, p.layout = true, status, layout
	var superseded []store.WindowID
	if newLayout {
		superseded = p.layouts.takeSuperseded()
	}
	// Errors are dropped: sessions report a store that cannot be written.
	p.disk.do(func(w *store.Window) error {
		if newStatus {
			_ = w.Publish([]byte(status))
		}
		if newLayout && w.SaveLayout(saved) == nil {
			for _, old := range superseded {
				_ = p.store.RemoveLayout(old)
			}
		}
		return nil
	}, func(error) { p.writing = false })
}

// watchStops gives back the memory that sessions held here before they stopped.
// Left alone, the runtime would keep it for as long as nothing else happens.
func (p *statusPublisher) watchStops() {
	stopped := p.sessions.Len() - p.sessions.running()
	if stopped > p.stopped {
		p.releaseMemory.Set(releaseMemoryAfter)
	}
	p.stopped = stopped
}

func (p *statusPublisher) encodeStatus() string {
	window := roster.Window{
		PID: os.Getpid(), Terminal: p.terminalName(), Detached: p.sessions.headless(), UsedAt: p.peers.usedAt, Outside: p.monitor.outside, Daemon: p.monitor.daemon,
		Stopped: map[store.ID]string{},
	}
	for _, s := range p.sessions.list {
		if _, running := s.Process(); running {
			window.Rows = append(window.Rows, *p.listing.Row(s))
		} else if id := s.Record().ID; id != "" {
			window.Stopped[id] = s.Socket()
		}
	}
	data, _ := json.Marshal(window) // it holds nothing that cannot be encoded
	return string(data)
}
