package vt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// A runeClass says how a rune takes up space. A cell holds a base rune and
// the runes that join it. This is Unicode's grapheme cluster, except that
// spacing marks and Indic conjuncts keep their own columns, as in wcwidth.
type runeClass uint8

const (
	control    runeClass = iota
	narrow               // one column
	wide                 // two columns
	mark                 // no column of its own
	skinTone             // joins a pictograph, or else is wide
	flagLetter           // a regional indicator: two make one wide flag
)

const (
	zeroWidthJoiner = "\u200d"
	emojiSelector   = '\ufe0f'
)

func classify(r rune) runeClass {
	switch {
	case r < ' ', r >= 0x7f && r < 0xa0:
		return control
	case r < 0x300:
		return narrow
	case r >= 0x1160 && r <= 0x11ff, r >= 0xd7b0 && r <= 0xd7ff: // Hangul vowels and finals
		return mark
	case r >= 0x1f3fb && r <= 0x1f3ff:
		return skinTone
	case isFlagLetter(r):
		return flagLetter
	}
	return [...]runeClass{mark, narrow, wide}[displaywidth.Rune(r)]
}

func isFlagLetter(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }

func isPictograph(r rune) bool { return r >= 0x2190 && r <= 0x2bff || r >= 0x1f000 && r <= 0x1faff }

// width returns the columns that a rune of this class takes when it joins nothing.
func (c runeClass) width() int {
	return int([...]uint8{narrow: 1, wide: 2, skinTone: 2, flagLetter: 1}[c])
}

// join reports whether r belongs to the cluster before it, and the width of
// that cluster with r added.
func join(cluster []byte, width int, r rune, class runeClass) (joined int, ok bool) {
	base, size := utf8.DecodeRune(cluster)
	switch class {
	case mark:
		keycap := base == '#' || base == '*' || base >= '0' && base <= '9'
		if r == emojiSelector && size == len(cluster) && (size > 1 || keycap) {
			return 2, true
		}
		return width, true
	case skinTone:
		return 2, isPictograph(base)
	case flagLetter:
		return 2, isFlagLetter(base) && size == len(cluster)
	}
	end := cluster[max(len(cluster)-len(zeroWidthJoiner), 0):]
	return 2, string(end) == zeroWidthJoiner && isPictograph(base) && isPictograph(r)
}

// widthCache remembers the classes of the runes that a program uses.
// An entry is a rune above its class.
type widthCache struct{ entries *[widthCacheSize]uint32 }

const widthCacheSize = 2048

func (w *widthCache) class(r rune) runeClass {
	if w.entries != nil {
		if entry := w.entries[uint32(r)%widthCacheSize]; entry>>8 == uint32(r) {
			return runeClass(entry)
		}
	}
	return w.learn(r)
}

func (w *widthCache) learn(r rune) runeClass {
	if w.entries == nil {
		w.entries = new([widthCacheSize]uint32)
	}
	class := classify(r)
	w.entries[uint32(r)%widthCacheSize] = uint32(r)<<8 | uint32(class)
	return class
}

// FirstCluster returns the start of s that a terminal puts in one cell, and
// its width. A control, or a mark with nothing to join, has width 0.
func FirstCluster(s string) (cluster string, width int) {
	if s == "" {
		return "", 0
	}
	r, n := utf8.DecodeRuneInString(s)
	width = classify(r).width()
	var buf [maxCluster]byte
	for width > 0 && n < len(s) && s[n] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(s[n:])
		joined, ok := join(buf[:copy(buf[:], s[:n])], width, r, classify(r))
		if !ok {
			break
		}
		n, width = n+size, joined
	}
	return s[:n], width
}

// Width returns the number of columns that s takes.
func Width(s string) int {
	total := 0
	for s != "" {
		cluster, width := FirstCluster(s)
		s, total = s[len(cluster):], total+width
	}
	return total
}

// Truncate cuts s to at most width columns, and ends it with … if it was cut.
func Truncate(s string, width int) string {
	if width <= 0 {
		return ""
	}
	keep := 0
	for at, used := 0, 0; at < len(s); {
		cluster, w := FirstCluster(s[at:])
		at, used = at+len(cluster), used+w
		if used > width {
			return s[:keep] + "…"
		}
		if used < width {
			keep = at
		}
	}
	return s
}

// Sanitize makes s one line of plain text. Controls that are white space become
// spaces. Other controls, invalid UTF-8 and bidirectional overrides are dropped.
func Sanitize(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '\t' && r <= '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
			return -1
		}
		return r
	}, strings.ToValidUTF8(s, ""))
}
