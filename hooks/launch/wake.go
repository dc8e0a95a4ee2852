package launch

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/store"
)

// Start returns the user's arguments with parkmux's plugin added. The plugin
// comes first and as one argument, where it neither takes nor becomes a value.
func Start(args []string, pluginDir string) []string {
	return append(pluginFlag(pluginDir), args...)
}

// Wake is a session as it was when it stopped. Empty fields are unknown.
type Wake struct {
	ID string
	// Fresh is set for a session that never had a prompt, and so cannot be resumed.
	Fresh bool
	// Flags are Command.Lasting of its first start.
	Flags []string
	// Model, Effort and PermissionMode are the last that it had.
	Model          string
	Effort         string
	PermissionMode string
	// AddDirs come on top of those in Flags.
	AddDirs        []string
	Fast, Thinking store.Switch
	Ultracode      bool
	// Config is what it would get from its settings.
	Config Config
	// NoFastFlag is set for a release that does not know --fast-mode.
	NoFastFlag bool
}

// Resume returns the arguments that bring a session back as it was.
//
// It always names the model and the mode. Left to itself, --resume forgets a
// model chosen since the last reply, may exchange an older model for the
// default, and after a crash takes the mode from the settings.
//
// Nothing in w is trusted: a stored flag that is not a lasting one is left
// out, and so is an added folder that is gone.
func Resume(w Wake, pluginDir string) []string {
	which := "--resume="
	if w.Fresh {
		which = "--session-id="
	}
	args := append(pluginFlag(pluginDir), which+w.ID)
	var first Command
	var others []string
	for _, o := range storedOptions(w.Flags) {
		first.note(o)
		switch o.name {
		case "--model", "--effort", "--permission-mode", "--add-dir", "--fast-mode":
		case "--dangerously-skip-permissions":
			others = append(others, allowBypass)
		default:
			others = append(others, o.String())
		}
	}

	if model := wakeModel(w.Model, first.Model, w.Config.Model); model != "" {
		args = append(args, "--model="+model)
	}
	if effort := cmp.Or(w.Effort, first.Effort); isWord(effort) {
		args = append(args, "--effort="+effort)
	}
	mode := wakeMode(w.PermissionMode, first.PermissionMode)
	args = append(args, "--permission-mode="+mode)
	if mode == bypassMode && !slices.Contains(others, allowBypass) {
		args = append(args, allowBypass)
	}
	for _, dir := range slices.Concat(first.AddDirs, w.AddDirs) {
		arg := "--add-dir=" + dir
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) && !slices.Contains(args, arg) {
			args = append(args, arg)
		}
	}
	// These go last, so that an unknown flag can swallow none of the above.
	return append(args, w.withSwitches(others, first.Settings)...)
}

// withSwitches adds fast mode, thinking and ultracode to flags. Claude Code reads only the
// last --settings, so they are merged into that, which is not possible for a file.
func (w Wake) withSwitches(flags, settings []string) []string {
	switches := map[string]json.RawMessage{}
	if w.Ultracode {
		switches["ultracode"] = []byte("true")
	}
	if w.Thinking != "" {
		switches["alwaysThinkingEnabled"], _ = json.Marshal(w.Thinking == store.On)
	}
	// Even where the settings say fastMode, fastModePerSessionOptIn starts a process without it.
	namesFast := w.Fast == store.On || w.Fast == store.Off && w.Config.FastMode
	if namesFast {
		switches["fastMode"], _ = json.Marshal(w.Fast == store.On)
	}
	merged, inline := inlineSettings(settings)
	if !inline && w.Thinking == store.Off {
		flags = slices.Insert(flags, 0, "--thinking=disabled")
	}
	switch {
	case inline && len(switches) > 0:
		maps.Copy(merged, switches)
		text, _ := json.Marshal(merged)
		flags = slices.DeleteFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--settings=") })
		return slices.Insert(flags, 0, "--settings="+string(text))
	case namesFast && !w.NoFastFlag:
		return slices.Insert(flags, 0, "--fast-mode="+string(w.Fast))
	}
	return flags
}

func inlineSettings(settings []string) (fields map[string]json.RawMessage, ok bool) {
	if len(settings) == 0 {
		return map[string]json.RawMessage{}, true
	}
	last := settings[len(settings)-1]
	ok = IsJSON(last) && json.Unmarshal([]byte(last), &fields) == nil
	return fields, ok
}

// TakesSwitches reports whether Resume can restore ultracode beside these flags.
func TakesSwitches(flags []string) bool {
	var first Command
	for _, o := range storedOptions(flags) {
		first.note(o)
	}
	_, inline := inlineSettings(first.Settings)
	return inline
}

// ResumeLine returns the command that resumes a session without parkmux.
func ResumeLine(id string) string { return "claude --resume " + id }

// AccountFlags returns those of a session's lasting flags that decide which
// account and endpoint it uses.
func AccountFlags(flags []string) []string {
	var account []string
	for _, o := range storedOptions(flags) {
		switch o.name {
		case "--settings", "--setting-sources", "--managed-settings", "--project-config-root", "--restricted", "--bare":
			account = append(account, o.String())
		}
	}
	return account
}

// storedOptions returns the flags that Parse could have put in Lasting.
func storedOptions(flags []string) []option {
	var options []option
	for _, arg := range flags {
		name, value, hasValue := strings.Cut(arg, "=")
		word, isLong := strings.CutPrefix(name, "--")
		o := option{knownFlag(name), value, hasValue}
		switch {
		case !isLong, !isWord(strings.ToLower(word)), strings.Contains(value, "\x00"):
		case o.role == once, o.role == direct:
		case o.arity == boolean && hasValue, (o.arity == required || o.arity == variadic) && !hasValue:
		default:
			options = append(options, o)
		}
	}
	return options
}

// wakeModel prefers the last model, since the first flag would undo a /model.
// But "opusplan" is reported only as whichever of its two models answered.
func wakeModel(last, first, configured string) string {
	chosen := cmp.Or(first, configured)
	answered := strings.Contains(last, "-opus-") || strings.Contains(last, "-sonnet-")
	if strings.HasPrefix(chosen, "opusplan") && answered {
		return chosen
	}
	return cmp.Or(last, first)
}

// wakeMode never guesses a mode that lets more through than asking does.
func wakeMode(last, first string) string {
	switch last {
	case "plan", "dontAsk", "acceptEdits", "auto", bypassMode:
		return last
	case "":
		if first == "plan" || first == "dontAsk" {
			return first
		}
	}
	return manualMode
}

// Looser reports whether a permission mode lets more through than another. An unknown one does not.
func Looser(mode, than string) bool {
	ranks := []string{"plan", "dontAsk", manualMode, "acceptEdits", "auto", bypassMode}
	return slices.Contains(ranks, than) && slices.Index(ranks, mode) > slices.Index(ranks, than)
}

// ModeName returns a permission mode as Claude Code names it to people.
func ModeName(mode string) string {
	if mode == manualMode {
		return "manual"
	}
	return mode
}

func pluginFlag(dir string) []string {
	if dir == "" {
		return nil
	}
	return []string{"--plugin-dir=" + dir}
}

// InWorktree returns the argument that starts a session in a new git worktree, which Claude Code names if name is empty.
func InWorktree(name string) string { return strings.TrimSuffix("--worktree="+name, "=") }

// HasChannels reports whether a session with these lasting flags takes messages from a chat channel.
func HasChannels(flags []string) bool {
	return slices.ContainsFunc(storedOptions(flags), func(o option) bool {
		return o.name == "--channels" || o.name == "--dangerously-load-development-channels"
	})
}
