package session

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

const (
	// checkpointAfter is how long after a change the screen and draft are stored,
	// for the case that parkmux is killed.
	checkpointAfter = 2 * time.Second
	// copyEvery spares a transcript on another file system a copy at every turn.
	// A hard link is always up to date.
	copyEvery = 30 * time.Minute
)

// used reports whether there is a conversation worth a record.
func (s *Session) used() bool { return isUsed(s.Record) }

func isUsed(r store.Record) bool { return r.Turns > 0 || r.Transcript != "" }

func (s *Session) locate(dir string) {
	place := store.Locate(dir)
	s.Record.Dir, s.Record.RepoRoot, s.Record.Branch = place.Dir, place.RepoRoot, place.Branch
}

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
			s.run.Resumed = s.run.Resumed || s.run.Scanned.LastTurn.At.Before(s.run.Started) && s.used() && s.Record.Turns == 0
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

// reading is what a transcript says of its session.
type reading struct {
	path        string // "" if there is no conversation yet
	facts       transcript.Facts
	firstPrompt string
}

// read blocks. hint is where the transcript is expected.
func read(r store.Record, hint string) reading {
	path := cmp.Or(hint, r.Transcript)
	if _, err := os.Stat(path); err != nil {
		if path, err = transcript.Find(r.ConfigDir, string(r.ID)); err != nil {
			return reading{}
		}
	}
	facts, err := transcript.Scan(path)
	if err != nil || facts.LastPrompt == "" && facts.LastTurn.ID == "" && r.Turns == 0 && r.Transcript == "" {
		return reading{}
	}
	found := reading{path: path, facts: facts, firstPrompt: r.FirstPrompt}
	if found.firstPrompt == "" {
		found.firstPrompt, _ = transcript.FirstPrompt(path) // a title can do without
	}
	return found
}

// applyTo folds a reading into a record. A setting counts if it has changed
// since the reading before, as the record may know of a later change.
func (found reading) applyTo(r *store.Record, before transcript.Facts) {
	if found.path == "" {
		return
	}
	facts := found.facts
	follow := func(field *string, before, now string) {
		if *field == "" || before != "" && now != "" && now != before {
			*field = now
		}
	}
	follow(&r.Model, before.Model, facts.Model)
	follow(&r.Effort, before.Effort, facts.Effort)
	follow(&r.PermissionMode, before.PermissionMode, facts.PermissionMode)
	r.Transcript, r.Worktree, r.ContextTokens = found.path, facts.Worktree, facts.ContextTokens
	r.Title = cmp.Or(r.Title, facts.AITitle)
	r.FirstPrompt, r.LastPrompt = cmp.Or(r.FirstPrompt, found.firstPrompt), cmp.Or(facts.LastPrompt, r.LastPrompt)
	if facts.LastTurn.At.After(r.LastTurn) {
		r.LastTurn = facts.LastTurn.At
	}
	for _, dir := range facts.AddDirs {
		addDir(r, dir)
	}
}

func addDir(r *store.Record, dir string) {
	if !slices.Contains(r.AddDirs, dir) {
		r.AddDirs = append(slices.Clip(r.AddDirs), dir) // steps may be reading the old slice
	}
}

// scan brings the record up to date with the transcript, stores it, and calls done.
func (s *Session) scan(done func()) {
	record, hint := s.Record, s.run.Transcript
	var found reading
	s.ledger.do(func() error {
		found = read(record, hint)
		return nil
	}, func(error) {
		if s.Record.ID != record.ID || s.pane == nil {
			return
		}
		s.absorb(found)
		s.locate(s.Record.Dir)
		s.save()
		done()
	})
}

func (s *Session) absorb(found reading) {
	found.applyTo(&s.Record, s.run.Scanned)
	if found.path == "" {
		return
	}
	s.run.Scanned = found.facts
	// Until a Stop hook has listed the timers, only the transcript knows of them.
	if tracker := &s.run.Tracker; tracker.StoppedAt.IsZero() {
		if tracker.Timers = nil; found.facts.Timers {
			tracker.ExpectTimer()
		}
	}
}

