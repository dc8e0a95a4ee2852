package claude

import (
	"os"
	"strings"

	"github.com/parkmux/parkmux/hooks/launch"
)

// Support is how much of parkmux's plugin an installation loads.
type Support int

// The degrees of support, and their causes.
const (
	Unclear Support = iota
	Whole
	NoSideloading // managed settings forbid the plugin
	NoHooks       // a setting, a policy or safe mode turns off the mod and the command hooks
	SwitchedOff   // Anthropic has turned mods off remotely
)

// Probe asks Claude Code itself, since a policy can come from the organization's
// server. It also returns what that answered.
func Probe(path string) (Support, string) {
	empty, err := os.MkdirTemp("", "parkmux-check")
	if err != nil {
		return Unclear, err.Error()
	}
	defer os.RemoveAll(empty)
	ask := func(args ...string) string {
		cmd, done := launch.Query(path, args...)
		defer done()
		output, _ := cmd.CombinedOutput() // it fails whatever the answer, as there is nothing to test
		return strings.TrimSpace(string(output))
	}
	if answer := ask("--plugin-dir", empty, "plugin", "test"); forbidsPlugins(answer) {
		return NoSideloading, answer
	}
	switch answer := ask("plugin", "test", empty); {
	case strings.Contains(answer, "no hooks module to load"):
		return Whole, answer
	case strings.Contains(answer, "rollout switch"):
		return SwitchedOff, answer
	case strings.Contains(answer, "hooks modules are turned off"):
		return NoHooks, answer
	default:
		return Unclear, answer
	}
}
