package keys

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
