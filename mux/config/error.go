package config

import (
	"fmt"
	"strings"
)

// Kind is what is wrong with a file.
type Kind uint8

const (
	accepted Kind = iota
	// Unreadable is a file that exists but cannot be read; Err says why.
	Unreadable
	// TooLarge is a file above MaxFileSize.
	TooLarge
	// Syntax is a line that is not TOML. Value is the line; Err has the parser's words.
	Syntax
	// NeedsQuotes is a value such as 150MB that lacks plain quotes around it.
	// Suggestion is the line as it should be.
	NeedsQuotes
	// Backslash is a backslash in double quotes, as in "ctrl+\". Suggestion is
	// the line as it should be, with single quotes.
	Backslash
	// UnknownKey is a key or table that does not exist. Suggestion, if not
	// empty, is the nearest one that does.
	UnknownKey
	// DuplicateKey is a key or table that FirstLine has set already.
	DuplicateKey
	// BadValue is a value that does not have the form in Want.
	BadValue
	// MissingUnit is a bare number where Want needs a unit.
	MissingUnit
	// AmbiguousComma is a number such as 1,5 or 1,500.
	AmbiguousComma
	// Negative is a number below zero.
	Negative
	// OutOfRange is a number that is not from Min to Max.
	OutOfRange
	// PlainPrefix is a prefix that typing or editing text needs.
	PlainPrefix
	// LeadingDash is a model that would be taken for a flag.
	LeadingDash
	// KeyClash is a key, in Value, that the setting named in Other has too.
	KeyClash
)

func (k Kind) String() string {
	return [...]string{
		"accepted", "unreadable", "file too large", "not TOML", "needs quotes", "backslash in double quotes",
		"unknown key", "key set twice", "bad value", "missing unit", "ambiguous comma", "negative",
		"out of range", "prefix is needed for typing", "starts with a dash", "key bound twice",
	}[k]
}

// Want is the form that a setting's value takes.
type Want uint8

const (
	// WantNothing is for errors that concern no known setting.
	WantNothing        Want = iota
	WantProgram             // "claude", "~/bin/claude"
	WantKey                 // 'ctrl+\'
	WantKeys                // "x", or ["x", "ctrl+x"]
	WantChoice              // one of Choices
	WantBool                // true, false
	WantCount               // 10000
	WantDuration            // "90s", "5m", "1h30m", "2d"
	WantSize                // "150MB", "1.5GB", "512MiB"
	WantSizeOrOff           // a size, or "off"
	WantPercentOrSize       // "10%", "2GB"
	WantTimeOfDayOrOff      // "01:00", or "off"
	WantModel               // "haiku"
	WantTable               // [park], with settings under it
)

// Error is the first fault in a config file's syntax or keys, or else in its
// values. Its strings come from the file, cut short if long, and may hold any
// character.
type Error struct {
	Path string
	// Line counts from 1; it is 0 when the whole file is at fault.
	Line int
	// Key is the full key, such as "park.idle_after".
	Key   string
	Value string
	Kind  Kind

	// Want, Choices, Min and Max describe the setting, when Key is one.
	Want     Want
	Choices  []string
	Min, Max string

	Suggestion string
	FirstLine  int
	Other      string
	Err        error
}

func (e *Error) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:%d: %v", e.Path, e.Line, e.Kind)
	for _, detail := range []string{e.Key, e.Value} {
		if detail != "" {
			fmt.Fprintf(&b, ": %q", detail)
		}
	}
	if e.Err != nil {
		fmt.Fprintf(&b, ": %v", e.Err)
	}
	return b.String()
}

func (e *Error) Unwrap() error { return e.Err }

func excerpt(text string) string {
	const longest = 120
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// nearest returns the known key that an unknown one most likely stands for: one
// spelled almost the same, or the same name in another table.
func nearest(key string, known []string) string {
	leaf := func(k string) string { return k[strings.LastIndexByte(k, '.')+1:] }
	const tooFar, otherTable = 6, 3
	best, least := "", tooFar
	for _, k := range known {
		cost := 2 * editDistance(key, k)
		if leaf(k) == leaf(key) {
			cost = min(cost, otherTable)
		} else if strings.HasPrefix(k, key) || strings.HasPrefix(key, k+"_") {
			cost = min(cost, tooFar-1)
		}
		if cost < least {
			best, least = k, cost
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
