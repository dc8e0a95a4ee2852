package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	t.Setenv("PARKMUX_CLAUDE", "")
	t.Setenv("HOME", "/home/someone")
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func expect(t *testing.T, text string, want Config) {
	t.Helper()
	if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q:\n got %+v, %v\nwant %+v", text, got, err, want)
	}
}

func TestDefaults(t *testing.T) {
	want := Config{
		Claude: "claude", Prefix: keys.DefaultPrefix(), Keys: keys.Defaults(),
		Language: LanguageAuto, Sidebar: SidebarAuto, Mouse: true, Scrollback: 10000,
		Park:     Park{ParkSuggest, time.Hour, 150_000_000, HangupFinish, 12 * time.Hour},
		Pressure: Pressure{policy.Threshold{Share: 0.1}, 0, 5 * time.Minute},
		Cards:    Cards{true, "haiku", 4 * time.Minute, TimeOfDay{Hour: 1}},
		Naming:   Naming{true, "haiku", 2},
	}
	expect(t, "", want)
	if got, err := Load(filepath.Join(t.TempDir(), "none")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("with no file: %+v, %v", got, err)
	}
	described := Settings()
	for _, scope := range keys.Scopes() {
		described = append(described, Bindings(scope)...)
	}
	var text strings.Builder
	for _, s := range described {
		text.WriteString(s.Key + " = " + s.Default + "\n")
	}
	expect(t, text.String(), want)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "language = \"zh-TW\" # 中文\nmouse = false\n[park]\nmode = \"auto\"\nidle_after = \"90m\"\n"
	want := Default()
	want.Language, want.Mouse, want.Park.Mode, want.Park.IdleAfter = TraditionalChinese, false, ParkAuto, 90*time.Minute
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ToUpper(clean),
		strings.ReplaceAll(clean, "\n", "\r"), strings.NewReplacer(" = ", "\u00a0＝\u3000", "90m", "９０ｍ").Replace(clean),
		"language = 'zh_tw'\nmouse = 'no'\npark = { mode = ' Auto ', idle-after = '1.5 hours' }",
	} {
		expect(t, text, want)
	}
}

func TestValues(t *testing.T) {
	for text, change := range map[string]func(*Config){
		`claude = "~/bin/Claude"`:       func(c *Config) { c.Claude = "/home/someone/bin/Claude" },
		`scrollback = 50_000`:           func(c *Config) { c.Scrollback = 50000 },
		`park.heavy_above = "200 mb"`:   func(c *Config) { c.Park.HeavyAbove = 200e6 },
		`park.heavy_above = "512MiB"`:   func(c *Config) { c.Park.HeavyAbove = 512 << 20 },
		`pressure.budget = "1.5GB"`:     func(c *Config) { c.Pressure.Budget = 1.5e9 },
		`pressure.low_memory = "25 %"`:  func(c *Config) { c.Pressure.LowMemory.Share = 0.25 },
		`pressure.low_memory = "2GB"`:   func(c *Config) { c.Pressure.LowMemory = policy.Threshold{Bytes: 2e9} },
		`park.idle_after = "2d"`:        func(c *Config) { c.Park.IdleAfter = 48 * time.Hour },
		`park.idle_after = "1 h 5 min"`: func(c *Config) { c.Park.IdleAfter = 65 * time.Minute },
		`park.idle_after = "200ms"`:     func(c *Config) { c.Park.IdleAfter = 200 * time.Millisecond },
		`cards.night_after = "OFF"`:     func(c *Config) { c.Cards.NightAfter = TimeOfDay{Off: true} },
		`cards.night_after = "9:30 PM"`: func(c *Config) { c.Cards.NightAfter = TimeOfDay{Hour: 21, Minute: 30} },
		`cards.night_after = 23:15:00`:  func(c *Config) { c.Cards.NightAfter = TimeOfDay{Hour: 23, Minute: 15} },
		`cards.model = "Sonnet"`:        func(c *Config) { c.Cards.Model = "sonnet" },
		`naming.model = "arn:aws:AbC"`:  func(c *Config) { c.Naming.Model = "arn:aws:AbC" },
	} {
		want := Default()
		change(&want)
		expect(t, text, want)
	}
}

func TestRules(t *testing.T) {
	for name, mode := range map[string]policy.Mode{"suggest": policy.Suggest, "auto": policy.Auto, "off": policy.Off} {
		c, err := load(t, "pressure.budget = '4GB'\npark.mode = '"+name+"'")
		want := policy.Rules{
			Mode: mode, IdleAfter: time.Hour, HeavyAbove: 150e6,
			LowMemory: policy.Threshold{Share: 0.1}, Budget: 4e9, PressureIdleAfter: 5 * time.Minute,
		}
		if err != nil || c.Rules() != want {
			t.Errorf("got %+v, %v", c.Rules(), err)
		}
	}
}

