package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	transcriptName = "transcript.jsonl"
	sidecarName    = "sidecar"
	// Claude Code deletes files by age, counted in whole days.
	refreshAge = 12 * time.Hour
)

func sidecarOf(transcript string) string { return strings.TrimSuffix(transcript, transcriptSuffix) }

// TranscriptPath returns the session's transcript if it still exists, else the
// store's copy, else "".
func (s *Store) TranscriptPath(r Record) string {
	if isTranscriptPath(r.Transcript) && isFile(r.Transcript) {
		return r.Transcript
	}
	if f, err := s.folder(r.ID); err == nil && isFile(f.path(transcriptName)) {
		return f.path(transcriptName)
	}
	return ""
}

// KeptPath returns where the store's copy of a transcript is, if it has one.
func (s *Store) KeptPath(id ID) string { return s.path(sessionsDir, string(id), transcriptName) }

// DropCopies deletes what the store has of a conversation's text: its transcript, sidecar and last screen. It needs no lease.
func (s *Store) DropCopies(id ID) error { return s.drop(id, transcriptName, sidecarName, screenName) }

// DropTranscript is DropCopies, but for the screen.
func (s *Store) DropTranscript(id ID) error { return s.drop(id, transcriptName, sidecarName) }

func (s *Store) drop(id ID, names ...string) error {
	f, err := s.folder(id)
	if err != nil {
		return err
	}
	unlock, err := lockDir(f.dir)
	if err != nil {
		return ignoreMissing(err)
	}
	defer unlock()
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(f.path(name)))
	}
	return err
}

// KeepTranscript brings the private copy of the transcript and its sidecar
// folder up to date: hard links where possible, else copies. Unchanged files
// cost a stat, and a failure leaves the older copy as it was. It gives
// ErrNotFound if there is neither a transcript nor a copy.
//
// It needs no lease, so a long copy holds up no park or wake. If the session is
// woken or removed meanwhile, it gives up.
func (s *Store) KeepTranscript(r Record) error {
	f, err := s.folder(r.ID)
	if err != nil {
		return err
	}
	if err := checkTranscript(r); err != nil {
		return err
	}
	return f.keepTranscript(r)
}

// KeepTranscript is that of the Store, for a session that may have no record yet.
func (l *Lease) KeepTranscript(r Record) error {
	return l.withTranscript(r, func() error { return l.keepTranscript(r) })
}

func (f folder) keepTranscript(r Record) error {
	kept := f.path(transcriptName)
	if err := f.keep(r.Transcript, kept); err != nil && (!isMissing(err) || !isFile(kept)) {
		return err
	}
	return eachFile(sidecarOf(r.Transcript), f.path(sidecarName), f.keep)
}

// FollowSidecar replaces the copies of the sidecar files that have changed, and deletes
// those of the ones that are gone, unless their age explains that. It needs no lease.
func (s *Store) FollowSidecar(r Record, cleanedUp func(age time.Duration) bool) error {
	f, err := s.folder(r.ID)
	if err = cmp.Or(err, checkTranscript(r)); err != nil {
		return err
	}
	return eachFile(f.path(sidecarName), sidecarOf(r.Transcript), func(kept, original string) error {
		err := f.keep(original, kept)
		if info, keptErr := os.Stat(kept); isMissing(err) && keptErr == nil && !cleanedUp(time.Since(info.ModTime())) {
			return os.Remove(kept)
		}
		return err
	})
}

// RestoreTranscript puts back the transcript and sidecar files that are gone,
// and overwrites none. It also dates them now, or Claude Code would delete them
// for their age as it starts. It gives ErrNotFound if there is no transcript
// even then.
func (l *Lease) RestoreTranscript(r Record) error {
	return l.withTranscript(r, func() error {
		if err := restore(l.path(transcriptName), r.Transcript); err != nil {
			return err
		}
		return eachFile(l.path(sidecarName), sidecarOf(r.Transcript), restore)
	})
}

func checkTranscript(r Record) error {
	if r.Transcript == "" {
		return ErrNotFound
	}
	if !isTranscriptPath(r.Transcript) {
		return &InvalidError{"transcript", r.Transcript}
	}
	return nil
}

func (l *Lease) withTranscript(r Record, work func() error) error {
	if err := checkTranscript(r); err != nil {
		return err
	}
	l.copying.Lock()
	defer l.copying.Unlock()
	if err := l.write(func() error { return nil }); err != nil {
		return err
	}
	return work()
}

func (f folder) keep(original, kept string) error {
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return &InvalidError{"transcript", original}
	}
	if old, err := os.Stat(kept); err == nil && (os.SameFile(info, old) ||
		old.Size() == info.Size() && old.ModTime().Equal(info.ModTime())) {
		return nil
	}
	// A hard link to a symlink would keep nothing.
	if original, err = filepath.EvalSymlinks(original); err != nil {
		return err
	}
	temp := f.path(".copy-" + randomHex(8))
	defer os.Remove(temp)
	if err := linkOrCopy(original, temp); err != nil {
		return err
	}
	unlock, err := lockDir(f.dir) // so that a removed folder is not made again
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.MkdirAll(filepath.Dir(kept), dirMode); err != nil {
		return err
	}
	return os.Rename(temp, kept)
}

func restore(kept, original string) error {
	info, err := os.Stat(original)
	if isMissing(err) {
		return putBack(kept, original)
	}
	if err == nil && time.Since(info.ModTime()) > refreshAge {
		_ = touch(original) // The session can resume without this.
	}
	return err
}

func putBack(kept, original string) error {
	if _, err := os.Stat(kept); err != nil {
		return err
	}
	dir := filepath.Dir(original)
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return err
	}
	temp := filepath.Join(dir, ".parkmux-"+randomHex(8))
	defer os.Remove(temp)
	if err := linkOrCopy(kept, temp); err != nil {
		return err
	}
	if err := touch(temp); err != nil {
		return err
	}
	// Unlike a rename, a link cannot overwrite a file that has just appeared.
	if err := os.Link(temp, original); err == nil || isFile(original) {
		return nil
	}
	return os.Rename(temp, original)
}

// linkOrCopy creates to with the content and modification time of from.
func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	if _, err = io.Copy(target, source); err == nil {
		err = errors.Join(os.Chtimes(to, time.Time{}, info.ModTime()), target.Sync())
	}
	return errors.Join(err, target.Close())
}

// eachFile calls visit with each regular file under from and its counterpart
// under to. Files that vanish meanwhile are no error.
func eachFile(from, to string, visit func(from, to string) error) error {
	from = filepath.Clean(from)
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != from && entry.Type().IsRegular() {
			err = visit(path, to+strings.TrimPrefix(path, from))
		}
		return ignoreMissing(err)
	})
}

func touch(path string) error { return os.Chtimes(path, time.Time{}, time.Now()) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
