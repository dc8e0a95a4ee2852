package api

import (
	"encoding/json"
	"net/http"
	"sync"
	"time"
)

// Reply is the model's answer to one request.
type Reply struct {
	Text string
	// Calls follow the text. Claude Code runs them and sends another request.
	Calls []ToolCall
	// Pace is the pause before each word of Text.
	Pace time.Duration
	// Gate, if set, holds the reply until it is released. Text is streamed
	// first, so a test can see the turn under way.
	Gate *Gate
	// Err, if set, is sent in place of a message.
	Err *Error
	// Usage has small figures if left zero.
	Usage Usage
}

// ToolCall asks Claude Code to run a tool.
type ToolCall struct {
	Name  string
	Input Fields
}

// Fields is a JSON object.
type Fields map[string]any

// Error is a failure of the API.
type Error struct {
	Status  int
	Message string
	// ResetsAt, if set, makes it a subscription's usage limit.
	ResetsAt time.Time
}

// Usage is the token count reported with a reply.
type Usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

// Say replies with text.
func Say(text string) Reply { return Reply{Text: text} }

// Slow streams text a word at a time, over about the given time.
func Slow(text string, total time.Duration) Reply {
	return Reply{Text: text, Pace: total / time.Duration(len(words(text)))}
}

// Fail replies with an HTTP error that Claude Code is told not to retry.
// After a 400 it tries again all the same, with other models and options.
func Fail(status int, message string) Reply {
	return Reply{Err: &Error{Status: status, Message: message}}
}

// UsageLimit replies that a subscription is used up until that time.
func UsageLimit(resetsAt time.Time) Reply {
	return Reply{Err: &Error{Status: http.StatusTooManyRequests, Message: "usage limit reached", ResetsAt: resetsAt}}
}

// Call asks for any tool by name.
func Call(name string, input Fields) Reply { return Reply{Calls: []ToolCall{{name, input}}} }

// Bash runs a command. In the manual permission mode, one that writes, such
// as touch, opens a permission prompt.
func Bash(command string) Reply {
	return Call("Bash", Fields{"command": command, "description": "Run a command"})
}

// Background starts a background shell.
func Background(command string) Reply {
	return Call("Bash", Fields{"command": command, "description": "Run a background job", "run_in_background": true})
}

// Timer schedules a recurring prompt; cron has the usual five fields.
func Timer(cron, prompt string) Reply {
	return Call("CronCreate", Fields{"cron": cron, "prompt": prompt, "recurring": true})
}

// Subagent starts a subagent, whose prompt is answered like any other.
func Subagent(prompt string) Reply {
	return Call("Agent", Fields{"description": "Look into it", "prompt": prompt, "subagent_type": "general-purpose"})
}

// Question asks the user to choose among two to four options.
func Question(question string, options ...string) Reply {
	var choices []Fields
	for _, option := range options {
		choices = append(choices, Fields{"label": option, "description": "Go with " + option})
	}
	return Call("AskUserQuestion", Fields{"questions": []Fields{
		{"question": question, "header": "Choice", "multiSelect": false, "options": choices},
	}})
}

// Structured answers a SideCall with the given structured_output.
func Structured(output Fields) Reply { return Call(structuredOutput, output) }

// Titled answers a Title request.
func Titled(title string) Reply {
	text, _ := json.Marshal(map[string]string{"title": title})
	return Say(string(text))
}

// HeldBy returns the reply, held until gate is released.
func (r Reply) HeldBy(gate *Gate) Reply {
	r.Gate = gate
	return r
}

// Gate keeps replies unfinished for as long as a test needs.
type Gate struct {
	reached, released chan struct{}
	reach, release    sync.Once
}

// NewGate returns a closed gate.
func NewGate() *Gate {
	return &Gate{reached: make(chan struct{}), released: make(chan struct{})}
}

// Reached is closed once a reply waits at the gate.
func (g *Gate) Reached() <-chan struct{} { return g.reached }

// Release lets all replies through, later ones too.
func (g *Gate) Release() { g.release.Do(func() { close(g.released) }) }

// wait reports whether the gate opened before the client gave up.
func (g *Gate) wait(gone <-chan struct{}) bool {
	if g == nil {
		return true
	}
	g.reach.Do(func() { close(g.reached) })
	select {
	case <-g.released:
		return true
	case <-gone:
		return false
	}
}
