package tty

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode"

	"github.com/parkmux/parkmux/panes/vt"
)

func osc(payload string) string { return "\x1b]" + payload + "\a" }

// plain makes text safe inside a sequence, and short enough for any terminal.
func plain(text string) string {
	const columns, size = 250, 1000
	text = vt.Truncate(vt.Sanitize(text), columns)
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// throughTmux appends a sequence that tmux would drop, wrapped for it to pass on.
func (t *Terminal) throughTmux(buf []byte, sequence string) []byte {
	if t.inTmux {
		sequence = "\x1bPtmux;" + strings.ReplaceAll(sequence, "\x1b", "\x1b\x1b") + "\x1b\\"
	}
	return append(buf, sequence...)
}

// Title appends what sets the window's title, or nothing if it is set already.
func (t *Terminal) Title(buf []byte, text string) []byte {
	if text == t.title && t.did(setTitle) {
		return buf
	}
	t.title = text
	t.note(setTitle)
	return append(buf, osc("0;"+plain(text))...)
}

// Notify appends a desktop notification, or the bell if the terminal is not
// known to have them. Inside tmux, whose passthrough is off by default, it
// appends both.
func (t *Terminal) Notify(buf []byte, title, body string) []byte {
	title, body = plain(title), plain(body)
	switch t.notifier {
	case osc9:
		text := title + body
		if title != "" && body != "" {
			text = title + ": " + body
		}
		// Text that starts with a number would be a subcommand, such as progress.
		if text == "" || unicode.IsDigit(rune(text[0])) {
			text = "\u00a0" + text
		}
		buf = t.throughTmux(buf, osc("9;"+text))
	case osc99:
		t.notices++
		opening := fmt.Sprintf("99;i=parkmux%d:e=1:", t.notices)
		buf = t.throughTmux(buf, osc(opening+"d=0;"+encode(title))+osc(opening+"p=body;"+encode(body)))
	case osc777:
		fields := strings.NewReplacer(";", ",")
		buf = t.throughTmux(buf, osc("777;notify;"+fields.Replace(title)+";"+fields.Replace(body)))
	}
	if t.notifier == bell || t.inTmux {
		buf = append(buf, '\a')
	}
	return buf
}

// Copy appends what puts text on the clipboard.
func (t *Terminal) Copy(buf []byte, text string) []byte {
	return t.clipboard(buf, osc("52;c;"+encode(text)))
}

// clipboard sends it twice inside tmux, where one form needs set-clipboard and
// the other allow-passthrough.
func (t *Terminal) clipboard(buf []byte, sequence string) []byte {
	if t.inTmux {
		buf = append(buf, sequence...)
	}
	return t.throughTmux(buf, sequence)
}

// Progress appends the text of a vt.Progress event. With none, it clears the bar.
func (t *Terminal) Progress(buf []byte, text string) []byte {
	t.note(showedProgress)
	return t.throughTmux(buf, osc("9;"+cmp.Or(text, "4;0;")))
}

// Forward appends a pane's clipboard write, notification, progress or bell.
// Other events, and requests to read the clipboard, append nothing.
func (t *Terminal) Forward(buf []byte, e vt.Event) []byte {
	sequence := func() string { return osc(fmt.Sprintf("%d;%s", e.Code, e.Text)) }
	switch e.Kind {
	case vt.Bell:
		return append(buf, '\a')
	case vt.Clipboard:
		if !strings.Contains(e.Text, "?") {
			return t.clipboard(buf, sequence())
		}
	case vt.Progress:
		return t.Progress(buf, e.Text)
	case vt.Notify:
		return t.throughTmux(buf, sequence())
	}
	return buf
}
