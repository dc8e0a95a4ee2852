package story

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/build"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
)

// Option changes a world as it is made.
type Option func(*World) error

// Claude chooses the release of Claude Code. The default is pinned.Current.
func Claude(version pinned.Version) Option {
	return func(w *World) error {
		program, err := pinned.Claude(version)
		if err != nil {
			return err
		}
		return w.Box.Link("claude", program)
	}
}

// Managed gives the pinned Claude Code an organization's settings. Their file
// belongs to the whole machine, so a script passes them as a flag.
func Managed(json string) Option {
	return func(w *World) error {
		program, err := pinned.Claude(pinned.Current)
		if err != nil {
			return err
		}
		w.Box.Setenv("RIG_CLAUDE", program)
		w.Box.Setenv("RIG_MANAGED", json)
		script := filepath.Join(w.Box.Root, "managed-claude")
		return errors.Join(
			os.WriteFile(script, []byte("#!/bin/sh\nexec \"$RIG_CLAUDE\" --managed-settings \"$RIG_MANAGED\" \"$@\"\n"), 0o700),
			w.Box.Link("claude", script))
	}
}

// TeamLogin replaces the API token with a made-up login on a Team plan.
func TeamLogin() Option { return Login("team") }

// Login replaces the API token with a made-up login on a plan, such as "max".
func Login(plan string) Option {
	return func(w *World) error {
		w.Box.Unsetenv("ANTHROPIC_AUTH_TOKEN")
		w.keepOffline()
		if err := w.Box.SetAccount("user@example.invalid"); err != nil {
			return err
		}
		return w.Box.WriteFile(".claude/.credentials.json",
			`{"claudeAiOauth":{"accessToken":"mock","refreshToken":"mock","expiresAt":9999999999999,"scopes":["user:inference"],"subscriptionType":"`+plan+`"}}`)
	}
}

// ModsSwitchedOff plays Anthropic's remote switch, which leaves command hooks on.
func ModsSwitchedOff() Option {
	return func(w *World) error {
		w.Box.Setenv("CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF", "1")
		return w.Box.SetFeature("tengu_plugin_hooks_modules", false)
	}
}

// keepOffline ends at the scripted API whatever an account would make Claude Code fetch.
func (w *World) keepOffline() {
	w.Box.Setenv("HTTPS_PROXY", w.API.URL)
	w.Box.Setenv("NO_PROXY", "127.0.0.1")
}

// Renderer is one of Claude Code's two ways to draw.
type Renderer string

const (
	// Fullscreen, the default, uses the alternate screen and the mouse.
	Fullscreen Renderer = "fullscreen"
	// Classic scrolls the main screen.
	Classic Renderer = "classic"
)

// Using chooses the renderer.
func Using(renderer Renderer) Option {
	if renderer == Classic {
		return Env("CLAUDE_CODE_NO_FLICKER", "0")
	}
	return Env("CLAUDE_CODE_NO_FLICKER", "1")
}

// Size sets the size of new windows. The default is 120×40.
func Size(cols, rows int) Option {
	return func(w *World) error {
		w.terminal.Cols, w.terminal.Rows = cols, rows
		return nil
	}
}

// Language sets the locale from a tag such as "zh-TW".
func Language(tag string) Option {
	return Env("LANG", strings.ReplaceAll(tag, "-", "_")+".UTF-8")
}

// LocalHour moves the world to a time zone in which it is now that hour.
func LocalHour(hour int) Option {
	return func(w *World) error {
		// A zone file (RFC 8536) with no transitions, one offset and one name.
		zone := append([]byte("TZif"), make([]byte, 32)...)
		for _, n := range []int{1, 4, (hour - time.Now().UTC().Hour()) * 3600} {
			zone = binary.BigEndian.AppendUint32(zone, uint32(n))
		}
		path := filepath.Join(w.Box.Root, "zone")
		w.Box.Setenv("TZ", path)
		return w.Box.WriteFile(path, string(zone)+"\x00\x00LOC\x00")
	}
}

// Env sets a variable for every process.
func Env(name, value string) Option {
	return func(w *World) error {
		w.Box.Setenv(name, value)
		return nil
	}
}

// Config writes parkmux's config.toml.
func Config(toml string) Option {
	return func(w *World) error { return w.Box.WriteFile(sandbox.ParkmuxConfig, toml) }
}

// Settings merges a JSON object into Claude Code's settings.json, which
// otherwise only chooses the manual permission mode.
func Settings(json string) Option {
	return func(w *World) error { return w.Box.AddSettings(json) }
}

// Hog describes a real stdio MCP server that holds memory. Its process is
// named hog, and its one tool is mcp__<name>__held.
type Hog struct {
	MB int
	// GrowMB is added every second, up to a gibibyte in all.
	GrowMB int
	// Stubborn ignores SIGTERM and the end of its input.
	Stubborn bool
}

// MCP makes every session start the server.
func MCP(name string, hog Hog) Option {
	return func(w *World) error {
		program, err := build.Hog()
		if err != nil {
			return err
		}
		return w.Box.AddMCPServer(name, program,
			"-mb="+strconv.Itoa(hog.MB), "-grow="+strconv.Itoa(hog.GrowMB), "-stubborn="+strconv.FormatBool(hog.Stubborn))
	}
}
