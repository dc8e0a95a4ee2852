package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// readJSON decodes path into value, whose "format" field is at format.
// The error is ErrNotFound or a *Problem.
func readJSON(path string, value any, format *int) error {
	data, err := readFile(path, maxJSONSize)
	if isMissing(err) {
		return err
	}
	if err != nil {
		return &Problem{Kind: Unreadable, Path: path, Err: err}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err = json.Unmarshal(data, value); err != nil {
		// A later format may give a field another type.
		var header struct{ Format int }
		if json.Unmarshal(data, &header) == nil {
			*format = header.Format
		}
	}
	switch {
	case *format > Format:
		return &Problem{Kind: Newer, Path: path, Format: *format, Err: fmt.Errorf("format %d is newer than %d", *format, Format)}
	case err != nil:
		return &Problem{Kind: Damaged, Path: path, Err: err}
	case *format < 1:
		return &Problem{Kind: Damaged, Path: path, Err: &InvalidError{"format", fmt.Sprint(*format)}}
	}
	return nil
}

// writeJSON is writeDurable for a struct that readJSON will read. It keeps the
// file's top-level fields that T does not have, since another version wrote
// them, and gives a *Problem for a file of a newer format.
//
// The caller holds the lock that guards path, so that the file does not change
// between the read and the write.
func writeJSON[T any](path string, value T) error { return replaceJSON(path, value, PowerCut) }

func replaceJSON[T any](path string, value T, survives Durability) error {
	unknown, err := unknownFields(path, reflect.TypeFor[T]())
	if err != nil {
		return err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if len(unknown) > 0 {
		extra, err := json.Marshal(unknown)
		if err != nil {
			return err
		}
		// Neither object is empty: every stored struct has "format".
		data = slices.Concat(data[:len(data)-1], []byte(","), extra[1:])
	}
	if len(data) >= maxJSONSize {
		return &fs.PathError{Op: "write", Path: path, Err: ErrTooLarge}
	}
	return writeAtomic(path, append(data, '\n'), survives)
}

// storedFields is a file's top-level fields, undecoded, and its format.
type storedFields struct {
	format int
	fields map[string]json.RawMessage
}

func (s *storedFields) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &s.fields); err != nil {
		return err
	}
	return json.Unmarshal(s.fields["format"], &s.format)
}

// unknownFields returns the fields of the file at path that the struct known
// does not have. A file that is missing or does not parse has none.
func unknownFields(path string, known reflect.Type) (map[string]json.RawMessage, error) {
	var stored storedFields
	if err := readJSON(path, &stored, &stored.format); isProblem(err, Newer) {
		return nil, err
	}
	for _, field := range reflect.VisibleFields(known) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || field.Anonymous && name == "" {
			continue
		}
		// The decoder ignores letter case, so a kept "Pinned" would undo an unpin.
		maps.DeleteFunc(stored.fields, func(key string, _ json.RawMessage) bool {
			return strings.EqualFold(key, cmp.Or(name, field.Name))
		})
	}
	return stored.fields, nil
}
