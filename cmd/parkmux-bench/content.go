package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/parkmux/parkmux/cmd/rig/outer"
)

// content is what a stand-in plays: frames with NUL between them, then endMark.
type content struct {
	data []byte
	// lastScreen is what a terminal of the pane's size shows afterwards.
	lastScreen []string
}

// content returns the named content, which write makes on first use.
func (t *trial) content(name string, pane size, write func(*writer)) *content {
	if c := t.contents[name]; c != nil {
		return c
	}
	w := newWriter(t.seed, pane)
	write(w)
	fmt.Fprintf(w, "\x1b[m\x1b[%d;1H\x1b[K%s", pane.Rows, endMark)
	screen := outer.Render(outer.Options{Cols: pane.Cols, Rows: pane.Rows}, append([]byte(readyMark), w.Bytes()...))
	c := &content{w.Bytes(), screen.Lines()}
	if t.err == nil {
		t.contents[name] = c
	}
	return c
}

// writer composes seeded terminal output.
type writer struct {
	bytes.Buffer
	random     *rand.Rand
	pane       size
	vocabulary []string
}

func newWriter(seed uint64, pane size) *writer {
	w := &writer{random: rand.New(rand.NewPCG(seed, 0)), pane: pane}
	const letters, punctuation = "eeettaaooiinnsshhrrdlcumwfgypbvk", ".,:(){}=/_0129"
	for range 4096 {
		word := make([]byte, 1+w.random.IntN(9))
		for i := range word {
			word[i] = letters[w.random.IntN(len(letters))]
		}
		if w.random.IntN(4) == 0 {
			word = append(word, punctuation[w.random.IntN(len(punctuation))])
		}
		w.vocabulary = append(w.vocabulary, string(word))
	}
	return w
}

func (w *writer) between(low, high int) int { return low + w.random.IntN(high-low+1) }

func (w *writer) pick(choices ...string) string { return choices[w.random.IntN(len(choices))] }

// text returns words that fill exactly width columns.
func (w *writer) text(width int) string {
	var text strings.Builder
	for text.Len() < width {
		text.WriteString(w.pick(w.vocabulary...) + " ")
	}
	return text.String()[:width]
}

// highlighted writes width columns of words in changing colours.
func (w *writer) highlighted(width int) {
	for width > 0 {
		span := min(width, w.between(4, 24))
		colour := w.pick("39", "36", "1;33", "22;38;5;141", "38;5;245", "38;2;249;38;114", "38;2;166;226;46")
		fmt.Fprintf(w, "\x1b[%sm%s", colour, w.text(span))
		width -= span
	}
}

// asciiLine writes a line of a log. Some are long enough to wrap.
func (w *writer) asciiLine() {
	w.WriteString(w.text(w.between(0, w.pane.Cols*5/4)) + "\r\n")
}

func (w *writer) diffLine() {
	side := w.pick("49m ", "49m ", "48;2;2;40;0m+", "48;2;61;1;0m-")
	fmt.Fprintf(w, "\x1b[2m%5d\x1b[22m \x1b[%s", w.between(1, 9999), side)
	w.highlighted(w.between(10, w.pane.Cols-10))
	w.WriteString("\x1b[m\r\n")
}

// wideLine keeps to characters on whose width all contenders agree.
func (w *writer) wideLine() {
	for range w.between(5, w.pane.Cols/2-1) {
		switch roll := w.random.IntN(20); {
		case roll < 12:
			w.WriteRune(rune(w.between('一', '龥')))
		case roll < 15:
			w.WriteRune(rune(w.between('あ', 'ん')))
		case roll < 16:
			w.WriteRune(rune(w.between('가', '힣')))
		case roll < 18:
			w.WriteRune(rune(w.between('😀', '🙏')))
		default:
			w.WriteString(w.text(2))
		}
	}
	w.WriteString("\r\n")
}

// repaint rewrites the bottom rows of the pane in place.
func (w *writer) repaint(rows int) {
	for y := w.pane.Rows - rows + 1; y <= w.pane.Rows; y++ {
		fmt.Fprintf(w, "\x1b[%d;1H", y)
		w.highlighted(w.between(w.pane.Cols/2, w.pane.Cols-1))
		w.WriteString("\x1b[m\x1b[K")
	}
}

// history writes lines that do not wrap, of half the pane's width on average.
func (w *writer) history(lines int) {
	for range lines {
		w.WriteString(w.text(w.between(10, w.pane.Cols-10)) + "\r\n")
	}
}
