package keys

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
)

// modifiers is in display order. The first of each one's names is displayed.
var modifiers = [...]struct {
	bit   Mods
	names []string
	tcell tcell.ModMask
}{
	{Ctrl, []string{"Ctrl", "control", "c"}, tcell.ModCtrl},
	{Alt, []string{"Alt", "option", "opt", "m"}, tcell.ModAlt},
	{Super, []string{"Super", "cmd", "command"}, tcell.ModMeta},
	{Hyper, []string{"Hyper"}, tcell.ModHyper},
	{Meta, []string{"Meta"}, tcell.ModMeta},
	{Shift, []string{"Shift", "s"}, tcell.ModShift},
}

// namedKeys is in the order of the codes from Esc on.
var namedKeys = [...]struct {
	names []string
	tcell tcell.Key
}{
	{[]string{"Esc", "escape"}, tcell.KeyEscape},
	{[]string{"Enter", "return"}, tcell.KeyEnter},
	{[]string{"Tab"}, tcell.KeyTab},
	{[]string{"Backspace", "bspace"}, tcell.KeyBackspace},
	{[]string{"Insert", "ins"}, tcell.KeyInsert},
	{[]string{"Delete", "del"}, tcell.KeyDelete},
	{[]string{"Left", "←"}, tcell.KeyLeft},
	{[]string{"Right", "→"}, tcell.KeyRight},
	{[]string{"Up", "↑"}, tcell.KeyUp},
	{[]string{"Down", "↓"}, tcell.KeyDown},
	{[]string{"PgUp", "pageup", "page up", "page_up"}, tcell.KeyPgUp},
	{[]string{"PgDn", "pagedown", "page down", "page_down", "pgdown"}, tcell.KeyPgDn},
	{[]string{"Home"}, tcell.KeyHome},
	{[]string{"End"}, tcell.KeyEnd},
}

// ParseError reports text that names no key.
type ParseError struct{ Text string }

func (e *ParseError) Error() string { return fmt.Sprintf("%q is not a key", e.Text) }

// ParseKey reads a binding such as `ctrl+\`, "Alt+Shift+Left", "C-b" or "P".
// Letter case matters only for a letter on its own: "P" is Shift+p, while
// "Ctrl+P" is "ctrl+p". Shift with a symbol is refused, since what it gives
// depends on the keyboard layout: write "?" and not "shift+/".
func ParseKey(text string) (Key, error) {
	if text == " " {
		return Key{Code: ' '}, nil
	}
	var k Key
	rest := strings.TrimSpace(text)
	for {
		i := strings.IndexAny(rest, "+-")
		if i <= 0 {
			break
		}
		mod := modifierNamed(strings.TrimSpace(rest[:i]))
		if mod == 0 {
			return Key{}, &ParseError{text}
		}
		k.Mods |= mod
		rest = strings.TrimSpace(rest[i+1:])
	}
	if k.Code = codeNamed(rest); k.Code != 0 {
		return k, nil
	}
	r, size := utf8.DecodeRuneInString(rest)
	if size != len(rest) || r == utf8.RuneError || !unicode.IsPrint(r) {
		return Key{}, &ParseError{text}
	}
	if k.Mods != 0 {
		r = unicode.ToLower(r)
	}
	if k.Mods&Shift != 0 {
		if unicode.ToUpper(r) == r {
			return Key{}, &ParseError{text}
		}
		r = unicode.ToUpper(r)
	}
	return Key{Code: r, Mods: k.Mods &^ Shift}, nil
}

func isOneOf(name string, names []string) bool {
	for _, n := range names {
		if strings.EqualFold(n, name) {
			return true
		}
	}
	return false
}

func modifierNamed(name string) Mods {
	for _, m := range modifiers {
		if isOneOf(name, m.names) {
			return m.bit
		}
	}
	return 0
}

func codeNamed(name string) rune {
	for i, k := range namedKeys {
		if isOneOf(name, k.names) {
			return Esc + rune(i)
		}
	}
	name = strings.ToLower(name)
	switch name {
	case "space":
		return ' '
	case "backslash":
		return '\\'
	}
	if digits, ok := strings.CutPrefix(name, "f"); ok {
		if n, err := strconv.Atoi(digits); err == nil && n >= 1 && n <= functionKeys {
			return F1 + rune(n-1)
		}
	}
	return 0
}

// String returns the form to show, such as `Ctrl+\`, which ParseKey reads back.
// It is empty for an unknown key or a lone modifier.
func (k Key) String() string {
	var name string
	mods := k.Mods
	switch {
	case k.Code == 0 || k.IsModifier():
		return ""
	case k.Code >= F1:
		name = "F" + strconv.Itoa(int(k.Code-F1)+1)
	case k.Code >= Esc:
		name = namedKeys[k.Code-Esc].names[0]
	case k.Code == ' ':
		name = "Space"
	case mods == 0:
		name = string(k.Code)
	default:
		if unicode.IsUpper(k.Code) {
			mods |= Shift
		}
		name = string(unicode.ToUpper(k.Code))
	}
	var b strings.Builder
	for _, m := range modifiers {
		if mods&m.bit != 0 {
			b.WriteString(m.names[0] + "+")
		}
	}
	return b.String() + name
}
