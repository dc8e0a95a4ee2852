// Package hooks is parkmux's side of Claude Code's hook protocol: the plugin
// that it loads, the events that the plugin reports and the answers that it
// gives, and the editor through which a draft is read and restored.
//
// This package and those below it hold all that parkmux knows of Claude Code.
package hooks

import (
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"
)

// Name is the kind of an Event.
type Name string

// The events that the plugin asks for.
const (
	SessionStart   Name = "SessionStart"
	SessionEnd     Name = "SessionEnd"
	PromptSubmit   Name = "UserPromptSubmit"
	Expansion      Name = "UserPromptExpansion" // older releases run a skill's body before PromptSubmit
	Stop           Name = "Stop"
	StopFailure    Name = "StopFailure"
	Permission     Name = "PermissionRequest"
	DirectoryAdded Name = "DirectoryAdded"
	ModelSwitch    Name = "PostModelSwitch"
	TimerSet       Name = "PostToolUse" // asked for only for the tools that set timers
)

// promptLimit is how much of a prompt is passed on: enough for a title or a note.
const promptLimit = 4000

// Event is one call of a hook. Which fields are set depends on its Name.
type Event struct {
	Name       Name   `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	AgentID    string `json:"agent_id,omitzero"` // set inside a subagent
	Transcript string `json:"transcript_path,omitzero"`
	Reason     string `json:"reason,omitzero"`
	Prompt     string `json:"prompt,omitzero"`
	Tool       string `json:"tool_name,omitzero"`
	Directory  string `json:"directory,omitzero"`

	Model          string `json:"model,omitzero"`
	ToModel        string `json:"to_model,omitzero"`
	PermissionMode string `json:"permission_mode,omitzero"`
	Effort         struct {
		Level string `json:"level"`
	} `json:"effort,omitzero"`

	Tasks  []Task  `json:"background_tasks,omitempty"`
	Timers []Timer `json:"session_crons,omitempty"`

	// PID is the Claude Code that ran the hook. A nested one inherits the
	// environment that leads to parkmux, and only this tells it apart.
	PID int `json:"claude_pid"`
	// Editor is what that Claude Code has as $VISUAL, after its settings.
	Editor string `json:"claude_editor,omitzero"`
}

// Task is work that goes on in the background of a session.
type Task struct {
	ID   string `json:"id"`
	Type string `json:"type"` // shell, subagent, teammate, monitor and others
}

// Timer is a prompt that Claude Code will submit by itself.
type Timer struct {
	Prompt string `json:"prompt"` // cut short if long
}

// ReadEvent reads the event that Claude Code gives to a hook process.
func ReadEvent(stdin io.Reader) (Event, error) {
	var e Event
	if err := json.NewDecoder(stdin).Decode(&e); err != nil {
		return Event{}, err
	}
	if len(e.Prompt) > promptLimit {
		e.Prompt = strings.ToValidUTF8(e.Prompt[:promptLimit], "")
	}
	e.PID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	e.Editor = os.Getenv(EditorVariable)
	return e, nil
}

// EndedByUser reports whether a SessionEnd is the user's own doing, as against
// a signal or a change to another conversation.
func (e Event) EndedByUser() bool {
	return e.Name == SessionEnd && (e.Reason == "prompt_input_exit" || e.Reason == "logout")
}

// Command is one of parkmux's slash commands.
type Command string

// The slash commands.
const (
	Park Command = "park"
	Save Command = "save"
)

// Command returns the slash command in a prompt, or "", and the text after it.
func (e Event) Command() (Command, string) {
	words := strings.Fields(e.Prompt)
	if e.Name != PromptSubmit && e.Name != Expansion || len(words) == 0 || !strings.HasPrefix(words[0], "/") {
		return "", ""
	}
	name := words[0][1:]
	if plugin, short, ok := strings.Cut(name, ":"); ok && (plugin == pluginName || plugin == "cc-mod-park") {
		name = short
	}
	if command := Command(name); command == Park || command == Save {
		return command, strings.Join(words[1:], " ")
	}
	return "", ""
}

// Answer is what a PromptSubmit or Expansion hook tells Claude Code. The zero Answer lets
// the prompt through unchanged.
type Answer struct {
	// Block keeps the prompt from the model, and is shown in its place.
	Block string `json:"block,omitzero"`
	// Title renames the session.
	Title string `json:"title,omitzero"`
}

// Print writes the answer to an event as Claude Code reads it.
func (a Answer) Print(stdout io.Writer, to Name) error {
	if a == (Answer{}) {
		return nil
	}
	var output struct {
		Decision string `json:"decision,omitzero"`
		Reason   string `json:"reason,omitzero"`
		Specific struct {
			Name     Name   `json:"hookEventName"`
			Suppress bool   `json:"suppressOriginalPrompt,omitzero"`
			Title    string `json:"sessionTitle,omitzero"`
		} `json:"hookSpecificOutput"`
	}
	output.Specific.Name, output.Specific.Title = to, a.Title
	if a.Block != "" {
		output.Decision, output.Reason, output.Specific.Suppress = "block", a.Block, true
	}
	return json.NewEncoder(stdout).Encode(output)
}
