package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// schema is the full keys that a file may set. The decoder is strict only about
// a struct, so one is built from them: a new setting needs no second mention.
type schema []string

// structOf returns the struct for a table, given as "" or as "park.". Its
// settings have the type any, since most take more than one TOML type.
func (s schema) structOf(table string) reflect.Type {
	var fields []reflect.StructField
	seen := map[string]bool{}
	for _, key := range s {
		rest, inside := strings.CutPrefix(key, table)
		name, _, isTable := strings.Cut(rest, ".")
		if !inside || seen[name] {
			continue
		}
		seen[name] = true
		field := reflect.StructField{Name: fieldName(name), Type: reflect.TypeFor[any](), Tag: reflect.StructTag("toml:" + strconv.Quote(name))}
		if isTable {
			field.Type = s.structOf(table + name + ".")
		}
		fields = append(fields, field)
	}
	return reflect.StructOf(fields)
}

// fieldName is exported whatever name is, as the decoder needs.
func fieldName(name string) string { return "X" + name }

// decode returns the value of each key that the file sets. The error is the decoder's.
func (s schema) decode(src source) (map[string]value, error) {
	root := reflect.New(s.structOf(""))
	if err := toml.NewDecoder(strings.NewReader(src.normalized)).DisallowUnknownFields().Decode(root.Interface()); err != nil {
		return nil, err
	}
	values := map[string]value{}
	for _, key := range s {
		field := root.Elem()
		for name := range strings.SplitSeq(key, ".") {
			field = field.FieldByName(fieldName(name))
		}
		if !field.IsNil() {
			values[key] = valueOf(field.Interface())
		}
	}
	return values, nil
}

// firstUnknown returns the first key or table in a file that s does not have.
func (s schema) firstUnknown(src source) (*toml.DecodeError, bool) {
	_, err := s.decode(src)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return &unknown.Errors[0], true
	}
	return nil, false
}

// lineOf returns the line that sets a key or begins a table, or 0 if none does.
// The decoder tells the lines of unknown keys only, so it is given a schema that
// lacks this one. The file must have no other unknown key.
func (s schema) lineOf(key string, src source) int {
	others := slices.DeleteFunc(slices.Clone(s), func(k string) bool { return k == key || isIn(k, key) })
	found, ok := others.firstUnknown(src)
	if !ok {
		return 0
	}
	line, _ := found.Position()
	return line
}

func isIn(key, table string) bool { return strings.HasPrefix(key, table+".") }

func (s schema) hasTable(table string) bool {
	return slices.ContainsFunc(s, func(key string) bool { return isIn(key, table) })
}

// withTables returns every key, each after the table that it is in.
func (s schema) withTables() []string {
	var names []string
	for _, key := range s {
		if dot := strings.LastIndexByte(key, '.'); dot >= 0 && !slices.Contains(names, key[:dot]) {
			names = append(names, key[:dot])
		}
		names = append(names, key)
	}
	return names
}

// value is what a file gives for one key.
type value struct {
	form form
	// text is empty for a list or a table.
	text  string
	items []value
}

type form uint8

const (
	stringForm form = iota
	// bareForm is a number, a boolean, a date or a time.
	bareForm
	listForm
	tableForm
)

func valueOf(decoded any) value {
	switch v := decoded.(type) {
	case string:
		return value{form: stringForm, text: v}
	case float64:
		// The point stays, so that 10.000 is never read as a count of 10.
		text := strconv.FormatFloat(v, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return value{form: bareForm, text: text}
	case []any:
		list := value{form: listForm}
		for _, item := range v {
			list.items = append(list.items, valueOf(item))
		}
		return list
	case map[string]any:
		return value{form: tableForm}
	}
	return value{form: bareForm, text: fmt.Sprint(decoded)}
}
