package host

import (
	"os"
	"slices"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/store"
)

// Listing shows this process's sessions and all others as one list. It changes nothing.
type Listing struct {
	sessions       *Sessions
	peers          *Peers
	feed           *feed
	dir, configDir string
}

func newListing(sessions *Sessions, peers *Peers, f *feed, dir string) *Listing {
	return &Listing{sessions: sessions, peers: peers, feed: f, dir: dir, configDir: launch.ConfigDir(os.Environ())}
}

// Revision changes whenever a row, a figure or a preference may have.
func (l *Listing) Revision() uint64 { return l.feed.revision }

// ConfigDir returns the config folder of the sessions that this process starts.
func (l *Listing) ConfigDir() string { return l.configDir }

// Title returns a session's title.
func (l *Listing) Title(record store.Record) string { return l.peers.snapshot.Titles.Of(record) }

// Row returns a session of this process as lists show it.
func (l *Listing) Row(s *session.Session) *roster.Row {
	row := s.Row()
	row.Title, row.Home, row.InView = l.Title(row.Record), row.Record.Dir, l.sessions.InView(s)
	return &row
}

// Live returns this process's running sessions and its shells, then all other live sessions.
func (l *Listing) Live() []*roster.Row {
	var rows []*roster.Row
	for _, s := range l.sessions.list {
		if row := l.Row(s); !row.State.Stopped() || s.Shell() {
			rows = append(rows, row)
		}
	}
	for _, row := range l.peers.snapshot.Live {
		if !l.isHere(row) && (!row.Shell || row.Detached()) {
			rows = append(rows, row)
		}
	}
	return rows
}

// isHere also recognises a session of this process that the others do not know of yet.
func (l *Listing) isHere(row *roster.Row) bool {
	return slices.ContainsFunc(l.sessions.list, func(s *session.Session) bool {
		sameProcess := s.Record().PID == row.Record.PID && s.Record().ProcStart == row.Record.ProcStart
		return s.Key == row.Pane || sameProcess && (s.Phase() != session.Stopped || row.Window == nil)
	})
}

// Stopped returns the stopped sessions that are not among live: those of the
// folders in use here, or with allFolders, all of them.
func (l *Listing) Stopped(live []*roster.Row, allFolders bool) []*roster.Row {
	running, here, folders := map[string]bool{}, map[string]bool{}, []string{l.dir}
	for _, row := range live {
		running[row.ID] = true
	}
	for _, s := range l.sessions.list {
		here[string(s.Record().ID)] = true
		if !slices.Contains(folders, s.Record().Dir) {
			folders = append(folders, s.Record().Dir)
		}
	}
	var rows []*roster.Row
	for _, row := range l.peers.snapshot.Stopped {
		if !running[row.ID] && (allFolders || here[row.ID] || row.Uses(l.configDir) && slices.ContainsFunc(folders, row.In)) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Elsewhere returns the row of a session that is stopped here, if it is live in another parkmux.
func (l *Listing) Elsewhere(s *session.Session) *roster.Row {
	if s.State().Running() || s.Phase() == session.Waking || s.Shell() {
		return nil
	}
	for _, row := range l.peers.snapshot.Live {
		if row.Window != nil && row.Record.ID == s.Record().ID && row.ID != "" {
			return row
		}
	}
	return nil
}

func (l *Listing) byID(id store.ID) *roster.Row {
	for _, row := range append(l.Live(), l.peers.snapshot.Stopped...) {
		if row.Record.ID == id {
			return row
		}
	}
	return nil
}
