package launch

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxSettingsSize is above the largest .claude.json that years of use leave.
const maxSettingsSize = 64 << 20

// Config is the little of Claude Code's settings that matters to parkmux.
type Config struct {
	Language        string
	Model           string
	FastMode        bool
	DisableAllHooks bool
}

// Settings reads what a session started with c in dir is configured with. Only
// c.Settings and c.Lasting are used, and either will do. With dir empty, no
// project's settings are read. A file that is missing or not valid counts for
// nothing: Claude Code reports it itself.
func Settings(configDir, dir string, c Command) Config {
	sources := "user,project,local"
	given := Command{Settings: slices.Clone(c.Settings)}
	for _, o := range storedOptions(c.Lasting) {
		given.note(o)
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
		config.merge(readSettings(filepath.Join(dir, ".claude", "settings.local.json")))
	}
	if n := len(given.Settings); n > 0 {
		if last := given.Settings[n-1]; isJSON(last) {
			config.merge([]byte(last))
		} else {
			config.merge(readSettings(last))
		}
	}
	return config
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
}

// readSettings reads only regular files: a pipe's content belongs to Claude Code.
func readSettings(name string) []byte {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSettingsSize {
		return nil
	}
	data, _ := os.ReadFile(name)
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}
