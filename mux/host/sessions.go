package host

import (
	"image"
	"os"
	"slices"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Sessions is the sessions and shells of this process, running or stopped.
type Sessions struct {
	runner  *session.Host
	feed    *feed
	added   func()
	removed func(*session.Session)

	list      []*session.Session
	placement Placement
	inView    []*session.Session
	startSize image.Point
}

func newSessions(f *feed, runner *session.Host) *Sessions {
	return &Sessions{runner: runner, feed: f, startSize: image.Pt(80, 23)}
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
	return ss.first(func(s *session.Session) bool { return string(s.Record.ID) == row.ID })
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

func (ss *Sessions) headless() bool { return ss.runner.Headless }

// busy reports whether something is still to be written or stopped.
func (ss *Sessions) busy() bool { return ss.runner.Busy() }

// Start runs Claude Code, at the size that SetStartSize gave.
func (ss *Sessions) Start(l session.Launch) (*session.Session, error) {
	l.Size = ss.startSize
	return ss.addStarted(ss.runner.Start(l))
}

// StartIn runs Claude Code in a folder, with this process's environment.
func (ss *Sessions) StartIn(dir string, args ...string) (*session.Session, error) {
	return ss.Start(session.Launch{Args: args, Command: launch.Parse(args, launch.Program{Dir: dir}), Dir: dir, Env: os.Environ()})
}

// StartShell runs the user's shell in a folder.
func (ss *Sessions) StartShell(dir string) (*session.Session, error) {
	return ss.addStarted(ss.runner.StartShell(session.Launch{Dir: dir, Env: os.Environ(), Size: ss.startSize}))
}

func (ss *Sessions) addStarted(s *session.Session, err error) (*session.Session, error) {
	if err != nil {
		return nil, err
	}
	return ss.add(s), nil
}

// AddStopped adds a stopped session, which starts no process until it is woken.
func (ss *Sessions) AddStopped(record store.Record) *session.Session {
	return ss.add(ss.runner.Stopped("", record, false))
}

func (ss *Sessions) add(s *session.Session) *session.Session {
	ss.list = append(ss.list, s)
	ss.added()
	ss.feed.emit(Changed{})
	return s
}

// receive adds a session from another process, in place of standIn if that still waits for it.
func (ss *Sessions) receive(s, standIn *session.Session) (replaced bool) {
	waits := ss.Has(standIn) && (standIn.Phase() == session.Stopped || standIn.Phase() == session.Waking)
	// Two windows that restore one layout have the same keys.
	if twin := ss.byKey(s.Key); twin != nil && (twin != standIn || !waits) {
		s.Rekey()
	}
	if !waits {
		ss.add(s)
		return false
	}
	standIn.PassTyped(s)
	standIn.Close()
	ss.list[slices.Index(ss.list, standIn)] = s
	ss.removed(standIn)
	ss.added()
	ss.feed.emit(Replaced{standIn, s})
	return true
}

// Remove closes a session. A stopped one stays in the store.
func (ss *Sessions) Remove(s *session.Session) {
	if !ss.Has(s) {
		return
	}
	s.Close()
	ss.list = slices.DeleteFunc(ss.list, func(other *session.Session) bool { return other == s })
	ss.removed(s)
	ss.feed.emit(Removed{s})
}

// cancelWakes stores what was typed at sessions that would not get it now.
func (ss *Sessions) cancelWakes() {
	for _, s := range ss.All() {
		s.CancelWake()
	}
}

// FolderOf returns where a new session beside s starts.
func (ss *Sessions) FolderOf(s *session.Session) string {
	ss.followShell(s)
	return s.Record.Home()
}

func (ss *Sessions) followShell(s *session.Session) {
	if s.FollowShell() {
		ss.feed.emit(Changed{})
	}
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
func (ss *Sessions) SetTerminal(terminal vt.Host) { ss.runner.SetTerminal(terminal) }
