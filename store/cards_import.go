package store

import (
	"io/fs"
	"time"
)

const importDir = "import"

// importStamp identifies the version of another tool's file that was last imported.
type importStamp struct {
	Format  int       `json:"format"`
	Size    int64     `json:"size"`
	ModTime time.Time `json:"mod_time"`
}

// ImportOnce calls run unless it has already succeeded for this version of
// source. Processes take turns. run is told when the version before was written.
func (s *Store) ImportOnce(source fs.FileInfo, run func(previous time.Time) error) error {
	path := s.path(importDir, source.Name())
	var last importStamp
	isCurrent := func() bool {
		// Without a stamp, the import runs: it skips the sessions that it knows.
		// A newer stamp cannot be written over, so the newer parkmux does the importing.
		err := readJSON(path, &last, &last.Format)
		return isProblem(err, Newer) || err == nil && last.Size == source.Size() && last.ModTime.Equal(source.ModTime())
	}
	if isCurrent() {
		return nil
	}
	unlock, err := makeAndLockDir(s.path(importDir))
	if err != nil {
		return err
	}
	defer unlock()
	if isCurrent() {
		return nil
	}
	if err := run(last.ModTime); err != nil {
		return err
	}
	return writeJSON(path, importStamp{Format, source.Size(), source.ModTime()})
}
