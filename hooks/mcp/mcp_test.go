package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/hooks/mcp"
)

func TestServersAreNamedByTheirCommands(t *testing.T) {
	home := t.TempDir()
	for name, content := range map[string]string{
		".claude.json": `{"mcpServers":{"files":{"command":"npx","args":["-y","@scope/server-files"]},"remote":{"url":"https://example.org"}},
			"projects":{"/elsewhere":{"mcpServers":{"other":{"command":"other"}}}}}`,
		".mcp.json": `{"mcpServers":{"index":{"command":"python3","args":["tools/index.py"]},"python":{"command":"python3","args":["${SCRIPT}"]}}}`,
	} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	servers := mcp.Configured(home+"/.claude", home+"/app", []string{`--mcp-config={"mcpServers":{"inline":{"command":"/opt/db"}}}`})
	for line, want := range map[string]string{
		"npm exec @scope/server-files":    "files",
		"/usr/bin/python3 tools/index.py": "index",
		"/opt/db":                         "inline",
		"other":                           "",
		"bash -c make":                    "",
	} {
		if got := servers.Name(strings.Fields(line)); got != want {
			t.Errorf("%q is named %q, want %q", line, got, want)
		}
	}
}
