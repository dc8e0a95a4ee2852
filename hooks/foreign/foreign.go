// Package foreign reads the files of other tools that know about Claude Code's
// sessions: Herdr's titles, cc-recap's recaps and cc-mod-park's list.
//
// It never writes to them. A file that is absent or blank reads as empty. A bad
// entry is left out and named in the error, which then comes with all the good
// entries. Text is returned as it was written: sanitize it before showing it.
package foreign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize leaves room for some ten thousand entries.
const maxSize = 8 << 20

// ErrTooLarge means that a file is over 8 MB.
var ErrTooLarge = errors.New("file is larger than 8 MB")

// Error is a file, or an entry of one, that cannot be used.
type Error struct {
	Path string
	// Entry is a key, or a position counted from 1. It is empty for the whole file.
	Entry string
	Err   error
}

func (e *Error) Error() string {
	if e.Entry == "" {
		return fmt.Sprintf("%s: %v", e.Path, e.Err)
	}
	return fmt.Sprintf("%s: entry %q: %v", e.Path, e.Entry, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Titles returns the names that Herdr's session-title plugin has given, by
// session id in lower case.
func Titles(home string) (map[string]string, error) {
	path := filepath.Join(home, ".local", "state", "herdr-session-title", "state.json")
	var entries map[string]json.RawMessage
	if err := read(path, &entries); err != nil {
		return nil, err
	}
	titles := make(map[string]string, len(entries))
	var bad error
	for id, raw := range entries {
		var entry struct{ Name string }
		if err := json.Unmarshal(raw, &entry); err != nil {
			bad = &Error{path, id, err}
		} else if name := strings.TrimSpace(entry.Name); name != "" {
			titles[normalID(id)] = name
		}
	}
	return titles, bad
}

// Recap is cc-recap's view of a session.
type Recap struct{ Goal, Now, Next string }

// ReadRecap returns a session's recap.
func ReadRecap(home, id string) (Recap, error) {
	if strings.Contains(id, "/") {
		return Recap{}, &Error{Path: id, Err: fs.ErrInvalid}
	}
	var recap Recap
	err := read(filepath.Join(home, ".cache", "cc-recap", id+".json"), &recap)
	return Recap{strings.TrimSpace(recap.Goal), strings.TrimSpace(recap.Now), strings.TrimSpace(recap.Next)}, err
}

// Parked is a session in cc-mod-park's list.
type Parked struct {
	// ID is in lower case, but is not known to be a session id.
	ID                    string
	Dir, RepoRoot, Branch string
	Title, Model, Effort  string
	Recap
	ParkedAt time.Time `json:"-"`
}

// ParkedPath returns where cc-mod-park keeps its list.
func ParkedPath(home string) string {
	return filepath.Join(home, ".local", "state", "cc-mod-park", "parked.json")
}

// ReadParked returns cc-mod-park's list, in the file's order.
func ReadParked(home string) ([]Parked, error) {
	path := ParkedPath(home)
	var entries []json.RawMessage
	if err := read(path, &entries); err != nil {
		return nil, err
	}
	var list []Parked
	var bad error
	for i, raw := range entries {
		if parked, err := parseParked(raw); err == nil {
			list = append(list, parked)
		} else if bad == nil {
			bad = &Error{path, strconv.Itoa(i + 1), err}
		}
	}
	return list, bad
}

func parseParked(raw []byte) (Parked, error) {
	var entry struct {
		Parked
		Millis json.Number `json:"parkedAt"`
	}
	if err := json.Unmarshal(raw, &entry); err != nil {
		return Parked{}, err
	}
	parked := entry.Parked
	if parked.ID = normalID(parked.ID); parked.ID == "" {
		return Parked{}, errors.New("id is missing")
	}
	if !filepath.IsAbs(parked.Dir) {
		return Parked{}, fmt.Errorf("dir %q is not an absolute path", parked.Dir)
	}
	// The range is 2001 to 2286, which also refuses a time in seconds.
	millis, err := entry.Millis.Float64()
	if err != nil || millis < 1e12 || millis >= 1e13 {
		return Parked{}, fmt.Errorf("parkedAt %q is not a time in milliseconds", entry.Millis)
	}
	parked.ParkedAt = time.UnixMilli(int64(millis))
	return parked, nil
}

func normalID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

func read[T any](path string, value *T) error {
	data, err := readText(path)
	if err == nil && len(bytes.TrimSpace(data)) > 0 {
		err = json.Unmarshal(data, value)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return &Error{Path: path, Err: err}
}

func readText(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxSize:
		return nil, ErrTooLarge
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	}
	return data, err
}