func TestKeys(t *testing.T) {
	c, err := load(t, "prefix = 'Ctrl+A'\n[keys]\npark = ['p', 'F2']\nquit = ''\n[keys.copy]\nup = 'i'")
	if err != nil {
		t.Fatal(err)
	}
	for action, want := range map[keys.Action][]keys.Key{
		keys.SendPrefix: {{Code: 'a', Mods: keys.Ctrl}}, keys.Park: {{Code: 'p'}, {Code: keys.F1 + 1}},
		keys.PreviousTab: nil, keys.Quit: nil, keys.CopyUp: {{Code: 'i'}},
	} {
		if got := c.Keys.Keys(action); !reflect.DeepEqual(got, want) {
			t.Errorf("%v has %v, want %v", action, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	type summary struct {
		kind      Kind
		line      int
		key, hint string
	}
	for text, want := range map[string]summary{
		"[park]\nheavy_above = 150":                   {MissingUnit, 2, "park.heavy_above", ""},
		"[park]\nheavy_above = '1,5GB'":               {AmbiguousComma, 2, "park.heavy_above", ""},
		"[park]\nheavy_above = '150 miles'":           {BadValue, 2, "park.heavy_above", ""},
		"[park]\nheavy_above = 150MB # x":             {NeedsQuotes, 2, "park.heavy_above", `heavy_above = "150MB"`},
		"sidebar = “never”\n":                         {NeedsQuotes, 1, "sidebar", `sidebar = "never"`},
		"\nprefix = \"ctrl+\\\"\n\n":                  {Backslash, 2, "prefix", `prefix = 'ctrl+\'`},
		"park.idle_after = '1h30'":                    {MissingUnit, 1, "park.idle_after", ""},
		"park.idle_after = '-5m'":                     {Negative, 1, "park.idle_after", ""},
		"park.idle_after = '99999999999d'":            {OutOfRange, 1, "park.idle_after", ""},
		"pressure.low_memory = 0.1":                   {MissingUnit, 1, "pressure.low_memory", ""},
		"pressure.low_memory = '101%'":                {OutOfRange, 1, "pressure.low_memory", ""},
		"pressure.budget = '0GB'":                     {OutOfRange, 1, "pressure.budget", ""},
		"scrollback = 10.000":                         {BadValue, 1, "scrollback", ""},
		"sidebar = 'left'":                            {BadValue, 1, "sidebar", ""},
		"claude = ['a']":                              {BadValue, 1, "claude", ""},
		"cards = false":                               {BadValue, 1, "cards", ""},
		"[[park]]":                                    {BadValue, 1, "park", ""},
		"cards.night_after = '25:00'":                 {BadValue, 1, "cards.night_after", ""},
		"cards.model = '--help'":                      {LeadingDash, 1, "cards.model", ""},
		"prefix = 'a'":                                {PlainPrefix, 1, "prefix", ""},
		"prefix = 'ctrl+m'":                           {PlainPrefix, 1, "prefix", ""},
		"[park]\nidle_aftre = '1h'":                   {UnknownKey, 2, "park.idle_aftre", "park.idle_after"},
		"[naming]\nmouse = false":                     {UnknownKey, 2, "naming.mouse", "mouse"},
		"\n[parks]":                                   {UnknownKey, 2, "parks", "park"},
		"colour = 1":                                  {UnknownKey, 1, "colour", ""},
		"mouse = true\n\nMouse = false":               {DuplicateKey, 3, "mouse", ""},
		"[keys]\nzoom = 'ctl+z'":                      {BadValue, 2, "keys.zoom", ""},
		"[keys]\nzoom = 'x'\npark = 'x'":              {KeyClash, 3, "keys.park", "keys.zoom"},
		"[keys.copy]\nup = 'ctrl+\\'":                 {KeyClash, 2, "keys.copy.up", "prefix"},
		"mouse = 2\nclaude = 1":                       {BadValue, 1, "mouse", ""},
		"[keys]\nzoom = [\n'x',\n]\nquit = ['q', []]": {BadValue, 5, "keys.quit", ""},
		"\npark = {mod = 'auto'}":                     {UnknownKey, 2, "park.mod", "park.mode"},
		"[keys]\ncopy = {upp = 'i'}":                  {UnknownKey, 2, "keys.copy.upp", "keys.copy.up"},
		"\npark = {mode = ['auto']}":                  {BadValue, 2, "park.mode", ""},
		"[mouse]":                                     {BadValue, 1, "mouse", ""},
		"colour = 1\ncolour = 2":                      {UnknownKey, 1, "colour", ""},
		"mouse = true\n'MOUSE' = false":               {DuplicateKey, 2, "mouse", ""},
		"[park]\nidle_after = 0\nIdle-After = 0":      {DuplicateKey, 3, "park.idle_after", ""},
		"[park]\n[cards]\n[Park]":                     {DuplicateKey, 3, "park", ""},
		"scrollback = 99999999999999999999":           {OutOfRange, 1, "scrollback", ""},
		"[keys]\nzoom = ['x',\n\n":                    {Syntax, 2, "", ""},
		"mouse = false\n[park\n":                      {Syntax, 2, "", ""},
		"mouse =":                                     {Syntax, 1, "", ""},
		"\n# caf\xe9\n":                               {Syntax, 2, "", ""},
		strings.Repeat("#", MaxFileSize+1):            {TooLarge, 0, "", ""},
	} {
		c, err := load(t, text)
		e, ok := errors.AsType[*Error](err)
		if !ok || (summary{e.Kind, e.Line, e.Key, e.Suggestion + e.Other}) != want || e.Path == "" {
			t.Errorf("%.40q: got %#v, want %v", text, err, want)
		}
		if !reflect.DeepEqual(c, Default()) {
			t.Errorf("%.40q was applied in part", text)
		}
	}
}

func TestErrorsQuoteTheFileAndNameTheOtherLine(t *testing.T) {
	type summary struct {
		value     string
		firstLine int
	}
	for text, want := range map[string]summary{
		"scrollback = 10.000 # lines":        {"10.000", 0},
		"claude = ['A']":                     {"['A']", 0},
		"[keys]\nzoom = ['x', 'Ctl+Z']":      {"Ctl+Z", 0},
		"\nmouse = true\nMouse = False":      {"False", 2},
		"[keys]\nzoom = 'x'\npark = 'x'":     {"x", 2},
		"prefix = 'f2'\nkeys.copy.up = 'f2'": {"F2", 1},
	} {
		_, err := load(t, text)
		if e, ok := errors.AsType[*Error](err); !ok || (summary{e.Value, e.FirstLine}) != want {
			t.Errorf("%q: got %#v, want %v", text, err, want)
		}
	}
}

func TestStringsAreNeverRespelled(t *testing.T) {
	const path = `/Opt/My-Claude#A="B"=`
	want := Default()
	want.Claude, want.Mouse = path, false
	for _, value := range []string{"'" + path + "'", strconv.Quote(path), "'''\n" + path + "'''", `"""` + path + `"""`} {
		expect(t, "# It's \"Mine\"\nClaude = "+value+"\nMouse = False", want)
	}
	want.Claude = "a'=B"
	expect(t, "claude = \"a'=B\"\nmouse = false", want)
}

func TestLargeFileOfAnotherProgramIsTurnedDownAtItsFirstKey(t *testing.T) {
	var text strings.Builder
	for n := 0; text.Len() < MaxFileSize-20; n++ {
		fmt.Fprintf(&text, "k%d = 1\n", n)
	}
	_, err := load(t, text.String())
	if e, ok := errors.AsType[*Error](err); !ok || e.Kind != UnknownKey || e.Line != 1 {
		t.Errorf("got %v", err)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("HOME", "/home/someone")
	t.Setenv("PARKMUX_CLAUDE", "~/other")
	c, err := Load(t.TempDir())
	if e, ok := errors.AsType[*Error](err); !ok || e.Kind != Unreadable || c.Claude != "/home/someone/other" {
		t.Errorf("got %q, %v", c.Claude, err)
	}
	for xdg, want := range map[string]string{"/x": "/x", "": "/home/someone/.config", "relative": "/home/someone/.config"} {
		if t.Setenv("XDG_CONFIG_HOME", xdg); Path() != want+"/parkmux/config.toml" {
			t.Errorf("with %q the path is %s", xdg, Path())
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("prefix = 'ctrl+a'\n[park]\nidle_after = \"1h 5m\"\n[keys]\ncopy = {up = ['a', 1]}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := Default()
		if e := c.parse(data); e != nil && (e.Line < 1 || e.Kind == accepted) {
			t.Errorf("no line or cause in %#v", e)
		}
	})
}

func BenchmarkLoadWithoutFile(b *testing.B) {
	path := filepath.Join(b.TempDir(), "none")
	for b.Loop() {
		_, _ = Load(path)
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		c := Default()
		if e := c.parse([]byte("prefix = 'ctrl+q'\n[park]\nmode = 'auto'\nidle_after = '30m'\n")); e != nil {
			b.Fatal(e)
		}
	}
}
