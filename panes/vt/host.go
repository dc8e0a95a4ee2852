package vt

import (
	"cmp"
	"fmt"
)

// Theme says whether the outer terminal is dark or light.
type Theme int

// The themes. The values are those of the report CSI ? 997 ; N n.
const (
	ThemeUnknown Theme = iota
	ThemeDark
	ThemeLight
)

// Host is what is known of the outer terminal. A colour is an RGB one, or
// DefaultColor if it is unknown.
type Host struct {
	// A query for one of these goes unanswered if it is unknown, as it would
	// in the outer terminal. An unknown Cursor is taken to be the Foreground.
	Foreground, Background, Cursor Color
	// Palette entries that are unknown are reported as xterm's.
	Palette [256]Color
	Theme   Theme
	// CellWidth and CellHeight are in pixels. If 0, they are reported as 8 and 16.
	CellWidth, CellHeight int
	// NoKittyKeyboard leaves CSI ? u unanswered.
	NoKittyKeyboard bool
}

// SetHost describes the outer terminal. Until its first call, a query for a
// colour or the theme, and every reply after that, is held back. Later calls
// report a change of theme to a program that asked for it.
func (t *Terminal) SetHost(host Host) {
	changed := t.host != nil && t.host.Theme != host.Theme
	t.host = &host
	held := t.held
	t.held = nil
	for len(held) > 0 {
		if held[0] == heldQueryMark && len(held) >= heldQuerySize {
			t.replies = append(t.replies, host.answer(hostQuery{queryKind(held[1]), held[2], held[3] == bel})...)
			held = held[heldQuerySize:]
		} else {
			t.replies, held = append(t.replies, held[0]), held[1:]
		}
	}
	if changed && t.modes.ThemeReports {
		t.ask(hostQuery{kind: askTheme})
	}
}

type queryKind byte

const (
	askKeyboard queryKind = iota
	askTheme
	askPalette
	askDynamicColor
)

// hostQuery is a query whose answer depends on the Host.
type hostQuery struct {
	kind     queryKind
	value    byte // the keyboard flags, the palette index, or 10, 11 or 12
	endsBell bool // the query ended with BEL, and so does its answer
}

// Among held replies a query is this mark, which no reply contains, and its three fields.
const (
	heldQueryMark = 0
	heldQuerySize = 4
)

func (t *Terminal) ask(q hostQuery) {
	switch {
	case t.host != nil:
		t.reply(t.host.answer(q))
	case q.kind == askKeyboard && len(t.held) == 0:
		t.reply(new(Host).answer(q))
	case len(t.replies)+len(t.held)+heldQuerySize <= maxReplies:
		t.held = append(t.held, heldQueryMark, byte(q.kind), q.value, q.terminator()[0])
	}
}

func (q hostQuery) terminator() string {
	if q.endsBell {
		return "\a"
	}
	return stringTerminator
}

// answer returns the reply to q, or "" if there is none.
func (h *Host) answer(q hostQuery) string {
	var color Color
	subject := fmt.Sprint(q.value)
	switch {
	case q.kind == askKeyboard && !h.NoKittyKeyboard:
		return "\x1b[?" + subject + "u"
	case q.kind == askTheme && h.Theme != ThemeUnknown:
		return fmt.Sprintf("\x1b[?997;%dn", h.Theme)
	case q.kind == askPalette:
		subject, color = "4;"+subject, cmp.Or(h.Palette[q.value], Indexed(q.value))
	case q.kind == askDynamicColor && q.value >= 10 && q.value <= 12:
		color = [...]Color{h.Foreground, h.Background, cmp.Or(h.Cursor, h.Foreground)}[q.value-10]
	}
	if color == DefaultColor {
		return ""
	}
	r, g, b := color.RGB()
	return fmt.Sprintf("\x1b]%s;rgb:%04x/%04x/%04x%s", subject, int(r)*0x101, int(g)*0x101, int(b)*0x101, q.terminator())
}

func (h *Host) cellSize() (width, height int) {
	if h == nil || h.CellWidth <= 0 || h.CellHeight <= 0 {
		return 8, 16
	}
	return h.CellWidth, h.CellHeight
}
