package keys

import (
	"fmt"
	"slices"
	"strings"
)

// DefaultPrefix returns Ctrl+\, which Claude Code does not use.
func DefaultPrefix() Key { return Key{Code: '\\', Mods: Ctrl} }

// Override replaces all the keys of one action. With no keys it unbinds it.
type Override struct {
	Action Action
	Keys   []Key
}

// ClashError reports a key that an override gives to Action although it already
// belongs to Other. Other is SendPrefix when the key is the prefix.
type ClashError struct {
	Key           Key
	Action, Other Action
}

func (e *ClashError) Error() string {
	return fmt.Sprintf("%v is bound to both %v and %v", e.Key, e.Other, e.Action)
}

// Table maps keys to actions. It never changes once made.
type Table struct{ bound *[actionCount][]Key }

// Defaults returns the table with the default prefix and no overrides.
func Defaults() Table {
	t, _ := NewTable(DefaultPrefix(), nil) // Only overrides can clash.
	return t
}

// NewTable applies overrides to the defaults. The prefix and each override take
// their key away from any default that had it; two overrides that want one key
// in one scope give a *ClashError.
func NewTable(prefix Key, overrides []Override) (Table, error) {
	t := Table{new([actionCount][]Key)}
	var overridden [actionCount]bool
	for _, o := range overrides {
		overridden[o.Action] = true
	}
	if !overridden[SendPrefix] {
		t.bound[SendPrefix] = []Key{prefix}
	}
	owner := func(scope Scope, k Key) (Action, bool) {
		if scope != AfterPrefix && k == prefix {
			return SendPrefix, true
		}
		return t.Lookup(scope, k)
	}
	for _, o := range overrides {
		for _, k := range o.Keys {
			if other, taken := owner(o.Action.Scope(), k); !taken {
				t.bound[o.Action] = append(t.bound[o.Action], k)
			} else if other != o.Action {
				return Table{}, &ClashError{Key: k, Action: o.Action, Other: other}
			}
		}
	}
	for a := NewSession; a < actionCount; a++ {
		if overridden[a] {
			continue
		}
		for name := range strings.FieldsSeq(actions[a].keys) {
			k, err := ParseKey(name)
			if err != nil {
				panic(err)
			}
			if _, taken := owner(a.Scope(), k); !taken {
				t.bound[a] = append(t.bound[a], k)
			}
		}
	}
	return t, nil
}

// Lookup returns the action for a keystroke. A release has none. What the key
// types in the user's layout counts before its place on the keyboard.
func (t Table) Lookup(scope Scope, k Key) (Action, bool) {
	var byPlace Action
	for a := NewSession; a < actionCount; a++ {
		if a.Scope() != scope {
			continue
		}
		for _, binding := range t.bound[a] {
			if k.isExactly(binding) {
				return a, true
			}
			if k.standsFor(binding) {
				byPlace = a
			}
		}
	}
	return byPlace, byPlace != 0
}

// Keys returns the keys bound to a, the one to show first. There may be none.
func (t Table) Keys(a Action) []Key { return slices.Clone(t.bound[a]) }

// Actions returns the actions of a scope that have a key, in the order for help.
func (t Table) Actions(scope Scope) []Action {
	return slices.DeleteFunc(Actions(scope), func(a Action) bool { return len(t.bound[a]) == 0 })
}
