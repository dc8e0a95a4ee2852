package vt

// escape runs a sequence that is ESC, perhaps an intermediate, and a final byte.
func (t *Terminal) escape(intermediate, final byte) {
	switch intermediate {
	case 0:
		t.plainEscape(final)
	case '(', ')':
		t.graphics[intermediate-'('] = final == '0'
	case '#':
		if final == '8' {
			t.alignmentTest()
		}
	}
}

func (t *Terminal) plainEscape(final byte) {
	switch final {
	case '[':
		t.parser.begin(inCSI)
	case ']', 'P', 'X', '^', '_', 'k': // k is screen's title, which shells send inside it
		t.parser.begin(inString)
		t.parser.prefix, t.parser.text = final, t.parser.text[:0]
	case '7':
		t.saveCursor()
	case '8':
		t.restoreCursor()
	case '=', '>':
		t.modes.AppKeypad = final == '='
	case 'D': // IND
		t.lineFeed()
	case 'E': // NEL
		t.x = 0
		t.lineFeed()
	case 'H': // HTS
		t.tabs[min(t.x, t.cols-1)] = true
	case 'M': // RI
		t.reverseLineFeed()
	case 'Z': // DECID
		t.reply(primaryAttributes)
	case 'c':
		t.reset()
	}
}

// csi runs the control sequence that the parser holds.
func (t *Terminal) csi(final byte) {
	s := &t.parser
	if s.prefix|s.intermediate != 0 {
		t.extendedCSI(final)
		return
	}
	if final == 'm' {
		t.selectGraphics()
		return
	}
	n := s.param(0, 1)
	switch final {
	case 'A': // CUU
		t.moveBy(0, -n)
	case 'B', 'e': // CUD, VPR
		t.moveBy(0, n)
	case 'C', 'a': // CUF, HPR
		t.moveBy(n, 0)
	case 'D': // CUB
		t.moveBy(-n, 0)
	case 'E': // CNL
		t.moveBy(-t.cols, n)
	case 'F': // CPL
		t.moveBy(-t.cols, -n)
	case 'G', '`': // CHA, HPA
		t.x = min(n, t.cols) - 1
	case 'H', 'f': // CUP, HVP
		t.moveTo(s.param(1, 1)-1, n-1)
	case 'd': // VPA
		t.moveTo(t.x, n-1)
	case 'I': // CHT
		t.tabForward(n)
	case 'Z': // CBT
		t.tabBack(n)
	case 'J':
		t.eraseInDisplay(s.param(0, 0))
	case 'K':
		t.eraseInLine(s.param(0, 0))
	case 'X': // ECH
		t.eraseColumns(t.x, t.x+n)
	case '@': // ICH
		t.insertChars(n)
	case 'P': // DCH
		t.deleteChars(n)
	case 'L': // IL
		if t.y >= t.top && t.y <= t.bottom {
			t.insertRows(t.y, n)
			t.x = 0
		}
	case 'M': // DL
		if t.y >= t.top && t.y <= t.bottom {
			t.deleteRows(t.y, n)
			t.x = 0
		}
	case 'S': // SU
		t.scrollUp(n)
	case 'T': // SD
		t.insertRows(t.top, n)
	case 'b':
		t.repeat(n)
	case 'g': // TBC
		switch s.param(0, 0) {
		case 0:
			t.tabs[min(t.x, t.cols-1)] = false
		case 3:
			clear(t.tabs)
		}
	case 'h', 'l': // SM, RM
		for _, mode := range s.params[:s.last+1] {
			if flag := t.ansiMode(int(mode)); flag != nil {
				*flag = final == 'h'
			}
		}
	case 'r':
		t.setRegion(n, s.param(1, t.rows))
	case 's':
		t.saveCursor()
	case 'u':
		t.restoreCursor()
	case 'c': // DA1
		if s.param(0, 0) == 0 {
			t.reply(primaryAttributes)
		}
	case 'n':
		t.reportStatus(n, "")
	case 't':
		t.windowOperation(n, s.param(1, 0))
	}
}

