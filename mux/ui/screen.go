package ui

import (
	"errors"
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/rivo/tview"
)

func init() {
	tview.Styles = tview.Theme{} // the terminal's own colours
	corners := &tview.Borders
	corners.TopLeft, corners.TopRight, corners.BottomLeft, corners.BottomRight = '╭', '╮', '╰', '╯'
}

// frameScreen is the tcell.Screen that tview's primitives draw on. Its cells
// are those of a frame. It has no device, so it has no events to give, and
// ignores what is asked of the terminal.
type frameScreen struct {
	frame *render.Frame
	// style stands in for tcell.StyleDefault.
	style  tcell.Style
	cursor vt.Cursor
}

var _ tcell.Screen = (*frameScreen)(nil)

func (s *frameScreen) Size() (width, height int)  { return s.frame.Size() }
func (s *frameScreen) SetSize(width, height int)  { s.frame.Resize(width, height) }
func (s *frameScreen) SetStyle(style tcell.Style) { s.style = style }
func (s *frameScreen) Clear()                     { s.Fill(' ', tcell.StyleDefault) }
func (s *frameScreen) Sync()                      { s.frame.Invalidate() }
func (s *frameScreen) ShowCursor(x, y int)        { s.cursor = vt.Cursor{X: x, Y: y, Visible: true} }
func (s *frameScreen) HideCursor()                { s.cursor = vt.Cursor{} }

func (s *frameScreen) Fill(r rune, style tcell.Style) {
	width, height := s.Size()
	for y := range height {
		for x := range width {
			s.SetContent(x, y, r, nil, style)
		}
	}
}

func (s *frameScreen) Put(x, y int, str string, style tcell.Style) (rest string, width int) {
	if str == "" {
		return "", 0
	}
	cluster, width := vt.FirstCluster(str)
	s.frame.Set(x, y, cluster, width, s.convert(style))
	return str[len(cluster):], max(width, 1)
}

func (s *frameScreen) PutStr(x, y int, str string) { s.PutStrStyled(x, y, str, tcell.StyleDefault) }

func (s *frameScreen) PutStrStyled(x, y int, str string, style tcell.Style) {
	for end, _ := s.Size(); str != "" && x < end; {
		var width int
		str, width = s.Put(x, y, str, style)
		x += width
	}
}

func (s *frameScreen) SetCell(x, y int, style tcell.Style, runes ...rune) {
	if len(runes) == 0 {
		runes = []rune{' '}
	}
	s.SetContent(x, y, runes[0], runes[1:], style)
}

func (s *frameScreen) SetContent(x, y int, primary rune, combining []rune, style tcell.Style) {
	if primary == ' ' && len(combining) == 0 { // most calls clear a box
		s.frame.Fill(image.Rect(x, y, x+1, y+1), s.convert(style))
		return
	}
	s.Put(x, y, string(primary)+string(combining), style)
}

func (s *frameScreen) Get(x, y int) (str string, style tcell.Style, width int) {
	str, width, drawn := s.frame.Get(x, y)
	if str == "" { // the right half of a wide character
		str, width = " ", 1
	}
	return str, toTcell(drawn), width
}

func (s *frameScreen) GetContent(x, y int) (primary rune, combining []rune, style tcell.Style, width int) {
	str, style, width := s.Get(x, y)
	runes := []rune(str)
	return runes[0], runes[1:], style, width
}

// The renderer reduces colours to what the terminal has, and sends UTF-8.

func (*frameScreen) Colors() int                       { return 1 << 24 }
func (*frameScreen) CharacterSet() string              { return "UTF-8" }
func (*frameScreen) CanDisplay(rune, bool) bool        { return true }
func (*frameScreen) RegisterRuneFallback(rune, string) {}
func (*frameScreen) UnregisterRuneFallback(rune)       {}

// Input reaches primitives through their handlers.

