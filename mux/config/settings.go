package config

import (
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
)

// Setting describes one key of the config file.
type Setting struct {
	// Key is the full key, such as "park.idle_after".
	Key string
	// Default is written as TOML.
	Default string
	Want    Want
	// Choices is set for WantChoice, and Min and Max for numbers.
	Choices  []string
	Min, Max string
}

// Settings describes the settings other than key bindings, in the order for docs.
func Settings() []Setting {
	var list []Setting
	for _, s := range new(Config).settings() {
		list = append(list, s.Setting)
	}
	return list
}

// Bindings describes the key bindings of a scope, in the order of keys.Actions.
func Bindings(scope keys.Scope) []Setting {
	var list []Setting
	table := keys.Defaults()
	for _, a := range keys.Actions(scope) {
		var names []string
		for _, k := range table.Keys(a) {
			names = append(names, quote(k.String()))
		}
		value := strings.Join(names, ", ")
		if len(names) != 1 {
			value = "[" + value + "]"
		}
		list = append(list, Setting{Key: a.String(), Default: value, Want: WantKeys})
	}
	return list
}

func quote(text string) string {
	if strings.ContainsAny(text, `\"`) {
		return "'" + text + "'"
	}
	return `"` + text + `"`
}

// setting is a Setting tied to its field in one Config.
type setting struct {
	Setting
	set func(text string) Kind
}

const largestSize = "100TB"

func (c *Config) settings() []setting {
	return []setting{
		field("claude", `"claude"`, &c.Claude, WantProgram, parseProgram),
		field("prefix", `'ctrl+\'`, &c.Prefix, WantKey, parsePrefix),
		choice("language", &c.Language, LanguageAuto, English, TraditionalChinese),
		choice("sidebar", &c.Sidebar, SidebarAuto, SidebarAlways, SidebarNever),
		field("mouse", "true", &c.Mouse, WantBool, parseBool),
		ranged("scrollback", "10000", &c.Scrollback, WantCount, parseCount, "0", "1000000"),

		choice("park.mode", &c.Park.Mode, ParkSuggest, ParkAuto, ParkOff),
		duration("park.idle_after", `"1h"`, &c.Park.IdleAfter),
		ranged("park.heavy_above", `"150MB"`, &c.Park.HeavyAbove, WantSize, parseSize, "0MB", largestSize),
		choice("park.on_hangup", &c.Park.OnHangup, HangupFinish, HangupPark),
		duration("park.hangup_limit", `"12h"`, &c.Park.HangupLimit),

		threshold("pressure.low_memory", `"10%"`, &c.Pressure.LowMemory),
		ranged("pressure.budget", `"off"`, &c.Pressure.Budget, WantSizeOrOff, parseSize, "1MB", largestSize).
			orOff(func() { c.Pressure.Budget = 0 }),
		duration("pressure.idle_after", `"5m"`, &c.Pressure.IdleAfter),

		field("cards.enabled", "true", &c.Cards.Enabled, WantBool, parseBool),
		field("cards.model", `"haiku"`, &c.Cards.Model, WantModel, parseModel),
		duration("cards.idle_after", `"4m"`, &c.Cards.IdleAfter),
		field("cards.night_after", `"01:00"`, &c.Cards.NightAfter, WantTimeOfDayOrOff, parseTimeOfDay).
			orOff(func() { c.Cards.NightAfter = TimeOfDay{Off: true} }),

		field("naming.enabled", "true", &c.Naming.Enabled, WantBool, parseBool),
		field("naming.model", `"haiku"`, &c.Naming.Model, WantModel, parseModel),
		ranged("naming.after_turns", "2", &c.Naming.AfterTurns, WantCount, parseCount, "1", "1000"),
	}
}

func field[T any](key, initial string, to *T, want Want, parse func(string) (T, Kind)) setting {
	return setting{Setting{Key: key, Default: initial, Want: want}, func(text string) (kind Kind) {
		*to, kind = parse(text)
		return kind
	}}
}

// ranged checks the range before it converts, so that nothing can overflow.
func ranged[T ~int | ~int64 | ~uint64 | ~float64](
	key, initial string, to *T, want Want, parse func(string) (float64, Kind), least, most string,
) setting {
	s := field(key, initial, to, want, func(text string) (T, Kind) {
		n, kind := parse(text)
		low, _ := parse(least)
		high, _ := parse(most)
		if kind == accepted && (n < low || n > high) {
			return 0, OutOfRange
		}
		return T(n), kind
	})
	s.Min, s.Max = least, most
	return s
}

func duration(key, initial string, to *time.Duration) setting {
	return ranged(key, initial, to, WantDuration, parseDuration, "0s", "365d")
}

func threshold(key, initial string, to *policy.Threshold) setting {
	s := ranged(key, initial, &to.Share, WantPercentOrSize, parsePercent, "0%", "100%")
	setShare, setSize := s.set, ranged(key, initial, &to.Bytes, WantSize, parseSize, "0MB", largestSize).set
	s.set = func(text string) Kind {
		*to = policy.Threshold{}
		if kind := setShare(text); kind != BadValue {
			return kind
		}
		return setSize(text)
	}
	return s
}

// choice takes the first of the choices as the default.
func choice[T ~string](key string, to *T, choices ...T) setting {
	s := field(key, strconv.Quote(string(choices[0])), to, WantChoice, func(text string) (T, Kind) {
		for _, c := range choices {
			if normalize(text) == normalize(string(c)) {
				return c, accepted
			}
		}
		return "", BadValue
	})
	for _, c := range choices {
		s.Choices = append(s.Choices, string(c))
	}
	return s
}

func (s setting) orOff(turnOff func()) setting {
	set := s.set
	s.set = func(text string) Kind {
		if on, kind := parseBool(text); kind == accepted && !on {
			turnOff()
			return accepted
		}
		return set(text)
	}
	return s
}

// normalize makes spellings of one name equal: zh-TW and zh_tw, Idle-After and idle_after.
func normalize(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}
