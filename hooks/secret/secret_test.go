package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlySecretsAreWithheld(t *testing.T) {
	for flag, want := range map[string]string{
		`--settings={"env":{"PW":"hunter2","DEBUG":"1","ANTHROPIC_MODEL":"opus"},"model":"x"}`:                     `--settings={"env":{"ANTHROPIC_MODEL":"opus","DEBUG":"1"},"model":"x"}`,
		`--settings={"apiKeyHelper":"echo sk-ant-made-up","permissions":{"deny":["Bash"]}}`:                        `--settings={"permissions":{"deny":["Bash"]}}`,
		`--settings={"hooks":{"Stop":[{"hooks":[{"type":"http","headers":{"X-Id":"abc"}}]}]}}`:                     `--settings={}`,
		`--settings={"hooks":{"Stop":[{"hooks":[{"command":"curl -d token=abc host"}]}]}}`:                         `--settings={}`,
		`--mcp-config={"mcpServers":{"a":{"command":"a","env":{"K":"v"}},"b":{"command":"b"}}}`:                    `--mcp-config={"mcpServers":{"a":{"command":"a","env":{}},"b":{"command":"b"}}}`,
		`--mcp-config={"mcpServers":{"a":{"command":"a","args":["--password","hunter2"]}}}`:                        `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"url":"https://example.invalid/mcp?k=abc"}}}`:                            `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"url":"https://example.invalid/s/a1b2c3d4e5f6a7b8c9d0"}}}`:               `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"oauth":{"clientSecret":"hunter2"}}}}`:                                   `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"command":"docker","args":["run","-e","DB=hunter2","a"]}}}`:              `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"command":"a","args":["--header","X-Id: abc"]}}}`:                        `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"url":"https://example.invalid/ab12cd34-0000-4000-8000-000000000001"}}}`: `--mcp-config={"mcpServers":{}}`,
		`--settings={"apiKeyHelper":"echo hunter2","statusLine":{"command":"curl -u me:hunter2 host"}}`:            `--settings={}`,
		`--settings={"permissions":{"allow":["Bash(PGPASSWORD=hunter2 psql:*)"]}}`:                                 `--settings={}`,
		`--settings={"env":{"API_TOKENS":"hunter2","MAX_TOKENS":"9"},"otelHeadersHelper":"echo hunter2"}`:          `--settings={"env":{"MAX_TOKENS":"9"}}`,
		`--settings={"pluginConfigs":{"a":{"accessKey":"hunter2"}}}`:                                               `--settings={}`,
		`--mcp-config={"mcpServers":{"a":{"args":["root:hunter2@tcp(db)/app"]},"b":{"args":["--pat","hunter2"]}}}`: `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"args":["postgres://me:hunter2/x@db/app"]}}}`:                            `--mcp-config={"mcpServers":{}}`,
		`--mcp-config={"mcpServers":{"a":{"url":"http://example.invalid/Zk9-aB3dE6gH9jK2m_N5pQ8sT1v-W4y/mcp"}}}`:   `--mcp-config={"mcpServers":{}}`,
		`--allowed-tools=Bash(curl -H "X-Api-Key: hunter2":*)`:                                                     "",
		`--allowed-tools=Bash(mysql --password hunter:*)`:                                                          "",
		`--append-system-prompt=Log in with password=hunter2`:                                                      "",
		`--settings={"env":{"PW":"hunter2"`:                                                                        "",
		`--plugin-url=https://me:hunter2@example.invalid/p.zip`:                                                    "",
		`--append-system-prompt=Use the key ghp_madeUp123456.`:                                                     "",
	} {
		var vault Vault
		safe, withheld := vault.Withhold([]string{flag})
		if strings.Join(safe, "") != want || len(withheld.Names) == 0 {
			t.Errorf("%s became %s, without %q", flag, safe, withheld.Names)
		}
		if whole, ok := vault.Reveal(safe, withheld); !ok || whole[0] != flag {
			t.Errorf("%s came back as %s", flag, whole)
		}
		if _, ok := new(Vault).Reveal(safe, withheld); ok {
			t.Errorf("another process has the secrets of %s", flag)
		}
		if _, again := vault.Withhold(safe); again.Key != "" {
			t.Errorf("%s still holds %q", safe, again.Names)
		}
	}
}

func TestFlagsWithNoSecretStayAsTheyAre(t *testing.T) {
	flags := []string{
		`--settings={"permissions":{"deny":["Bash(gh secret set:*)"]}}`, "--add-dir=/home/me/pk_tools_lib", "--settings=/home/me/sk-learn-x/settings.json",
		`--mcp-config={"mcpServers":{"a":{"command":"npx","args":["-y","@scope/server","--port","3000"]}}}`,
		"--verbose", "--model=claude-sonnet-4-5-20250929", "--settings=/nix/store/0c7fh1q2w3e4r5t6y7u8i9o0p1a2s3d4-x/settings.json",
		"--append-system-prompt=Never print a password: mask it. Keep task-lists and risk-free steps short.",
		`--settings={ "permissions": {"deny": ["Read(./.env)", "Read(./secrets/**)"]}, "apiKeyHelper": "~/bin/key.sh" }`,
		`--mcp-config={"mcpServers":{"a":{"url":"https://example.invalid/mcp","headers":{"Authorization":"Bearer ${TOKEN}"}}}}`,
		`--settings={"sandbox":{"filesystem":{"denyRead":["~/.aws/credentials","~/.ssh"]}}}`,
		`--agents={"reviewer":{"description":"Finds a token in code","prompt":"Report each secret you see"}}`,
	}
	if safe, withheld := new(Vault).Withhold(flags); !slices.Equal(safe, flags) || withheld.Key != "" {
		t.Errorf("%q were withheld", withheld.Names)
	}
}
