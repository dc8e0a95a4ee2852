// Package transcript reads Claude Code's transcripts: what a session was last
// set to, what it is about, and what was said.
//
// A transcript may be hundreds of megabytes, so every function reads a bounded
// part of it. Rows that are cut off, not valid or of an unknown kind are passed
// over. Text is returned as it was written: sanitize it before showing it.
package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// tailSize is how much of the end counts as recent.
	tailSize = 3 << 20
	// maxRowSize is the longest row that is read. Longer ones are files and images.
	maxRowSize = 3 << 20
	// deepSize bounds a search that has to get past such rows.
	deepSize  = 32 << 20
	chunkSize = 128 << 10
	// shortRow is above the size of a row that reports a command or a timer.
	shortRow = 8 << 10
)

// Find returns the transcript of a session in any project of a config folder,
// the newest if there are several. The error is fs.ErrNotExist if there is none.
func Find(configDir, id string) (string, error) {
	notFound := &fs.PathError{Op: "find transcript", Path: id, Err: fs.ErrNotExist}
	if id == "" || strings.ContainsAny(id, "/.") {
		return "", notFound
	}
	root := filepath.Join(configDir, "projects")
	projects, err := os.ReadDir(root)
	if err != nil {
		return "", err
	}
	var found string
	var newest fs.FileInfo
	for _, project := range projects {
		path := filepath.Join(root, project.Name(), id+".jsonl")
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && (newest == nil || info.ModTime().After(newest.ModTime())) {
			found, newest = path, info
		}
	}
	if found == "" {
		return "", notFound
	}
	return found, nil
}

// AnyBefore reports whether a config folder has a transcript that was last written before that time.
func AnyBefore(configDir string, limit time.Time) bool {
	projects := os.DirFS(filepath.Join(configDir, "projects"))
	paths, _ := fs.Glob(projects, "*/*.jsonl") // the pattern is valid
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := fs.Stat(projects, path)
		return err == nil && info.ModTime().Before(limit)
	})
}

// Of returns the transcripts of the conversations that were held in a folder.
func Of(configDir, dir string) []string {
	// A folder is named after its path in UTF-16, and a long name is cut and given a hash.
	const longestName = 200
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if unit >= utf8.RuneSelf || !unicode.IsLetter(rune(unit)) && !unicode.IsDigit(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) > longestName {
		name = append(name[:longestName], '*')
	}
	projects := filepath.Join(configDir, "projects")
	paths, _ := fs.Glob(os.DirFS(projects), string(name)+"/*.jsonl")
	for i, path := range paths {
		paths[i] = filepath.Join(projects, path)
	}
	return paths
}

// Newest returns the id of the conversation that --continue would open in a folder, or "".
func Newest(configDir, dir string) string {
	var id string
	var newest time.Time
	for _, path := range Of(configDir, dir) {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(newest) {
			id, newest = strings.TrimSuffix(filepath.Base(path), ".jsonl"), info.ModTime()
		}
	}
	return id
}

// file is a transcript as long as it was when it was opened.
type file struct {
	*os.File
	size int64
}

func open(path string) (file, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return file{}, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: fs.ErrInvalid}
	}
	if err != nil {
		f.Close()
		return file{}, err
	}
	return file{f, info.Size()}, nil
}

// backward visits the rows that lie wholly within the last limit bytes, newest
// first, until visit returns false. depth is how far a row starts from the end.
func (f file) backward(limit int64, visit func(line []byte, depth int64) bool) error {
	floor := max(f.size-limit-1, 0) // One more, for the newline before the first row.
	buffer := make([]byte, min(chunkSize, f.size))
	var long []byte
	rowEnd := f.size
	for end := f.size; end > floor; {
		start := max(end-chunkSize, floor)
		chunk := buffer[:end-start]
		if _, err := f.ReadAt(chunk, start); err != nil {
			return err
		}
		starts := rowStarts(chunk, start == 0)
		for i := len(starts) - 1; i >= 0; i-- {
			rowStart := start + int64(starts[i])
			var line []byte
			if size := rowEnd - rowStart; rowEnd <= end {
				line = chunk[starts[i]:][:size]
			} else if size <= maxRowSize {
				if int64(cap(long)) < size {
					long = make([]byte, size)
				}
				line = long[:size]
				if _, err := f.ReadAt(line, rowStart); err != nil {
					return err
				}
			}
			if !visit(line, f.size-rowStart) {
				return nil
			}
			rowEnd = rowStart - 1
		}
		end = start
	}
	return nil
}

// rowStarts searches forwards, since only that direction is vectorized.
func rowStarts(chunk []byte, isFirst bool) []int {
	var starts []int
	if isFirst {
		starts = append(starts, 0)
	}
	for at := 0; ; {
		n := bytes.IndexByte(chunk[at:], '\n')
		if n < 0 {
			return starts
		}
		at += n + 1
		starts = append(starts, at)
	}
}

// forward visits the rows in the first limit bytes until visit returns false.
func (f file) forward(limit int64, visit func(line []byte) bool) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(f, 0, min(limit, f.size)), chunkSize/4)
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= maxRowSize {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(line) <= maxRowSize && !visit(line) || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		line = line[:0]
	}
}
