package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
)

// A running Claude Code rewrites the files that these methods edit, so call
// them before it starts.

// object is a JSON object.
type object = map[string]any

// Trust accepts Claude Code's trust dialog for dir.
func (s *Sandbox) Trust(dir string) error {
	return s.mergeInto(claudeState, object{"projects": object{dir: object{"hasTrustDialogAccepted": true}}})
}

// SetAccount says whose login it is.
func (s *Sandbox) SetAccount(email string) error {
	const id = "11111111-1111-4111-8111-111111111111"
	return s.mergeInto(claudeState, object{"oauthAccount": object{"accountUuid": id, "organizationUuid": id, "emailAddress": email}})
}

// SetFeature sets what Claude Code remembers of a feature flag.
func (s *Sandbox) SetFeature(name string, on bool) error {
	return s.mergeInto(claudeState, object{"cachedGrowthBookFeatures": object{name: on}})
}

// AddMCPServer makes every session start a stdio MCP server.
func (s *Sandbox) AddMCPServer(name, program string, args ...string) error {
	server := object{"type": "stdio", "command": program, "args": append([]string{}, args...)}
	return s.mergeInto(claudeState, object{"mcpServers": object{name: server}})
}

// AddSettings merges a JSON object into Claude Code's settings.json.
func (s *Sandbox) AddSettings(settings string) error {
	var extra object
	if err := json.Unmarshal([]byte(settings), &extra); err != nil {
		return fmt.Errorf("settings: %w", err)
	}
	return s.mergeInto(ClaudeSettings, extra)
}

func (s *Sandbox) mergeInto(file string, extra object) error {
	data, err := os.ReadFile(s.Path(file))
	if err != nil {
		return err
	}
	var all object
	if err := json.Unmarshal(data, &all); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	merge(all, extra)
	if data, err = json.MarshalIndent(all, "", "  "); err != nil {
		return err
	}
	return s.WriteFile(file, string(data))
}

func merge(into, from object) {
	for key, value := range from {
		old, hadObject := into[key].(object)
		if added, isObject := value.(object); hadObject && isObject {
			merge(old, added)
		} else {
			into[key] = value
		}
	}
}
