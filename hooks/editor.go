package hooks

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/parkmux/parkmux/store"
)

// EditorVariable selects the editor that Claude Code calls.
const EditorVariable = "VISUAL"

const (
	// EditKey makes Claude Code hand its draft to the editor.
	EditKey = "\x07"
	// NewlineKey adds a line to the draft without submitting it.
	NewlineKey = "\n"
)

// contextEnd ends the last reply, which a setting puts in front of the draft.
const contextEnd = "# ─── Write your reply below this line ──────────────────────────\n\n"

// Editor stands between Claude Code and the user's editor. The screen cannot
// tell a wrapped line from a new one, so the editor's file is the only exact
// way to read a draft or put one back.
type Editor struct {
	// Name is that of the user's editor, since Claude Code shows the name and
	// picks arguments by it.
	Name   string
	Script store.File
}

// NewEditor wraps the editor that Claude Code would pick in this environment.
// configured is the EDITOR in its settings, if any.
func NewEditor(configured string) Editor {
	command := strings.Fields(cmp.Or(os.Getenv(EditorVariable), configured, os.Getenv("EDITOR")))
	for _, name := range []string{"code", "vi", "nano"} {
		if len(command) > 0 {
			break
		}
		if _, err := exec.LookPath(name); err == nil || name == "nano" {
			command = []string{name}
		}
	}
	// Claude Code makes these two wait, but only when it sees them by name alone.
	if len(command) == 1 && (command[0] == "code" || command[0] == "subl") {
		command = append(command, "--wait")
	}
	name := filepath.Base(command[0])
	for i, word := range command {
		command[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	script := fmt.Sprintf("#!/bin/sh\n\"$%s\" %s \"$@\" 2>/dev/null || exec %s \"$@\"\n",
		ProgramVariable, EditorArgument, strings.Join(command, " "))
	return Editor{name, store.File{Data: []byte(script), Executable: true}}
}

// UsableEditor reports whether EditorVariable can name the installed script.
// Claude Code would cut a path at a space.
func UsableEditor(path string) bool { return !strings.Contains(path, " ") }

// IsDraftFile reports whether an editor's argument is Claude Code's draft.
func IsDraftFile(path string) bool {
	return filepath.IsAbs(path) && strings.HasPrefix(filepath.Base(path), "claude-prompt-")
}

// Draft returns the draft in the contents of the editor's file.
func Draft(contents string) string {
	if _, draft, found := strings.Cut(contents, contextEnd); found && strings.HasPrefix(contents, "# ─── ") {
		return draft
	}
	return contents
}

// NeedsNewlineKey reports whether the editor's file cannot carry the end of
// this draft: Claude Code strips a last newline, unless there are several.
func NeedsNewlineKey(draft string) bool {
	return strings.HasSuffix(draft, "\n") && !strings.HasSuffix(draft, "\n\n")
}

// HasAttachment reports whether a draft refers to something that is not text.
func HasAttachment(draft string) bool {
	return strings.Contains(draft, "[Image #") || strings.Contains(draft, "[Audio #")
}
