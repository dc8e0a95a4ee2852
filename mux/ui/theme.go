package ui

import "github.com/parkmux/parkmux/panes/vt"

// Style is a set of roles, which a Theme turns into colours when text is drawn.
type Style uint16

// The roles. A style has at most one of the five colours.
const (
	Red Style = 1 << iota
	Yellow
	Green
	Teal
	Accent
	Bold
	Dim
	Reverse
	// selected is the background of the row under a cursor, and bar that of the status row.
	selected
	bar
)

// Theme is the colours that suit the outer terminal.
type Theme struct {
	colours       [5]vt.Style // from Red to Accent
	selected, bar vt.Style
}

// NewTheme returns the theme for a terminal. Without colour, glyphs and
// attributes say the same.
func NewTheme(host vt.Host, colour bool) Theme {
	theme := Theme{selected: vt.Style{Attrs: vt.Reverse}}
	theme.colours[len(theme.colours)-1].Attrs = vt.Bold // the accent
	if !colour {
		return theme
	}
	// The user's own palette, unless it is light: yellow and teal are then too pale.
	indexes := [...]uint8{1, 3, 2, 6, 4}
	switch host.Theme {
	case vt.ThemeLight:
		indexes = [...]uint8{160, 130, 28, 30, 25}
	case vt.ThemeDark:
		indexes = [...]uint8{9, 3, 2, 6, 75}
	}
	for i, index := range indexes {
		theme.colours[i].Fg = vt.Indexed(index)
	}
	if host.Background.IsRGB() && host.Foreground.IsRGB() {
		theme.bar = vt.Style{Bg: mix(host.Background, host.Foreground, 9)}
		theme.selected = vt.Style{Bg: mix(host.Background, host.Foreground, 18)}
	}
	return theme
}

func mix(base, other vt.Color, percent int) vt.Color {
	r, g, b := base.RGB()
	or, og, ob := other.RGB()
	step := func(from, to uint8) uint8 { return uint8(int(from) + (int(to)-int(from))*percent/100) }
	return vt.RGB(step(r, or), step(g, og), step(b, ob))
}

func (t *Theme) resolve(style Style) (look vt.Style) {
	for i, colour := range t.colours {
		if style&(Red<<i) != 0 {
			look = colour
		}
	}
	switch {
	case style&selected != 0:
		look.Bg, look.Attrs = t.selected.Bg, look.Attrs|t.selected.Attrs
		style &^= Dim // it could not be read
	case style&bar != 0:
		look.Bg = t.bar.Bg
	}
	for i, attribute := range [...]vt.Attrs{vt.Bold, vt.Dim, vt.Reverse} {
		if style&(Bold<<i) != 0 {
			look.Attrs |= attribute
		}
	}
	return look
}
