package vt

import (
	"fmt"
	"strings"
	"testing"
)

func TestSequences(t *testing.T) {
	const full = "abcde\r\nfghij\r\nklmno"
	for _, c := range []struct{ name, input, want string }{
		{"wrap", "abcdefg", "abcde+fg||"},
		{"no wrap before the next character", "abcde\r\nf", "abcde|f||"},
		{"autowrap off", "\x1b[?7labcdefg", "abcdg|||"},
		{"scroll", "1\r\n2\r\n3\r\n4", "1|2|3|4|"},
		{"region", "1\r\n2\r\n3\x1b[2;3r\x1b[3H\n4", "1|3|4|"},
		{"region at the top feeds the scrollback", "1\r\n2\r\n3\x1b[1;2r\x1b[2H\n4", "1|2|4|3|"},
		{"region taller than the screen", "\x1b[1;99r1\r\n2\r\n3\r\n4", "1|2|3|4|"},
		{"origin mode", "\x1b[2;3r\x1b[?6h\x1b[Ha\x1b[9;2Hb", "|a| b|"},
		{"reverse index", "a\r\x1bMb", "b|a||"},
		{"insert and delete rows", full + "\x1b[H\x1b[M\x1b[2H\x1b[L", "fghij||klmno|"},
		{"huge scroll", full + "\x1b[999999999S", "abcde|fghij|klmno||||"},
		{"erase below", full + "\x1b[2;3H\x1b[J", "abcde|fg||"},
		{"erase above", full + "\x1b[2;3H\x1b[1J", "|   ij|klmno|"},
		{"erase scrollback", "1\r\n2\r\n3\r\n4\x1b[3J", "2|3|4|"},
		{"clearing ends a line in the scrollback", strings.Repeat("a", 16) + "\x1b[H\x1b[2Jb", "aaaaa|b|||"},
		{"erase after the last column", "abcde\x1b[K", "abcde|||"},
		{"edit characters", "abcde\x1b[2G\x1b[P\x1b[2@\x1b[G\x1b[X", "   cd|||"},
		{"insert mode", "abc\r\x1b[4hxy", "xyabc|||"},
		{"repeat stops at the margin", "a\x1b[65535b", "aaaaa|||"},
		{"tab stops", "\x1b[3g\x1b[3G\x1bH\r\ta\tb\x1b[Zc", "  c b|||"},
		{"line drawing", "\x1b(0lq\x1b(Bq\x1b)0\x0ex\x0fx", "┌─q│x|||"},
		{"saved cursor", "a\x1b7\r\nb\x1b8c", "ac|b||"},
		{"alternate screen", "a\x1b[?1049hb\n\n\n\n\x1b[?1049lc", "ac|||"},
		{"reset", "a\x1b[?1049h\x1b(0\x1bcq", "q|||"},
		{"control inside a sequence", "ab\x1b[\r2Cc", "abc|||"},
		{"cancelled sequence", "\x1b[1\x18a\x1b]0;x\x1ab", "ab|||"},
		{"strings are swallowed", "\x1b_Gi=1\x1b\\a\x1bPtmux;\x1b\x1b]9;x\x1b\x1b\\y\x1b\\b", "ab|||"},
		{"invalid UTF-8", "a\xe2\x9cb\xc2\x9b\xff", "a\ufffd\ufffdb\ufffd|||"},
		{"wide wraps whole", "abcd漢", "abcd+漢||"},
		{"half of a wide is overwritten", "漢字\x1b[2Gab", " ab|||"},
		{"half of a wide is deleted", "漢字\x1b[2G\x1b[P", " 字|||"},
		{"widened at the margin", "abcd❤\ufe0f", "abcd+❤\ufe0f||"},
		{"mark on the last column", "abcde\u0301f", "abcde\u0301+f||"},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := fed(5, 3, c.input)
			equal(t, "text", allText(term), c.want)
			checkInvariants(t, term)
		})
	}
}

func TestClustersHaveOneCellAndTheWidthOfWidth(t *testing.T) {
	for text, width := range map[string]int{
		"e\u0301": 1, "✳": 1, "⏺": 1, "漢": 2, "❤\ufe0f": 2, "1\ufe0f\u20e3": 2, "👍🏽": 2, "🇹🇼": 2,
		"👨\u200d👩\u200d👧": 2, "🏳\ufe0f\u200d🌈": 2, "🏃\u200d♀\ufe0f": 2, "\u1112\u1161\u11ab": 2,
	} {
		term := fed(10, 1, text+text)
		equal(t, "cell", term.CellAt(width, 0), CellInfo{Text: text, Width: width})
		equal(t, "cursor after "+text, term.Cursor().X, 2*width)
		equal(t, "Width of "+text, Width(text+text), 2*width)
	}
}

func TestTextHelpers(t *testing.T) {
	equal(t, "Sanitize", Sanitize("a\tb\n\x1b[1m\u009b\xff\u202e✳\u2066"), "a b [1m✳")
	for width, want := range []string{"", "…", "a…", "a…", "a漢…", "a漢…", "a漢👍🏽…", "a漢👍🏽bc", "a漢👍🏽bc"} {
		equal(t, "Truncate", Truncate("a漢👍🏽bc", width), want)
	}
}

