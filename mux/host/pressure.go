package host

import (
	"context"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

const (
	// reliefSettles is how long after a round of parking the figures are not yet trusted.
	reliefSettles = 3 * time.Second
	// reliefLimit is how long a round of parking, or the user's choice of one, holds proposals back.
	reliefLimit = time.Minute
)

// Proposal is the event that asks the user what to do about a shortage of
// memory. It replaces any before it, and is answered through Pressure.
type Proposal struct {
	Level policy.Pressure
	// Park is the sessions that would relieve it. If there are none, Holders is
	// what holds the machine's memory, unless only the budget is exceeded.
	Park    []policy.Facts
	Holders []procmem.Holder
	// Episode is the same for all proposals until the shortage ends or is snoozed.
	Episode int
}

// Pressure judges whether memory is short, and parks sessions or proposes to.
type Pressure struct {
	loop     *loop.Loop
	rules    policy.Rules
	listing  *Listing
	peers    *Peers
	prefs    *Prefs
	client   *client.Client
	feed     *feed
	relieved func()

	gauge    policy.Gauge
	level    policy.Pressure
	episode  int
	proposal *Proposal // nil while none waits for an answer
	// quietUntil holds proposals back while parks are under way, and just after.
	quietUntil time.Time
	// failed are sessions that an automatic park did not stop, as last active then.
	failed map[string]time.Time
}

func newPressure(l *loop.Loop, rules policy.Rules, listing *Listing, peers *Peers, prefs *Prefs, client *client.Client, f *feed) *Pressure {
	return &Pressure{loop: l, rules: rules, listing: listing, peers: peers, prefs: prefs, client: client, feed: f, episode: 1, failed: map[string]time.Time{}}
}

// Level returns how short memory was at the last sample.
func (p *Pressure) Level() policy.Pressure { return p.level }

// Suggested returns the live sessions that are worth parking now.
func (p *Pressure) Suggested(live []*roster.Row) []policy.Facts {
	return policy.Suggested(roster.Policy(live), p.rules, time.Now(), p.level.Active())
}

func (p *Pressure) measure(machine procmem.Machine, live []*roster.Row) {
	total, _ := TotalMemory(live)
	if p.level = p.gauge.Update(machine, total, p.rules); !p.level.Active() {
		p.episode++
	}
	p.review()
}

// review withdraws the proposal once it is needless, or another window's to make.
func (p *Pressure) review() {
	if !p.mayPropose() {
		p.withdraw()
	}
}

func (p *Pressure) mayPropose() bool {
	prefs := p.prefs.Get()
	snooze := policy.Snooze{Until: prefs.SnoozedUntil, Available: prefs.SnoozedAvailable, Need: prefs.SnoozedNeed}
	return p.level.Active() && p.peers.leads() && !snooze.Holds(p.level, time.Now())
}

// relieve parks what needs no consent, or else makes a proposal if there is a user.
func (p *Pressure) relieve(live []*roster.Row, attended bool) {
	now := time.Now()
	if !p.peers.leads() || now.Before(p.quietUntil) {
		return
	}
	facts := slices.DeleteFunc(roster.Policy(live), func(f policy.Facts) bool { return f.LastActive().Equal(p.failed[f.ID]) })
	if unasked := policy.Unattended(facts, p.rules, p.level, now); len(unasked) > 0 {
		p.park(unasked, true)
		return
	}
	switch chosen := policy.Relieve(facts, p.rules, p.level, now); {
	case !attended || !p.mayPropose():
	case len(chosen) > 0 || p.level.Cause == policy.OverBudget: // other programs do not count towards a budget
		p.propose(Proposal{Park: chosen})
	case p.proposal == nil || len(p.proposal.Park) > 0:
		p.quietUntil = now.Add(reliefSettles)
		loop.Async(p.loop, func() []procmem.Holder { return procmem.Holders(3) }, func(holders []procmem.Holder) {
			if p.mayPropose() {
				p.propose(Proposal{Holders: holders})
			}
		})
	}
}

func (p *Pressure) propose(proposal Proposal) {
	proposal.Level, proposal.Episode = p.level, p.episode
	p.proposal = &proposal
	p.feed.emit(proposal)
}

func (p *Pressure) withdraw() {
	if p.proposal != nil {
		p.proposal = nil
		p.feed.emit(ProposalWithdrawn{})
	}
}

// Snooze answers a proposal: no window makes another until things get worse, or time has passed.
func (p *Pressure) Snooze() {
	snooze := policy.NewSnooze(p.level, time.Now())
	p.episode++
	p.withdraw()
	p.prefs.Edit(func(prefs *store.Prefs) {
		prefs.SnoozedUntil, prefs.SnoozedAvailable, prefs.SnoozedNeed = snooze.Until, snooze.Available, snooze.Need
	})
}

// Choose answers a proposal: it holds others back, and returns all that the user may pick from.
func (p *Pressure) Choose() []policy.Facts {
	p.withdraw()
	p.quietUntil = time.Now().Add(reliefLimit)
	return policy.Suggested(roster.Policy(p.listing.Live()), p.rules, time.Now(), true)
}

// Park answers a proposal, and ends in Relieved.
func (p *Pressure) Park(chosen []policy.Facts) { p.park(chosen, false) }

// park has each session checked again, since it may have been used after it was chosen.
func (p *Pressure) park(chosen []policy.Facts, automatic bool) {
	p.withdraw()
	p.quietUntil = time.Now().Add(reliefLimit)
	rows := map[string]*roster.Row{}
	for _, row := range p.listing.Live() {
		rows[row.ID] = row
	}
	outcome, waiting := Relieved{Automatic: automatic}, 1
	finishOne := func() {
		if waiting--; waiting == 0 {
			outcome.Skipped, p.quietUntil = len(chosen)-outcome.Parked, time.Now().Add(reliefSettles)
			p.feed.emit(outcome)
			p.relieved()
		}
	}
	for _, facts := range chosen {
		row := rows[facts.ID]
		if row == nil {
			continue
		}
		waiting++
		p.client.Park(context.Background(), row, life.Park{Reason: store.Auto, IdleSince: facts.LastUsed}, func(freed uint64, err error) {
			if err == nil {
				outcome.Parked, outcome.Freed = outcome.Parked+1, outcome.Freed+freed
			} else {
				p.failed[facts.ID] = facts.LastActive()
			}
			finishOne()
		})
	}
	finishOne()
}
