package store

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const lockName = "lock"

const (
	// A closed lock lives on in any child that its process was just forking,
	// until that child calls exec.
	holderExitWait = 30 * time.Millisecond
	// A probe is over in microseconds, unless its process is stopped.
	probeWaitLimit = 5 * time.Second
)

func flock(fd, how int) error {
	for {
		if err := unix.Flock(fd, how); !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("flock", err)
		}
	}
}

// release unlocks before it closes, so that a forked child keeps no lock.
func release(fd int) {
	_ = flock(fd, unix.LOCK_UN)
	_ = unix.Close(fd)
}

// isAt reports whether fd is open on the file that path names now.
func isAt(fd int, path string) bool {
	var open, named unix.Stat_t
	return unix.Fstat(fd, &open) == nil && unix.Stat(path, &named) == nil &&
		open.Dev == named.Dev && open.Ino == named.Ino
}

// lockDir waits for its turn in dir, for a short read-modify-write. The error
// is ErrNotFound if dir is missing or was moved away during the wait.
func lockDir(dir string) (unlock func(), err error) {
	for {
		fd, err := openRaw(dir, unix.O_RDONLY|unix.O_DIRECTORY)
		if err != nil {
			return nil, err
		}
		if err := flock(fd, unix.LOCK_EX); err != nil {
			release(fd)
			return nil, err
		}
		if isAt(fd, dir) {
			return func() { release(fd) }, nil
		}
		release(fd)
	}
}

// makeAndLockDir is lockDir for a folder that may not exist yet.
func makeAndLockDir(dir string) (unlock func(), err error) {
	// Each further round means that another process has just removed dir.
	for range 1000 {
		if err = os.MkdirAll(dir, dirMode); err == nil {
			unlock, err = lockDir(dir)
		}
		if !isMissing(err) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return unlock, err
}

// hold takes the long-lived exclusive lock on path, or gives ErrHeld.
// The lock lasts until every copy of the descriptor is closed.
func hold(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, fileMode)
	if err != nil {
		return nil, err
	}
	for start := time.Now(); ; time.Sleep(100 * time.Microsecond) {
		err := flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return f, nil
		}
		if errors.Is(err, unix.EWOULDBLOCK) {
			if !isHeld(path) && time.Since(start) < probeWaitLimit {
				continue // Only a probe was in the way.
			}
			err = ErrHeld
		}
		f.Close()
		return nil, err
	}
}

// probe reports whether someone holds the lock on path. If not, no one can
// take it until done is called. Probes share the lock, so that they never
// mistake each other for a holder.
func probe(path string) (held bool, done func(), err error) {
	fd, err := openRaw(path, unix.O_RDONLY)
	if err != nil {
		return false, func() {}, ignoreMissing(err)
	}
	err = flock(fd, unix.LOCK_SH|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		held, err = true, nil
	}
	return held, func() { release(fd) }, err
}

// isHeld is probe for callers to whom a lock in an unknown state is held.
func isHeld(path string) bool {
	held, done, err := probe(path)
	done()
	return held || err != nil
}

// awaitFree gives ErrHeld if the lock on path is held and stays so. It is called
// before lockDir, so that the wait does not hold up the holder's writes.
func awaitFree(path string) error {
	for start := time.Now(); ; time.Sleep(time.Millisecond) {
		held, done, err := probe(path)
		done()
		if !held {
			return err
		}
		if time.Since(start) > holderExitWait {
			return ErrHeld
		}
	}
}
