package keys

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func describe(t Token) string {
	switch t.Kind {
	case KindKey:
		if t.Key.Code == 0 {
			return fmt.Sprintf("unknown %q", t.Raw)
		}
		return t.Key.String()
	case KindPasteData:
		return "data " + string(t.Raw)
	case KindFocus:
		return fmt.Sprint("focus ", t.Focused)
	}
	return [...]string{KindPasteStart: "start", KindPasteEnd: "end", KindMouse: "mouse", KindReply: "reply"}[t.Kind]
}

// split feeds the reads, marks what Feed let go by itself with "|", and flushes.
func split(reads ...string) string {
	var s Splitter
	var got []string
	emit := func(t Token) {
		if n := len(got) - 1; t.Kind == KindPasteData && strings.HasPrefix(got[n], "data ") {
			got[n] += string(t.Raw)
			return
		}
		got = append(got, describe(t))
	}
	for _, read := range reads {
		s.Feed([]byte(read), emit)
	}
	if s.Pending() {
		got = append(got, "|")
		s.Flush(emit)
	}
	return strings.Join(got, ", ")
}

func only(t *testing.T, input string) Token {
	t.Helper()
	var s Splitter
	var got []Token
	s.Feed([]byte(input), func(t Token) { got = append(got, t) })
	if len(got) != 1 || s.Pending() {
		t.Fatalf("%q is not one token: %s", input, split(input))
	}
	return got[0]
}

