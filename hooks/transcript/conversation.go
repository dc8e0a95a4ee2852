package transcript

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// digestLength is the most characters in a digest.
const digestLength = 30_000

// Role says whose a Message is.
type Role uint8

const (
	User      Role = iota + 1 // a prompt that a person typed
	Command                   // a slash or shell command, as it was typed
	Assistant                 // Claude's text
	Tool                      // a tool's name, and the file that it touched if any
)

// Message is one step of a conversation.
type Message struct {
	Role Role
	Text string

	file string
}

// Conversation returns the newest messages, oldest first, with at most limit
// characters in all. It reads the last 32 MB at most. Tool results, thinking,
// subagents and what Claude Code itself sent are left out.
func Conversation(path string, limit int) ([]Message, error) {
	var messages []Message
	err := eachMessage(path, deepSize, func(m Message) bool {
		if m.Text = lastRunes(m.Text, limit); m.Text != "" {
			messages = append(messages, m)
		}
		limit -= utf8.RuneCountInString(m.Text)
		return limit > 0
	})
	slices.Reverse(messages)
	return messages, err
}

// Digest returns all that a summary may be made from: the user's prompts,
// Claude's text and the names of the files touched. It is the last 30,000
// characters of those, from the last 3 MB of the transcript.
func Digest(path string) (string, error) {
	var parts []string
	length := 0
	err := eachMessage(path, tailSize, func(m Message) bool {
		var part string
		switch {
		case m.Role == User:
			part = "User: " + m.Text
		case m.Role == Assistant:
			part = "Claude: " + m.Text
		case m.file != "":
			part = "File: " + m.file
		}
		if part != "" && (len(parts) == 0 || parts[len(parts)-1] != part) {
			parts = append(parts, part)
			length += utf8.RuneCountInString(part) + 1
		}
		return length <= digestLength
	})
	slices.Reverse(parts)
	return lastRunes(strings.Join(parts, "\n"), digestLength), err
}

// eachMessage visits messages newest first, until visit returns false.
func eachMessage(path string, limit int64, visit func(Message) bool) error {
	f, err := open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.backward(limit, func(line []byte, _ int64) bool {
		if k := kindsOf(line); k.mayBePrompt() || k == kindSystem || k.has(kindAssistant) && k.has(kindText|kindToolUse) {
			for _, m := range slices.Backward(decode(line).messages()) {
				if !visit(m) {
					return false
				}
			}
		}
		return true
	})
}

func (r *row) messages() []Message {
	if prompt := r.prompt(); prompt != "" {
		return []Message{{Role: User, Text: prompt}}
	}
	if command := commandLine(r.entered()); command != "" {
		return []Message{{Role: Command, Text: command}}
	}
	if !r.isReply() {
		return nil
	}
	var messages []Message
	for _, b := range r.Message.Content {
		if text := strings.TrimSpace(b.Text); b.Type == "text" && text != "" {
			messages = append(messages, Message{Role: Assistant, Text: text})
		} else if b.Type == "tool_use" {
			file := cmp.Or(b.Input.FilePath, b.Input.NotebookPath)
			messages = append(messages, Message{Tool, strings.TrimSpace(b.Name + " " + file), file})
		}
	}
	return messages
}

func lastRunes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}
