package ui

import (
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/panes/vt"
)

// Styles that are the same in every theme.
var (
	Dim  = vt.Style{Attrs: vt.Dim}
	Bold = vt.Style{Attrs: vt.Bold}
)

// Theme is the colours that suit the outer terminal.
type Theme struct {
	Red, Yellow, Green, Teal, Accent vt.Style
	// Bar is the status row's background, and Selected that of the row under a cursor.
	Bar, Selected vt.Style
}

// NewTheme returns the theme for a terminal. Without colour, glyphs and
// attributes say the same.
func NewTheme(host vt.Host, colour bool) Theme {
	theme := Theme{Accent: Bold, Selected: vt.Style{Attrs: vt.Reverse}}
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
	for i, style := range []*vt.Style{&theme.Red, &theme.Yellow, &theme.Green, &theme.Teal, &theme.Accent} {
		style.Fg = vt.Indexed(indexes[i])
	}
	if host.Background.IsRGB() && host.Foreground.IsRGB() {
		theme.Bar = vt.Style{Bg: mix(host.Background, host.Foreground, 9)}
		theme.Selected = vt.Style{Bg: mix(host.Background, host.Foreground, 18)}
	}
	return theme
}

func mix(base, other vt.Color, percent int) vt.Color {
	r, g, b := base.RGB()
	or, og, ob := other.RGB()
	step := func(from, to uint8) uint8 { return uint8(int(from) + (int(to)-int(from))*percent/100) }
	return vt.RGB(step(r, or), step(g, og), step(b, ob))
}

// Glyph returns the mark of a row's state. None of them moves.
func (t Theme) Glyph(row *roster.Row) Span {
	if row.Shell {
		return Span{Text: "$", Style: Dim}
	}
	switch row.State {
	case policy.Blocked:
		return Span{Text: "▲", Style: t.Red}
	case policy.Working:
		return Span{Text: "◐", Style: t.Yellow}
	case policy.Done:
		return Span{Text: "✓", Style: t.Teal}
	case policy.Idle:
		return Span{Text: "●", Style: t.Green}
	case policy.Parked:
		return Span{Text: "○", Style: Dim}
	case policy.Interrupted:
		return Span{Text: "×", Style: Dim}
	}
	return Span{Text: "?", Style: Dim}
}

// Button is a choice, with the key that makes it too.
type Button struct {
	Key, Label string
	Click      func()
	// Deaf dims a button whose key does not work yet.
	Deaf bool
}

// Buttons returns buttons side by side.
func (t Theme) Buttons(buttons ...Button) []Span {
	var spans []Span
	for _, b := range buttons {
		key, label := t.Accent, vt.Style{}
		if b.Deaf {
			key, label = Dim, Dim
		}
		if b.Key != "" {
			spans = append(spans, Span{b.Key + " ", key, b.Click})
		}
		spans = append(spans, Span{b.Label, label, b.Click}, Span{Text: "  "})
	}
	if len(spans) > 0 {
		spans[len(spans)-1].Text = " "
	}
	return spans
}
