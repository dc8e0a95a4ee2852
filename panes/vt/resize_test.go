package vt

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, input string
		cols, rows  int
		want        string // after * is printed
	}{
		{"narrower", "abcde\r\nf", 3, 3, "abc+de|f*|"},
		{"wider", "abcdefg\r\nh", 9, 3, "abcdefg|h*||"},
		{"shorter", "1\r\n2\r\n3", 5, 1, "1|2|3*|"},
		{"cursor inside a line", "abcdefg\x1b[2D", 9, 3, "abcde*g|||"},
		{"cursor waits to wrap", "abcde", 9, 3, "abcde*|||"},
		{"and still does", "abcde", 5, 2, "abcde+*|"},
		{"wide characters stay whole", "a漢字", 4, 3, "a漢+字*||"},
		{"the gap before a wide goes", "abcd漢", 9, 3, "abcd漢*|||"},
		{"a cleared screen stays clear", "1\r\n2\r\n3\r\n4\x1b[H\x1b[2J", 9, 4, "1|*||||"},
		{"a full screen stays full", "1\r\n2\r\n3\r\n4", 5, 4, "1|2|3|4*|"},
		{"the alternate screen is cut", "\x1b[?1049habcde\r\nfghij\r\nk", 3, 2, "fgh|k*|"},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := fed(5, 3, c.input)
			term.Resize(c.cols, c.rows)
			feed(term, "*")
			equal(t, "text", allText(term), c.want)
			checkInvariants(t, term)
		})
	}
}

func TestMainScreenReflowsBehindTheAlternate(t *testing.T) {
	term := fed(5, 3, "abcdefg\x1b[?1049h\x1b[H")
	term.Resize(9, 3)
	feed(term, "\x1b[?1049l*")
	equal(t, "text", allText(term), "abcdefg*|||")
}

func TestNoSizeLosesAnything(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		term, untouched := New(30, 8, Options{Scrollback: 2000}), New(30, 8, Options{Scrollback: 2000})
		for range 8 {
			var output []byte
			for range rng.IntN(150) {
				output = append(output, pick(rng, "word", "a b", "漢字", "e\u0301", "👍🏽", "\x1b[31m", "\x1b[m", "\r\n")...)
			}
			output = append(output, "\r\n"...)
			feed(term, output)
			feed(untouched, output)
			for range 3 {
				term.Resize(pick(rng, 1, 2, 3, 7, 29, 100), pick(rng, 1, 2, 20))
				checkInvariants(t, term)
			}
			term.Resize(30+rng.IntN(9), 8)
			equal(t, fmt.Sprint("seed ", seed), string(term.Dump()), string(untouched.Dump()))
		}
	}
}

func TestFullScrollbackSurvivesOneByOne(t *testing.T) {
	term := New(40, 10, testOptions)
	for i := range 500 {
		fmt.Fprintf(term, "\x1b[3%dmline %d 漢字\r\n", i%8, i)
	}
	want, cursor, scrolled := allText(term), term.Cursor(), term.Scrolled()
	term.Resize(1, 1)
	term.Resize(40, 10)
	equal(t, "text", allText(term), want)
	equal(t, "cursor", term.Cursor(), cursor)
	equal(t, "Scrolled", term.Scrolled(), scrolled)
}
