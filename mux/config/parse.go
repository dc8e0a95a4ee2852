package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/width"

	"github.com/parkmux/parkmux/mux/keys"
)

// mostKeys is how many keys one action may have.
const mostKeys = 64

// parser applies one file to a Config, and words what is wrong with it.
type parser struct {
	config   *Config
	source   source
	schema   schema
	settings map[string]setting
	actions  map[string]keys.Action
}

func (c *Config) parse(data []byte) *Error {
	src, err := newSource(data)
	if err != nil {
		return &Error{Kind: Unreadable, Err: err}
	}
	p := newParser(c, src)
	// For each unknown key the decoder goes through the whole file, so a large
	// file of another program's is turned down by its first lines.
	for line := 256; line < len(src.written); line *= 4 {
		if unknown, ok := p.schema.firstUnknown(src.before(line)); ok {
			return p.unknownKey(unknown)
		}
	}
	values, err := p.schema.decode(src)
	if err != nil {
		return p.explain(err)
	}
	order := slices.Sorted(maps.Keys(values))
	if p.apply(values, order) == nil {
		return nil
	}
	// The first fault in the file is the one to report. Each line costs a decode
	// to find, so only a faulty file is put in order.
	lines := map[string]int{}
	for _, key := range order {
		lines[key] = p.lineOf(key)
	}
	slices.SortStableFunc(order, func(a, b string) int { return cmp.Compare(lines[a], lines[b]) })
	return p.apply(values, order)
}

func newParser(c *Config, src source) *parser {
	p := &parser{config: c, source: src, settings: map[string]setting{}, actions: map[string]keys.Action{}}
	for _, s := range c.settings() {
		p.schema, p.settings[s.Key] = append(p.schema, s.Key), s
	}
	for _, scope := range keys.Scopes() {
		for _, a := range keys.Actions(scope) {
			p.schema, p.actions[a.String()] = append(p.schema, a.String()), a
		}
	}
	return p
}

func (p *parser) lineOf(key string) int { return p.schema.lineOf(key, p.source) }

// apply sets the values in an order of their keys, and stops at the first fault.
func (p *parser) apply(values map[string]value, order []string) *Error {
	var overrides []keys.Override
	for _, key := range order {
		v := values[key]
		if action, ok := p.actions[key]; ok {
			bound, bad, ok := parseBinding(v)
			if !ok {
				return p.valueFault(BadValue, key, bad)
			}
			overrides = append(overrides, keys.Override{Action: action, Keys: bound})
		} else if kind := p.settings[key].assign(v); kind != accepted {
			return p.valueFault(kind, key, v)
		}
	}
	var err error
	p.config.Keys, err = keys.NewTable(p.config.Prefix, overrides)
	clash, ok := errors.AsType[*keys.ClashError](err)
	if !ok {
		return nil
	}
	e := p.fault(KeyClash, p.lineOf(clash.Action.String()), clash.Action.String(), clash.Key.String())
	if e.Other = clash.Other.String(); clash.Other == keys.SendPrefix && clash.Key == p.config.Prefix {
		e.Other = "prefix"
	}
	e.FirstLine = p.lineOf(e.Other)
	return e
}

func (s setting) assign(v value) Kind {
	needsString := s.Want == WantProgram || s.Want == WantModel
	if v.form != stringForm && (v.form != bareForm || needsString) {
		return BadValue
	}
	text := strings.TrimSpace(v.text)
	if s.Want != WantProgram { // A path means exactly what it says.
		text = width.Fold.String(text)
	}
	return s.set(text)
}

// parseBinding returns the keys in v, or the part of it that is not a key.
func parseBinding(v value) (bound []keys.Key, bad value, ok bool) {
	names := v.items
	switch {
	case len(names) > mostKeys:
		return nil, v, false
	case v.form == stringForm && v.text == "": // It unbinds, like [].
	case v.form != listForm:
		names = []value{v}
	}
	for _, name := range names {
		k, err := keys.ParseKey(name.text)
		if err != nil {
			return nil, name, false
		}
		bound = append(bound, k)
	}
	return bound, value{}, true
}

