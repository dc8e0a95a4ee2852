package config

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/parkmux/parkmux/mux/keys"
)

func parseProgram(text string) (string, Kind) {
	if text == "" || strings.ContainsFunc(text, unicode.IsControl) {
		return "", BadValue
	}
	return text, accepted
}

func parseModel(text string) (string, Kind) {
	switch {
	case strings.HasPrefix(text, "-"):
		return "", LeadingDash
	case text == "" || strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }):
		return "", BadValue
	case !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }):
		// An alias such as Haiku. A provider's model id may depend on its case.
		return strings.ToLower(text), accepted
	}
	return text, accepted
}

func parsePrefix(text string) (keys.Key, Kind) {
	k, err := keys.ParseKey(text)
	switch {
	case err != nil:
		return k, BadValue
	case k.Mods&^keys.Shift == 0 && k.Code < keys.F1,
		k.Mods == keys.Ctrl && strings.ContainsRune("im[", k.Code): // Tab, Enter and Esc on most terminals.
		return k, PlainPrefix
	}
	return k, accepted
}

func parseBool(text string) (bool, Kind) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, accepted
	case "false", "no", "off":
		return false, accepted
	}
	return false, BadValue
}

func parseTimeOfDay(text string) (TimeOfDay, Kind) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	for _, layout := range []string{"15:04", "15:04:00", "3:04pm", "3pm"} {
		if t, err := time.Parse(layout, text); err == nil {
			return TimeOfDay{Hour: t.Hour(), Minute: t.Minute()}, accepted
		}
	}
	return TimeOfDay{}, BadValue
}

func parseCount(text string) (float64, Kind) {
	n, unit, rest, kind := cutQuantity(text)
	if kind == accepted && (unit != "" || rest != "" || strings.Contains(text, ".")) {
		return 0, BadValue
	}
	return n, kind
}

func parsePercent(text string) (float64, Kind) {
	n, kind := parseQuantity(text, func(unit string) float64 {
		if unit == "%" || unit == "percent" {
			return 1
		}
		return 0
	})
	return n / 100, kind
}

func parseSize(text string) (float64, Kind) {
	n, kind := parseQuantity(text, func(unit string) float64 {
		for i, p := range [...]string{"k", "m", "g", "t"} {
			switch unit {
			case p, p + "b":
				return math.Pow(1000, float64(i+1))
			case p + "i", p + "ib":
				return math.Pow(1024, float64(i+1))
			}
		}
		if unit == "b" || unit == "bytes" {
			return 1
		}
		return 0
	})
	return math.Round(n), kind
}

func parseQuantity(text string, scale func(unit string) float64) (float64, Kind) {
	n, unit, rest, kind := cutQuantity(text)
	switch {
	case kind != accepted:
		return 0, kind
	case rest != "" || unit != "" && scale(unit) == 0:
		return 0, BadValue
	case unit == "" && n != 0:
		return 0, MissingUnit
	}
	return n * scale(unit), accepted
}

// parseDuration adds up parts such as "1h 30min", in nanoseconds.
func parseDuration(text string) (float64, Kind) {
	total := 0.0
	for {
		_, _, rest, _ := cutQuantity(text)
		n, kind := parseQuantity(text[:len(text)-len(rest)], durationScale)
		if total += n; kind != accepted || rest == "" {
			return math.Round(total), kind
		}
		text = rest
	}
}

func durationScale(unit string) float64 {
	switch unit {
	case "ms":
		return float64(time.Millisecond)
	case "s", "sec", "secs", "second", "seconds":
		return float64(time.Second)
	case "m", "min", "mins", "minute", "minutes":
		return float64(time.Minute)
	case "h", "hr", "hrs", "hour", "hours":
		return float64(time.Hour)
	case "d", "day", "days":
		return float64(24 * time.Hour)
	case "w", "week", "weeks":
		return float64(7 * 24 * time.Hour)
	}
	return 0
}

// cutQuantity takes a number and the word after it, in lower case, off text.
func cutQuantity(text string) (n float64, unit, rest string, kind Kind) {
	const digits = "0123456789"
	text = strings.TrimPrefix(text, "+")
	unsigned := strings.TrimLeft(text, "-−")
	rest = strings.TrimLeft(unsigned, digits+".,_")
	number := unsigned[:len(unsigned)-len(rest)]
	switch {
	case !strings.ContainsAny(number, digits):
		return 0, "", "", BadValue
	case len(unsigned) < len(text):
		return 0, "", "", Negative
	case strings.Contains(number, ","):
		return 0, "", "", AmbiguousComma
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(number, "_", ""), 64)
	if err != nil {
		return 0, "", "", BadValue
	}
	unit, rest = rest, ""
	if i := strings.IndexAny(unit, digits); i >= 0 {
		unit, rest = unit[:i], unit[i:]
	}
	return n, strings.ToLower(strings.TrimSpace(unit)), rest, accepted
}
