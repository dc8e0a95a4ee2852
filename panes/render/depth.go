package render

import "github.com/parkmux/parkmux/panes/vt"

// Depth is how many colours the terminal has. Others become the nearest of them.
type Depth int

// The depths.
const (
	TrueColor Depth = iota
	Colors256
	Colors16
)

func (d Depth) style(s vt.Style) vt.Style {
	switch d {
	case Colors256:
		s.Fg, s.Bg = nearest256(s.Fg), nearest256(s.Bg)
	case Colors16:
		s.Fg, s.Bg = nearest16(s.Fg), nearest16(s.Bg)
	default:
		return s
	}
	// Other underlines are written with colons, and Apple's Terminal takes those
	// for a background colour.
	if s.UnderlineColor = vt.DefaultColor; s.Attrs&vt.UnderlineMask != 0 {
		s.Attrs = s.Attrs&^vt.UnderlineMask | vt.Underline
	}
	return s
}

// nearest256 picks from the colour cube and the greys; the first 16 entries vary with the user's theme.
func nearest256(c vt.Color) vt.Color {
	if !c.IsRGB() {
		return c
	}
	r, g, b := c.RGB()
	cube := vt.Indexed(16 + 36*cubeLevel(r) + 6*cubeLevel(g) + cubeLevel(b))
	grey := vt.Indexed(232 + uint8(min(max(int(r)+int(g)+int(b)-9, 0)/30, 23)))
	if distance(c, grey) < distance(c, cube) {
		return grey
	}
	return cube
}

// cubeLevel returns which of 0, 95, 135, 175, 215 and 255 is nearest.
func cubeLevel(v uint8) uint8 {
	if v < 48 {
		return 0
	}
	return max((v-35)/40, 1)
}

func nearest16(c vt.Color) vt.Color {
	if index, ok := c.Index(); c == vt.DefaultColor || ok && index < 16 {
		return c
	}
	best := vt.Indexed(0)
	for index := range uint8(16) {
		if distance(c, vt.Indexed(index)) < distance(c, best) {
			best = vt.Indexed(index)
		}
	}
	return best
}

func distance(a, b vt.Color) int {
	r1, g1, b1 := a.RGB()
	r2, g2, b2 := b.RGB()
	r, g, blue := int(r1)-int(r2), int(g1)-int(g2), int(b1)-int(b2)
	return r*r + g*g + blue*blue
}
