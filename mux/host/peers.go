package host

import (
	"time"

	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// usedAgainAfter is how stale the published time of last use may get.
const usedAgainAfter = 30 * time.Second

// Peers follows the other processes and their sessions, and knows which process leads.
type Peers struct {
	sessions *Sessions
	follower *roster.Follower
	snapshot roster.Snapshot
	// usedAt is when the user last turned to this process.
	usedAt time.Time
}

// peerUpdate says what came with a new snapshot, or why there is none.
type peerUpdate struct {
	first, cards bool
	prefs        *store.Prefs // nil if unchanged
	err          error
}

func newPeers(sessions *Sessions) *Peers {
	return &Peers{sessions: sessions, follower: roster.NewFollower(), usedAt: time.Now()}
}

// follow blocks for the rest of the process's life. For each snapshot it calls
// changed on the loop, and then afterwards off it.
func (p *Peers) follow(l *loop.Loop, reader *roster.Reader, changed func(peerUpdate), afterwards func(*store.Store, roster.Snapshot, bool)) {
	p.follower.Registered = func(pid int) {
		l.Post(func() {
			if !p.sessions.pool.ProcessChanged(pid) {
				p.follower.Refresh()
			}
		})
	}
	first := true
	p.follower.Changed = func(snapshot roster.Snapshot, change store.Change, err error) {
		update := peerUpdate{first: first, cards: change.Cards}
		if err != nil {
			update.err = text.StoreUnreadable.Wrap(err)
		}
		if first = false; change.Prefs {
			prefs, _ := reader.Store.Prefs() // check reports a damaged file
			update.prefs = &prefs
		}
		l.Post(func() {
			if err == nil {
				p.snapshot = snapshot
			}
			changed(update)
		})
		afterwards(reader.Store, snapshot, update.first)
	}
	p.follower.Run(reader)
}

// poll looks at the other processes again, since one that is killed announces nothing.
func (p *Peers) poll() {
	if len(p.snapshot.Windows) > 0 || len(p.snapshot.Live) > 0 || p.snapshot.TidyDue() {
		p.follower.Refresh()
	}
}

// Expect lists a live session until the first snapshot comes.
func (p *Peers) Expect(row *roster.Row) { p.snapshot.Live = []*roster.Row{row} }

// MarkUsed notes that the user has turned to this process, which makes it lead.
func (p *Peers) MarkUsed() {
	if time.Since(p.usedAt) > usedAgainAfter || !p.leads() {
		p.usedAt = time.Now()
	}
}

// leads reports whether this is the process last used, which watches the machine
// for all of them. A detached one leads only if there is no other kind.
func (p *Peers) leads() bool {
	detached := p.sessions.headless()
	for _, w := range p.snapshot.Windows {
		if w.Detached == detached && w.UsedAt.After(p.usedAt) || detached && !w.Detached {
			return false
		}
	}
	return true
}
