package outer

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
)

// Paste pastes text, in brackets if the program asked for them.
func (t *Terminal) Paste(text string) {
	if t.Modes().BracketedPaste {
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	t.Send(text)
}

// Focus gives or takes the focus, which the program hears of if it asked to.
func (t *Terminal) Focus(focused bool) {
	switch {
	case !t.Modes().FocusReports:
	case focused:
		t.Send("\x1b[I")
	default:
		t.Send("\x1b[O")
	}
}

// MouseAction is something done with the mouse.
type MouseAction struct {
	button int
	final  byte
	needs  vt.MouseMode
}

// The actions, in SGR encoding.
var (
	LeftDown  = MouseAction{0, 'M', vt.MouseClicks}
	LeftUp    = MouseAction{0, 'm', vt.MouseClicks}
	LeftDrag  = MouseAction{32, 'M', vt.MouseDrag}
	Hover     = MouseAction{35, 'M', vt.MouseMotion}
	WheelUp   = MouseAction{64, 'M', vt.MouseClicks}
	WheelDown = MouseAction{65, 'M', vt.MouseClicks}
)

// Mouse acts on a cell, counting from 0. It is an error if the program has not
// asked to hear of that.
func (t *Terminal) Mouse(action MouseAction, x, y int) error {
	modes := t.Modes()
	if modes.Mouse < action.needs || !modes.MouseSGR {
		return errors.New("the program has not asked for such mouse reports in SGR encoding")
	}
	t.Send(fmt.Sprintf("\x1b[<%d;%d;%d%c", action.button, x+1, y+1, action.final))
	return nil
}

// Press sends a key in the encoding that the program has asked for: kitty's,
// modifyOtherKeys or the legacy one. A key is a character or one of enter, tab,
// esc, space, backspace, up, down, left, right, home, end, insert, delete, pgup
// and pgdown, after any of "ctrl+", "alt+" and "shift+".
func (t *Terminal) Press(key string) error {
	encoded, err := encodeKey(key, t.Modes())
	if err == nil {
		t.Send(encoded)
	}
	return err
}

// modifiers has the bits that xterm and kitty share.
type modifiers int

const (
	shift modifiers = 1 << iota
	alt
	ctrl
)

var (
	modifierNames = map[string]modifiers{"shift": shift, "alt": alt, "ctrl": ctrl}
	characterKeys = map[string]rune{"enter": '\r', "tab": '\t', "esc": '\x1b', "space": ' ', "backspace": '\x7f'}
	cursorKeys    = map[string]byte{"up": 'A', "down": 'B', "right": 'C', "left": 'D', "home": 'H', "end": 'F'}
	tildeKeys     = map[string]int{"insert": 2, "delete": 3, "pgup": 5, "pgdown": 6}
)

func encodeKey(key string, modes vt.Modes) (string, error) {
	name, mods := key, modifiers(0)
	for {
		word, rest, _ := strings.Cut(name, "+")
		if modifierNames[word] == 0 {
			break
		}
		name, mods = rest, mods|modifierNames[word]
	}
	final, number := cursorKeys[name], tildeKeys[name]
	switch {
	case final != 0 && mods != 0:
		return fmt.Sprintf("\x1b[1;%d%c", mods+1, final), nil
	case final != 0 && modes.AppCursor && modes.KittyFlags == 0:
		return "\x1bO" + string(final), nil
	case final != 0:
		return "\x1b[" + string(final), nil
	case number != 0 && mods != 0:
		return fmt.Sprintf("\x1b[%d;%d~", number, mods+1), nil
	case number != 0:
		return fmt.Sprintf("\x1b[%d~", number), nil
	case characterKeys[name] != 0:
		return encodeCharacter(characterKeys[name], mods, modes), nil
	case utf8.RuneCountInString(name) == 1:
		return encodeCharacter([]rune(name)[0], mods, modes), nil
	}
	return "", fmt.Errorf("no key is named %q", key)
}

func encodeCharacter(char rune, mods modifiers, modes vt.Modes) string {
	if mods == shift && unicode.IsLetter(char) {
		char, mods = unicode.ToUpper(char), 0
	}
	disambiguate := modes.KittyFlags&1 != 0
	switch {
	case disambiguate && mods != 0:
		return fmt.Sprintf("\x1b[%d;%du", char, mods+1)
	case disambiguate && char == '\x1b':
		return "\x1b[27u"
	case char == '\t' && mods == shift:
		return "\x1b[Z"
	case modes.ModifyOtherKeys == 2 && mods != 0:
		return fmt.Sprintf("\x1b[27;%d;%d~", mods+1, char)
	}
	if mods&ctrl != 0 && (char == ' ' || char >= '@' && char <= 'z') {
		char &= 0x1f
	}
	if mods&alt != 0 {
		return "\x1b" + string(char)
	}
	return string(char)
}
