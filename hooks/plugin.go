package hooks

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/parkmux/parkmux/store"
)

const pluginName = "parkmux"

// A running session goes on calling these after parkmux has been upgraded, so
// they never change.
const (
	// ProgramVariable holds the path of parkmux in a pane's environment.
	ProgramVariable = "PARKMUX_BIN"
	// SocketVariable holds the path of the pane's socket.
	SocketVariable = "PARKMUX_SOCKET"
	// HookArgument makes parkmux report the event on its standard input.
	HookArgument = "__hook"
	// EditorArgument makes parkmux offer a file to the pane, in place of an editor.
	EditorArgument = "__editor"
)

// PluginText is what the plugin shows to the user.
type PluginText struct {
	Park, ParkHint, Save string
	// Unreachable appears when a command's hook did not run. It becomes part of
	// a command line, so it must hold no shell syntax.
	Unreachable string
}

// Plugin returns the files of the plugin that --plugin-dir loads.
func Plugin(text PluginText) map[string]store.File {
	return map[string]store.File{
		".claude-plugin/plugin.json": {Data: []byte(`{"name":"` + pluginName + `"}`)},
		"hooks/hooks.json":           {Data: hookList()},
		"skills/park/SKILL.md":       {Data: skill(Park, text.Park, text.ParkHint, text.Unreachable)},
		"skills/save/SKILL.md":       {Data: skill(Save, text.Save, "[list]", text.Unreachable)},
	}
}

func hookList() []byte {
	// Whatever becomes of parkmux's binary, the hook succeeds and is silent.
	command := strconv.Quote(`"$` + ProgramVariable + `" ` + HookArgument + ` 2>/dev/null || true`)
	var entries []string
	for _, name := range []Name{
		SessionStart, SessionEnd, PromptSubmit, Expansion, Stop, StopFailure, Permission, DirectoryAdded, ModelSwitch, TimerSet,
	} {
		matcher := ""
		switch name {
		case TimerSet:
			matcher = `"matcher":"CronCreate|ScheduleWakeup",`
		case Expansion:
			matcher = `"matcher":"(^|:)(` + string(Park+"|"+Save) + `)$",`
		}
		entries = append(entries, fmt.Sprintf(`%q:[{%s"hooks":[{"type":"command","command":%s}]}]`, name, matcher, command))
	}
	return []byte(`{"hooks":{` + strings.Join(entries, ",\n") + "}}\n")
}

// skill makes a bare slash command known. Its body runs only if the hook did
// not, and then fails, which is what keeps the command from the model.
func skill(name Command, description, hint, unreachable string) []byte {
	return fmt.Appendf(nil, `---
name: %s
description: %q
argument-hint: %q
disable-model-invocation: true
allowed-tools: Bash(false *)
---
`+"!`false %s`\n", name, description, hint, unreachable)
}
