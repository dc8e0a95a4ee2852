package config

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/width"

	"github.com/parkmux/parkmux/mux/keys"
)

// reader walks a file's syntax tree, which unlike a decoded struct knows lines.
type reader struct {
	toml     unstable.Parser
	settings []setting
	// table is the key of the last header, with a dot after it.
	table     string
	lines     map[string]int
	overrides []keys.Override
}

func (c *Config) parse(data []byte) *Error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return &Error{Kind: Unreadable, Err: err}
	}
	r := reader{settings: c.settings(), lines: map[string]int{}}
	r.toml.Reset(tidy(data))
	for r.toml.NextExpression() {
		if problem := r.expression(r.toml.Expression()); problem != nil {
			return problem
		}
	}
	if err := r.toml.Error(); err != nil {
		return r.syntaxError(err)
	}
	c.Keys, err = keys.NewTable(c.Prefix, r.overrides)
	if clash, ok := errors.AsType[*keys.ClashError](err); ok {
		problem := r.problem(KeyClash, clash.Action.String(), clash.Key.String())
		problem.Other = clash.Other.String()
		if problem.FirstLine = r.lines[problem.Other]; clash.Other == keys.SendPrefix && clash.Key == c.Prefix {
			problem.Other, problem.FirstLine = "prefix", r.lines["prefix"]
		}
		return problem
	}
	return nil
}

// tidy mends what TOML refuses although it has only one meaning: True, a
// no-break or full-width space outside quotes, and lines that end in CR.
func tidy(data []byte) []byte {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	var mended []byte
	for line := range bytes.Lines(data) {
		quoted := bytes.IndexAny(line, `"'#`)
		if quoted < 0 {
			quoted = len(line)
		}
		bare := bytes.ReplaceAll(width.Fold.Bytes(line[:quoted]), []byte("\u00a0"), []byte(" "))
		if _, value := cutAssignment(bare); bytes.EqualFold(value, []byte("true")) || bytes.EqualFold(value, []byte("false")) {
			bare = bytes.ToLower(bare)
		}
		mended = append(append(mended, bare...), line[quoted:]...)
	}
	return mended
}

func cutAssignment(line []byte) (key, value []byte) {
	key, value, _ = bytes.Cut(line, []byte("="))
	value, _, _ = bytes.Cut(value, []byte("#"))
	return bytes.TrimSpace(key), bytes.TrimSpace(value)
}

func (r *reader) expression(e *unstable.Node) *Error {
	if e.Kind == unstable.KeyValue {
		return r.assign(r.table, e)
	}
	key, at := keyOf("", e)
	r.table = key + "."
	if e.Kind == unstable.Table && r.isTable(key) {
		return nil
	}
	r.lines[key] = r.lineAt(at)
	return r.problem(BadValue, key, "")
}

func keyOf(table string, n *unstable.Node) (key string, offset int) {
	var parts []string
	for it := n.Key(); it.Next(); {
		parts = append(parts, normalize(string(it.Node().Data)))
		offset = int(it.Node().Raw.Offset)
	}
	return excerpt(table + strings.Join(parts, ".")), offset
}

func (r *reader) lineAt(offset int) int {
	return 1 + bytes.Count(r.toml.Data()[:offset], []byte("\n"))
}

func (r *reader) assign(table string, pair *unstable.Node) *Error {
	key, at := keyOf(table, pair)
	value := pair.Value()
	text := strings.TrimSpace(string(value.Data))
	first := r.lines[key]
	r.lines[key] = r.lineAt(at)
	if first != 0 {
		problem := r.problem(DuplicateKey, key, text)
		problem.FirstLine = first
		return problem
	}
	if value.Kind == unstable.InlineTable && r.isTable(key) {
		for it := value.Children(); it.Next(); {
			if problem := r.assign(key+".", it.Node()); problem != nil {
				return problem
			}
		}
		return nil
	}
	if action, ok := actionFor(key); ok {
		return r.bind(action, value)
	}
	kind := BadValue
	if s, ok := r.setting(key); ok && fits(value, s.Want) {
		if s.Want != WantProgram { // A path means exactly what it says.
			text = width.Fold.String(text)
		}
		kind = s.set(text)
	}
	if kind != accepted {
		return r.problem(kind, key, text)
	}
	return nil
}

