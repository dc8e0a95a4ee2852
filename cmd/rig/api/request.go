package api

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

// Kind tells what Claude Code wants from a request.
type Kind int

const (
	// Turn is a step of a conversation, a subagent's included: it follows a
	// prompt or the result of a tool.
	Turn Kind = iota + 1
	// Title is Claude Code asking for a session's title.
	Title
	// SideCall is a `claude -p --json-schema` run.
	SideCall
	// Other is any other request without tools.
	Other
)

// structuredOutput is the tool through which Claude Code asks for an answer
// that fits --json-schema.
const structuredOutput = "StructuredOutput"

// Request is one call of the Messages API.
type Request struct {
	Kind      Kind
	SessionID string
	Model     string
	Effort    string
	// System is the system prompt.
	System string
	// Prompt is the newest text from the user, without the reminders that
	// Claude Code adds.
	Prompt string
	// Text is all the text of the conversation, reminders and tool results included.
	Text string
	// Tools names the tools on offer.
	Tools []string
	// Results is set when the request reports on tool calls made since Prompt.
	Results []ToolResult
	// Schema is the JSON schema of a SideCall.
	Schema json.RawMessage
	Header http.Header
	// Body is the request as it came.
	Body json.RawMessage

	stream bool
}

// ToolResult is what a tool call gave.
type ToolResult struct {
	Tool   string
	Text   string
	Failed bool
}

type wireRequest struct {
	Model    string
	Stream   bool
	System   content
	Messages []struct {
		Role    string
		Content content
	}
	Tools []struct {
		Name   string
		Schema json.RawMessage `json:"input_schema"`
	}
	Output struct{ Effort string } `json:"output_config"`
}

type block struct {
	Type, Text, ID, Name string
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              content
}

// content is a list of blocks, for which a bare string is shorthand.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var parts []string
	for _, b := range c {
		if text := b.Text + b.Content.text(); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

func readRequest(r *http.Request) (Request, error) {
	var wire wireRequest
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &wire)
	}
	if err != nil {
		return Request{}, err
	}
	req := Request{
		SessionID: r.Header.Get("X-Claude-Code-Session-Id"),
		Model:     wire.Model,
		Effort:    wire.Output.Effort,
		System:    wire.System.text(),
		Header:    r.Header,
		Body:      body,
		stream:    wire.Stream,
	}
	for _, tool := range wire.Tools {
		// The placeholder is sent even under --tools "".
		if tool.Name != "DeferredToolPlaceholder" {
			req.Tools = append(req.Tools, tool.Name)
		}
		if tool.Name == structuredOutput {
			req.Schema = tool.Schema
		}
	}
	req.readConversation(wire)
	req.Kind = req.classify()
	return req, nil
}

func (r *Request) readConversation(wire wireRequest) {
	var all []string
	toolNames := map[string]string{}
	for _, message := range wire.Messages {
		all = append(all, message.Content.text())
		for _, b := range message.Content {
			switch {
			case b.Type == "tool_use":
				toolNames[b.ID] = b.Name
			case b.Type == "tool_result":
				r.Results = append(r.Results, ToolResult{toolNames[b.ToolUseID], b.Content.text(), b.IsError})
			case b.Type == "text" && message.Role == "user":
				if typed := withoutReminders(b.Text); typed != "" {
					r.Prompt, r.Results = typed, nil
				}
			}
		}
	}
	r.Text = strings.Join(all, "\n")
}

func withoutReminders(text string) string {
	for {
		before, rest, found := strings.Cut(text, "<system-reminder>")
		if !found {
			return strings.TrimSpace(text)
		}
		_, after, _ := strings.Cut(rest, "</system-reminder>")
		text = before + after
	}
}

func (r *Request) classify() Kind {
	switch {
	case slices.Contains(r.Tools, structuredOutput):
		return SideCall
	case len(r.Tools) > 0:
		return Turn
	case strings.Contains(r.System, "title"):
		return Title
	default:
		return Other
	}
}
