// Package mcp names the MCP servers among a session's processes, by the commands
// in Claude Code's configuration.
package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Servers are the configured servers, by name.
type Servers map[string]server

type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

type config struct {
	Servers  Servers           `json:"mcpServers"`
	Projects map[string]config `json:"projects"`
}

// Configured returns the servers of the user, the project and the --mcp-config
// flags. Names are only for show, so what cannot be read is left out.
func Configured(configDir, dir string, flags []string) Servers {
	sources := []string{configDir + ".json", filepath.Join(configDir, ".claude.json")}
	for parent := dir; parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		sources = append(sources, filepath.Join(parent, ".mcp.json"))
	}
	for _, flag := range flags {
		if value, ok := strings.CutPrefix(flag, "--mcp-config="); ok {
			sources = append(sources, value)
		}
	}
	servers := Servers{}
	for _, source := range sources {
		data := []byte(source)
		if filepath.IsAbs(source) {
			data, _ = os.ReadFile(source)
		}
		var c config
		_ = json.Unmarshal(data, &c)
		for name, s := range c.Servers {
			servers[name] = s
		}
		for project, local := range c.Projects {
			if dir == project || strings.HasPrefix(dir, project+"/") {
				for name, s := range local.Servers {
					servers[name] = s
				}
			}
		}
	}
	return servers
}

// Name returns the name of the server that a command line runs, or "".
func (s Servers) Name(args []string) string {
	best, bestWords := "", 0
	line := strings.Fields(strings.Join(args, " ")) // launchers such as npx rewrite their arguments as one
	for name, server := range s {
		words := server.words()
		missing := slices.ContainsFunc(words, func(word string) bool {
			return !slices.ContainsFunc(line, func(arg string) bool { return filepath.Base(arg) == word })
		})
		if !missing && (len(words) > bestWords || len(words) == bestWords && name < best) {
			best, bestWords = name, len(words)
		}
	}
	return best
}

// words returns what identifies a server's process. A launcher's own name and
// flags do not reach the program that it starts.
func (s server) words() []string {
	var words []string
	for _, word := range strings.Fields(strings.Join(s.Args, " ")) {
		if !strings.HasPrefix(word, "-") && !strings.Contains(word, "${") {
			words = append(words, filepath.Base(word))
		}
	}
	if program := filepath.Base(s.Command); s.Command != "" && program != "npx" && program != "uvx" && program != "bunx" {
		words = append(words, program)
	}
	return words
}
