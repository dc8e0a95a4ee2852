package vt

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var testOptions = Options{Scrollback: 100, Name: "test 1.0", Echo: []string{"7501;?"}}

func feed[T string | []byte](t *Terminal, output T) { _, _ = t.Write([]byte(output)) }

func fed(cols, rows int, input string) *Terminal {
	t := New(cols, rows, testOptions)
	feed(t, input)
	return t
}

// allText returns the scrollback and the screen, with | after a row and + after a wrapped one.
func allText(t *Terminal) string {
	var text strings.Builder
	for y := -t.History(); y < t.rows; y++ {
		text.WriteString(t.Text(y) + map[bool]string{false: "|", true: "+"}[t.Wrapped(y)])
	}
	return text.String()
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// checkInvariants fails if the terminal is in a state that the code assumes it never is.
func checkInvariants(t testing.TB, term *Terminal) {
	t.Helper()
	if term.x < 0 || term.x > term.cols || term.y < 0 || term.y >= term.rows {
		t.Fatalf("cursor %v is outside %d×%d", term.position, term.cols, term.rows)
	}
	for y := -term.History(); y < term.rows; y++ {
		text, wrapped := term.Text(y), term.Wrapped(y)
		r := term.row(y)
		if len(r.cells) > max(term.cols, 2) {
			t.Fatalf("row %d has %d cells in %d columns", y, len(r.cells), term.cols)
		}
		for x, c := range r.cells {
			if c.isTail() != (x > 0 && r.cells[x-1].Width() == 2) || c.Width() == 2 && x == len(r.cells)-1 {
				t.Fatalf("row %d has half a wide character at %d", y, x)
			}
		}
		fromCells := string(r.appendText(nil, r.cells...))
		if !isPlain([]byte(text)) || wrapped != r.wrapped || strings.TrimRight(fromCells, " ") != strings.TrimRight(text, " ") {
			t.Fatalf("row %d reads %q, wrapped %v; its cells %q, wrapped %v", y, text, wrapped, fromCells, r.wrapped)
		}
	}
}

func pick[T any](rng *rand.Rand, items ...T) T { return items[rng.IntN(len(items))] }

// randomOutput mixes all that a terminal knows with things that are cut short or invalid.
func randomOutput(rng *rand.Rand, pieces int) []byte {
	var out []byte
	for range pieces {
		n := pick(rng, 0, 1, 1, 2, 3, 5, 8, 13, 70000)
		switch rng.IntN(12) {
		case 0, 1, 2:
			out = append(out, pick(rng, "a", "lqk", " ", "hello, wide world ", "é", "漢字", "한", "✳", "─")...)
		case 3:
			out = append(out, pick(rng, "\u0301", "\u200d", "\ufe0f", "👩", "🏽", "🇹", "❤", "1", "👩\u200d💻", "❤\u200d")...)
		case 4:
			out = append(out, pick(rng, "\r\n", "\r\n", "\n", "\r", "\b", "\t", "\a", "\x0e", "\x0f", "\x18", "\x7f")...)
		case 5, 6:
			out = fmt.Appendf(out, "\x1b[%d%c", n, pick(rng, []byte("ABCDEFGIJKLMPSTXZ@bdgnsu")...))
		case 7:
			out = fmt.Appendf(out, "\x1b[%d;%d%c", n, rng.IntN(12), pick(rng, 'H', 'H', 'r'))
		case 8:
			out = fmt.Appendf(out, "\x1b[%sm", pick(rng, "", "1;31", "4:3", "44", "38;2;1;2;3", "58:5:9", "7", "22;49"))
		case 9:
			out = fmt.Appendf(out, "\x1b[%s%c", pick(rng, "4", "?6", "?7", "?25", "?47", "?1049", "?2026", "?1002"), pick(rng, 'h', 'l'))
		case 10:
			out = append(out, pick(rng, "\x1b7", "\x1b8", "\x1bM", "\x1bH", "\x1b(0", "\x1b(B", "\x1b)0", "\x1b[>5u", "\x1b[?u",
				"\x1b]8;;http://a\a", "\x1b]8;;http://b\x1b\\", "\x1b]8;;\a", "\x1b]0;✳ x\a", "\x1b[22t", "\x1b[23t",
				"\x1b]11;?\a", "\x1b]7501;?\a", "\x1bP$qm\x1b\\", "\x1bPtmux;\x1b\x1b]9;x\a\x1b\\", "\x1b]52;c;aGk=\a")...)
		default:
			out = append(out, pick(rng, "\x1b", "\x1b[", "\x1b[1;", "\x1b]", "\xe2\x9c", "\xf0\x9f\x91", "\x9c", "\xff", "\xc2\x9b", "?", ":")...)
		}
	}
	return out
}
