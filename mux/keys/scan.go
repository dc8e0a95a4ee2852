package keys

import (
	"bytes"
	"unicode/utf8"
)

// scan returns the first token of p, without Raw, and its length. The length is
// 0 if p ends too early to tell, which it never does when final is set.
func scan(p []byte, final bool) (Token, int) {
	if p[0] != esc {
		k, n := scanCharacter(p, final)
		return Token{Key: k}, n
	}
	if len(p) == 1 && !final {
		return Token{}, 0
	}
	if len(p) == 1 || p[1] == esc {
		return Token{Key: Key{Code: Esc}}, 1
	}
	var t Token
	n := notSequence
	switch p[1] {
	case '[':
		t, n = scanCSI(p)
	case 'O':
		t.Key, n = scanSS3(p)
	case ']', 'P':
		t.Kind, n = KindReply, scanString(p)
	}
	switch {
	case n > 0 || n == 0 && !final:
		return t, n
	case n == 0 && len(p) > 2:
		return Token{}, len(p)
	}
	k, n := scanCharacter(p[1:], final)
	if n == 0 {
		return Token{}, 0
	}
	if k.Code != 0 {
		k.Mods |= Alt
	}
	return Token{Key: k}, 1 + n
}

// notSequence is the length given for what turns out to be Alt and a character.
const notSequence = -1

func scanCharacter(p []byte, final bool) (Key, int) {
	if !final && !utf8.FullRune(p) {
		return Key{}, 0
	}
	r, n := utf8.DecodeRune(p)
	if r == utf8.RuneError && n == 1 {
		return Key{}, 1
	}
	return legacyKey(r), n
}

func scanSS3(p []byte) (Key, int) {
	if len(p) < 3 {
		return Key{}, 0
	}
	switch c := p[2]; {
	case c == 'M':
		return Key{Code: Enter}, 3
	case c == 'X':
		return Key{Code: '='}, 3
	case c >= 'j' && c <= 'y': // The keypad's *+,-./ and digits.
		return Key{Code: rune(c - 'j' + '*')}, 3
	case c == 'E' || letterKey(c) != 0:
		return Key{Code: letterKey(c)}, 3
	}
	return Key{}, notSequence
}

// scanString measures an OSC or DCS reply. Only the openings that replies have
// count, so that Alt+] or Alt+Shift+P with more typing behind it stays typing.
func scanString(p []byte) int {
	body := p[2:]
	rest := bytes.TrimLeft(body, "0123456789")
	numbered := len(rest) < len(body)
	switch {
	case len(rest) == 0:
		return 0
	case p[1] == ']':
		if !numbered || rest[0] != ';' {
			return notSequence
		}
	case numbered && (rest[0] == '$' || rest[0] == '+'), rest[0] == '>', rest[0] == '!':
		if len(rest) > 1 && rest[1] != 'r' && rest[1] != '|' {
			return notSequence
		}
	default:
		return notSequence
	}
	for i := len(p) - len(rest); i < len(p); i++ {
		switch c := p[i]; {
		case c == '\a':
			return i + 1
		case c == esc && i+1 == len(p):
			return 0
		case c == esc && p[i+1] == '\\':
			return i + 2
		case c < ' ':
			return notSequence
		}
	}
	return 0
}

func scanCSI(p []byte) (Token, int) {
	end := 2
	for end < len(p) && p[end] >= ' ' && p[end] < '@' {
		end++
	}
	if end == len(p) {
		return Token{}, 0
	}
	body, final := p[2:end], p[end]
	switch {
	case final < ' ' || final > '~':
		if len(body) == 0 {
			return Token{}, notSequence
		}
		return Token{}, end
	case len(body) == 0 && final == 'M':
		if len(p) < 6 {
			return Token{}, 0
		}
		return x10Mouse(p[3], p[4], p[5]), 6
	case len(body) == 0 && final == '[': // F1 to F5 on the Linux console.
		if len(p) < 4 {
			return Token{}, 0
		}
		if p[3] < 'A' || p[3] > 'E' {
			return Token{}, notSequence
		}
		return Token{Key: Key{Code: F1 + rune(p[3]-'A')}}, 4
	}
	return decodeCSI(body, final), end + 1
}

func decodeCSI(body []byte, final byte) Token {
	var marker byte
	if len(body) > 0 && body[0] >= '<' {
		marker, body = body[0], body[1:]
	}
	args := params(body)
	switch {
	case marker == '<' && (final == 'M' || final == 'm'):
		return mouseToken(args.get(0, 0), args.get(1, 0), args.get(2, 0), final == 'm')
	case marker == '?' && (final == 'u' || final == 'n'),
		marker != 0 && final == 'c',
		final == 'y' && bytes.HasSuffix(body, []byte("$")),
		final == 't' && args.get(0, 0) == 6:
		return Token{Kind: KindReply}
	case marker != 0:
		return Token{}
	case len(body) == 0 && (final == 'I' || final == 'O'):
		return Token{Kind: KindFocus, Focused: final == 'I'}
	case final == '~' && string(body) == "200":
		return Token{Kind: KindPasteStart}
	}
	return Token{Key: csiKey(args, final)}
}

// params is the parameter bytes of a control sequence.
type params []byte

// field returns the i-th of the parameters that semicolons separate.
func (p params) field(i int) []byte { return nth(p, ';', i) }

// get returns a parameter's sub-parameter, or 0 if it is absent.
func (p params) get(i, sub int) int { return number(nth(p.field(i), ':', sub)) }

func nth(p []byte, separator byte, i int) []byte {
	for ; i > 0; i-- {
		at := bytes.IndexByte(p, separator)
		if at < 0 {
			return nil
		}
		p = p[at+1:]
	}
	if at := bytes.IndexByte(p, separator); at >= 0 {
		return p[:at]
	}
	return p
}

// number is 0 for anything but a decimal of a sensible size.
func number(digits []byte) int {
	n := 0
	for _, c := range digits {
		n = n*10 + int(c-'0')
		if c < '0' || c > '9' || n > utf8.MaxRune {
			return 0
		}
	}
	return n
}
