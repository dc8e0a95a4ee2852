package vt

import "strconv"

// Color is the default colour, an entry of the palette, or a true colour.
// Its values are stored on disk.
type Color uint32

// DefaultColor is the terminal's own foreground or background. It is the zero Color.
const DefaultColor Color = 0

const (
	indexedColor Color = 1 << 8
	rgbColor     Color = 1 << 24
)

// Indexed returns an entry of the 256-colour palette.
func Indexed(index uint8) Color { return indexedColor | Color(index) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return rgbColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Index returns c's place in the palette, if it has one.
func (c Color) Index() (index uint8, ok bool) { return uint8(c), c>>8 == 1 }

// IsRGB reports whether c is a true colour.
func (c Color) IsRGB() bool { return c>>24 == 1 }

// RGB returns c's components. A palette entry gives xterm's, and the default colour black.
func (c Color) RGB() (r, g, b uint8) {
	index, indexed := c.Index()
	switch {
	case !indexed:
	case index < 16:
		c = basicColors[index]
	case index < 232:
		const levels = "\x00\x5f\x87\xaf\xd7\xff"
		index -= 16
		return levels[index/36], levels[index/6%6], levels[index%6]
	default:
		grey := 8 + 10*(index-232)
		return grey, grey, grey
	}
	return uint8(c >> 16), uint8(c >> 8), uint8(c)
}

var basicColors = [16]Color{
	0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
	0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
}

func (c Color) valid() bool { return c == DefaultColor || c>>8 == 1 || c.IsRGB() }

// Attrs is a set of text attributes. Its values are stored on disk.
type Attrs uint32

// The attributes that are either on or off.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Blink
	Reverse
	Hidden
	Strike
	Overline
)

// The kinds of underline. An Attrs holds at most one, under UnderlineMask.
const (
	Underline Attrs = (iota + 1) << underlineShift
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
	UnderlineMask Attrs = 7 << underlineShift

	underlineShift = 8
)

// Style is how a cell looks. The zero Style is the default.
type Style struct {
	Fg, Bg, UnderlineColor Color
	Attrs                  Attrs
}

// flagCodes holds the SGR parameters that set and clear each of Bold to Overline.
var flagCodes = [...]struct{ on, off string }{
	{"1;", "22;"}, {"2;", "22;"}, {"3;", "23;"}, {"5;", "25;"},
	{"7;", "27;"}, {"8;", "28;"}, {"9;", "29;"}, {"53;", "55;"},
}

// AppendSGR appends the sequence that takes a terminal from one style to
// another, or nothing if they are the same.
func AppendSGR(buf []byte, from, to Style) []byte {
	if from == to {
		return buf
	}
	if to == (Style{}) {
		return append(buf, "\x1b[m"...)
	}
	buf = append(buf, "\x1b["...)
	if from.Attrs != to.Attrs {
		buf = appendAttrs(buf, from.Attrs, to.Attrs)
	}
	if from.Fg != to.Fg {
		buf = appendColor(buf, 30, to.Fg)
	}
	if from.Bg != to.Bg {
		buf = appendColor(buf, 40, to.Bg)
	}
	if from.UnderlineColor != to.UnderlineColor {
		buf = appendUnderlineColor(buf, to.UnderlineColor)
	}
	buf[len(buf)-1] = 'm'
	return buf
}

func appendAttrs(buf []byte, from, to Attrs) []byte {
	for i, code := range flagCodes {
		if flag := Attrs(1) << i; from&^to&flag != 0 {
			buf = append(buf, code.off...)
			if flag <= Dim { // 22 clears both
				from &^= Bold | Dim
			}
		}
	}
	for i, code := range flagCodes {
		if to&^from&(1<<i) != 0 {
			buf = append(buf, code.on...)
		}
	}
	switch kind := to & UnderlineMask; kind {
	case from & UnderlineMask:
		return buf
	case 0:
		return append(buf, "24;"...)
	case Underline:
		return append(buf, "4;"...)
	default:
		// The plain underline is for terminals that know no other.
		return append(buf, '4', ';', '4', ':', '0'+byte(kind>>underlineShift), ';')
	}
}

// appendColor takes base 30 for the foreground and 40 for the background.
func appendColor(buf []byte, base uint8, c Color) []byte {
	index, indexed := c.Index()
	switch {
	case c == DefaultColor:
		return appendParams(buf, ';', base+9)
	case !indexed:
		r, g, b := c.RGB()
		return appendParams(buf, ';', base+8, 2, r, g, b)
	case index < 8:
		return appendParams(buf, ';', base+index)
	case index < 16:
		return appendParams(buf, ';', base+60+index-8)
	default:
		return appendParams(buf, ';', base+8, 5, index)
	}
}

// appendUnderlineColor uses colons, so that a terminal that does not know
// SGR 58 does not read the components as attributes.
func appendUnderlineColor(buf []byte, c Color) []byte {
	if c == DefaultColor {
		return append(buf, "59;"...)
	}
	if index, ok := c.Index(); ok {
		return appendParams(buf, ':', 58, 5, index)
	}
	r, g, b := c.RGB()
	return appendParams(append(buf, "58:2::"...), ':', r, g, b)
}

// appendParams joins values with separator and ends them with a semicolon.
func appendParams(buf []byte, separator byte, values ...uint8) []byte {
	for _, v := range values {
		buf = append(strconv.AppendUint(buf, uint64(v), 10), separator)
	}
	buf[len(buf)-1] = ';'
	return buf
}