func (*frameScreen) PollEvent() tcell.Event                                 { return nil }
func (*frameScreen) HasPendingEvent() bool                                  { return false }
func (*frameScreen) PostEvent(tcell.Event) error                            { return errors.ErrUnsupported }
func (*frameScreen) PostEventWait(tcell.Event)                              {}
func (*frameScreen) ChannelEvents(to chan<- tcell.Event, _ <-chan struct{}) { close(to) }
func (*frameScreen) HasKey(tcell.Key) bool                                  { return true }
func (*frameScreen) HasMouse() bool                                         { return false }

// The terminal belongs to the window.

func (*frameScreen) Init() error                                      { return nil }
func (*frameScreen) Fini()                                            {}
func (*frameScreen) Show()                                            {}
func (*frameScreen) Suspend() error                                   { return errors.ErrUnsupported }
func (*frameScreen) Resume() error                                    { return errors.ErrUnsupported }
func (*frameScreen) Beep() error                                      { return errors.ErrUnsupported }
func (*frameScreen) Tty() (tcell.Tty, bool)                           { return nil, false }
func (*frameScreen) Resize(int, int, int, int)                        {}
func (*frameScreen) LockRegion(int, int, int, int, bool)              {}
func (*frameScreen) SetCursorStyle(tcell.CursorStyle, ...tcell.Color) {}
func (*frameScreen) SetTitle(string)                                  {}
func (*frameScreen) SetClipboard([]byte)                              {}
func (*frameScreen) GetClipboard()                                    {}
func (*frameScreen) EnableMouse(...tcell.MouseFlags)                  {}
func (*frameScreen) DisableMouse()                                    {}
func (*frameScreen) EnablePaste()                                     {}
func (*frameScreen) DisablePaste()                                    {}
func (*frameScreen) EnableFocus()                                     {}
func (*frameScreen) DisableFocus()                                    {}

func (s *frameScreen) convert(style tcell.Style) vt.Style {
	if style == tcell.StyleDefault {
		style = s.style
	}
	return fromTcell(style)
}

var attributes = [...]struct {
	tcell tcell.AttrMask
	vt    vt.Attrs
}{
	{tcell.AttrBold, vt.Bold}, {tcell.AttrDim, vt.Dim}, {tcell.AttrItalic, vt.Italic}, {tcell.AttrBlink, vt.Blink},
	{tcell.AttrReverse, vt.Reverse}, {tcell.AttrStrikeThrough, vt.Strike},
}

func fromTcell(style tcell.Style) vt.Style {
	if style == tcell.StyleDefault {
		return vt.Style{}
	}
	fg, bg, attrs := style.Decompose()
	converted := vt.Style{Fg: colourFromTcell(fg), Bg: colourFromTcell(bg)}
	for _, pair := range attributes {
		if attrs&pair.tcell != 0 {
			converted.Attrs |= pair.vt
		}
	}
	// Both number the kinds of underline as SGR 4 does.
	converted.Attrs |= vt.Underline * vt.Attrs(style.GetUnderlineStyle())
	return converted
}

func toTcell(style vt.Style) tcell.Style {
	var attrs tcell.AttrMask
	for _, pair := range attributes {
		if style.Attrs&pair.vt != 0 {
			attrs |= pair.tcell
		}
	}
	return tcell.StyleDefault.Foreground(colourToTcell(style.Fg)).Background(colourToTcell(style.Bg)).
		Attributes(attrs).Underline(tcell.UnderlineStyle(style.Attrs & vt.UnderlineMask / vt.Underline))
}

func colourFromTcell(colour tcell.Color) vt.Color {
	if !colour.Valid() {
		return vt.DefaultColor
	}
	if index := colour - tcell.ColorValid; index < 256 {
		return vt.Indexed(uint8(index))
	}
	r, g, b := colour.RGB()
	return vt.RGB(uint8(r), uint8(g), uint8(b))
}

func colourToTcell(colour vt.Color) tcell.Color {
	if index, ok := colour.Index(); ok {
		return tcell.PaletteColor(int(index))
	}
	if !colour.IsRGB() {
		return tcell.ColorDefault
	}
	r, g, b := colour.RGB()
	return tcell.NewRGBColor(int32(r), int32(g), int32(b))
}
