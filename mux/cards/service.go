// Package cards makes save cards and session names in the background, and
// decides what the start band and the resume note show.
//
// It keeps no timer and draws nothing: the caller says when a card is due.
package cards

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/secret"
	"github.com/parkmux/parkmux/store"
)

// Reasons for which a Result has no card.
var (
	ErrOff       = errors.New("cards are turned off")
	ErrNoTurn    = errors.New("the session has had no turn")
	ErrElsewhere = errors.New("the session uses another account or endpoint, so its card is left queued")
	ErrForgotten = errors.New("the session was forgotten")
)

// Options configure a Service.
type Options struct {
	Claude string   // the program's path, from launch.Find
	Env    []string // this process's environment
	// Secrets are those of the sessions' flags. It may be nil.
	Secrets *secret.Vault

	Cards, Naming          bool
	CardModel, NamingModel string
	// Timeout bounds one call. It is a minute if left zero.
	Timeout time.Duration
}

// Job is a session to make a card or a name for, in the terms of its record.
type Job struct {
	ID         store.ID
	Dir        string
	RepoRoot   string
	ConfigDir  string
	Transcript string
	// Endpoint is this process's if left empty.
	Endpoint    string
	Flags       []string
	Withheld    store.Withheld
	Environment store.Environment
	Login       string
	// Explicit is set for /save, which goes first and ignores memory pressure.
	Explicit bool
}

// JobFor returns the job for a session.
func JobFor(r store.Record) Job {
	return Job{
		ID: r.ID, Dir: r.Dir, RepoRoot: r.RepoRoot, ConfigDir: r.ConfigDir,
		Transcript: r.Transcript, Endpoint: r.Endpoint, Flags: r.Flags, Withheld: r.Withheld, Environment: r.Environment, Login: r.Login,
	}
}

// Result is the outcome of a Request. A failed call is no error: it gives a
// card whose Fallback is a sidecall.Reason.
type Result struct {
	Card store.Card
	// New is false if the session already had a card for its last turn.
	New bool
	// Err means that there is no card. It is one of this package's, or the store's.
	Err error
}

// Service makes cards and names, one call at a time among all the processes
// that share the store. It is safe for concurrent use, and runs no goroutine
// while it has nothing to do. Callbacks run on goroutines of their own.
type Service struct {
	store    *store.Store
	options  Options
	endpoint string

	ctx  context.Context // ends with Close
	stop context.CancelFunc

	mu       sync.Mutex
	tasks    []task
	pressure bool
	working  bool
	// admitted is closed once every earlier request's job is on disk.
	admitted chan struct{}
}

// task is work that needs the right to call the model.
type task struct {
	explicit bool
	run      func()
	fail     func(error)
}

// New returns an idle service.
func New(st *store.Store, options Options) *Service {
	options.Secrets = cmp.Or(options.Secrets, new(secret.Vault))
	s := &Service{store: st, options: options, endpoint: launch.Endpoint(options.Env), admitted: make(chan struct{})}
	s.ctx, s.stop = context.WithCancel(context.Background())
	close(s.admitted)
	return s
}

// Request asks for a card that covers the session's last turn on disk, and
// returns at once. done may be nil, and is not called for work that Close cuts off.
func (s *Service) Request(job Job, done func(Result)) {
	finish := func(result Result) {
		if done != nil && s.ctx.Err() == nil {
			go done(result)
		}
	}
	queued := s.stored(job)
	s.inOrder(func() {
		if result, settled := s.admit(queued); settled {
			finish(result)
		} else {
			s.add(s.cardTask(job.ID, job.Explicit, finish))
		}
	})
}

// Enqueue only writes the job, for the next parkmux that starts. With cards
// off it does nothing.
func (s *Service) Enqueue(job Job) error {
	if !s.options.Cards {
		return nil
	}
	return s.store.QueueJob(s.stored(job))
}

// Start takes up the jobs that other processes left, and returns at once.
// Their cards arrive as changes of the store.
func (s *Service) Start() {
	if !s.options.Cards {
		return
	}
	s.inOrder(func() {
		jobs, _ := s.store.Jobs() // What cannot be listed now stays queued.
		for _, job := range jobs {
			s.add(s.cardTask(job.ID, false, func(result Result) {
				if errors.Is(result.Err, ErrElsewhere) && time.Since(job.QueuedAt) > offerAge {
					_ = s.store.FinishJob(job, nil) // No one came for it. The next start tries again.
				}
			}))
		}
	})
}

// Name asks for a name for the session, and returns at once. done gets "" if
// there is none. Trying only once for each session is up to the caller.
func (s *Service) Name(job Job, done func(name string)) {
	finish := func(name string) {
		if s.ctx.Err() == nil {
			go done(name)
		}
	}
	queued := s.stored(job)
	if !s.options.Naming {
		finish("")
		return
	}
	s.add(task{job.Explicit, func() { finish(s.makeName(queued)) }, func(error) { finish("") }})
}

// SetPressure puts off all calls but explicit ones while memory is short.
func (s *Service) SetPressure(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pressure = on
	s.ensureWorker()
}

// Close ends the call under way without waiting for it. When it returns, every
// card that was requested and not made is queued on disk.
func (s *Service) Close() {
	s.stop()
	s.awaitAdmitted()
}

func (s *Service) stored(job Job) store.Job {
	return store.Job{
		ID: job.ID, Dir: job.Dir, RepoRoot: job.RepoRoot, Transcript: job.Transcript,
		ConfigDir: cmp.Or(job.ConfigDir, launch.ConfigDir(s.options.Env)),
		Endpoint:  cmp.Or(job.Endpoint, s.endpoint),
		Flags:     launch.AccountFlags(job.Flags),
		Withheld:  job.Withheld, Environment: job.Environment, Login: job.Login,
		QueuedAt: time.Now(),
	}
}
