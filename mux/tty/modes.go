package tty

import (
	"fmt"

	"github.com/parkmux/parkmux/panes/vt"
)

// plainInput turns off the input modes that every terminal can be told about.
const plainInput = "\x1b[?1l\x1b>\x1b[?2004l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l"

var mouseModes = [...]int{vt.MouseClicks: 1000, vt.MouseDrag: 1002, vt.MouseMotion: 1003}

// Mirror appends the least that gives the terminal the keyboard, paste and mouse
// modes in want; it is cheap enough to call for every frame. The mouse always
// reports in SGR form, and at least as in MouseClicks. Kitty flags are left out
// until the terminal has said that it knows them.
func (t *Terminal) Mirror(buf []byte, want vt.Modes) []byte {
	have := t.modes
	if want.Mouse == vt.MouseX10 {
		want.Mouse = vt.MouseClicks
	}
	if !t.answers.kitty {
		want.KittyFlags = 0
	}
	t.modes = want

	buf = setMode(buf, 1, have.AppCursor, want.AppCursor)
	buf = setMode(buf, 2004, have.BracketedPaste, want.BracketedPaste)
	if want.AppKeypad && !have.AppKeypad {
		buf = append(buf, "\x1b="...)
	} else if have.AppKeypad && !want.AppKeypad {
		buf = append(buf, "\x1b>"...)
	}
	if have.Mouse != want.Mouse {
		buf = setMode(buf, mouseModes[have.Mouse], have.Mouse != vt.MouseOff, false)
		buf = setMode(buf, 1006, have.Mouse != vt.MouseOff, want.Mouse != vt.MouseOff)
		buf = setMode(buf, mouseModes[want.Mouse], false, want.Mouse != vt.MouseOff)
	}
	if have.KittyFlags != want.KittyFlags {
		if t.did(pushedKitty) {
			buf = fmt.Appendf(buf, "\x1b[=%d;1u", want.KittyFlags)
		} else {
			t.note(pushedKitty)
			buf = fmt.Appendf(buf, "\x1b[>%du", want.KittyFlags)
		}
	}
	if have.ModifyOtherKeys != want.ModifyOtherKeys {
		t.note(setOtherKeys)
		buf = fmt.Appendf(buf, "\x1b[>4;%dm", want.ModifyOtherKeys)
	}
	const kittyReleases = 2
	if t.answers.done && (want.Mouse != vt.MouseOff || want.KittyFlags&kittyReleases != 0) {
		t.note(chatty)
	}
	return buf
}

func setMode(buf []byte, mode int, have, want bool) []byte {
	switch {
	case have == want:
		return buf
	case want:
		return fmt.Appendf(buf, "\x1b[?%dh", mode)
	}
	return fmt.Appendf(buf, "\x1b[?%dl", mode)
}
