// Package retention keeps the store's copies in step with what the user does to a
// transcript. Only Claude Code's own clean-up by age is undone unasked. All calls block.
package retention

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/store"
	"golang.org/x/sys/unix"
)

// defaultAge is when Claude Code deletes a transcript, unless its settings say otherwise.
const defaultAge = 30 * day

const day = 24 * time.Hour

// Fate is what has become of a stopped session's transcript.
type Fate int

// The fates.
const (
	Intact    Fate = iota
	Grown          // by a run that parkmux did not see
	Moved          // by Claude Code, to another project
	Rewritten      // by hand
	Deleted        // by hand, or by an organization's policy
	Aged           // deleted by Claude Code's clean-up
	Unclear        // gone, and there is no telling whether the user meant that
	Lost           // gone, and there is no copy
)

// Judge returns the fate of a record's transcript, and where that now is.
func Judge(st *store.Store, r store.Record) (Fate, string) {
	if r.Transcript == "" {
		return Intact, ""
	}
	info, err := os.Stat(r.Transcript)
	if err == nil {
		return judgePresent(st, r, info), r.Transcript
	}
	moved, findErr := transcript.Find(r.ConfigDir, string(r.ID))
	switch {
	case findErr == nil:
		return Moved, moved
	case !errors.Is(err, fs.ErrNotExist) || !errors.Is(findErr, fs.ErrNotExist):
		return Intact, r.Transcript // nothing is known, and so nothing is done
	}
	return judgeGone(st, r), r.Transcript
}

func judgePresent(st *store.Store, r store.Record, info fs.FileInfo) Fate {
	if was, ok := parseStamp(r.TranscriptStamp); ok {
		return was.compare(r.Transcript, info)
	}
	if kept, err := os.Stat(st.KeptPath(r.ID)); err != nil || os.SameFile(kept, info) {
		return Intact
	}
	was, _ := parseStamp(Stamp(st.KeptPath(r.ID)))
	return was.compare(r.Transcript, info)
}

func judgeGone(st *store.Store, r store.Record) Fate {
	var kept, folder unix.Stat_t
	hasCopy := unix.Stat(st.KeptPath(r.ID), &kept) == nil
	projects := filepath.Join(r.ConfigDir, "projects")
	if _, err := os.Lstat(projects); err != nil { // it has been deleted, unless the config folder is an empty mount point
		projects = filepath.Join(r.ConfigDir, "sessions")
	}
	hasFolder := unix.Stat(projects, &folder) == nil
	settings := settingsOf(r)
	switch {
	case hasFolder && (r.CleanupManaged || settings.CleanupManaged || !hasCopy && readToday(r)):
		return Deleted
	case !hasCopy:
		return Lost
	case !hasFolder || kept.Nlink > 1: // its disk may be away, or it may have been put elsewhere
		return Unclear
	}
	age := cmp.Or(time.Duration(settings.CleanupDays)*day, defaultAge)
	written, unlinked := time.Unix(kept.Mtim.Unix()), time.Unix(kept.Ctim.Unix())
	if kept.Dev != folder.Dev { // a true copy did not notice when its original went
		unlinked = time.Now()
	}
	// A store that has been copied has lost its times, but the record and the transcript still tell.
	if facts, _ := transcript.Scan(st.KeptPath(r.ID)); written.Sub(lastKnownUse(r, facts)) > day {
		written, unlinked = lastKnownUse(r, facts), time.Now()
	}
	switch {
	case unlinked.Sub(written) >= age:
		return Aged
	// Another project's settings may have been in force, or older ones. But a clean-up would have left nothing older.
	case time.Since(written) < day, time.Since(written) < min(age, defaultAge) && transcript.AnyBefore(r.ConfigDir, written):
		return Deleted
	}
	return Unclear
}

// readToday reports whether a transcript was there too recently for any clean-up to have taken it.
func readToday(r store.Record) bool {
	was, ok := parseStamp(r.TranscriptStamp)
	return ok && time.Since(time.Unix(0, was.modified)) < day
}

func lastKnownUse(r store.Record, facts transcript.Facts) time.Time {
	return slices.MaxFunc([]time.Time{r.LastUsed, r.LastTurn, r.StoppedAt, facts.LastTurn.At}, time.Time.Compare)
}

func settingsOf(r store.Record) launch.Config {
	return launch.Settings(r.ConfigDir, r.Dir, launch.Command{Lasting: r.Flags})
}

