package vt

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

const (
	// maxReplies bounds the replies that wait. Later ones are dropped whole.
	maxReplies = 64 << 10

	stringTerminator    = "\x1b\\"
	primaryAttributes   = "\x1b[?62;22;52c" // a VT220 with colour and a clipboard
	secondaryAttributes = "\x1b[>1;10;0c"
)

// TakeReplies returns the answers to the program's queries since the last
// call, or nil. The caller owns the slice.
func (t *Terminal) TakeReplies() []byte {
	replies := t.replies
	t.replies = nil
	return replies
}

func (t *Terminal) reply(text string) {
	switch {
	case len(t.replies)+len(t.held)+len(text) > maxReplies:
	case len(t.held) > 0:
		t.held = append(t.held, text...)
	default:
		t.replies = append(t.replies, text...)
	}
}

func (t *Terminal) replyf(format string, args ...any) { t.reply(fmt.Sprintf(format, args...)) }

// modeReport returns DECRPM's code for the state of a mode.
func modeReport(on, known bool) int {
	switch {
	case !known:
		return 0
	case on:
		return 1
	}
	return 2
}

// reportStatus is DSR.
func (t *Terminal) reportStatus(what int, prefix string) {
	switch {
	case what == 5 && prefix == "":
		t.reply("\x1b[0n")
	case what == 6:
		cursor := t.Cursor()
		if t.origin {
			cursor.Y = max(cursor.Y-t.top, 0)
		}
		t.replyf("\x1b[%s%d;%dR", prefix, cursor.Y+1, cursor.X+1)
	case what == 996 && prefix == "?":
		t.ask(hostQuery{kind: askTheme})
	}
}

// windowOperation is XTWINOPS. The title is never reported: a program could
// use that to type into its own input.
func (t *Terminal) windowOperation(operation, target int) {
	const iconOnly = 1
	width, height := t.host.cellSize()
	switch {
	case operation == 14:
		t.replyf("\x1b[4;%d;%dt", t.rows*height, t.cols*width)
	case operation == 16:
		t.replyf("\x1b[6;%d;%dt", height, width)
	case operation == 18:
		t.replyf("\x1b[8;%d;%dt", t.rows, t.cols)
	case operation == 22 && target != iconOnly:
		t.pushTitle()
	case operation == 23 && target != iconOnly:
		t.popTitle()
	}
}

// dcs answers DECRQSS and XTGETTCAP, and swallows everything else.
func (t *Terminal) dcs(body []byte) {
	if setting, ok := bytes.CutPrefix(body, []byte("$q")); ok {
		t.reportSetting(string(setting))
	} else if names, ok := bytes.CutPrefix(body, []byte("+q")); ok {
		for name := range bytes.SplitSeq(names, []byte(";")) {
			t.reportCapability(string(name))
		}
	}
}

func (t *Terminal) reportSetting(setting string) {
	switch setting {
	case "m":
		if sgr := AppendSGR(nil, Style{}, t.pen.Style()); sgr != nil {
			t.replyf("\x1bP1$r0;%s\x1b\\", sgr[len("\x1b["):])
		} else {
			t.reply("\x1bP1$r0m\x1b\\")
		}
	case "r":
		t.replyf("\x1bP1$r%d;%dr\x1b\\", t.top+1, t.bottom+1)
	case " q":
		t.replyf("\x1bP1$r%d q\x1b\\", t.shape)
	default:
		t.reply("\x1bP0$r\x1b\\")
	}
}

func (t *Terminal) reportCapability(hexName string) {
	name, err := hex.DecodeString(hexName)
	if err != nil {
		t.reply("\x1bP0+r\x1b\\")
	} else if value, ok := capability(string(name)); !ok {
		t.replyf("\x1bP0+r%s\x1b\\", hexName)
	} else if value == "" {
		t.replyf("\x1bP1+r%s\x1b\\", hexName)
	} else {
		t.replyf("\x1bP1+r%s=%X\x1b\\", hexName, value)
	}
}

// capability returns the terminfo entries that programs ask about because
// xterm-256color does not list them everywhere.
func capability(name string) (value string, ok bool) {
	switch name {
	case "TN", "name":
		return "xterm-256color", true
	case "Co", "colors":
		return "256", true
	case "RGB":
		return "8/8/8", true
	case "Tc":
		return "", true
	case "Ms":
		return "\x1b]52;%p1%s;%p2%s\a", true
	case "Smulx":
		return "\x1b[4:%p1%dm", true
	}
	return "", false
}
