package vt

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const floodSize = 1 << 20

// flood repeats add until there is enough.
func flood(add func(out []byte, rng *rand.Rand) []byte) []byte {
	rng := rand.New(rand.NewPCG(1, 1))
	var out []byte
	for len(out) < floodSize {
		out = add(out, rng)
	}
	return out
}

func words(rng *rand.Rand, n int) string {
	var text []byte
	for len(text) < n {
		text = append(text, pick(rng, "func ", "return ", "err ", "if ", "session", "(ctx) ", ":= ", "nil ", "{ ")...)
	}
	return string(text[:n])
}

func plainText() []byte {
	return flood(func(out []byte, rng *rand.Rand) []byte {
		return append(out, words(rng, 30+rng.IntN(85))+"\r\n"...)
	})
}

func coloredDiffs() []byte {
	return flood(func(out []byte, rng *rand.Rand) []byte {
		out = fmt.Appendf(out, "\x1b[48;2;%sm%4d ", pick(rng, "2;40;0", "61;1;0"), rng.IntN(999))
		for range 2 + rng.IntN(6) {
			out = fmt.Appendf(out, "\x1b[38;2;%d;%d;%dm%s", rng.IntN(256), rng.IntN(256), rng.IntN(256), words(rng, 3+rng.IntN(12)))
		}
		return append(out, "\x1b[0m\r\n"...)
	})
}

func cjkAndEmoji() []byte {
	return flood(func(out []byte, rng *rand.Rand) []byte {
		for range 3 + rng.IntN(6) {
			for range 2 + rng.IntN(8) {
				out = append(out, string(rune(0x4e00+rng.IntN(5000)))...)
			}
			out = append(out, pick(rng, "，", "。", "です", " ok ", "🚀", "✅", " ", "👍🏽", "❤\ufe0f", "👩\u200d💻")...)
		}
		return append(out, "\r\n"...)
	})
}

func repaints(cols, rows int) []byte {
	return flood(func(out []byte, rng *rand.Rand) []byte {
		out = append(out, "\x1b[?2026h"...)
		for y := range rows {
			out = fmt.Appendf(out, "\x1b[%d;1H", y+1)
			for range cols / 20 {
				out = fmt.Appendf(out, "\x1b[38;5;%dm%s", rng.IntN(256), words(rng, 20))
			}
			out = append(out, "\x1b[K"...)
		}
		return append(out, "\x1b[?2026l"...)
	})
}

func floods(t testing.TB) map[string][]byte {
	all := map[string][]byte{"ascii": plainText(), "diffs": coloredDiffs(), "cjk": cjkAndEmoji(), "repaints": repaints(120, 40)}
	for _, name := range []string{"claude-classic", "claude-fullscreen"} {
		data := recording(t, name)
		all[name] = bytes.Repeat(data, floodSize/len(data))
	}
	return all
}

func writeInReads(term *Terminal, data []byte) {
	for read := range slices.Chunk(data, 4095) {
		feed(term, read)
		term.TakeEvents()
		term.TakeReplies()
	}
}

func TestFloodsDoNotAllocate(t *testing.T) {
	for name, data := range floods(t) {
		if strings.HasPrefix(name, "claude") { // titles and replies are handed out
			continue
		}
		term := New(120, 40, Options{Scrollback: 1000})
		for range 5 {
			feed(term, data)
		}
		equal(t, name, testing.AllocsPerRun(5, func() { writeInReads(term, data) }), 0)
	}
}

func BenchmarkFlood(b *testing.B) {
	for name, data := range floods(b) {
		b.Run(name, func(b *testing.B) {
			term := New(120, 40, Options{Scrollback: 10000})
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				writeInReads(term, data)
			}
		})
	}
}

// BenchmarkFullScrollback works on 10,000 rows at 250×70, filled to the margin.
func BenchmarkFullScrollback(b *testing.B) {
	term := New(250, 70, Options{Scrollback: 10000})
	data := bytes.ReplaceAll(append(coloredDiffs(), cjkAndEmoji()...), []byte("\r\n"), nil)
	feed(term, bytes.Repeat(data, 3))
	equal(b, "History", term.History(), 10000)
	var text []byte
	for name, work := range map[string]func(){
		"resize twice": func() { term.Resize(181, 60); term.Resize(250, 70) },
		"1x1 and back": func() { term.Resize(1, 1); term.Resize(250, 70) },
		"hand over":    func() { restored(b, term) },
		"take a still": func() { term.Still().Snapshot() },
		"search": func() {
			for y := -term.History(); y < 70; y++ {
				if text = term.AppendText(text[:0], y); bytes.Contains(text, []byte("needle")) {
					b.Fatal("found")
				}
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
