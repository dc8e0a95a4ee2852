package session

import (
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/claude"
	"github.com/parkmux/parkmux/hooks/secret"
	"github.com/parkmux/parkmux/hooks/shell"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Pool is what the sessions of one process share.
type Pool struct {
	Loop  *loop.Loop
	Store *store.Store

	observer Observer
	claude   *claude.Program
	emulator vt.Options
	terminal *vt.Host // nil until the outer terminal has answered
	running  []*Session
	// busy counts the sessions, disk work and notifications that an exit must wait for.
	busy int
}

// Options are what a Pool needs.
type Options struct {
	Store *store.Store
	// Claude is the program's name or path, and Self the path of parkmux.
	Claude, Self string
	// Name is what each pane's terminal calls itself.
	Name       string
	Scrollback int
}

// NewPool returns a pool with no sessions.
func NewPool(l *loop.Loop, o Options, observer Observer) *Pool {
	return &Pool{
		Loop: l, Store: o.Store, observer: observer, emulator: claude.Emulator(vt.Options{Name: o.Name, Scrollback: o.Scrollback}),
		claude: &claude.Program{Name: o.Claude, Self: o.Self, Store: o.Store, Secrets: new(secret.Vault), Words: claude.Words{
			Park: text.ParkCommand.String(), ParkHint: text.ParkCommandHint.String(),
			Save: text.SaveCommand.String(), Unreachable: text.CommandUnreachable.String(),
		}},
	}
}

// Launch is a new session or shell.
type Launch struct {
	Shell bool
	Args  []string
	Dir   string
	// Env is that of the terminal that asked. It is never stored.
	Env []string
	// Enters means that Env was made in another folder.
	Enters bool
	Size   image.Point
}

// Busy reports whether something is still to be written or stopped, so that the
// process must not exit yet.
func (p *Pool) Busy() bool { return p.busy > 0 }

// Secrets returns those of the flags of the sessions that have run here.
func (p *Pool) Secrets() *secret.Vault { return p.claude.Secrets }

// SetTerminal tells every pane about the outer terminal.
func (p *Pool) SetTerminal(terminal vt.Host) {
	p.terminal = &terminal
	for _, s := range p.running {
		s.process.pane.SetHost(terminal)
	}
}

// ProcessChanged has the session with that process look at it again, and reports whether there is one.
func (p *Pool) ProcessChanged(pid int) (hosted bool) {
	changed, err := procmem.Find(pid)
	for _, s := range slices.Clone(p.running) {
		if root, _ := s.Process(); !s.Shell() && (root.PID == pid || s.State().Report.Away || err == nil && changed.Within(root)) {
			s.Refresh()
			hosted = hosted || root.PID == pid
		}
	}
	return hosted
}

// Start runs a new session or shell.
func (p *Pool) Start(l Launch) (*Session, error) {
	s := p.newSession("", l.Size, life.State{Shell: l.Shell})
	place := store.Locate(l.Dir)
	s.process.env = l.Env
	started, err := s.process.spawn(hooks.Launch{Record: store.Record{Dir: place.Dir, RepoRoot: place.RepoRoot, Branch: place.Branch}, Args: l.Args, Enters: l.Enters})
	if err != nil {
		s.socket.close()
		return nil, err
	}
	s.begin(store.Record{}, started)
	return s, nil
}

// Stopped returns a pane that shows a stopped session, or stands for a shell,
// and starts no process until it is woken.
func (p *Pool) Stopped(key layout.PaneID, record store.Record, isShell bool) *Session {
	draft, _ := p.Store.Draft(record.ID) // a wake reads it again, and tells of an error
	s := p.newSession(key, image.Pt(80, 24), life.Stored(record, isShell, draft))
	s.screen.last = StoredScreen(p.Store, record.ID)
	_ = s.socket.open() // a wake tries again
	return s
}

// Unshown returns a stopped session that has no pane, to be asked one thing and dropped.
func (p *Pool) Unshown(record store.Record) *Session {
	return p.newSession("", image.Point{}, life.Stored(record, false, store.Draft{}))
}

// Foreign returns a session for a process that runs without parkmux, to be parked and dropped.
func (p *Pool) Foreign(record store.Record) (*Session, error) {
	agent, err := p.claude.Observe(record)
	if err != nil {
		return nil, err
	}
	s := p.newSession("", image.Point{}, life.State{})
	process := procmem.Process{PID: record.PID, Start: record.ProcStart}
	s.process.attach(panes.Foreign(process), agent)
	s.begin(record, life.Process{Process: process})
	return s, nil
}

// StoredScreen returns the last screen of a stopped session, or a blank one.
func StoredScreen(from *store.Store, id store.ID) *vt.Terminal {
	data, _ := from.Screen(id) // it is only a picture
	if still, err := vt.Restore(data, vt.Options{}); err == nil {
		return still
	}
	return blankScreen()
}

func (p *Pool) newSession(key layout.PaneID, size image.Point, state life.State) *Session {
	s := &Session{pool: p, Key: cmp.Or(key, layout.PaneID(randomName()))}
	s.machine = machine{state: state, tick: p.Loop.NewTimer(func() { s.feedFresh(life.Tick{}) })}
	s.process = process{session: s, env: os.Environ()}
	s.disk = disk{session: s, writes: queue{pool: p}, copies: queue{pool: p}}
	s.socket = socket{session: s}
	s.screen.size = size
	return s
}

// begin starts the life cycle of a session whose process runs already.
func (s *Session) begin(record store.Record, process life.Process) {
	record = s.process.agent.Report().Facts.Apply(record, hooks.FactsOf(record))
	record.ID = "" // it counts from the moment that the process is up
	s.machine.state = life.Started(record, s.Shell(), process, time.Now())
	s.screen.live = true
}

func (p *Pool) program(isShell bool) hooks.Program {
	if isShell {
		return shell.Program{}
	}
	return p.claude
}

// notify runs f on the loop, after all that is under way there.
func (p *Pool) notify(f func()) {
	p.busy++
	p.Loop.Post(func() {
		p.busy--
		f()
	})
}

func randomName() string { return fmt.Sprintf("%016x", rand.Uint64())[:store.SocketNameMax] }
