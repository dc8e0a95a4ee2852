package cards

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/store"
)

// fileClockLag is how far a file's time may be behind a time that it holds:
// file systems keep a coarser clock than programs do.
const fileClockLag = 2 * time.Second

// Import makes a stopped record of each session in cc-mod-park's list that is
// new, or was parked there again since the last import, and returns how many.
//
// It costs a stat if there is no list, and a small read if that has not
// changed. What is wrong with the list is reported once, as a *foreign.Error,
// and does not hold back the good entries.
func Import(st *store.Store, home string) (imported int, err error) {
	source, err := os.Stat(foreign.ParkedPath(home))
	if errors.Is(err, os.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	var bad error
	err = st.ImportOnce(source, func(previous time.Time) error {
		prefs, err := st.Prefs()
		if err != nil {
			return err
		}
		var list []foreign.Parked
		list, bad = foreign.ReadParked(home)
		// Of two entries for one session, the newer counts.
		slices.SortStableFunc(list, func(a, b foreign.Parked) int { return b.ParkedAt.Compare(a.ParkedAt) })
		known := make(map[store.ID]bool)
		for _, id := range prefs.Imported {
			known[id] = true
		}
		var added []store.ID
		var failed error
		for _, entry := range list {
			id, err := store.ParseID(entry.ID)
			parkedAnew := !previous.IsZero() && entry.ParkedAt.After(previous.Add(fileClockLag)) && entry.ParkedAt.Before(time.Now())
			if err == nil && known[id] && !parkedAnew {
				continue
			}
			var saved bool
			if err == nil {
				saved, err = importEntry(st, id, entry, home)
			}
			if _, invalid := errors.AsType[*store.InvalidError](err); invalid {
				bad = cmp.Or[error](bad, &foreign.Error{Path: foreign.ParkedPath(home), Entry: entry.ID, Err: err})
				continue
			}
			if failed = err; failed != nil {
				break
			}
			if saved {
				imported++
			}
			if !known[id] {
				known[id], added = true, append(added, id)
			}
		}
		if len(added) == 0 {
			return failed
		}
		return errors.Join(failed, st.EditPrefs(func(p *store.Prefs) { p.Imported = append(p.Imported, added...) }))
	})
	return imported, errors.Join(err, bad)
}

// importEntry leaves alone a session that parkmux already lists. It replaces an
// obsolete record, or clean-up would take the session off the list again.
func importEntry(st *store.Store, id store.ID, entry foreign.Parked, home string) (saved bool, err error) {
	lease, err := st.Acquire(id)
	if _, unusable := errors.AsType[*store.Problem](err); unusable || errors.Is(err, store.ErrHeld) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer lease.Close()
	old, err := lease.Load()
	if err == nil && roster.ResumedSince(st, old) {
		// The saved screen is that of the earlier park.
		if err := lease.SaveScreen(nil); err != nil {
			return false, err
		}
	} else if !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	r := importedRecord(id, entry, home)
	if err := lease.Save(r); err != nil {
		return false, err
	}
	_ = lease.KeepTranscript(r) // Without a copy it is still as good as it was in the other list.
	return true, nil
}

func importedRecord(id store.ID, entry foreign.Parked, home string) store.Record {
	line := func(text string) string { return sidecall.Line(text, sidecall.CardLineLength) }
	place := store.Locate(entry.Dir)
	r := store.Record{
		ID: id, Reason: store.Imported, Dir: place.Dir, RepoRoot: place.RepoRoot,
		Branch: line(cmp.Or(entry.Branch, place.Branch)), Title: line(entry.Title),
		Goal: line(entry.Goal), Now: line(entry.Now), Next: line(entry.Next),
		LastUsed: entry.ParkedAt, StoppedAt: entry.ParkedAt,
	}
	if r.RepoRoot == "" && filepath.IsAbs(entry.RepoRoot) {
		r.RepoRoot = store.Locate(entry.RepoRoot).Dir
	}
	// The list does not say which config folder a session is from.
	r.ConfigDir = launch.ConfigDir([]string{"HOME=" + home})
	for _, dir := range []string{r.ConfigDir, launch.ConfigDir(append(os.Environ(), "HOME="+home))} {
		if path, err := transcript.Find(dir, string(id)); err == nil {
			r.ConfigDir, r.Transcript = dir, path
			break
		}
	}
	facts, _ := transcript.Scan(r.Transcript) // The entry alone is enough to list it.
	r.Model, r.Effort = cmp.Or(line(entry.Model), facts.Model), cmp.Or(strings.ToLower(line(entry.Effort)), facts.Effort)
	r.PermissionMode, r.AddDirs = facts.PermissionMode, facts.AddDirs
	r.LastPrompt, r.LastTurn, r.ContextTokens = facts.LastPrompt, facts.LastTurn.At, facts.ContextTokens
	return r
}
