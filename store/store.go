// Package store keeps what must outlive a parkmux process: session records,
// screens, drafts, transcript copies, window layouts and save cards.
//
// It is a private folder of plain files that any number of processes share.
// Files are replaced atomically and locks are flocks, so a process may die at
// any point. Calls block on the disk, and all are safe for concurrent use.
// docs/store.md describes the format.
package store

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Format is the newest version of the files that this package reads and writes.
const Format = 1

const (
	// SocketNameMax is the longest file name that is sure to fit in SocketDir.
	SocketNameMax = 16
	// socketPathMax is the size of sun_path on macOS, the final NUL included.
	socketPathMax = 104
)

// Store is an open state folder. It holds no descriptor and needs no closing.
type Store struct {
	dir string
}

// DefaultDir returns $XDG_STATE_HOME/parkmux, or ~/.local/state/parkmux.
func DefaultDir() (string, error) {
	// The XDG specification says to ignore a relative path.
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "parkmux"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".local", "state", "parkmux"), nil
}

// Open opens the state folder, creating it if need be, and makes it private.
// A folder that belongs to someone else gives a *NotPrivateError. One that cannot be
// made gives a store beside the error, whose every write fails for the same cause.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return &Store{dir: dir}, err
	}
	if err := makePrivate(dir, os.Stat); err != nil {
		return nil, err
	}
	return &Store{dir: dir}, nil
}

// Dir returns the state folder's absolute path.
func (s *Store) Dir() string { return s.dir }

// SocketDir returns a private folder with a path short enough for sockets.
func (s *Store) SocketDir() (string, error) {
	sum := sha256.Sum256([]byte(s.dir))
	name := fmt.Sprintf("parkmux-%d-%x", os.Getuid(), sum[:4])
	dir := filepath.Join("/tmp", name)
	for _, better := range []string{s.path("sock"), filepath.Join(os.TempDir(), name)} {
		if filepath.IsAbs(better) && len(better)+len("/")+SocketNameMax < socketPathMax {
			dir = better
			break
		}
	}
	// Anyone can plant a symlink in a temp folder, so none is followed.
	if err := makePrivate(dir, os.Lstat); err != nil {
		return "", err
	}
	return dir, nil
}

func (s *Store) path(names ...string) string {
	return filepath.Join(s.dir, filepath.Join(names...))
}

func makePrivate(dir string, stat func(string) (fs.FileInfo, error)) error {
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return err
	}
	info, err := stat(dir)
	if err != nil {
		return err
	}
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != os.Geteuid() || !info.IsDir() {
		return &NotPrivateError{Path: dir, Owner: owner}
	}
	if loose := info.Mode().Perm() &^ dirMode; loose != 0 {
		return os.Chmod(dir, info.Mode().Perm()&dirMode)
	}
	return nil
}

// CacheDir returns a folder, which may not exist yet, for what can be worked out again.
func (s *Store) CacheDir() string { return s.path("cache") }

// Size returns the bytes that the store's files take. A file that is also linked from elsewhere counts as shared, and not as own.
func (s *Store) Size() (own, shared uint64) {
	_ = filepath.WalkDir(s.dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // what cannot be read cannot be counted
		}
		if info, err := entry.Info(); err == nil && info.Sys().(*syscall.Stat_t).Nlink > 1 {
			shared += uint64(info.Size())
		} else if err == nil {
			own += uint64(info.Size())
		}
		return nil
	})
	return own, shared
}
