package draft

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// boxMargin is the columns of a pane that the prompt's text does not use.
const boxMargin = 4

// reach returns the offset that a key moves or deletes to.
func reach(d store.Draft, key Key) int {
	at := cursor(d)
	before, after := d.Text[:at], d.Text[at:]
	switch key.Edit {
	case Left, DeleteLeft:
		if steps := Steps(before[min(strings.LastIndexByte(before, '\n')+1, max(at-1, 0)):]); len(steps) > 0 {
			return at - len(steps[len(steps)-1])
		}
	case Right, DeleteRight:
		return at + len(firstStep(after))
	case WordLeft, DeleteWordLeft:
		before = strings.TrimRightFunc(before, outOfWord)
		if last, size := utf8.DecodeLastRuneInString(before); unspaced(last) {
			return len(before) - size
		}
		return len(strings.TrimRightFunc(before, inSpacedWord))
	case WordRight, DeleteWordRight:
		after = strings.TrimLeftFunc(after, outOfWord)
		if first, size := utf8.DecodeRuneInString(after); unspaced(first) {
			return len(d.Text) - len(after) + size
		}
		return len(d.Text) - len(strings.TrimLeftFunc(after, inSpacedWord))
	case DeleteFieldLeft:
		return len(strings.TrimRightFunc(strings.TrimRightFunc(before, unicode.IsSpace), func(r rune) bool { return !unicode.IsSpace(r) }))
	case LineStart, RowStart, DeleteToStart:
		start, _ := rowAt(d, at, widthFor(key))
		switch {
		case start < at || at == 0:
			return start
		case d.Text[at-1] != '\n': // from the start of a wrapped row, it goes to that of the row before
			start, _ = rowAt(d, at-1, widthFor(key))
			return start
		case key.Edit == DeleteToStart: // it joins the line before
			return at - 1
		}
	case LineEnd, RowEnd, DeleteToEnd:
		_, end := rowAt(d, at, widthFor(key))
		switch {
		case end > at || after == "":
			return end
		case key.Edit == DeleteToEnd:
			return at + len(firstStep(after))
		case after[0] != '\n':
			_, end = rowAt(d, at+1, widthFor(key))
			return end
		}
	}
	return at
}

// widthFor returns the width at which rows wrap for a key, which is not positive if they do not.
func widthFor(key Key) int {
	if key.Edit == LineStart || key.Edit == LineEnd {
		return 0
	}
	return key.Columns - boxMargin
}

func outOfWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && r != 0
}

func inSpacedWord(r rune) bool { return !outOfWord(r) && !unspaced(r) }

// unspaced is true of the scripts whose words Claude Code finds with a dictionary.
// Here each character counts as a word, so that a key never deletes more than it would there.
func unspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// rowAt returns the bounds of the row that has an offset, less the space that it breaks at.
// Rows break between words, and within one that fits no row.
func rowAt(d store.Draft, at, width int) (start, end int) {
	start = strings.LastIndexByte(d.Text[:at], '\n') + 1
	line, _, _ := strings.Cut(d.Text[start:], "\n")
	if end = start + len(line); width <= 0 {
		return start, end
	}
	widthOf := func(offset int, text string) int {
		if !strings.Contains(text, store.Slot) {
			return vt.Width(text)
		}
		part := store.Draft{Text: text, Attachments: d.Attachments[strings.Count(d.Text[:offset], store.Slot):]}
		return vt.Width(part.Spell(func(a store.Attachment) string { return a.Label }))
	}
	offset, used := start, 0
	for word := range strings.SplitAfterSeq(line, " ") {
		pieces := []string{word}
		if widthOf(offset, strings.TrimSuffix(word, " ")) > width {
			pieces = Steps(word)
		}
		for _, piece := range pieces {
			if needs := widthOf(offset, strings.TrimSuffix(piece, " ")); used > 0 && needs > 0 && used+needs > width {
				if offset > at {
					return start, len(strings.TrimSuffix(d.Text[:offset], " "))
				}
				start, used = offset, 0
			}
			offset, used = offset+len(piece), used+widthOf(offset, piece)
		}
	}
	return start, end
}
