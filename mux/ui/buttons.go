package ui

import (
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

const (
	// Below narrowRow columns, the prefix is abbreviated and a prompt has no buttons.
	narrowRow = 70
	// answerDelay keeps a key that was meant for one question from answering the next.
	answerDelay = time.Second
)

// Keys is the user's key bindings, for naming them.
type Keys struct {
	Prefix keys.Key
	Table  keys.Table
	// Armed is set while the prefix waits for its second key.
	Armed bool
}

// Name returns the first key of an action, or "" if it has none.
func (k Keys) Name(action keys.Action) string {
	if bound := k.Table.Keys(action); len(bound) > 0 {
		return bound[0].String()
	}
	return ""
}

// Chord returns the keys of an action that follows the prefix.
func (k Keys) Chord(action keys.Action) string { return k.Prefix.String() + " " + k.Name(action) }

// Choice is an answer to a question, and the action whose key gives it.
type Choice struct {
	Action  keys.Action
	Label   string
	Command Command
}

// button is a label that can be clicked, with the key that does the same.
type button struct {
	key, label string
	click      Command
	// keyDisabled dims a button whose key does not work yet.
	keyDisabled bool
}

func (k Keys) button(action keys.Action) button {
	return button{key: k.Name(action), label: text.Hint(action), click: Do{action}}
}

func buttonRow(buttons ...button) []Span {
	var spans []Span
	for _, b := range buttons {
		key, label := Accent, Style(0)
		if b.keyDisabled {
			key, label = Dim, Dim
		}
		if b.key != "" {
			spans = append(spans, Span{b.key + " ", key, b.click})
		}
		spans = append(spans, Span{b.label, label, b.click}, Span{Text: "  "})
	}
	if len(spans) > 0 {
		spans[len(spans)-1].Text = " "
	}
	return spans
}

// prefixed returns buttons whose keys follow the prefix, with the prefix before
// them, for a terminal of cols columns.
func (k Keys) prefixed(cols int, buttons ...button) []Span {
	if len(buttons) == 0 {
		return nil
	}
	prefix := Span{Text: k.Prefix.String(), Style: Dim}
	if cols < narrowRow {
		prefix.Text = strings.Replace(prefix.Text, "Ctrl+", "^", 1)
	}
	if k.Armed {
		prefix.Style = Reverse | Bold
	}
	return append([]Span{prefix, {Text: " "}}, buttonRow(buttons...)...)
}

// hints returns as many buttons for actions as fit in width. The last always does.
func (k Keys) hints(width int, actions []keys.Action) []Span {
	var buttons []button
	for _, action := range actions {
		if b := k.button(action); b.key != "" {
			buttons = append(buttons, b)
		}
	}
	for len(buttons) > 1 && Width(buttonRow(buttons...)) > width {
		buttons = append(buttons[:len(buttons)-2], buttons[len(buttons)-1])
	}
	return buttonRow(buttons...)
}
