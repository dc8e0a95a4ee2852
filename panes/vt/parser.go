package vt

import "unicode/utf8"

// The parser follows Paul Williams's state machine for DEC terminals, with
// these departures. Input is UTF-8, so no byte above 0x7f is a control. Colons
// separate sub-parameters. BEL ends an OSC. Inside a string a doubled ESC is
// data, which is how tmux wraps sequences for the terminal outside it.
// Each state is a function that takes as many bytes as it can.
type parserState uint8

const (
	ground parserState = iota
	inRune
	inEscape
	inCSI
	inString
	inStringEscape
)

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f

	maxParams = 32
	maxParam  = 1<<16 - 1
)

type parser struct {
	state        parserState
	malformed    bool // the sequence is read to its end and ignored
	begun        bool // the CSI has had a byte, so a prefix can no longer come
	prefix       byte // < = > or ? in a CSI; in a string, the byte that opened it
	intermediate byte
	last         int    // the index of the parameter being read
	colons       uint32 // bit i: parameter i follows a colon
	params       [maxParams]uint16
	text         []byte // the start of a rune, or the body of a string
}

func (s *parser) begin(state parserState) {
	s.state, s.malformed, s.begun, s.prefix, s.intermediate = state, false, false, 0, 0
	s.last, s.colons, s.params[0] = 0, 0, 0
}

// param returns parameter i, or fallback if that is missing or 0.
func (s *parser) param(i, fallback int) int {
	if i > s.last || s.params[i] == 0 {
		return fallback
	}
	return int(s.params[i])
}

func (s *parser) addIntermediate(b byte) {
	s.malformed = s.malformed || s.intermediate != 0
	s.intermediate = b
}

// parse reads p up to its end or the end of a synchronized frame.
func (t *Terminal) parse(p []byte) int {
	i := 0
	for i < len(p) && !t.frameDone {
		if t.parser.state != ground {
			i += t.resume(p[i:])
			continue
		}
		switch b := p[i]; {
		case b >= ' ':
			i += t.printText(p[i:])
		case b == esc && i+1 < len(p) && p[i+1] == '[':
			t.parser.begin(inCSI)
			i += 2 + t.readCSI(p[i+2:])
		case b == '\r':
			t.x = 0
			i++
		default:
			t.control(b)
			i++
		}
	}
	return i
}

// resume goes on with a sequence. If it takes no byte it has changed the state.
func (t *Terminal) resume(p []byte) int {
	switch t.parser.state {
	case inRune:
		return t.readRune(p[0])
	case inEscape:
		return t.readEscape(p[0])
	case inCSI:
		return t.readCSI(p)
	case inString:
		return t.readString(p)
	default:
		return t.readStringEscape(p[0])
	}
}

// control runs a C0 control, which may come in the middle of a sequence.
func (t *Terminal) control(b byte) {
	switch b {
	case '\n', '\v', '\f':
		if t.lineFeed(); t.newline {
			t.x = 0
		}
	case '\r':
		t.x = 0
	case '\b':
		t.moveBy(-1, 0)
	case '\t':
		t.tabForward(1)
	case bel:
		t.events.add(Event{Kind: Bell})
	case 0x0e:
		t.shift = 1
	case 0x0f:
		t.shift = 0
	case can, sub:
		t.parser.state = ground
	case esc:
		t.parser.begin(inEscape)
	}
}

// readRune adds to a rune that an earlier write began.
func (t *Terminal) readRune(b byte) int {
	s := &t.parser
	if s.text = append(s.text, b); !utf8.FullRune(s.text) {
		return 1
	}
	s.state = ground
	if r, size := utf8.DecodeRune(s.text); size == len(s.text) {
		t.printRune(r)
		return 1
	}
	for range len(s.text) - 1 {
		t.printRune(utf8.RuneError)
	}
	return 0
}

func (t *Terminal) readEscape(b byte) int {
	s := &t.parser
	switch {
	case b < ' ':
		t.control(b)
	case b < '0':
		s.addIntermediate(b)
	case b == del:
	case b > del:
		s.state = ground
		return 0
	default:
		if s.state = ground; !s.malformed {
			t.escape(s.intermediate, b)
		}
	}
	return 1
}

func (t *Terminal) readCSI(p []byte) int {
	s := &t.parser
	last, value := s.last, uint32(s.params[s.last])
	for i, b := range p {
		if digit := b - '0'; digit <= 9 {
			value = min(value*10+uint32(digit), maxParam)
			continue
		}
		s.params[last%maxParams] = uint16(value)
		switch {
		case b == ';' || b == ':':
			if last == maxParams-1 {
				s.malformed = true
				continue
			}
			if last, value = last+1, 0; b == ':' {
				s.colons |= 1 << last
			}
		case b >= '@' && b < del:
			if s.state, s.last = ground, last; !s.malformed {
				t.csi(b)
			}
			return i + 1
		case b >= '<' && b <= '?':
			s.malformed = s.malformed || s.begun || i > 0
			s.prefix = b
		case b < ' ':
			if t.control(b); s.state != inCSI {
				return i + 1
			}
		case b < '0':
			s.addIntermediate(b)
		}
	}
	s.last, s.params[last], s.begun = last, uint16(value), s.begun || len(p) > 0
	return len(p)
}

// readString collects the body of an OSC, DCS, APC, PM or SOS.
func (t *Terminal) readString(p []byte) int {
	s := &t.parser
	n := 0
	for n < len(p) && p[n] >= ' ' {
		n++
	}
	if !s.malformed {
		s.text = append(s.text, p[:min(n, maxClipboardString+1)]...)
		s.malformed = len(s.text) > stringLimit(s.prefix, s.text)
	}
	if n == len(p) {
		return n
	}
	switch b := p[n]; {
	case b == esc:
		s.state = inStringEscape
	case b == bel && s.prefix == ']':
		t.endString("\a")
	case b == can || b == sub:
		s.malformed = true
		t.endString("")
	}
	return n + 1
}

func (t *Terminal) readStringEscape(b byte) int {
	s := &t.parser
	if b == esc && s.prefix == 'P' {
		s.state = inString
		return 1
	}
	s.malformed = s.malformed || b != '\\'
	t.endString(stringTerminator)
	s.begin(inEscape)
	return 0
}

func (t *Terminal) endString(terminator string) {
	s := &t.parser
	switch s.state = ground; {
	case s.malformed:
	case s.prefix == ']':
		t.osc(s.text, terminator)
	case s.prefix == 'P':
		t.dcs(s.text)
	}
	if cap(s.text) > maxString/8 {
		s.text = nil
	}
}
