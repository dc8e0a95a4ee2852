package vt

import "slices"

// MouseMode says which mouse events a program wants.
type MouseMode int

// The mouse modes, each of which reports more than the one before.
const (
	MouseOff    MouseMode = iota
	MouseX10              // 9: presses
	MouseClicks           // 1000: presses, releases and the wheel
	MouseDrag             // 1002: and motion with a button down
	MouseMotion           // 1003: and all motion
)

// Modes are the settings that decide what a program is sent and when it is drawn.
type Modes struct {
	AppCursor       bool // 1
	AppKeypad       bool // DECKPAM
	BracketedPaste  bool // 2004
	FocusReports    bool // 1004
	ThemeReports    bool // 2031
	AltScreen       bool // 47, 1047, 1049
	AltScroll       bool // 1007
	Sync            bool // 2026: a frame is half drawn
	Mouse           MouseMode
	MouseSGR        bool // 1006
	KittyFlags      int  // of the screen in use
	ModifyOtherKeys int
}

const (
	maxShape           = 6
	maxModifyOtherKeys = 3
	maxKeyboardStack   = 16
	keyboardFlagsMask  = 31
)

// Modes returns the modes in force.
func (t *Terminal) Modes() Modes {
	modes := t.modes
	modes.KittyFlags = t.screen.keyboardFlags()
	return modes
}

// EndSync ends a synchronized frame that the program has left open.
func (t *Terminal) EndSync() { t.modes.Sync = false }

func (t *Terminal) ansiMode(mode int) *bool {
	switch mode {
	case 4:
		return &t.insert
	case 20:
		return &t.newline
	}
	return nil
}

// modeFlag returns the field that holds a private mode, or nil, and whether
// that field is true when the mode is off.
func (t *Terminal) modeFlag(mode int) (flag *bool, inverted bool) {
	switch mode {
	case 1:
		flag = &t.modes.AppCursor
	case 6:
		flag = &t.origin
	case 7:
		return &t.noWrap, true
	case 25:
		return &t.hidden, true
	case 47, 1047, 1049:
		flag = &t.modes.AltScreen
	case 66:
		flag = &t.modes.AppKeypad
	case 1004:
		flag = &t.modes.FocusReports
	case 1006:
		flag = &t.modes.MouseSGR
	case 1007:
		flag = &t.modes.AltScroll
	case 2004:
		flag = &t.modes.BracketedPaste
	case 2026:
		flag = &t.modes.Sync
	case 2031:
		flag = &t.modes.ThemeReports
	}
	return flag, false
}

// mouseMode returns what a private mode turns on, or MouseOff if it is about something else.
func mouseMode(mode int) MouseMode {
	return MouseMode(slices.Index([]int{9, 1000, 1002, 1003}, mode) + 1)
}

func (t *Terminal) privateMode(mode int) (on, known bool) {
	if flag, inverted := t.modeFlag(mode); flag != nil {
		return *flag != inverted, true
	}
	mouse := mouseMode(mode)
	return t.modes.Mouse == mouse, mouse != MouseOff
}

func (t *Terminal) setPrivateMode(mode int, on bool) {
	switch mode {
	case 6:
		t.origin = on
		t.moveTo(0, 0)
	case 47, 1047:
		if mode == 1047 && !on && t.modes.AltScreen {
			t.eraseRows(0, t.rows)
		}
		t.useAltScreen(on)
	case 1048, 1049:
		if on {
			t.saveCursor()
		}
		if mode == 1049 {
			if t.useAltScreen(on); on {
				t.eraseRows(0, t.rows)
			}
		}
		if !on {
			t.restoreCursor()
		}
	case 2026:
		t.frameDone = t.modes.Sync && !on
		t.modes.Sync = on
	default:
		if flag, inverted := t.modeFlag(mode); flag != nil {
			*flag = on != inverted
		} else if mouse := mouseMode(mode); mouse != MouseOff {
			if t.modes.Mouse = MouseOff; on {
				t.modes.Mouse = mouse
			}
		}
	}
}

func (s *screen) keyboardFlags() int {
	if len(s.keyboard) == 0 {
		return 0
	}
	return int(s.keyboard[len(s.keyboard)-1] & keyboardFlagsMask)
}

func (s *screen) pushKeyboard(flags int) {
	if len(s.keyboard) == maxKeyboardStack {
		s.keyboard = slices.Delete(s.keyboard, 0, 1)
	}
	s.keyboard = append(s.keyboard, byte(flags))
}

func (s *screen) popKeyboard(n int) { s.keyboard = s.keyboard[:max(len(s.keyboard)-n, 0)] }

// setKeyboard replaces the flags in force (how is 1), adds to them (2) or takes from them (3).
func (s *screen) setKeyboard(flags, how int) {
	switch how {
	case 2:
		flags |= s.keyboardFlags()
	case 3:
		flags = s.keyboardFlags() &^ flags
	}
	s.popKeyboard(1)
	s.pushKeyboard(flags)
}
