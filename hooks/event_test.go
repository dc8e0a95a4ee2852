package hooks_test

import (
	"testing"

	"github.com/parkmux/parkmux/hooks"
)

func TestOnlyParkmuxsOwnCommandsAreTaken(t *testing.T) {
	for prompt, want := range map[string]string{
		"/park":                  "park:",
		" /park  check\nthe log": "park:check the log",
		"/parkmux:save list":     "save:list",
		"/other:park":            ":",
		"/parking":               ":",
		"park it":                ":",
		"":                       ":",
	} {
		for _, name := range []hooks.Name{hooks.PromptSubmit, hooks.Expansion} {
			if command, rest := (hooks.Event{Name: name, Prompt: prompt}).Command(); string(command)+":"+rest != want {
				t.Errorf("%s of %q gives %q and %q", name, prompt, command, rest)
			}
		}
	}
}
