package keys

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// legacyKey decodes a character sent on its own.
func legacyKey(r rune) Key {
	switch {
	case r == '\r':
		return Key{Code: Enter}
	case r == '\t':
		return Key{Code: Tab}
	case r == esc:
		return Key{Code: Esc}
	case r == 0x7f:
		return Key{Code: Backspace}
	case r == 0:
		return Key{Code: ' ', Mods: Ctrl, alias: '@'}
	case r == 0x1e:
		return Key{Code: '^', Mods: Ctrl, alias: '6'}
	case r == 0x1f:
		return Key{Code: '_', Mods: Ctrl, alias: '/'}
	case r < ' ':
		return Key{Code: unicode.ToLower(r + '@'), Mods: Ctrl}
	case !isCharacter(r):
		return Key{}
	}
	return Key{Code: r}
}

func csiKey(args params, final byte) Key {
	held := max(args.get(1, 0)-1, 0)
	mods := Mods(held) & allMods
	var k Key
	switch {
	case final == 'u':
		const capsLock = 64
		k = kittyKey(args, mods, held&capsLock != 0)
	case final == '~' && args.get(0, 0) == 27:
		k = otherKey(rune(args.get(2, 0)), mods)
	case final == '~':
		k = Key{Code: tildeKey(args.get(0, 0)), Mods: mods}
	case final == 'Z':
		k = Key{Code: Tab, Mods: mods | Shift}
	default:
		k = Key{Code: letterKey(final), Mods: mods}
	}
	event := args.get(1, 1)
	if k.Code == 0 {
		return Key{Released: event == 3}
	}
	k.Repeated, k.Released = event == 2, event == 3
	return k
}

func letterKey(final byte) rune {
	switch final {
	case 'A':
		return Up
	case 'B':
		return Down
	case 'C':
		return Right
	case 'D':
		return Left
	case 'H':
		return Home
	case 'F':
		return End
	case 'P', 'Q', 'R', 'S':
		return F1 + rune(final-'P')
	}
	return 0
}

var tildeKeys = [...]rune{
	1: Home, 2: Insert, 3: Delete, 4: End, 5: PgUp, 6: PgDn, 7: Home, 8: End,
	11: F1, 12: F1 + 1, 13: F1 + 2, 14: F1 + 3, 15: F1 + 4,
	17: F1 + 5, 18: F1 + 6, 19: F1 + 7, 20: F1 + 8, 21: F1 + 9,
	23: F1 + 10, 24: F1 + 11, 25: F1 + 12, 26: F1 + 13, 28: F1 + 14, 29: F1 + 15,
	31: F1 + 16, 32: F1 + 17, 33: F1 + 18, 34: F1 + 19,
}

func tildeKey(n int) rune {
	if n < len(tildeKeys) {
		return tildeKeys[n]
	}
	return 0
}

// otherKey decodes xterm's modifyOtherKeys, whose character has Shift and Caps
// Lock applied already.
func otherKey(r rune, mods Mods) Key {
	if r == '\b' {
		r = 0x7f
	}
	k := legacyKey(r)
	k.Mods |= mods
	if k.Code >= Esc || k.Code == ' ' {
		return k
	}
	if mods&Shift != 0 {
		k.Code = unicode.ToUpper(k.Code)
	} else if mods != 0 {
		k.Code = unicode.ToLower(k.Code)
	}
	if mods == Shift && k.Code != r && isCharacter(r) {
		k.text = string(r)
	}
	k.Mods &^= Shift
	return k
}

// kittyKey decodes CSI code:shifted:base ; mods:event ; text u.
func kittyKey(args params, mods Mods, capsLock bool) Key {
	code, shifted, base := rune(args.get(0, 0)), rune(args.get(0, 1)), rune(args.get(0, 2))
	var buf [32]byte
	text := buf[:0]
	for digits := range bytes.SplitSeq(args.field(2), []byte(":")) {
		if r := rune(number(digits)); isCharacter(r) {
			text = utf8.AppendRune(text, r)
		}
	}
	typed, _ := utf8.DecodeRune(text)
	if code == 0 { // Text from an input method, with no key.
		if len(text) == 0 {
			return Key{}
		}
		code = typed
	}
	k := legacyKey(code)
	k.Code = kittyFunctional(k.Code)
	k.Mods |= mods
	if !isCharacter(k.Code) || k.Code == ' ' {
		return k
	}

	// A Latin layout is taken at its word, or Dvorak would have two keys for
	// each binding. Ctrl+\ is the exception: many have no key for a backslash.
	if isCharacter(base) && (k.Code > unicode.MaxASCII || base == '\\' && mods&Ctrl != 0) {
		k.alias = base
	}
	if mods&Shift != 0 {
		k.alias = shiftedUS(k.alias)
		switch {
		case isCharacter(shifted):
			k.Code, k.Mods = shifted, k.Mods&^Shift
		case unicode.ToUpper(k.Code) != unicode.ToLower(k.Code):
			k.Code, k.Mods = unicode.ToUpper(k.Code), k.Mods&^Shift
		case len(text) > 0:
			k.Code, k.Mods = typed, k.Mods&^Shift
		case k.alias == 0:
			k.alias = shiftedUS(k.Code)
		}
	}
	if len(text) == 0 && capsLock && mods == 0 {
		text = utf8.AppendRune(text, unicode.ToUpper(k.Code))
	}
	if first, size := utf8.DecodeRune(text); size > 0 && (first != k.Code || size < len(text)) {
		k.text = string(text)
	}
	return k
}

var kittyKeypad = [...]rune{
	'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '.', '/', '*', '-', '+', Enter, '=', ',',
	Left, Right, Up, Down, PgUp, PgDn, Home, End, Insert, Delete,
}

// kittyFunctional maps the codes that kitty keeps in the Private Use Area.
func kittyFunctional(code rune) rune {
	const (
		first, last                 = 57344, 57454
		capsLock, numLock           = 57358, 57360
		f13, f35, keypad, leftShift = 57376, 57398, 57399, 57441
	)
	switch {
	case code < first || code > last:
		return code
	case code >= capsLock && code <= numLock, code >= leftShift:
		return Modifier
	case code >= f13 && code <= f35:
		return F1 + 12 + code - f13
	case code >= keypad && int(code-keypad) < len(kittyKeypad):
		return kittyKeypad[code-keypad]
	}
	return 0
}
