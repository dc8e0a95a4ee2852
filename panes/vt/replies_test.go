package vt

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

var testHost = Host{
	Foreground: RGB(255, 255, 255), Background: RGB(0, 0x11, 0x22), Palette: [256]Color{1: RGB(1, 2, 3)},
	Theme: ThemeDark, CellWidth: 10, CellHeight: 20,
}

func TestQueries(t *testing.T) {
	for query, want := range map[string]string{
		"\x1b[c\x1b[>c":                  primaryAttributes + secondaryAttributes,
		"\x1b[5n\x1b[2;3H\x1b[6n":        "\x1b[0n\x1b[2;3R",
		"\x1b[>0q":                       "\x1bP>|test 1.0\x1b\\",
		"\x1b[?2026$p\x1b[?1016$p":       "\x1b[?2026;2$y\x1b[?1016;0$y",
		"\x1b[?7$p\x1b[4$p":              "\x1b[?7;1$y\x1b[4;2$y",
		"\x1b[1;31m\x1bP$qm\x1b\\":       "\x1bP1$r0;1;31m\x1b\\",
		"\x1bP$qr\x1b\\\x1bP$qx\x1b\\":   "\x1bP1$r1;24r\x1b\\\x1bP0$r\x1b\\",
		"\x1bP+q436f;7878;rm\x1b\\":      "\x1bP1+r436f=323536\x1b\\\x1bP0+r7878\x1b\\\x1bP0+r\x1b\\",
		"\x1b[>5u\x1b[?u":                "\x1b[?5u",
		"\x1b[14t\x1b[16t\x1b[18t":       "\x1b[4;480;800t\x1b[6;20;10t\x1b[8;24;80t",
		"\x1b]11;?\a":                    "\x1b]11;rgb:0000/1111/2222\a",
		"\x1b]12;?\x1b\\":                "\x1b]12;rgb:ffff/ffff/ffff\x1b\\",
		"\x1b]4;1;?;21;?\a":              "\x1b]4;1;rgb:0101/0202/0303\a\x1b]4;21;rgb:0000/0000/ffff\a",
		"\x1b[?996n":                     "\x1b[?997;1n",
		"\x1b]7501;?\a\x1b[5n":           "\x1b]7501;?\a\x1b[0n",
		"\x1b_Ga=q\x1b\\\x1b]52;c;?\a":   "",
		"\x1b]2;rm -rf\a\x1b[21t\x1b[?c": "",
	} {
		term := New(80, 24, testOptions)
		term.SetHost(testHost)
		feed(term, query)
		equal(t, fmt.Sprintf("%q", query), string(term.TakeReplies()), want)
	}
}

func TestRepliesAfterAColorQueryWaitForTheHost(t *testing.T) {
	term := fed(80, 24, "\x1b[?u\x1b]11;?\a\x1b[6n\x1b[?u\x1b[?2031hmoved")
	equal(t, "before", string(term.TakeReplies()), "\x1b[?0u")
	host := testHost
	host.NoKittyKeyboard = true
	term.SetHost(host)
	equal(t, "after", string(term.TakeReplies()), "\x1b]11;rgb:0000/1111/2222\a\x1b[1;1R")
	term.SetHost(host)
	equal(t, "same theme", string(term.TakeReplies()), "")
	term.SetHost(Host{Theme: ThemeLight})
	feed(term, "\x1b]10;?\a")
	equal(t, "new theme, unknown colour", string(term.TakeReplies()), "\x1b[?997;2n")
}

func TestEvents(t *testing.T) {
	for input, want := range map[string][]Event{
		"\x1b]0;✳ a\u009b\tb\a":                 {{Title, 0, "✳ ab"}},
		"\x1b]2;a\a\x1b[22t\x1b]2;b\a\x1b[23t":  {{Title, 2, "a"}, {Title, 2, "b"}, {Title, 2, "a"}},
		"\a\a":                                  {{Kind: Bell}},
		"\x1b]52;c;aGk=\a":                      {{Clipboard, 52, "c;aGk="}},
		"\x1b]52;c;?\a\x1b]52;c;a*\a":           nil,
		"\x1b]9;hi\a\x1b]777;notify;a;b\x1b\\":  {{Notify, 9, "hi"}, {Notify, 777, "notify;a;b"}},
		"\x1b]9;4;1;50\a\x1b]7;file:///tmp\a":   {{Progress, 9, "4;1;50"}, {Dir, 7, "file:///tmp"}},
		"\x1b]7501;state=idle\a\x1b]7501;?\a":   {{OSC, 7501, "state=idle"}},
		"\x1bPtmux;\x1b\x1b]52;c;aGk=\a\x1b\\":  nil,
		"\x1b]0;cut short\x1b[m\x1b]x;letter\a": nil,
	} {
		equal(t, fmt.Sprintf("%q", input), fmt.Sprint(fed(80, 24, input).TakeEvents()), fmt.Sprint(want))
	}
}

func TestClipboardLimit(t *testing.T) {
	for size, events := range map[int]int{maxClipboard: 1, maxClipboard + 1: 0, maxClipboard + 999: 0} {
		term := fed(80, 24, "\x1b]52;c;"+base64.StdEncoding.EncodeToString(make([]byte, size))+"\aok")
		equal(t, fmt.Sprint("events for ", size), len(term.TakeEvents()), events)
		equal(t, "screen", term.ScreenText(), "ok")
	}
}

func TestNothingGrowsWithoutBound(t *testing.T) {
	long := strings.Repeat("x", 4000)
	for name, piece := range map[string]string{
		"replies":  "\x1b[c\x1b[6n%d\r",
		"held":     "\x1b]11;?\a\x1b[c%d\r",
		"events":   "\x1b]9;%d\a\a",
		"stacks":   "\x1b[22t\x1b[>%du",
		"links":    "\x1b]8;;%d" + long[:200] + "\ax",
		"clusters": "\re\u0301\u0302\x1b[%d;1H",
		"marks":    "\u0301\x1b[%dm",
		"string":   "\x1bP%d" + long[:200] + "\x1b",
	} {
		term := fed(20, 3, "e")
		for i := range 30000 {
			fmt.Fprintf(term, piece, i)
		}
		size := len(term.Snapshot()) + cap(term.parser.text) + 100*cap(term.main.rows[2].clusters)
		if size > 2<<20 || len(term.replies)+len(term.held) > maxReplies || len(term.links.serials) > maxLinks {
			t.Errorf("%s: the terminal has grown to %d bytes", name, size)
		}
	}
}