// save stores the record of a live session, which is how a crash is noticed later.
func (s *Session) save() {
	s.emit(Changed{})
	if !s.run.Confirmed || !s.used() || s.phase == Parking || s.phase == Moving || s.pane == nil || s.Record.ID == "" {
		return
	}
	s.Record.Live, s.Record.Reason = true, ""
	record := s.Record
	s.ledger.do(func() error {
		if err := s.ledger.acquire(record.ID); err != nil { // whatever kept it from us may have passed
			return err
		}
		return s.ledger.lease.Save(record)
	}, func(err error) {
		if err != nil {
			s.report(err)
			return
		}
		if s.Record.ID != record.ID {
			return
		}
		s.run.Shared = false
		if record.Transcript != "" && time.Since(s.copiedAt) > copyEvery {
			s.keepTranscript(record)
		}
	})
}

// keepTranscript makes the copy that outlasts Claude Code's own cleanup.
func (s *Session) keepTranscript(record store.Record) {
	s.copiedAt = time.Now()
	s.copies.do(func() error { return ignoreMissing(s.host.Store.KeepTranscript(record)) }, s.report)
}

// saveProgress stores the screen, and the draft as far as the screen shows it.
func (s *Session) saveProgress() {
	if s.phase != Live || !s.run.Confirmed || !s.used() {
		return
	}
	picture, draft := s.pane.Term.Still().Snapshot(), s.run.SeenDraft
	// A glimpse of a long draft must not replace the whole of it.
	typed := s.run.DraftTyped && s.run.Undelivered == "" && (!s.run.Restored || !s.prompt.Partial)
	s.run.DraftTyped = s.run.DraftTyped && !typed
	s.ledger.write(func(lease *store.Lease) error {
		if err := lease.SaveScreen(picture); err != nil || !typed {
			return err
		}
		return lease.SaveDraft(draft)
	}, s.report)
}

// report tells of a failed write once, and not at every turn on a full disk.
func (s *Session) report(err error) {
	if err != nil && !s.run.Warned && !s.run.Shared {
		s.run.Warned = true
		s.emit(Failed{text.NotRecorded.Wrap(err)})
	}
}

// Edit changes the session's pin, note or name.
func (s *Session) Edit(edit control.Edit) {
	edit.Apply(&s.Record)
	switch {
	case s.Shell || s.Record.ID == "":
	case s.phase == Stopped:
		id := s.Record.ID
		s.ledger.do(func() error { return ignoreMissing(s.host.Store.Edit(id, edit.Apply)) }, s.report)
	case edit.Name != nil:
		s.run.PendingName = *edit.Name
	}
	s.save()
}

// TryNaming reports whether the session is to be named now, which it is only once.
func (s *Session) TryNaming() bool {
	if s.phase != Live || s.Record.NameTried || s.Record.Name != "" || s.run.Scanned.CustomTitle != "" {
		return false
	}
	s.Record.NameTried = true
	s.save()
	return true
}

// SetAutoName gives a conversation the name that was made for it, unless the
// user has named it meanwhile.
func (s *Session) SetAutoName(id store.ID, name string) {
	if s.Record.ID != id || s.Record.Name != "" || name == "" {
		return
	}
	s.Record.AutoName, s.run.PendingName = name, name
	if s.phase == Stopped {
		s.ledger.do(func() error { return s.host.Store.Edit(id, func(r *store.Record) { r.AutoName = name }) }, nil)
	}
	s.save()
}

// restoreTranscript puts back the transcript of a session that is about to be
// resumed by a flag. If that fails, Claude Code reports the missing conversation.
func restoreTranscript(from *store.Store, id store.ID) {
	if lease, err := from.Acquire(id); err == nil {
		if record, err := lease.Load(); err == nil {
			_ = lease.RestoreTranscript(record)
		}
		_ = lease.Close()
	}
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
