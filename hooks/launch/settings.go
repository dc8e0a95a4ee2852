package launch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/store"
)

// maxSettingsSize is above the largest .claude.json that years of use leave.
const maxSettingsSize = 64 << 20

// Config is the little of Claude Code's settings that matters to parkmux.
type Config struct {
	Language        string
	Model           string
	FastMode        bool
	DisableAllHooks bool
	StatusLine      string // its command
	// EndHookTimeout is the longest that a SessionEnd hook is given.
	EndHookTimeout time.Duration
	// CleanupDays is after how long a transcript is deleted, or 0 for the default. An organization has set it if CleanupManaged.
	CleanupDays    int
	CleanupManaged bool
}

// Settings reads what a session started with c in dir is configured with. Only
// c.Settings and c.Lasting are used, and either will do. With dir empty, no
// project's settings are read. A file that is missing or not valid counts for
// nothing: Claude Code reports it itself.
func Settings(configDir, dir string, c Command) Config {
	sources := "user,project,local"
	given := Command{Settings: slices.Clone(c.Settings)}
	managed := managedFiles(configDir)
	for _, o := range storedOptions(c.Lasting) {
		given.note(o)
		if o.name == "--managed-settings" {
			managed = append(managed, o.value)
		}
		if o.name == "--setting-sources" {
			sources = o.value
		}
	}
	if slices.Contains(c.Lasting, "--restricted") {
		sources = ""
	}

	var config Config
	if strings.Contains(sources, "user") {
		config.merge(readSettings(filepath.Join(configDir, "settings.json")))
	}
	if dir != "" && strings.Contains(sources, "project") {
		config.merge(readSettings(filepath.Join(dir, ".claude", "settings.json")))
	}
	if dir != "" && strings.Contains(sources, "local") {
		place := store.Locate(dir) // a worktree or a subfolder shares the repository's
		for _, root := range []string{store.MainRoot(place.RepoRoot), place.RepoRoot, dir} {
			if root != "" {
				config.merge(readSettings(filepath.Join(root, ".claude", "settings.local.json")))
			}
		}
	}
	if n := len(given.Settings); n > 0 {
		config.merge(readSettings(given.Settings[n-1]))
	}
	own := config.CleanupDays
	config.CleanupDays = 0
	for _, name := range managed {
		config.merge(readSettings(name))
	}
	config.CleanupManaged, config.CleanupDays = config.CleanupDays != 0, cmp.Or(config.CleanupDays, own)
	return config
}

// managedFiles returns where an organization's settings may be, those fetched from its server last.
func managedFiles(configDir string) []string {
	dir := "/etc/claude-code"
	if runtime.GOOS == "darwin" {
		dir = "/Library/Application Support/ClaudeCode"
	}
	parts, _ := filepath.Glob(dir + "/managed-settings.d/*.json") // the pattern is valid
	return slices.Concat([]string{dir + "/managed-settings.json"}, parts, []string{filepath.Join(configDir, "remote-settings.json")})
}

// merge overwrites the fields that data sets. Keys match exactly, as they do
// in Claude Code, which rules out decoding into a struct.
func (c *Config) merge(data []byte) {
	var settings map[string]json.RawMessage
	if json.Unmarshal(data, &settings) != nil {
		return
	}
	// A key that is absent or of another type leaves its field as it is.
	_ = json.Unmarshal(settings["language"], &c.Language)
	_ = json.Unmarshal(settings["model"], &c.Model)
	_ = json.Unmarshal(settings["disableAllHooks"], &c.DisableAllHooks)
	_ = json.Unmarshal(settings["fastMode"], &c.FastMode)
	_ = json.Unmarshal(settings["cleanupPeriodDays"], &c.CleanupDays)

	var statusLine struct{ Command string }
	_ = json.Unmarshal(settings["statusLine"], &statusLine)
	c.StatusLine = cmp.Or(statusLine.Command, c.StatusLine)

	// The hooks of all sources run.
	var hooks struct {
		SessionEnd []struct{ Hooks []struct{ Timeout float64 } }
	}
	_ = json.Unmarshal(settings["hooks"], &hooks)
	for _, group := range hooks.SessionEnd {
		for _, hook := range group.Hooks {
			c.EndHookTimeout = max(c.EndHookTimeout, time.Duration(min(hook.Timeout, time.Hour.Seconds())*float64(time.Second)))
		}
	}
}

// readSettings takes a path, or the settings themselves. It reads only regular files: a pipe's content belongs to Claude Code.
func readSettings(name string) []byte {
	if IsJSON(name) {
		return []byte(name)
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSettingsSize {
		return nil
	}
	data, _ := os.ReadFile(name)
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}
