package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const installedDir = "installed"

// File is one file for Install.
type File struct {
	Data       []byte
	Executable bool
}

// Install makes sure that a folder with exactly these files exists, and returns
// its path. Keys are relative paths. The folder is named after its content, so
// it never changes under a running session, and appears whole or not at all.
// It does not wait for the disk: what a power cut damages is installed again.
func (s *Store) Install(name string, files map[string]File) (dir string, err error) {
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return "", &InvalidError{"name", name}
	}
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if !filepath.IsLocal(path) {
			return "", &InvalidError{"path", path}
		}
		file := files[path]
		fmt.Fprintf(hash, "%q %t %d\n%s", path, file.Executable, len(file.Data), file.Data)
	}
	dir = s.path(installedDir, fmt.Sprintf("%s-%x", name, hash.Sum(nil)[:8]))
	if holds(dir, files) {
		return dir, nil
	}
	unlock, err := makeAndLockDir(s.path(installedDir))
	if err != nil {
		return "", err
	}
	defer unlock()
	if holds(dir, files) {
		return dir, nil
	}
	temp := s.path(installedDir, ".new")
	defer os.RemoveAll(temp)
	if err := writeTree(temp, files); err != nil {
		return "", err
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.Rename(temp, dir); err != nil {
		return "", err
	}
	return dir, nil
}

func holds(dir string, files map[string]File) bool {
	for name, file := range files {
		data, err := readFile(filepath.Join(dir, name), int64(len(file.Data)))
		if err != nil || !bytes.Equal(data, file.Data) {
			return false
		}
	}
	return true
}

func writeTree(dir string, files map[string]File) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, dirMode); err != nil {
		return err
	}
	for name, file := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
			return err
		}
		mode := fileMode
		if file.Executable {
			mode |= 0o100
		}
		if err := os.WriteFile(path, file.Data, mode); err != nil {
			return err
		}
	}
	return nil
}
