package store

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// Lease is the sole right to write one session's files. It ends when its
// descriptor is closed in every process that has it, however they exit.
type Lease struct {
	folder

	copying sync.Mutex // apart from mu, so that a long copy does not hold up Save

	mu   sync.Mutex
	file *os.File // nil once ended
}

// Acquire takes the lease on a session, which need not have a record yet.
// It gives ErrHeld if someone has it, and a *Problem if the record is newer or
// unreadable. A damaged record is set aside first.
func (s *Store) Acquire(id ID) (*Lease, error) {
	f, err := s.folder(id)
	if err != nil {
		return nil, err
	}
	if err := awaitFree(f.path(lockName)); err != nil {
		return nil, err
	}
	if _, err := f.load(); isProblem(err, Damaged) {
		f.tidy()
	}
	unlock, err := makeAndLockDir(f.dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	_, err = f.load()
	if isProblem(err, Newer) || isProblem(err, Unreadable) {
		return nil, err
	}
	listed := err == nil
	file, err := hold(f.path(lockName))
	if err != nil {
		return nil, err
	}
	removeUnfinished(f.dir)
	if listed {
		f.announce()
	}
	return &Lease{folder: f, file: file}, nil
}

// AdoptLease makes a lease of a descriptor that came from another's File.
// On success the lease owns file.
func (s *Store) AdoptLease(id ID, file *os.File) (*Lease, error) {
	f, err := s.folder(id)
	if err != nil {
		return nil, err
	}
	fd := int(file.Fd())
	if !isAt(fd, f.path(lockName)) {
		return nil, &InvalidError{"lock", file.Name()}
	}
	// This changes nothing if the descriptor carries the lock, as it should.
	if err := flock(fd, unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return nil, ErrHeld
	} else if err != nil {
		return nil, err
	}
	unix.CloseOnExec(fd)
	return &Lease{folder: f, file: file}, nil
}

// File returns the locked descriptor, to be sent to another process. It still
// belongs to the lease, and is nil after Close.
func (l *Lease) File() *os.File {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file
}

// Load returns the record. The error is ErrNotFound or a *Problem.
func (l *Lease) Load() (Record, error) { return l.load() }

// Save replaces the record, atomically and durably. An empty r.ID means the
// lease's. A record that could not be loaded again gives an *InvalidError.
func (l *Lease) Save(r Record) error {
	if r.ID == "" {
		r.ID = l.id
	}
	return l.write(func() error {
		old, err := l.load()
		if isProblem(err, Damaged) {
			// It stays in place too, or a failed save would leave a folder
			// that Close takes for unused.
			_, err = l.store.putAside(l.path(recordName), string(l.id), linkOrCopy)
		}
		if ignoreMissing(err) != nil {
			return err
		}
		return l.save(old, r)
	})
}

// SaveScreen replaces the saved screen. It is only a picture, so it does not wait for the disk.
func (l *Lease) SaveScreen(screen []byte) error { return l.saveBlob(screenName, screen) }

// SaveTrace replaces the list of the session's last events, in the same way.
func (l *Lease) SaveTrace(trace []byte) error { return l.saveBlob(traceName, trace) }

func (l *Lease) saveBlob(name string, data []byte) error {
	path := l.path(name)
	if len(data) > maxBlobSize {
		return &fs.PathError{Op: "write", Path: path, Err: ErrTooLarge}
	}
	return l.write(func() error { return writeAtomic(path, data, Kill) })
}

// Remove deletes all that the store keeps in the session's folder, in one
// step, and ends the lease. Claude Code's own files stay as they are.
func (l *Lease) Remove() error { return l.removeBy(l.remove) }

func (l *Lease) removeBy(remove func() error) error {
	l.copying.Lock()
	defer l.copying.Unlock()
	return l.write(func() error {
		if _, err := l.load(); isProblem(err, Newer) || isProblem(err, Unreadable) {
			return err
		}
		if err := remove(); err != nil {
			return err
		}
		l.file.Close()
		l.file = nil
		l.announce()
		return syncPath(l.store.path(sessionsDir))
	})
}

// Close ends the lease in this process; a process that was sent File keeps it.
// The last holder of a session that has no record removes its folder.
// Closing again does nothing.
func (l *Lease) Close() error {
	l.copying.Lock()
	defer l.copying.Unlock()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return nil
	}
	err := l.file.Close()
	l.file = nil
	if l.hasRecord() {
		l.announce()
		return err
	}
	return errors.Join(err, l.removeIfUnused())
}

func (f folder) hasRecord() bool {
	_, err := os.Lstat(f.path(recordName))
	return !isMissing(err)
}

func (f folder) removeIfUnused() error {
	_ = awaitFree(f.path(lockName)) // What counts is the answer under the lock.
	unlock, err := lockDir(f.dir)
	if err != nil {
		return ignoreMissing(err)
	}
	defer unlock()
	if f.hasRecord() || isHeld(f.path(lockName)) {
		return nil
	}
	return f.remove()
}

// write runs change under the folder's lock, if the lease still stands.
func (l *Lease) write(change func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return ErrClosed
	}
	unlock, err := makeAndLockDir(l.dir)
	if err != nil {
		return err
	}
	defer unlock()
	if lock := l.path(lockName); !isAt(int(l.file.Fd()), lock) {
		// The state folder was deleted under a live session, which must
		// still be able to park.
		file, err := hold(lock)
		if err != nil {
			return err
		}
		l.file.Close()
		l.file = file
	}
	return change()
}
