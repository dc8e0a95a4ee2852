package host

import (
	"os"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// cardDelay keeps a card's model call from slowing a restart, or a park that is undone at once.
const cardDelay = 2 * time.Second

// cardScheduler says when save cards and names are made.
type cardScheduler struct {
	loop     *loop.Loop
	store    *store.Store
	config   config.Config
	sessions *Sessions
	prefs    *Prefs
	disk     *diskQueue
	feed     *feed
	// leaving reports whether the process may be about to exit.
	leaving func() bool

	started *cards.Service // nil until it is first needed
	// wanted waits for the end of the loop's turn, when leaving is known.
	wanted []cards.Job
	idle   map[*session.Session]*loop.Timer
	// lastNight is the last night on which each session had its card.
	lastNight map[store.ID]string
}

func newCardScheduler(l *loop.Loop, o Options, sessions *Sessions, prefs *Prefs, disk *diskQueue, f *feed, leaving func() bool) *cardScheduler {
	return &cardScheduler{
		loop: l, store: o.Store, config: o.Config, sessions: sessions, prefs: prefs, disk: disk, feed: f, leaving: leaving,
		idle: map[*session.Session]*loop.Timer{}, lastNight: map[store.ID]string{},
	}
}

func (c *cardScheduler) service() *cards.Service {
	if c.started == nil {
		path, _ := launch.Find(c.config.Claude) // without it, cards hold their fallback
		c.started = cards.New(c.store, cards.Options{
			Claude: path, Env: os.Environ(), Secrets: c.sessions.pool.Secrets(),
			Cards: c.config.Cards.Enabled, CardModel: c.config.Cards.Model,
			Naming: c.config.Naming.Enabled, NamingModel: c.config.Naming.Model,
		})
	}
	return c.started
}

// resumeQueued takes up the jobs that an exiting parkmux left.
func (c *cardScheduler) resumeQueued() { c.service().Start() }

func (c *cardScheduler) setPressure(on bool) {
	if c.started != nil {
		c.started.SetPressure(on)
	}
}

func (c *cardScheduler) close() {
	c.requestWanted()
	if c.started != nil {
		c.started.Close()
	}
}

func (c *cardScheduler) want(record store.Record) {
	if c.config.Cards.Enabled && record.ID != "" {
		c.wanted = append(c.wanted, cards.JobFor(record))
	}
}

func (c *cardScheduler) requestWanted() {
	for _, job := range c.wanted {
		if c.leaving() {
			_ = c.service().Enqueue(job) // the record is safe, and a card is not worth staying for
		} else {
			c.service().Request(job, nil)
		}
	}
	c.wanted = nil
}

// afterStop queues the card of a session that has stopped, and makes it after cardDelay.
func (c *cardScheduler) afterStop(record store.Record) {
	if !c.config.Cards.Enabled || c.leaving() {
		c.want(record)
		return
	}
	service := c.service()
	c.disk.do(func(*store.Window) error { return service.Enqueue(cards.JobFor(record)) }, func(error) {
		c.loop.After(cardDelay, service.Start) // the record is safe, whatever becomes of its card
	})
}

func (c *cardScheduler) afterTurn(s *session.Session) {
	if s.Record().Transcript == "" {
		return
	}
	if c.config.Cards.Enabled {
		c.cancelIdleCard(s)
		c.idle[s] = c.loop.After(c.config.Cards.IdleAfter, func() { c.want(s.Record()) })
	}
	if r := s.Record(); c.config.Naming.Enabled && r.Turns >= c.config.Naming.AfterTurns && !r.NameTried && r.Name == "" {
		give := func(name string) { s.Ask(life.Edit{AutoName: &name, Of: r.ID}, nil) }
		give("") // so that it is tried once, whatever comes of it
		c.service().Name(cards.JobFor(r), func(name string) { c.loop.Post(func() { give(name) }) })
	}
	c.saveAtNight()
}

func (c *cardScheduler) cancelIdleCard(s *session.Session) {
	c.idle[s].Stop()
	delete(c.idle, s)
}

// saveAtNight saves each session that is in use late at night, once a night.
func (c *cardScheduler) saveAtNight() {
	if !c.config.Cards.Enabled {
		return
	}
	for _, s := range c.sessions.list {
		if s.Phase() != session.Live || s.Record().Transcript == "" || !s.Row().State.AtRest() {
			continue
		}
		night, due := cards.NightDue(time.Now(), c.config.Cards.NightAfter, s.Record().LastTurn, c.lastNight[s.Record().ID])
		if !due {
			continue
		}
		c.lastNight[s.Record().ID] = night
		c.request(cards.JobFor(s.Record()), func(result cards.Result) {
			if result.Err == nil && c.prefs.Get().NightCard != night {
				c.prefs.Edit(func(prefs *store.Prefs) { prefs.NightCard = night })
				c.feed.emit(NightCardSaved{})
			}
		})
	}
}

// save serves /save.
func (c *cardScheduler) save(s *session.Session) {
	job := cards.JobFor(s.Record())
	job.Explicit = true
	c.request(job, func(result cards.Result) { c.feed.emit(CardSaved{s, result}) })
}

// request calls done on the loop.
func (c *cardScheduler) request(job cards.Job, done func(cards.Result)) {
	c.service().Request(job, func(result cards.Result) { c.loop.Post(func() { done(result) }) })
}

// importForeign takes in the sessions that cc-mod-park has parked. It blocks.
func importForeign(into *store.Store) error {
	_, err := cards.Import(into, os.Getenv("HOME"))
	return err
}