// fault describes what is wrong at a key, or that there is no such key.
func (p *parser) fault(kind Kind, line int, key, value string) *Error {
	e := &Error{Line: line, Key: excerpt(key), Value: excerpt(value), Kind: kind}
	if s, ok := p.settings[key]; ok {
		e.Want, e.Choices, e.Min, e.Max = s.Want, s.Choices, s.Min, s.Max
	} else if _, ok := p.actions[key]; ok {
		e.Want = WantKeys
	} else if p.schema.hasTable(key) {
		e.Want = WantTable
	} else {
		e.Kind, e.Suggestion = UnknownKey, nearest(e.Key, p.schema.withTables())
	}
	return e
}

// valueFault quotes a value as it was written, which only a string still is.
func (p *parser) valueFault(kind Kind, key string, v value) *Error {
	line, text := p.lineOf(key), strings.TrimSpace(v.text)
	if st := p.source.statementAt(line); v.form != stringForm && st.key == key {
		text = st.value
	}
	return p.fault(kind, line, key, text)
}

func (p *parser) unknownKey(found *toml.DecodeError) *Error {
	line, _ := found.Position()
	key, st := keyOf(strings.Join(found.Key(), ".")), p.source.statementAt(line)
	// The decoder leaves the name of an inline table out of the keys in it.
	if strings.HasPrefix(st.value, "{") && p.schema.hasTable(st.key) && !isIn(key, st.key) {
		table := st.key[:strings.LastIndexByte(st.key, '.')+1]
		key = st.key + "." + strings.TrimPrefix(key, table)
	}
	return p.fault(UnknownKey, line, key, "")
}

// explain turns an error of the decoder into one that names the cure.
func (p *parser) explain(err error) *Error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return p.unknownKey(&unknown.Errors[0])
	}
	cause, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return &Error{Kind: Unreadable, Err: err}
	}
	line, _ := cause.Position()
	// What is left open is noticed at the end of the file, after any blank lines.
	for line > 1 && strings.TrimSpace(p.source.written[line-1]) == "" {
		line--
	}
	above, st := p.source.before(line), p.source.statementAt(line)
	if unknown, ok := p.schema.firstUnknown(above); ok {
		return p.unknownKey(unknown)
	}
	// An error with a key is about what a well-formed line means.
	if len(cause.Key()) > 0 {
		if first := p.schema.lineOf(st.key, above); first > 0 {
			e := p.fault(DuplicateKey, line, st.key, st.value)
			e.FirstLine = first
			return e
		}
		if p.schema.hasTable(st.key) && !strings.HasPrefix(st.value, "{") {
			return p.fault(BadValue, line, st.key, st.value)
		}
		if s, ok := p.settings[st.key]; ok && !isTOML(st.value) {
			// A number or a time that is past TOML's own range.
			if kind := s.set(st.value); kind != accepted {
				return p.fault(kind, line, st.key, st.value)
			}
		}
	}
	if e := p.quotingFault(line, st); e != nil {
		return e
	}
	words := strings.TrimPrefix(cause.Error(), "toml: ")
	return &Error{Line: line, Kind: Syntax, Value: excerpt(strings.TrimSpace(p.source.written[line-1])), Err: errors.New(words)}
}

// quotingFault recognises a value that other quotes would mend.
func (p *parser) quotingFault(line int, st statement) *Error {
	e := p.fault(NeedsQuotes, line, st.key, st.value)
	bare := strings.Trim(e.Value, `"“”‘’`)
	e.Suggestion = st.name + " = " + quote(bare)
	switch {
	case e.Kind == UnknownKey || e.Want == WantTable || bare == "" || strings.ContainsAny(bare, `"'[`):
	case e.Value[0] != '"' && !isTOML(e.Value):
		return e
	case e.Value[0] == '"' && strings.Contains(bare, `\`):
		e.Kind = Backslash
		return e
	}
	return nil
}

func isTOML(value string) bool {
	var probe struct{ Key any }
	return toml.Unmarshal([]byte("key = "+value), &probe) == nil
}
