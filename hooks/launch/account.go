package launch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// stateFile returns Claude Code's .claude.json, which for the default config folder lies beside it.
func stateFile(configDir string) string {
	if configDir == defaultConfigDir(nil) {
		configDir = filepath.Dir(configDir)
	}
	return filepath.Join(configDir, ".claude.json")
}

// Login names the account that a config folder is logged in to, or returns "". It blocks.
func Login(configDir string) string {
	// Years of use make the file megabytes long, so only this part is decoded.
	_, rest, _ := bytes.Cut(readSettings(stateFile(configDir)), []byte(`"oauthAccount":`))
	var account struct{ EmailAddress, OrganizationUUID string }
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&account) != nil || account.EmailAddress == "" {
		return ""
	}
	return fmt.Sprintf("%s (%.8s)", account.EmailAddress, account.OrganizationUUID)
}

// Projects returns the folders that Claude Code keeps an entry for. It blocks.
func Projects(configDir string) []string {
	var state struct{ Projects map[string]json.RawMessage }
	_ = json.Unmarshal(readSettings(stateFile(configDir)), &state) // without the file there are none
	return slices.Collect(maps.Keys(state.Projects))
}

// Purge is a command line that has Claude Code delete a project's data.
type Purge struct {
	// Dir is the project, if it is named.
	Dir string
	All bool
	// Certain means that it neither asks nor only pretends.
	Certain bool
}

// ParsePurge reports whether args are such a command line.
func ParsePurge(args []string) (p Purge, ok bool) {
	if len(args) > 1 && args[0] == "project" { // its name in older releases
		args = args[1:]
	}
	if len(args) == 0 || args[0] != "purge" {
		return p, false
	}
	yes, unsure := false, false
	for _, arg := range args[1:] {
		switch {
		case arg == "--all":
			p.All = true
		case arg == "-y", arg == "--yes":
			yes = true
		case looksLikeFlag(arg):
			unsure = true
		default:
			p.Dir = absolute("", arg)
		}
	}
	p.Certain = yes && !unsure
	return p, true
}
