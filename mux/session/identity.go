package session

import (
	"cmp"
	"errors"
	"time"

	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// identify follows the process to a conversation: its first, or the one after
// /clear or /resume.
func (s *Session) identify(sessionID string) {
	id, err := store.ParseID(sessionID)
	if err != nil || id == s.Record.ID || s.phase == Parking || s.phase == Waking {
		return
	}
	if s.Record.ID != "" {
		s.leave()
	}
	s.Record.ID = id
	var stored store.Record
	var draft string
	s.ledger.do(func() (err error) {
		if err = s.ledger.acquire(id); err != nil {
			return err
		}
		if stored, err = s.ledger.lease.Load(); err != nil {
			return ignoreMissing(err)
		}
		draft, err = s.host.Store.Draft(id)
		return err
	}, func(err error) {
		if s.Record.ID != id || s.pane == nil {
			return
		}
		if s.run.Shared = errors.Is(err, store.ErrHeld); s.run.Shared {
			s.emit(Failed{text.OpenTwice.Err()})
		}
		s.report(err)
		if stored.ID == id {
			s.inherit(stored)
			s.run.Undelivered, s.run.Resumed = draft, true
		}
		s.scan(func() {
			// A conversation that had no record is known for an earlier one by its last turn.
			if s.used() && s.Record.Turns == 0 && s.run.Scanned.LastTurn.At.Before(s.run.Started) {
				s.run.Resumed = true
			}
			s.Refresh()
		})
	})
}

// leave ends the present conversation while its process goes on. The user has
// moved on from it, unless it never got going.
func (s *Session) leave() {
	old := s.Record
	s.giveUpRecord(s.run.Confirmed)
	s.Record = store.Record{
		Dir: old.Dir, RepoRoot: old.RepoRoot, Branch: old.Branch, Worktree: old.Worktree, ConfigDir: old.ConfigDir,
		Model: old.Model, Effort: old.Effort, PermissionMode: old.PermissionMode,
		AddDirs: old.AddDirs, Flags: old.Flags, Endpoint: old.Endpoint,
		LastUsed: old.LastUsed, PID: old.PID, ProcStart: old.ProcStart, Socket: old.Socket,
	}
	if name := s.run.Tracker.Registry.UserName(); name != old.AutoName {
		s.Record.Name = name // Claude Code keeps it across /clear
	}
	s.run.Scanned.LastTurn, s.run.Undelivered, s.run.PendingName, s.run.Shared = transcript.Turn{}, "", "", false
	s.run.Transcript, s.copiedAt = "", time.Time{}
}

// giveUpRecord ends the lease. If the user ended the session, its record goes too.
func (s *Session) giveUpRecord(remove bool) {
	if remove && s.used() {
		s.emit(Left{s.Record})
	}
	s.ledger.write(func(lease *store.Lease) error {
		if remove {
			return errors.Join(lease.Remove(), s.ledger.release())
		}
		return s.ledger.release()
	}, s.report)
}

// inherit takes over what was stored of a conversation that Claude Code resumed
// by itself. How it runs now is for this process to say.
func (s *Session) inherit(stored store.Record) {
	r := &s.Record
	r.Transcript = cmp.Or(r.Transcript, stored.Transcript)
	r.Title, r.Name = cmp.Or(stored.Title, r.Title), cmp.Or(stored.Name, r.Name)
	r.AutoName, r.NameTried = stored.AutoName, stored.NameTried
	r.FirstPrompt, r.Note, r.Pinned = stored.FirstPrompt, stored.Note, stored.Pinned
	r.Turns, r.LastTurn, r.StoppedAt = stored.Turns, stored.LastTurn, stored.StoppedAt
	r.Goal, r.Now, r.Next = stored.Goal, stored.Now, stored.Next
	if r.Name == r.AutoName {
		r.Name = ""
	}
}

func (s *Session) locate(dir string) {
	place := store.Locate(dir)
	s.Record.Dir, s.Record.RepoRoot, s.Record.Branch = place.Dir, place.RepoRoot, place.Branch
}
