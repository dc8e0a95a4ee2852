package keys

import (
	"bytes"
	"strings"
)

// Kind says what a Token is.
type Kind uint8

const (
	// KindKey is a keystroke, or any sequence that is nothing else.
	KindKey Kind = iota
	KindPasteStart
	// KindPasteData is a piece of a paste, cut anywhere, even inside a character.
	KindPasteData
	KindPasteEnd
	KindMouse
	KindFocus
	// KindReply is the terminal's answer to a query, or a theme report.
	KindReply
)

// Token is one piece of input.
type Token struct {
	Kind Kind
	// Raw is the bytes as they came. It is valid only until emit returns.
	Raw     []byte
	Key     Key   // for KindKey
	Mouse   Mouse // for KindMouse
	Focused bool  // for KindFocus
}

const (
	esc        = 0x1b
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	// maxSequence bounds what is held back while waiting for a sequence's end.
	maxSequence = 4096
	// fullRead is more than anyone types between two reads, and less than the
	// input queue of any terminal driver, whose size is what cuts sequences.
	fullRead = 255
)

// Splitter cuts input into tokens whose Raw bytes, put together, are the input.
// The zero value is ready for use.
type Splitter struct {
	// Awaiting says that replies are on their way. A slow link cuts them anywhere.
	Awaiting bool

	held    [maxSequence]byte
	heldLen int
	pasting bool
	last    Kind
	// markerRest is what would make a paste's start marker of the bytes that Flush last let go.
	markerRest string
	// pressed names the button in X10 releases, which do not.
	pressed Button
}

// Feed takes the bytes of one read. An unfinished sequence or character at the
// end is held. A last ESC goes out at once as the Esc key, unless it ends a
// full read, follows a report or comes while Awaiting, where it more likely
// starts a cut sequence.
func (s *Splitter) Feed(p []byte, emit func(Token)) {
	if len(p) == 0 {
		return
	}
	full := len(p) >= fullRead
	s.last = KindKey
	if n := len(s.markerRest); n > 0 && bytes.HasPrefix(p, []byte(s.markerRest)) {
		s.pasting = true
		emit(Token{Kind: KindPasteStart, Raw: p[:n:n]})
		p = p[n:]
	}
	s.markerRest = ""
	for s.heldLen > 0 && len(p) > 0 {
		before := s.heldLen
		added := copy(s.held[before:], p)
		switch used := s.step(s.held[:before+added], false, emit); {
		case used == 0:
			s.heldLen, p = before+added, p[added:]
		case used < before:
			s.heldLen = copy(s.held[:], s.held[used:before])
		default:
			s.heldLen, p = 0, p[used-before:]
		}
	}
	for len(p) > 0 {
		used := s.step(p, false, emit)
		if used == 0 {
			s.heldLen = copy(s.held[:], p)
			break
		}
		p = p[used:]
	}
	if s.heldLen == 1 && s.held[0] == esc && !full && !s.Awaiting && s.last != KindMouse && s.last != KindReply {
		s.Flush(emit)
	}
}

// Pending reports whether bytes are held that Flush would let go. The start of
// a paste's end marker does not count: it waits for the rest however long.
func (s *Splitter) Pending() bool { return s.heldLen > 0 && !s.pasting }

// Unfinished reports whether what is pending can only be the start of a longer sequence, and no key.
func (s *Splitter) Unfinished() bool {
	return s.Pending() && s.heldLen > 2 && s.held[0] == esc && s.held[1] == '['
}

// Flush emits what is pending as keys. Call it when no more input has come for
// a while: ESC ] was then Alt+], and not the start of a reply.
func (s *Splitter) Flush(emit func(Token)) {
	if rest, cut := strings.CutPrefix(pasteStart, string(s.held[:s.heldLen])); cut && s.Pending() {
		s.markerRest = rest
	}
	for s.Pending() {
		used := s.step(s.held[:s.heldLen], true, emit)
		s.heldLen = copy(s.held[:], s.held[used:s.heldLen])
	}
}

// step emits the first token of p and returns its length, or 0 if more is needed.
func (s *Splitter) step(p []byte, final bool, emit func(Token)) int {
	var t Token
	var n int
	if s.pasting {
		t.Kind, n = scanPaste(p)
	} else {
		t, n = scan(p[:min(len(p), maxSequence)], final || len(p) >= maxSequence)
	}
	if n == 0 {
		return 0
	}
	switch t.Kind {
	case KindPasteStart, KindPasteEnd:
		s.pasting = t.Kind == KindPasteStart
	case KindMouse:
		if t.Mouse.Action == Press {
			s.pressed = t.Mouse.Button
		} else if t.Mouse.Action == Release && t.Mouse.Button == NoButton {
			t.Mouse.Button = s.pressed
		}
	}
	s.last = t.Kind
	t.Raw = p[:n:n]
	emit(t)
	return n
}

func scanPaste(p []byte) (Kind, int) {
	switch i := bytes.Index(p, []byte(pasteEnd)); {
	case i == 0:
		return KindPasteEnd, len(pasteEnd)
	case i > 0:
		return KindPasteData, i
	}
	for keep := min(len(p), len(pasteEnd)-1); keep > 0; keep-- {
		if string(p[len(p)-keep:]) == pasteEnd[:keep] {
			return KindPasteData, len(p) - keep
		}
	}
	return KindPasteData, len(p)
}
