package vt

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"strconv"
	"strings"
)

const (
	maxString          = 256 << 10
	maxClipboard       = 8 << 20
	maxClipboardString = maxClipboard/3*4 + 64
	maxTitle           = 4096
	maxTitleStack      = 16
)

var semicolon = []byte{';'}

// stringLimit returns the length past which a string is dropped.
func stringLimit(opener byte, body []byte) int {
	if opener == ']' && bytes.HasPrefix(body, []byte("52;")) {
		return maxClipboardString
	}
	return maxString
}

// osc runs an operating system command.
func (t *Terminal) osc(body []byte, terminator string) {
	for _, echo := range t.options.Echo {
		if echo == string(body) {
			t.reply("\x1b]" + echo + terminator)
			return
		}
	}
	digits, payload, _ := bytes.Cut(body, semicolon)
	number, err := strconv.ParseUint(string(digits), 10, 16)
	if err != nil {
		return
	}
	kind, code := OSC, int(number)
	switch code {
	case 0, 2:
		t.setTitle(code, Sanitize(string(payload[:min(len(payload), maxTitle)])))
		return
	case 1: // the icon's name
		return
	case 4, 10, 11, 12:
		t.askColors(code, strings.Split(string(payload), ";"), terminator == "\a")
		return
	case 8:
		_, uri, _ := bytes.Cut(payload, semicolon)
		t.openLink(uri)
		return
	case 52:
		if !isClipboardWrite(payload) {
			return
		}
		kind = Clipboard
	case 7:
		kind = Dir
	case 9, 99, 777:
		if kind = Notify; code == 9 && bytes.HasPrefix(payload, []byte("4;")) {
			kind = Progress
		}
	}
	t.events.add(Event{kind, code, Sanitize(string(payload))})
}

// askColors answers the question marks among args. Requests to change a colour are ignored.
func (t *Terminal) askColors(code int, args []string, endsBell bool) {
	for i, arg := range args {
		switch {
		case arg != "?":
		case code == 4 && i%2 == 1:
			if index, err := strconv.ParseUint(args[i-1], 10, 8); err == nil {
				t.ask(hostQuery{askPalette, byte(index), endsBell})
			}
		case code != 4 && code+i <= 12:
			t.ask(hostQuery{askDynamicColor, byte(code + i), endsBell})
		}
	}
}

// isClipboardWrite is false for a read, whose data is "?".
func isClipboardWrite(payload []byte) bool {
	targets, data, ok := bytes.Cut(payload, semicolon)
	if !ok || len(bytes.Trim(targets, "cpqs01234567")) > 0 {
		return false
	}
	size, err := io.Copy(io.Discard, base64.NewDecoder(base64.StdEncoding, bytes.NewReader(data)))
	return err == nil && size <= maxClipboard
}

func (t *Terminal) setTitle(code int, title string) {
	if title != t.title {
		t.title = title
		t.events.add(Event{Title, code, title})
	}
}

func (t *Terminal) pushTitle() {
	if len(t.titles) == maxTitleStack {
		t.titles = slices.Delete(t.titles, 0, 1)
	}
	t.titles = append(t.titles, t.title)
}

func (t *Terminal) popTitle() {
	if n := len(t.titles) - 1; n >= 0 {
		t.setTitle(2, t.titles[n])
		t.titles = slices.Delete(t.titles, n, n+1)
	}
}
