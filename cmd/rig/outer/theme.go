package outer

import (
	"cmp"
	"image/color"

	"github.com/parkmux/parkmux/panes/vt"
)

func theme(light bool) *vt.Host {
	host := &vt.Host{Theme: vt.ThemeDark, Foreground: hex(0xdcdee4), Background: hex(0x1b1d23)}
	palette := []uint32{
		0x2a2d35, 0xe8646c, 0x8cc870, 0xe4bc64, 0x64a8ec, 0xc484dc, 0x50bcc0, 0xc4c8d0,
		0x747a88, 0xff8088, 0xa4e088, 0xf8d480, 0x84c0ff, 0xdca0f4, 0x70d8dc, 0xffffff,
	}
	if light {
		host = &vt.Host{Theme: vt.ThemeLight, Foreground: hex(0x22252b), Background: hex(0xffffff)}
		palette = []uint32{
			0x22252b, 0xc42c34, 0x287c30, 0x986c00, 0x1c60c8, 0x8c40b8, 0x107c84, 0xc4c8d0,
			0x6c7280, 0xe04048, 0x349840, 0xb88400, 0x3078e4, 0xa458d4, 0x1898a0, 0xffffff,
		}
	}
	for i, rgb := range palette {
		host.Palette[i] = hex(rgb)
	}
	return host
}

func hex(rgb uint32) vt.Color { return vt.RGB(uint8(rgb>>16), uint8(rgb>>8), uint8(rgb)) }

// Colors returns what a style looks like in the terminal's theme.
func (s Screen) Colors(style vt.Style) (foreground, background color.RGBA) {
	foreground, background = s.resolve(cmp.Or(style.Fg, s.theme.Foreground)), s.resolve(cmp.Or(style.Bg, s.theme.Background))
	if style.Attrs&vt.Reverse != 0 {
		foreground, background = background, foreground
	}
	switch {
	case style.Attrs&vt.Hidden != 0:
		foreground = background
	case style.Attrs&vt.Dim != 0:
		f, b := foreground, background
		foreground = color.RGBA{f.R/2 + b.R/2, f.G/2 + b.G/2, f.B/2 + b.B/2, 0xff}
	}
	return foreground, background
}

func (s Screen) resolve(c vt.Color) color.RGBA {
	if index, ok := c.Index(); ok {
		c = cmp.Or(s.theme.Palette[index], c)
	}
	r, g, b := c.RGB()
	return color.RGBA{r, g, b, 0xff}
}
