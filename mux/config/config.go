// Package config reads parkmux's optional config file.
//
// A file is taken whole or not at all: anything that is wrong or could be read
// in two ways gives an *Error with its line. The package never writes.
package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
)

// MaxFileSize is the size in bytes of the largest file that Load reads.
const MaxFileSize = 1_000_000

// Config is every setting, with defaults filled in.
type Config struct {
	// Claude is the program to run, with a leading ~ expanded.
	Claude     string
	Prefix     keys.Key
	Keys       keys.Table
	Language   Language
	Sidebar    SidebarMode
	Mouse      bool
	Scrollback int
	Park       Park
	Pressure   Pressure
	Cards      Cards
	Naming     Naming
}

// Park says when sessions are parked.
type Park struct {
	Mode       ParkMode
	IdleAfter  time.Duration
	HeavyAbove Bytes
	OnHangup   Hangup
	// HangupLimit is how long timers keep a session alive with no terminal.
	HangupLimit time.Duration
}

// Pressure says when memory counts as short, and what changes then.
type Pressure struct {
	// LowMemory is of the memory still available.
	LowMemory policy.Threshold
	// Budget is 0 when it is off.
	Budget    Bytes
	IdleAfter time.Duration
}

// Cards says when and how save cards are written.
type Cards struct {
	Enabled    bool
	Model      string
	IdleAfter  time.Duration
	NightAfter TimeOfDay
}

// Naming says when and how sessions are named.
type Naming struct {
	Enabled    bool
	Model      string
	AfterTurns int
}

// Bytes is an amount of memory.
type Bytes uint64

// TimeOfDay is a time on the local clock, or off.
type TimeOfDay struct {
	Hour, Minute int
	Off          bool
}

// Language is the language of parkmux's own text.
type Language string

const (
	LanguageAuto       Language = "auto"
	English            Language = "en"
	TraditionalChinese Language = "zh-TW"
)

// SidebarMode says when the sidebar shows.
type SidebarMode string

const (
	SidebarAuto   SidebarMode = "auto"
	SidebarAlways SidebarMode = "always"
	SidebarNever  SidebarMode = "never"
)

// ParkMode says what happens to an idle, heavy session.
type ParkMode string

const (
	ParkSuggest ParkMode = "suggest"
	ParkAuto    ParkMode = "auto"
	ParkOff     ParkMode = "off"
)

// Hangup says what happens to working sessions when the terminal closes.
type Hangup string

const (
	HangupFinish Hangup = "finish"
	HangupPark   Hangup = "park"
)

// Rules returns the settings that decide what is parked.
func (c Config) Rules() policy.Rules {
	mode := policy.Suggest
	switch c.Park.Mode {
	case ParkAuto:
		mode = policy.Auto
	case ParkOff:
		mode = policy.Off
	}
	return policy.Rules{
		Mode:              mode,
		IdleAfter:         c.Park.IdleAfter,
		HeavyAbove:        uint64(c.Park.HeavyAbove),
		LowMemory:         c.Pressure.LowMemory,
		Budget:            uint64(c.Pressure.Budget),
		PressureIdleAfter: c.Pressure.IdleAfter,
	}
}

// Path returns where the config file belongs, or "" for a user with no home.
func Path() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(home, ".config")
	}
	return filepath.Join(dir, "parkmux", "config.toml")
}

// Default returns the settings that hold when there is no file, leaving the
// environment out.
func Default() Config {
	c := Config{Keys: keys.Defaults()}
	for _, s := range c.settings() {
		if kind := s.set(strings.Trim(s.Default, `"'`)); kind != accepted {
			panic("config: bad default for " + s.Key)
		}
	}
	return c
}

// Load reads the file at path, if there is one, and applies PARKMUX_CLAUDE. An
// error is always an *Error, and comes with the Config of having no file.
func Load(path string) (Config, error) {
	c, problem := loadFile(path)
	if program := os.Getenv("PARKMUX_CLAUDE"); program != "" {
		c.Claude = program
	}
	if c.Claude == "~" || strings.HasPrefix(c.Claude, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			c.Claude = home + c.Claude[1:]
		}
	}
	if problem != nil {
		problem.Path = path
		return c, problem
	}
	return c, nil
}

func loadFile(path string) (Config, *Error) {
	data, err := readLimited(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Default(), nil
	case err != nil:
		return Default(), &Error{Kind: Unreadable, Err: err}
	case len(data) > MaxFileSize:
		return Default(), &Error{Kind: TooLarge}
	}
	c := Default()
	if problem := c.parse(data); problem != nil {
		return withProgram(data), problem
	}
	return c, nil
}

// withProgram returns the defaults, and the program that a faulty file names: to run another could change the account.
func withProgram(data []byte) Config {
	c := Default()
	for line := range bytes.Lines(data) {
		if alone := Default(); bytes.HasPrefix(bytes.TrimLeft(line, "\ufeff \t"), []byte("claude")) && alone.parse(line) == nil {
			c.Claude = alone.Claude
			break
		}
	}
	return c
}

func readLimited(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxFileSize+1))
}