func TestStylesSurviveScrollbackAndSGR(t *testing.T) {
	for sgr, want := range map[string]Style{
		"1;2;3;5;7;8;9;53":       {Attrs: Bold | Dim | Italic | Blink | Reverse | Hidden | Strike | Overline},
		"1;2;4;22;24":            {},
		"31;102":                 {Fg: Indexed(1), Bg: Indexed(10)},
		"38;5;200;48;2;1;2;3;1":  {Fg: Indexed(200), Bg: RGB(1, 2, 3), Attrs: Bold},
		"38:2::1:2:3;48:2:0:0:0": {Fg: RGB(1, 2, 3), Bg: RGB(0, 0, 0)},
		"4:3;58:5:0":             {UnderlineColor: Indexed(0), Attrs: CurlyUnderline},
		"21;58;2;9;8;7":          {UnderlineColor: RGB(9, 8, 7), Attrs: DoubleUnderline},
		"31;38;5;999;38;2;1":     {Fg: Indexed(1)},
	} {
		term := fed(5, 1, "\x1b["+sgr+"mx")
		equal(t, sgr, term.CellAt(0, 0).Style, want)
		feed(term, "\n")
		equal(t, sgr+" in the scrollback", term.CellAt(0, -1).Style, want)
		equal(t, sgr+" erases", term.CellAt(4, 0).Style, Style{Bg: want.Bg})

		other := Style{Fg: Indexed(9), Attrs: Dim | DottedUnderline}
		there := AppendSGR(AppendSGR(nil, Style{}, other), other, want)
		equal(t, sgr+" written out", fed(5, 1, string(there)+"x").CellAt(0, 0).Style, want)
	}
}

func TestLinks(t *testing.T) {
	term := fed(3, 2, "\x1b]8;id=1;http://a/;b\x1b\\a\x1b[mbcd\x1b]8;;\ae\r\n")
	equal(t, "in the scrollback", term.CellAt(2, -1).Link, "http://a/;b")
	equal(t, "after the wrap", term.CellAt(0, 0).Link, "http://a/;b")
	equal(t, "closed", term.CellAt(1, 0).Link, "")

	for i := range 2 * linkIDs {
		fmt.Fprintf(term, "\r\x1b]8;;%d\ax", i)
		if link := term.CellAt(0, 0).Link + term.CellAt(0, -1).Link; strings.ReplaceAll(link, "http://a/;b", "") != "" {
			t.Fatalf("an old link now leads to %q", link)
		}
	}
	equal(t, "newest", term.CellAt(0, 1).Link, fmt.Sprint(2*linkIDs-1))
}

func TestOffsetsAndColumns(t *testing.T) {
	term := fed(10, 1, "a漢e\u0301z\r\n")
	for x, offset := range []int{0, 1, 1, 4, 7, 8, 8} {
		equal(t, fmt.Sprint("Offset of ", x), term.Offset(-1, x), offset)
	}
	for offset, x := range []int{0, 1, 1, 1, 3, 3, 3, 4, 5} {
		equal(t, fmt.Sprint("Column of ", offset), term.Column(-1, offset), x)
	}
	equal(t, "outside", term.CellAt(-1, -7), CellInfo{Text: " ", Width: 1})
}

func TestScrollbackKeepsTheNewestRows(t *testing.T) {
	term := New(80, 2, testOptions)
	for i := range 5000 {
		fmt.Fprintf(term, "line %d\r\n", i)
	}
	equal(t, "History", term.History(), 100)
	equal(t, "Scrolled", term.Scrolled(), 4999)
	equal(t, "oldest", term.Text(-100), "line 4899")
}

func TestDump(t *testing.T) {
	term := fed(5, 4, "\x1b[31mabcdefg\x1b[m\r\n\r\nh  \r\n\r\n\x1b[?1049hhidden")
	equal(t, "Dump", string(term.Dump()), "\x1b[31mabcdefg\x1b[m\r\n\r\nh\r\n")
	equal(t, "blank", len(New(5, 4, testOptions).Dump()), 0)
}

func TestModes(t *testing.T) {
	term := fed(5, 3, "\x1b[>1u\x1b[?1;1000;1003;1004;1006;1007;1049;2004;2026;2031h\x1b=\x1b[>4;2m\x1b[>0;1m\x1b[>5u\x1b[=2;2u\x1b[5 q\x1b[?25l")
	equal(t, "modes", term.Modes(), Modes{true, true, true, true, true, true, true, true, MouseMotion, true, 7, 2})
	equal(t, "cursor", term.Cursor(), Cursor{Shape: 5})
	term.EndSync()
	feed(term, "\x1b[?1;1000;1004;1006;1007;1049;2004;2031l\x1b>\x1b[>4m")
	equal(t, "the main screen's", term.Modes(), Modes{KittyFlags: 1})
	feed(term, "\x1b[<9u")
	equal(t, "popped", term.Modes(), Modes{})
}

func TestWriteFrameStopsAfterEachFrame(t *testing.T) {
	const frame = "\x1b[?2026ha\x1b[?2026l"
	term, input := New(5, 1, testOptions), []byte(frame+"\x1b[?2026hb")
	equal(t, "taken", term.WriteFrame(input), len(frame))
	equal(t, "between frames", fmt.Sprint(term.ScreenText(), term.Modes().Sync), "afalse")
	equal(t, "the rest", term.WriteFrame(input[len(frame):]), len(input)-len(frame))
	equal(t, "within a frame", term.Modes().Sync, true)
}
