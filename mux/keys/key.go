// Package keys cuts a terminal's input into keys, pastes, mouse reports and
// replies, and holds the table that gives parkmux's own keys their meaning.
//
// Decoding never replaces the bytes: every token carries them, so that input
// meant for a pane reaches it unchanged. The package reads no clock; the
// caller decides when an unfinished sequence has waited long enough.
package keys

import (
	"strings"
	"unicode"

	"github.com/gdamore/tcell/v2"
)

// Mods is a set of modifier keys. Caps Lock and Num Lock are never in it.
type Mods uint8

// The bits are those of the kitty keyboard protocol.
const (
	Shift Mods = 1 << iota
	Alt
	Ctrl
	Super
	Hyper
	Meta

	allMods = Meta<<1 - 1
)

// Codes of the keys that type no character. They lie beyond Unicode.
const (
	Esc rune = unicode.MaxRune + 1 + iota
	Enter
	Tab
	Backspace
	Insert
	Delete
	Left
	Right
	Up
	Down
	PgUp
	PgDn
	Home
	End
	// Modifier is Shift, Ctrl, Caps Lock or the like, pressed on its own.
	Modifier
	// F1 is followed by the other function keys: F1+11 is F12.
	F1

	functionKeys = 35
)

// Key is one keystroke, or a binding. The zero Key is one that could not be
// decoded. Match a keystroke against a binding with Is.
type Key struct {
	// Code is a named key, or a character with Shift already applied: Shift+p
	// is 'P' with no Shift in Mods.
	Code rune
	Mods Mods
	// Repeated and Released are reported by the kitty protocol only.
	Repeated, Released bool

	// alias is another character that the keystroke may stand for, such as the
	// Latin letter in the same place on the keyboard.
	alias rune
	// text is what the key types, where that is not Code.
	text string
}

// Is reports whether k is a press or repeat of binding, in any encoding and,
// where the terminal tells, any keyboard layout.
func (k Key) Is(binding Key) bool {
	return k.isExactly(binding) || k.standsFor(binding)
}

func (k Key) isExactly(binding Key) bool {
	return !k.Released && k.Code != 0 && k.Code == binding.Code && k.Mods == binding.Mods
}

func (k Key) standsFor(binding Key) bool {
	return !k.Released && k.alias != 0 && k.alias == binding.Code && k.Mods&^Shift == binding.Mods
}

// IsModifier reports whether k is a modifier or lock key on its own.
func (k Key) IsModifier() bool { return k.Code == Modifier }

// Text returns what k would type, or "" for a chord, a named key or a release.
func (k Key) Text() string {
	switch {
	case k.Released || k.Mods&^Shift != 0:
		return ""
	case k.text != "":
		return k.text
	case isCharacter(k.Code):
		return string(k.Code)
	}
	return ""
}

// Event returns k for a tview widget, or nil if it means nothing to one:
// a release, a lone modifier or an unknown key.
func (k Key) Event() *tcell.EventKey {
	if k.Released || k.Code == 0 || k.IsModifier() {
		return nil
	}
	var mods tcell.ModMask
	for _, m := range modifiers {
		if k.Mods&m.bit != 0 {
			mods |= m.tcell
		}
	}
	switch {
	case k.Code >= F1:
		return tcell.NewEventKey(tcell.KeyF1+tcell.Key(k.Code-F1), 0, mods)
	case k.Code >= Esc:
		return tcell.NewEventKey(namedKeys[k.Code-Esc].tcell, 0, mods)
	case k.Is(Key{Code: 'h', Mods: Ctrl}): // What some terminals send for Backspace.
		return tcell.NewEventKey(tcell.KeyBackspace, 0, tcell.ModNone)
	}
	r := k.Code
	if typed := []rune(k.Text()); len(typed) > 0 {
		r = typed[0]
	} else if r > unicode.MaxASCII && k.alias != 0 {
		r = k.alias
	}
	return tcell.NewEventKey(tcell.KeyRune, r, mods)
}

func isCharacter(r rune) bool {
	return r >= ' ' && r <= unicode.MaxRune && !unicode.IsControl(r)
}

// shiftedUS returns what Shift makes of r on a US keyboard.
func shiftedUS(r rune) rune {
	const plain, shifted = "`1234567890-=[]\\;',./", `~!@#$%^&*()_+{}|:"<>?`
	if i := strings.IndexRune(plain, r); i >= 0 {
		return rune(shifted[i])
	}
	return unicode.ToUpper(r)
}
