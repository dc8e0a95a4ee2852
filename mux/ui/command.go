package ui

import "github.com/parkmux/parkmux/mux/keys"

// Command is what the user has asked for, as a value, or nil for nothing.
// Widgets return the types of this package, and hand back unread any that a
// view model gave them.
type Command any

type (
	// Do is a click that stands for an action's key.
	Do struct{ Action keys.Action }
	// ShowTab is a click on a tab, or on an arrow beside the tabs.
	ShowTab struct{ Index int }
)

// IsCancel reports whether a key backs out of whatever has the keyboard.
func IsCancel(key keys.Key) bool {
	return key.Is(keys.Key{Code: keys.Esc}) || key.Is(keys.Key{Code: 'c', Mods: keys.Ctrl})
}

func isEnter(key keys.Key) bool { return key.Is(keys.Key{Code: keys.Enter}) }
