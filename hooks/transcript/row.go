package transcript

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
)

// kinds is a set of the values that "type" has in a row, at any depth.
type kinds uint16

const (
	kindUser kinds = 1 << iota
	kindAssistant
	kindSystem
	kindText
	kindToolUse
	kindToolResult
	kindQueued
	kindEnvironment
	kindModel
	kindLabel // a short row that states a title, the mode or the like
)

func (k kinds) has(other kinds) bool { return k&other != 0 }

// kindsOf tells which rows are worth decoding, far faster than decoding
// them. Quotes inside a string are escaped, so text cannot fool it.
func kindsOf(line []byte) kinds {
	var found kinds
	for {
		// The search is fastest if it starts with a rare byte.
		_, rest, ok := bytes.Cut(line, []byte(`ype":`))
		if !ok {
			return found
		}
		var value []byte
		value, line, _ = bytes.Cut(bytes.TrimLeft(rest, ` "`), []byte(`"`))
		switch string(value) {
		case "user":
			found |= kindUser
		case "assistant":
			found |= kindAssistant
		case "system":
			found |= kindSystem
		case "text":
			found |= kindText
		case "tool_use":
			found |= kindToolUse
		case "tool_result":
			found |= kindToolResult
		case "queued_command":
			found |= kindQueued
		case "environment":
			found |= kindEnvironment
		case "model":
			found |= kindModel
		case "ai-title", "custom-title", "permission-mode", "worktree-state", "last-prompt":
			found |= kindLabel
		}
	}
}

// ofSubagent recognises most of a subagent's rows by their start. decode catches the rest.
func ofSubagent(line []byte) bool {
	return bytes.Contains(line[:min(len(line), 128)], []byte(`"isSidechain":true`))
}

// mayBePrompt reports whether a row may hold something that the user entered.
func (k kinds) mayBePrompt() bool {
	return k.has(kindUser) && !k.has(kindToolResult) || k.has(kindQueued)
}

// row is the fields that parkmux reads, of all kinds of row.
type row struct {
	Type, Subtype string
	UUID          string
	Timestamp     string
	Entrypoint    string

	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool

	Origin          origin
	PromptSource    string
	ScheduledTaskID string
	PermissionMode  string

	Message struct {
		Model   string
		Content content
		Usage   struct {
			Input      int `json:"input_tokens"`
			Output     int `json:"output_tokens"`
			CacheRead  int `json:"cache_read_input_tokens"`
			CacheWrite int `json:"cache_creation_input_tokens"`
		}
	}
	RequestedModel string
	Effort         string
	// AttributionSkill names the command or skill that a reply belongs to, which may have chosen its model.
	AttributionSkill string
	Cwd              string

	Content                string // of a system row
	CompactMetadata        struct{ PostTokens int }
	TaskID, TaskKind, Cron string
	ToolUseResult          struct {
		ID, HumanSchedule string
		Recurring         bool
		ScheduledFor      float64
	}

	Attachment struct {
		Type        string
		Prompt      content
		CommandMode string
		IsMeta      bool
		Origin      origin
		Identity    struct{ ModelID string }
		Snapshot    struct{ AdditionalWorkingDirectories []string }
	}

	AITitle, CustomTitle, LastPrompt string
	WorktreeSession                  struct{ WorktreePath string }
}

type origin struct{ Kind string }

func (o origin) isHuman() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type, Text, Name string
	Input            struct {
		ID           string
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
	}
}

// content is a string or a list of blocks.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	// What has another shape is left empty, and the rest of the row still counts.
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	} else {
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

// text joins the text blocks, without those that Claude Code adds to a prompt.
func (c content) text() string {
	var parts []string
	for _, b := range c {
		if b.Type == "text" && (len(c) == 1 || !isMachineText(b.Text)) {
			parts = append(parts, b.Text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// decode returns an empty row for one that is not JSON or is a subagent's.
func decode(line []byte) *row {
	var r row
	// Syntax is checked before anything is set. Any other error is a field of
	// another type than expected, which is skipped.
	_ = json.Unmarshal(bytes.TrimPrefix(line, []byte("\ufeff")), &r)
	if r.IsSidechain {
		return &row{}
	}
	return &r
}

func (r *row) time() time.Time {
	at, _ := time.Parse(time.RFC3339, r.Timestamp)
	return at
}

// isReply is false for the errors and fillers that Claude Code writes in the model's name.
func (r *row) isReply() bool {
	return r.Type == "assistant" && !r.IsAPIErrorMessage && r.Message.Model != "<synthetic>"
}

// entered returns the text of a row that stands for the user's input, be it a
// prompt, a command or a command's output.
func (r *row) entered() string {
	a := &r.Attachment
	switch {
	case r.IsMeta, r.IsCompactSummary:
	case r.Type == "user" && r.Origin.isHuman() && r.PromptSource != "system" && r.ScheduledTaskID == "":
		return r.Message.Content.text()
	case r.Subtype == "local_command":
		return r.Content
	case a.Type == "queued_command" && a.CommandMode == "prompt" && a.Origin.isHuman() && !a.IsMeta:
		return a.Prompt.text() // Typed during a turn.
	}
	return ""
}

// prompt returns what a person typed in this row, if anything.
func (r *row) prompt() string {
	if text := r.entered(); r.Type != "system" && Typed(text) {
		return text
	}
	return ""
}
