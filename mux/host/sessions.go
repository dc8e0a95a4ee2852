package host

import (
	"cmp"
	"image"
	"os"
	"slices"

	"github.com/parkmux/parkmux/hooks/environ"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Sessions is the sessions and shells of this process, running or stopped.
type Sessions struct {
	pool    *session.Pool
	feed    *feed
	added   func()
	removed func(*session.Session)

	// attended is set while a user is there.
	attended  bool
	list      []*session.Session
	placement Placement
	inView    []*session.Session
	startSize image.Point
}

func newSessions(f *feed, pool *session.Pool) *Sessions {
	return &Sessions{pool: pool, feed: f, startSize: image.Pt(80, 23)}
}

// All returns the sessions in the order of their Placement.
func (ss *Sessions) All() []*session.Session { return slices.Clone(ss.list) }

// Len returns how many there are.
func (ss *Sessions) Len() int { return len(ss.list) }

// Has reports whether a session is still one of them.
func (ss *Sessions) Has(s *session.Session) bool { return slices.Contains(ss.list, s) }

// Find returns the session of a row, or nil if that is not in this process.
func (ss *Sessions) Find(row *roster.Row) *session.Session {
	if s := ss.byKey(row.Pane); s != nil || row.ID == "" || row.Window != nil || row.Outside {
		return s
	}
	return ss.first(func(s *session.Session) bool { return string(s.Record().ID) == row.ID })
}

func (ss *Sessions) byKey(key layout.PaneID) *session.Session {
	return ss.first(func(s *session.Session) bool { return s.Key == key })
}

func (ss *Sessions) first(fits func(*session.Session) bool) *session.Session {
	if at := slices.IndexFunc(ss.list, fits); at >= 0 {
		return ss.list[at]
	}
	return nil
}

func (ss *Sessions) running() (count int) {
	for _, s := range ss.list {
		if s.Phase() != session.Stopped {
			count++
		}
	}
	return count
}

func (ss *Sessions) headless() bool { return !ss.attended }

// busy reports whether something is still to be written or stopped.
func (ss *Sessions) busy() bool { return ss.pool.Busy() }

// Start runs Claude Code or a shell, at the size that SetStartSize gave.
func (ss *Sessions) Start(l session.Launch) (*session.Session, error) {
	l.Size = ss.startSize
	s, err := ss.pool.Start(l)
	if err != nil {
		return nil, err
	}
	return ss.add(s), nil
}

// StartIn runs Claude Code in a folder, with that folder's environment.
func (ss *Sessions) StartIn(dir string, args ...string) (*session.Session, error) {
	l := ss.launchIn(dir)
	l.Args = args
	return ss.Start(l)
}

// StartShell runs the user's shell in a folder.
func (ss *Sessions) StartShell(dir string) (*session.Session, error) {
	l := ss.launchIn(dir)
	l.Shell = true
	return ss.Start(l)
}

// launchIn takes the environment of a session that runs in that folder, or else this process's.
func (ss *Sessions) launchIn(dir string) session.Launch {
	dir, env := store.Locate(dir).Dir, os.Environ()
	if beside := ss.first(func(s *session.Session) bool { return s.Record().Dir == dir && s.State().Running() }); beside != nil {
		env = beside.Env()
	}
	madeIn := store.Locate(cmp.Or(launch.Getenv(env, "PWD"), ".")).Dir
	return session.Launch{Dir: dir, Env: environ.Leave(env, madeIn, dir), Enters: madeIn != dir}
}

// AddStopped adds a pane for a row, which has no process until it is woken or takes one.
func (ss *Sessions) AddStopped(row *roster.Row) *session.Session {
	return ss.add(ss.pool.Stopped("", row.Record, row.Shell))
}

func (ss *Sessions) add(s *session.Session) *session.Session {
	ss.list = append(ss.list, s)
	ss.added()
	ss.feed.emit(Changed{})
	return s
}

// End closes a pane, and ends whatever runs in it.
func (ss *Sessions) End(s *session.Session) { ss.close(s, life.Close{End: true}, func() {}) }

// Close closes a pane whose session is stopped, or on its way there, and stays in
// the store. It calls closed unless the session turns out to be running.
func (ss *Sessions) Close(s *session.Session, closed func()) { ss.close(s, life.Close{}, closed) }

func (ss *Sessions) close(s *session.Session, request life.Close, closed func()) {
	remove := func() {
		if ss.Has(s) {
			ss.remove(s)
			closed()
		}
	}
	s.Ask(request, func(err error) {
		if err == nil {
			remove()
		}
	})
	if s.Closing() { // the user need not watch the process end
		remove()
	}
}

func (ss *Sessions) remove(s *session.Session) {
	ss.list = slices.DeleteFunc(ss.list, func(other *session.Session) bool { return other == s })
	ss.removed(s)
	ss.feed.emit(Removed{s})
}

// FolderOf returns where a new session beside s starts.
func (ss *Sessions) FolderOf(s *session.Session) string {
	s.Refresh()
	return s.Record().Home()
}

// SetPlacement takes what a window wants saved with the sessions.
func (ss *Sessions) SetPlacement(placement Placement) {
	ss.placement = placement
	slices.SortStableFunc(ss.list, func(x, y *session.Session) int { return placement.rank(x.Key) - placement.rank(y.Key) })
	ss.feed.emit(Changed{})
}

// SetInView says which sessions the user can see.
func (ss *Sessions) SetInView(inView []*session.Session) {
	ss.inView = inView
	ss.feed.emit(Changed{})
}

// InView reports whether the user can see a session.
func (ss *Sessions) InView(s *session.Session) bool { return slices.Contains(ss.inView, s) }

// SetStartSize sets the size of new sessions, in cells.
func (ss *Sessions) SetStartSize(size image.Point) { ss.startSize = size }

// SetTerminal tells every session about the outer terminal.
func (ss *Sessions) SetTerminal(terminal vt.Host) { ss.pool.SetTerminal(terminal) }
