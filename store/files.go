package store

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

const (
	dirMode  fs.FileMode = 0o700
	fileMode fs.FileMode = 0o600

	// maxJSONSize is above what a record with the longest command line takes.
	maxJSONSize = 16 << 20
	// maxBlobSize bounds screens, drafts and statuses.
	maxBlobSize = 256 << 20
)

// writeDurable replaces path atomically and returns once a power cut can no
// longer undo that. The folder must exist.
func writeDurable(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := renameio.WriteFile(path, data, fileMode, renameio.WithTempDir(dir), renameio.IgnoreUmask()); err != nil {
		return err
	}
	return syncPath(dir)
}

// writeAtomic is writeDurable, without the wait if only a kill is to be survived.
// Writers of one path must take turns.
func writeAtomic(path string, data []byte, survives Durability) error {
	if survives == PowerCut {
		return writeDurable(path, data)
	}
	unfinished := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	if err := os.WriteFile(unfinished, data, fileMode); err != nil {
		return err
	}
	return os.Rename(unfinished, path)
}

// readFile is os.ReadFile with a size limit, in half the system calls: those
// are most of what listing a thousand records costs.
func readFile(path string, limit int64) ([]byte, error) {
	fd, err := openRaw(path, unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if stat.Size > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	// Files are replaced and never grow, so the size holds.
	data := make([]byte, stat.Size)
	for done := 0; done < len(data); {
		n, err := unix.Read(fd, data[done:])
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		case n == 0:
			return data[:done], nil
		default:
			done += n
		}
	}
	return data, nil
}

func openRaw(path string, flags int) (int, error) {
	for {
		fd, err := unix.Open(path, flags|unix.O_CLOEXEC|unix.O_NONBLOCK, uint32(fileMode))
		if err == nil {
			return fd, nil
		}
		if !errors.Is(err, unix.EINTR) {
			return -1, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// syncPath flushes a file, or a folder's list of names, to the disk.
func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	// Some file systems cannot sync a folder.
	if err := f.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// listNames returns the sorted names in dir, and none if there is no dir.
func listNames(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	defer f.Close()
	names, err := f.Readdirnames(-1)
	slices.Sort(names)
	return names, ignoreMissing(err)
}

// removeUnfinished deletes the temporary files, all named with a leading dot,
// that killed writers left in dir. No one may be writing there.
func removeUnfinished(dir string) { removePrefixed(dir, ".") }

func removePrefixed(dir, prefix string) {
	names, _ := listNames(dir)
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

// setAside moves a damaged file or folder to where Problems finds it.
func (s *Store) setAside(path, label string) (string, error) {
	return s.putAside(path, label, os.Rename)
}

func (s *Store) putAside(path, label string, put func(from, to string) error) (string, error) {
	if err := os.MkdirAll(s.path(damagedDir), dirMode); err != nil {
		return "", err
	}
	aside := s.path(damagedDir, label+"."+randomHex(4))
	return aside, put(path, aside)
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func ignoreMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

func randomHex(size int) string {
	b := make([]byte, size)
	_, _ = rand.Read(b) // It never fails.
	return hex.EncodeToString(b)
}