// Due returns the fate of a record's transcript if Follow has something to do about it, and else Intact.
// It is cheap enough to be asked of every record.
func Due(st *store.Store, r store.Record) Fate {
	if r.Transcript == "" {
		return Intact
	}
	if info, err := os.Stat(r.Transcript); err == nil {
		return judgePresent(st, r, info)
	}
	kept, err := os.Stat(st.KeptPath(r.ID))
	mayBeByHand := err == nil && time.Since(kept.ModTime()) < defaultAge
	if !mayBeByHand && (!r.CleanupManaged && !readToday(r) || r.LastPrompt == "" && r.Title == "") {
		return Intact
	}
	if fate, _ := Judge(st, r); fate == Deleted || fate == Moved {
		return fate
	}
	return Intact
}

// Follow removes all that the store has of what the user has deleted or rewritten,
// and brings its copy up to date. The caller saves the record.
func Follow(st *store.Store, r store.Record) (store.Record, Fate, error) {
	fate, path := Judge(st, r)
	var err error
	if fate == Rewritten || fate == Deleted {
		r, err = Erase(r), errors.Join(st.DropCopies(r.ID), st.Forget(r.ID))
	}
	if fate == Rewritten {
		facts, _ := transcript.Scan(path) // the folder's name will do for a title
		r.Title, r.LastPrompt = hooks.ShortTitle(facts.AITitle), facts.LastPrompt
		r.FirstPrompt, _ = transcript.FirstPrompt(path)
	}
	if fate == Grown || fate == Moved || fate == Rewritten {
		r.Transcript, r.TranscriptStamp = path, Stamp(path)
		if facts, _ := transcript.Scan(path); facts.LastTurn.At.After(r.LastTurn) {
			r.RewoundTo = "" // to repeat it would hide the newer turns
		}
		err = errors.Join(err, Keep(st, r))
	}
	return r, fate, err
}

// Erase returns a record without the text that came from its conversation.
func Erase(r store.Record) store.Record {
	r.Title, r.AutoName, r.FirstPrompt, r.LastPrompt, r.Goal, r.Now, r.Next, r.Timer = "", "", "", "", "", "", "", store.Timer{}
	return r
}

// Keep brings the copy of a transcript up to date, unless an organization limits how long that may be kept.
func Keep(st *store.Store, r store.Record) error {
	if r.CleanupManaged {
		return st.DropTranscript(r.ID)
	}
	if err := st.KeepTranscript(r); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// FollowSidecar does for the files beside a transcript what Follow does for that. It takes a look at each of them.
func FollowSidecar(st *store.Store, r store.Record) error {
	if _, err := os.Stat(r.Transcript); err != nil {
		return nil //nolint:nilerr // they share the fate of the transcript
	}
	return st.FollowSidecar(r, func(age time.Duration) bool {
		return age >= cmp.Or(time.Duration(settingsOf(r).CleanupDays)*day, defaultAge)
	})
}

// FollowCards forgets the card of each ended session whose transcript the user has deleted.
func FollowCards(st *store.Store) error {
	cards, err := st.AllCards()
	for _, card := range cards {
		if _, statErr := os.Stat(card.Transcript); card.Transcript == "" || !errors.Is(statErr, fs.ErrNotExist) {
			continue
		}
		projects := filepath.Dir(filepath.Dir(card.Transcript))
		_, recordErr := st.Get(card.ID)
		_, folderErr := os.Stat(projects) // its disk may be away
		_, findErr := transcript.Find(filepath.Dir(projects), string(card.ID))
		if errors.Is(recordErr, fs.ErrNotExist) && folderErr == nil && errors.Is(findErr, fs.ErrNotExist) && time.Since(card.SavedAt) < defaultAge {
			err = errors.Join(err, st.Forget(card.ID))
		}
	}
	return err
}

// Restore puts back the files of a session that are gone, and notes that their new times are no rewrite.
func Restore(st *store.Store, lease *store.Lease, r *store.Record) error {
	if err := errors.Join(FollowSidecar(st, *r), lease.RestoreTranscript(*r)); err != nil {
		return err
	}
	stored, err := lease.Load()
	if r.TranscriptStamp = Stamp(r.Transcript); err != nil || stored.TranscriptStamp == r.TranscriptStamp {
		return nil //nolint:nilerr // with no record there is nothing to mistake
	}
	stored.TranscriptStamp = r.TranscriptStamp
	return lease.Save(stored)
}
