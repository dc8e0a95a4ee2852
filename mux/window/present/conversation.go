package present

import (
	"strings"

	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes/vt"
)

// Conversation returns messages as output for a terminal.
func Conversation(messages []transcript.Message) []byte {
	var out []byte
	for _, m := range messages {
		lead := "● "
		switch m.Role {
		case transcript.User, transcript.Command:
			lead = "\x1b[1m❯ "
		case transcript.Tool:
			lead = "\x1b[2m  ⎿ "
		}
		for line := range strings.Lines(m.Text) {
			out = append(append(append(out, lead...), vt.Sanitize(strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), "\r\n"))...), "\r\n"...)
			lead = "  "
		}
		out = append(out, "\x1b[m\r\n"...)
	}
	return out
}