// extendedCSI runs a control sequence that has a prefix or an intermediate.
func (t *Terminal) extendedCSI(final byte) {
	s := &t.parser
	n := s.param(0, 0)
	switch [3]byte{s.prefix, s.intermediate, final} {
	case [3]byte{'?', 0, 'h'}, [3]byte{'?', 0, 'l'}: // DECSET, DECRST
		for _, mode := range s.params[:s.last+1] {
			t.setPrivateMode(int(mode), final == 'h')
		}
	case [3]byte{'?', 0, 'J'}: // DECSED; no cell is protected
		t.eraseInDisplay(n)
	case [3]byte{'?', 0, 'K'}: // DECSEL
		t.eraseInLine(n)
	case [3]byte{0, ' ', 'q'}: // DECSCUSR
		if n <= maxShape {
			t.shape = n
		}
	case [3]byte{0, '!', 'p'}:
		t.softReset()
	case [3]byte{'>', 0, 'm'}: // XTMODKEYS
		if n == 4 || n == 0 && s.last == 0 { // with no parameters, it resets every resource
			t.modes.ModifyOtherKeys = min(s.param(1, 0), maxModifyOtherKeys)
		}
	case [3]byte{'>', 0, 'n'}:
		if n == 4 {
			t.modes.ModifyOtherKeys = 0
		}
	case [3]byte{'>', 0, 'u'}:
		t.screen.pushKeyboard(n)
	case [3]byte{'<', 0, 'u'}:
		t.screen.popKeyboard(max(n, 1))
	case [3]byte{'=', 0, 'u'}:
		t.screen.setKeyboard(n, s.param(1, 1))
	case [3]byte{'?', 0, 'u'}:
		t.ask(hostQuery{kind: askKeyboard, value: byte(t.screen.keyboardFlags())})
	case [3]byte{'>', 0, 'c'}: // DA2
		t.reply(secondaryAttributes)
	case [3]byte{'>', 0, 'q'}: // XTVERSION
		t.replyf("\x1bP>|%s\x1b\\", Sanitize(t.options.Name))
	case [3]byte{'?', 0, 'n'}:
		t.reportStatus(n, "?")
	case [3]byte{'?', '$', 'p'}: // DECRQM
		t.replyf("\x1b[?%d;%d$y", n, modeReport(t.privateMode(n)))
	case [3]byte{0, '$', 'p'}:
		flag := t.ansiMode(n)
		t.replyf("\x1b[%d;%d$y", n, modeReport(flag != nil && *flag, flag != nil))
	}
}

// selectGraphics is SGR.
func (t *Terminal) selectGraphics() {
	s, pen := &t.parser, &t.pen
	params := s.params[:s.last+1]
	for i := 0; i < len(params); i++ {
		code, subs := params[i], 0
		for s.colons>>(i+subs+1)&1 != 0 {
			subs++
		}
		switch code {
		case 38, 48, 58:
			var color Color
			if subs > 0 {
				color, _ = extendedColor(params[i+1:i+1+subs], subs > 4)
			} else {
				color, subs = extendedColor(params[i+1:], false)
			}
			switch {
			case color == DefaultColor:
			case code == 38:
				pen.setFg(color)
			case code == 48:
				pen.setBg(color)
			default:
				pen.setUnderlineColor(color)
			}
		case 4:
			if subs == 0 {
				pen.changeAttrs(UnderlineMask, Underline)
			} else if kind := Attrs(params[i+1]) << underlineShift; kind <= DashedUnderline {
				pen.changeAttrs(UnderlineMask, kind)
			}
		default:
			pen.applySGR(code)
		}
		i += subs
	}
}

// extendedColor reads what follows SGR 38, 48 or 58, and returns how many
// parameters that is. The colour is DefaultColor if they are not valid.
func extendedColor(p []uint16, hasColorSpace bool) (Color, int) {
	switch {
	case len(p) >= 4 && p[0] == 2:
		if hasColorSpace {
			p = p[1:]
		}
		if p[1]|p[2]|p[3] > 255 {
			return DefaultColor, 4
		}
		return RGB(uint8(p[1]), uint8(p[2]), uint8(p[3])), 4
	case len(p) >= 2 && p[0] == 5:
		if p[1] > 255 {
			return DefaultColor, 2
		}
		return Indexed(uint8(p[1])), 2
	}
	return DefaultColor, len(p)
}

// attrChanges holds the attributes that an SGR parameter clears and sets.
var attrChanges = [...]struct{ off, on Attrs }{
	1: {on: Bold}, 2: {on: Dim}, 3: {on: Italic}, 5: {on: Blink}, 6: {on: Blink},
	7: {on: Reverse}, 8: {on: Hidden}, 9: {on: Strike}, 21: {UnderlineMask, DoubleUnderline},
	22: {off: Bold | Dim}, 23: {off: Italic}, 24: {off: UnderlineMask}, 25: {off: Blink},
	27: {off: Reverse}, 28: {off: Hidden}, 29: {off: Strike}, 53: {on: Overline}, 55: {off: Overline},
}

// applySGR applies a parameter that stands alone.
func (c *Cell) applySGR(code uint16) {
	switch {
	case code == 0:
		*c = Cell{a: c.a >> linkShift << linkShift}
	case code == 39:
		c.setFg(DefaultColor)
	case code == 49:
		c.setBg(DefaultColor)
	case code == 59:
		c.setUnderlineColor(DefaultColor)
	case code >= 30 && code <= 37:
		c.setFg(Indexed(uint8(code - 30)))
	case code >= 40 && code <= 47:
		c.setBg(Indexed(uint8(code - 40)))
	case code >= 90 && code <= 97:
		c.setFg(Indexed(uint8(code - 90 + 8)))
	case code >= 100 && code <= 107:
		c.setBg(Indexed(uint8(code - 100 + 8)))
	case int(code) < len(attrChanges):
		c.changeAttrs(attrChanges[code].off, attrChanges[code].on)
	}
}