func TestAnAwaitedReplyMayComeByteByByte(t *testing.T) {
	s := Splitter{Awaiting: true}
	var got []string
	for _, b := range []byte("\x1b]11;rgb:00/00/00\x1b\\\x1b\x1b[?62c") {
		s.Feed([]byte{b}, func(t Token) { got = append(got, describe(t)) })
	}
	if want := []string{"reply", "Esc", "reply"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var splits = [][2]string{
	{"aP中\r\t\x7f\b\x00\x1c", `a, P, 中, Enter, Tab, Backspace, Ctrl+H, Ctrl+Space, Ctrl+\`},
	{"\x1bb\x1b\r\x1bé", "Alt+B, Alt+Enter, Alt+É"},
	{"\x1b[A\x1bOB\x1b[1;5C\x1b[5~\x1b[Z\x1bOP\x1b[24;2~\x1b[[B", "Up, Down, Ctrl+Right, PgUp, Shift+Tab, F1, Shift+F12, F2"},
	{"\x1bOM\x1bOq\x1b[57414u\x1b[57400;129u", "Enter, 1, Enter, 1"},
	{"\x1b[13;2u\x1b[27;2;13~\x1b[27u", "Shift+Enter, Shift+Enter, Esc"},
	{"\x1b[I\x1b[O", "focus true, focus false"},
	{"\x1b[<0;1;1M\x1b[M \xff\xff", "mouse, mouse"},
	{"\x1b[200~\x1b[201~", "start, end"},
	{"\x1b[200~a\x1c\x1b\x1b[201\x1b[200~\n\x1b[201~x", "start, data a\x1c\x1b\x1b[201\x1b[200~\n, end, x"},
	{"\x1b]11;rgb:00/00/00\a\x1b]4;1;rgb:ff/00/00\x1b\\\x1bP>|term ✳\x1b\\\x1bP1$r0m\x1b\\", "reply, reply, reply, reply"},
	{"\x1b[?62;4c\x1b[?1u\x1b[?2026;2$y\x1b[6;20;10t\x1b[?997;1n", "reply, reply, reply, reply, reply"},
	{"\x1b]a\x1bPa\x1bOz", "Alt+], a, Alt+Shift+P, a, Alt+Shift+O, z"},
	{"\x1b]1;\r", "Alt+], 1, ;, Enter"},
	{"\x1b[99X\xff", `unknown "\x1b[99X", unknown "\xff"`},
	{"\x1b[1;\x1c", `unknown "\x1b[1;", Ctrl+\`},
	{"\x1b]", "|, Alt+]"},
	{"\x1bP", "|, Alt+Shift+P"},
	{"\x1b[", "|, Alt+["},
	{"\x1b[1;", `|, unknown "\x1b[1;"`},
	{"\xe4", `|, unknown "\xe4"`},
}

func TestSplitsTheSameWhereverAReadEnds(t *testing.T) {
	for _, c := range splits {
		input, want := c[0], c[1]
		for cut := range len(input) {
			head := input[:cut]
			if strings.HasSuffix(head, "\x1b") && !strings.Contains(head, "[200~") {
				continue // That is the Esc key.
			}
			if got := split(head, input[cut:]); got != want {
				t.Errorf("%q cut at %d: got %q, want %q", input, cut, got, want)
			}
		}
	}
}

func TestEscIsHeldOnlyInABurst(t *testing.T) {
	full := strings.Repeat("x", 1021)
	for _, c := range []struct {
		reads []string
		end   string
	}{
		{[]string{"\x1b"}, "Esc"},
		{[]string{"a\x1b\x1b"}, "a, Esc, Esc"},
		{[]string{"\x1b[<35;1;1M", "\x1b"}, "mouse, Esc"},
		{[]string{"\x1b[<35;1;1M\x1b", "[<35;2;1M"}, "mouse, mouse"},
		{[]string{full + "\x1b", "[200~"}, "x, start"},
		{[]string{full + "\x1b"}, "x, |, Esc"},
		{[]string{"\x1b[200~a\x1b[2"}, "start, data a"},
	} {
		if got := split(c.reads...); !strings.HasSuffix(got, c.end) {
			t.Errorf("got %q, want it to end in %q", got, c.end)
		}
	}
}

func TestEndlessSequenceIsLetGo(t *testing.T) {
	for _, opening := range []string{"\x1b[", "\x1b]11;"} {
		got := split(opening, strings.Repeat("1", 2*maxSequence), "\x1c")
		if !strings.HasSuffix(got, `1, Ctrl+\`) {
			t.Errorf("%q swallowed the prefix", opening)
		}
	}
}

func checkLossless(t *testing.T, input []byte, readSize func() int) {
	var s Splitter
	var got []byte
	emit := func(tok Token) {
		if len(tok.Raw) == 0 {
			t.Fatalf("empty token in %q", input)
		}
		_, _, _ = tok.Key.String(), tok.Key.Text(), tok.Key.Event()
		got = append(got, tok.Raw...)
	}
	input = slices.Concat(input, []byte(pasteEnd))
	for rest := input; len(rest) > 0; {
		n := min(readSize(), len(rest))
		s.Feed(rest[:n], emit)
		if rest = rest[n:]; n%5 == 0 || len(rest) == 0 {
			s.Flush(emit)
		}
	}
	if !bytes.Equal(got, input) {
		t.Fatalf("got %q from %q", got, input)
	}
}

func TestNoByteIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var input []byte
		for range 8 {
			piece := splits[random.IntN(len(splits))][0]
			from := random.IntN(len(piece))
			input = append(input, piece[from:from+1+random.IntN(len(piece)-from)]...)
		}
		checkLossless(t, input, func() int { return 1 + random.IntN(12) })
	}
}

func FuzzSplitter(f *testing.F) {
	for _, c := range splits {
		f.Add([]byte(c[0]), uint8(3))
	}
	f.Fuzz(func(t *testing.T, input []byte, size uint8) {
		checkLossless(t, input, func() int { return 1 + int(size) })
	})
}

func TestFeedDoesNotAllocate(t *testing.T) {
	var s Splitter
	input := []byte("\x1b[97;;97u\x1b[112:80;2;80u")
	for _, c := range splits {
		input = append(input, c[0]...)
	}
	if n := testing.AllocsPerRun(10, func() { s.Feed(input, func(Token) {}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkKey(b *testing.B) {
	var s Splitter
	input := []byte("a")
	for b.Loop() {
		s.Feed(input, func(Token) {})
	}
}

func BenchmarkPaste(b *testing.B) {
	var s Splitter
	input := []byte("\x1b[200~" + strings.Repeat("some text\n", 400) + pasteEnd)
	b.SetBytes(int64(len(input)))
	for b.Loop() {
		s.Feed(input, func(Token) {})
	}
}

func TestAPasteIsOneHoweverItsStartMarkerIsCut(t *testing.T) {
	for cut := 1; cut < len(pasteStart); cut++ {
		var s Splitter
		var got []string
		emit := func(t Token) { got = append(got, describe(t)) }
		if s.Feed([]byte(pasteStart[:cut]), emit); !s.Unfinished() {
			s.Flush(emit) // it may be Esc or Alt+[, which cannot wait long
		}
		s.Feed([]byte(pasteStart[cut:]+"text"+pasteEnd), emit)
		if want := []string{"start", "data text", "end"}; len(got) > 4 || !slices.Equal(got[max(len(got)-3, 0):], want) {
			t.Errorf("cut after %d bytes: %q", cut, got)
		}
	}
}
