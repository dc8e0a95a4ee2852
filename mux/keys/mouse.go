package keys

import (
	"strconv"

	"github.com/parkmux/parkmux/panes/vt"
)

// Button is a mouse button.
type Button uint8

const (
	NoButton Button = iota
	LeftButton
	MiddleButton
	RightButton
	// BackButton is the first of four extra buttons.
	BackButton
)

// MouseAction is what the mouse did.
type MouseAction uint8

const (
	Press MouseAction = iota
	Release
	// Move is a drag if a Button is held.
	Move
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Mouse is one mouse report. X and Y count cells from 0.
type Mouse struct {
	X, Y   int
	Button Button
	Action MouseAction
	Mods   Mods
}

// The parts of a report's button code.
const (
	buttonBits = 3
	modsShift  = 2 // Shift, Alt and Ctrl follow in the order of Mods.
	motionBit  = 32
	wheelBit   = 64
	extraBit   = 128

	mouseMods = Shift | Alt | Ctrl
	// X10 reports add x10Offset to each number, to make a byte of it.
	x10Offset = 32
	x10Max    = 255 - x10Offset
)

func mouseToken(code, column, row int, released bool) Token {
	m := Mouse{X: max(column-1, 0), Y: max(row-1, 0), Mods: Mods(code>>modsShift) & mouseMods}
	low := code & buttonBits
	switch {
	case code&extraBit != 0:
		m.Button = BackButton + Button(low)
	case code&wheelBit == 0 && low != buttonBits:
		m.Button = LeftButton + Button(low)
	}
	switch {
	case code&(wheelBit|extraBit) == wheelBit && !released:
		m.Action = WheelUp + MouseAction(low)
	case code&motionBit != 0:
		m.Action = Move
	case released || m.Button == NoButton:
		m.Action = Release
	}
	return Token{Kind: KindMouse, Mouse: m}
}

func x10Mouse(code, column, row byte) Token {
	coordinate := func(b byte) int {
		if b <= x10Offset { // Beyond what a byte can say.
			return x10Max
		}
		return int(b) - x10Offset
	}
	return mouseToken(int(code-x10Offset), coordinate(column), coordinate(row), false)
}

// Encode appends what a program with these modes expects for m, which is nothing
// if it did not ask for such events. X and Y must already be the pane's own.
// Under alternate scroll, a step of the wheel is one arrow key.
func (m Mouse) Encode(buf []byte, modes vt.Modes) []byte {
	if modes.Mouse < m.needs() {
		scrolls := modes.Mouse == vt.MouseOff && modes.AltScreen && modes.AltScroll
		if !scrolls || m.Action != WheelUp && m.Action != WheelDown {
			return buf
		}
		introducer := byte('[')
		if modes.AppCursor {
			introducer = 'O'
		}
		return append(buf, esc, introducer, 'A'+byte(m.Action-WheelUp))
	}
	if modes.Mouse == vt.MouseX10 {
		m.Mods = 0
	}
	column, row := max(m.X, 0)+1, max(m.Y, 0)+1
	if !modes.MouseSGR {
		if m.Action == Release {
			m.Button = NoButton
		}
		return append(buf, esc, '[', 'M',
			byte(m.code()+x10Offset), byte(min(column, x10Max)+x10Offset), byte(min(row, x10Max)+x10Offset))
	}
	buf = strconv.AppendInt(append(buf, "\x1b[<"...), int64(m.code()), 10)
	buf = strconv.AppendInt(append(buf, ';'), int64(column), 10)
	buf = strconv.AppendInt(append(buf, ';'), int64(row), 10)
	if m.Action == Release {
		return append(buf, 'm')
	}
	return append(buf, 'M')
}

// needs returns the least mode that reports m.
func (m Mouse) needs() vt.MouseMode {
	switch {
	case m.Action == Press:
		return vt.MouseX10
	case m.Action != Move:
		return vt.MouseClicks
	case m.Button != NoButton:
		return vt.MouseDrag
	}
	return vt.MouseMotion
}

func (m Mouse) code() int {
	code := int(m.Mods&mouseMods) << modsShift
	if m.Action == Move {
		code |= motionBit
	}
	switch {
	case m.Action >= WheelUp:
		return code | wheelBit | int(m.Action-WheelUp)
	case m.Button >= BackButton:
		return code | extraBit | int(m.Button-BackButton)
	case m.Button == NoButton:
		return code | buttonBits
	}
	return code | int(m.Button-LeftButton)
}
