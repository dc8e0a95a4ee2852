package plugin

import (
	"encoding/json"
	"io"
	"os"
	"strconv"
)

// Name is the kind of an Event.
type Name string

// The command hooks. Each gives what a mod does not get on a Team login or
// under managed settings, and none runs at a start or a wake.
const (
	PromptSubmit   Name = "UserPromptSubmit" // its answer can name the session
	Stop           Name = "Stop"             // it lists timers and background work
	TimerSet       Name = "PostToolUse"      // asked for only for the tools that set timers
	Permission     Name = "PermissionRequest"
	DirectoryAdded Name = "DirectoryAdded"
)

// Event is one call of a command hook. Which fields are set depends on its Name.
// The prompt is left out, since a hook of the user's may yet refuse it as a secret.
type Event struct {
	Name           Name   `json:"hook_event_name"`
	AgentID        string `json:"agent_id,omitzero"` // set inside a subagent
	Transcript     string `json:"transcript_path,omitzero"`
	Tool           string `json:"tool_name,omitzero"`
	Directory      string `json:"directory,omitzero"`
	PermissionMode string `json:"permission_mode,omitzero"`

	Tasks  []Task  `json:"background_tasks,omitempty"`
	Timers []Timer `json:"session_crons,omitempty"`

	// PID is the Claude Code that ran the hook. A nested one inherits the
	// environment that leads to parkmux, and only this tells it apart.
	PID int `json:"claude_pid"`
}

// Task is work that goes on in the background of a session.
type Task struct {
	ID   string `json:"id"`
	Type string `json:"type"` // shell, subagent, teammate, monitor and others
}

// Timer is a prompt that Claude Code will submit by itself.
type Timer struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt,omitzero"`
	At     int64  `json:"next_fire_at,omitzero"` // in milliseconds since 1970
}

// Answer is what a PromptSubmit hook tells Claude Code.
type Answer struct {
	// Title renames the session.
	Title string `json:"title,omitzero"`
}

// RelayHook is the whole of a hook's process: it passes the event to the pane through
// call, and prints the answer. It never fails, since that would show in the conversation.
func RelayHook(stdin io.Reader, stdout io.Writer, call func(socket, path string, body []byte) ([]byte, error)) {
	var event Event
	if json.NewDecoder(stdin).Decode(&event) != nil {
		return
	}
	event.PID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	request, _ := json.Marshal(event)
	reply, err := call(os.Getenv(SocketVariable), HookPath, request)
	var answer Answer
	if err != nil || json.Unmarshal(reply, &answer) != nil || answer.Title == "" {
		return
	}
	_ = json.NewEncoder(stdout).Encode(map[string]map[string]string{
		"hookSpecificOutput": {"hookEventName": string(event.Name), "sessionTitle": answer.Title},
	})
}