// fits rules out the TOML types whose text a setting would mistake for its own.
func fits(value *unstable.Node, want Want) bool {
	if want == WantProgram || want == WantModel {
		return value.Kind == unstable.String
	}
	return value.Kind != unstable.Array && value.Kind != unstable.InlineTable
}

func (r *reader) bind(action keys.Action, value *unstable.Node) *Error {
	names := []*unstable.Node{value}
	if value.Kind == unstable.Array {
		names = nil
		for it := value.Children(); it.Next(); {
			names = append(names, it.Node())
		}
	}
	const mostKeys = 64
	if len(names) > mostKeys {
		return r.problem(BadValue, action.String(), "")
	}
	override := keys.Override{Action: action}
	for _, name := range names {
		if value.Kind == unstable.String && len(name.Data) == 0 {
			break // "" unbinds, like [].
		}
		k, err := keys.ParseKey(string(name.Data))
		if err != nil {
			return r.problem(BadValue, action.String(), string(name.Data))
		}
		override.Keys = append(override.Keys, k)
	}
	r.overrides = append(r.overrides, override)
	return nil
}

func (r *reader) setting(key string) (setting, bool) {
	i := slices.IndexFunc(r.settings, func(s setting) bool { return s.Key == key })
	if i < 0 {
		return setting{}, false
	}
	return r.settings[i], true
}

func actionFor(key string) (keys.Action, bool) {
	for _, scope := range keys.Scopes() {
		if name, ok := strings.CutPrefix(key, scope.Section()+"."); ok {
			for _, a := range keys.Actions(scope) {
				if a.Name() == name {
					return a, true
				}
			}
		}
	}
	return 0, false
}

func (r *reader) isTable(key string) bool {
	return slices.ContainsFunc(keys.Scopes(), func(s keys.Scope) bool { return s.Section() == key }) ||
		slices.ContainsFunc(r.settings, func(s setting) bool { return strings.HasPrefix(s.Key, key+".") })
}

// known returns every key and table.
func (r *reader) known() []string {
	var names []string
	for _, s := range r.settings {
		if table, _, ok := strings.Cut(s.Key, "."); ok {
			names = append(names, table)
		}
		names = append(names, s.Key)
	}
	for _, scope := range keys.Scopes() {
		names = append(names, scope.Section())
		for _, a := range keys.Actions(scope) {
			names = append(names, a.String())
		}
	}
	return names
}

// problem describes a fault at key, or that there is no such key.
func (r *reader) problem(kind Kind, key, value string) *Error {
	e := &Error{Line: r.lines[key], Key: key, Value: excerpt(value), Kind: kind}
	if s, ok := r.setting(key); ok {
		e.Want, e.Choices, e.Min, e.Max = s.Want, s.Choices, s.Min, s.Max
	} else if _, ok := actionFor(key); ok {
		e.Want = WantKeys
	} else if r.isTable(key) {
		e.Want = WantTable
	} else {
		e.Kind, e.Suggestion = UnknownKey, nearest(key, r.known())
	}
	return e
}

// syntaxError finds the line at fault and, for the usual slips, the cure.
func (r *reader) syntaxError(err error) *Error {
	data := r.toml.Data()
	at := len(data)
	if cause, ok := errors.AsType[*unstable.ParserError](err); ok && cause.Highlight != nil {
		at = int(r.toml.Range(cause.Highlight).Offset)
	}
	at = min(at, len(bytes.TrimRight(data, "\n")))
	line, _, _ := bytes.Cut(data[bytes.LastIndexByte(data[:at], '\n')+1:], []byte("\n"))
	name, written := cutAssignment(line)
	value := excerpt(string(written))
	bare := strings.Trim(value, `"“”‘’`)

	e := r.problem(NeedsQuotes, excerpt(r.table+normalize(string(name))), value)
	e.Line, e.Suggestion = r.lineAt(at), string(name)+" = "+quote(bare)
	switch {
	case e.Kind == UnknownKey || e.Want == WantTable || bare == "" || strings.ContainsAny(bare, `"'[`):
	case value[0] != '"' && !isTOML(value):
		return e
	case value[0] == '"' && strings.Contains(bare, `\`):
		e.Kind = Backslash
		return e
	}
	return &Error{Line: e.Line, Kind: Syntax, Value: excerpt(string(bytes.TrimSpace(line))), Err: errors.New(err.Error())}
}

func isTOML(value string) bool {
	var p unstable.Parser
	p.Reset([]byte("key = " + value))
	return p.NextExpression() && !p.NextExpression() && p.Error() == nil
}
