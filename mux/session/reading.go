package session

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/store"
)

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
	begun := isUsed(r) || facts.LastPrompt != "" || facts.LastTurn.ID != ""
	if err != nil || !begun {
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

// A transcript appears a moment after the first prompt, or never if it is turned off.
const (
	transcriptTick  = 250 * time.Millisecond
	transcriptTries = 20
)

// awaitTranscript finds a new conversation's transcript without waiting for the
// end of its first turn, until which it would count as unsaved.
func (s *Session) awaitTranscript(tries int) {
	if tries == 0 || s.Record.Transcript != "" {
		return
	}
	s.host.Loop.After(transcriptTick, func() {
		if s.phase == Live && s.Record.Transcript == "" {
			s.scan(func() { s.awaitTranscript(tries - 1) })
		}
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
		tracker.Timers = nil
		if found.facts.Timers {
			tracker.ExpectTimer()
		}
	}
}
