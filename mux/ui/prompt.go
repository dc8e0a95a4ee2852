package ui

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

// The commands of a Prompt. Each has the purpose that Ask was given.
type (
	Edited struct {
		Purpose any
		Text    string
	}
	Submitted Edited
	Cancelled struct{ Purpose any }
)

// PromptClick is a click on a prompt's button, for Prompt.Click.
type PromptClick struct{ submit bool }

// Prompt is a question in the status row that is answered with a line of text.
// The zero value asks nothing.
type Prompt struct {
	field   *field
	purpose any
}

// Ask starts a question, with text already typed.
func (p *Prompt) Ask(label, text string, purpose any) {
	p.field, p.purpose = newField(label, text), purpose
}

// Asking reports whether there is a question.
func (p *Prompt) Asking() bool { return p.field != nil }

// Input takes a key or a part of a paste.
func (p *Prompt) Input(t keys.Token) Command {
	switch {
	case !p.Asking():
		return nil
	case isEnter(t.Key):
		return p.submit()
	case IsCancel(t.Key):
		return p.Cancel()
	}
	p.field.edit(t)
	return Edited{p.purpose, p.field.text()}
}

// Click takes a click.
func (p *Prompt) Click(click PromptClick) Command {
	if click.submit && p.Asking() {
		return p.submit()
	}
	return p.Cancel()
}

func (p *Prompt) submit() Command {
	answer := Submitted{p.purpose, p.field.text()}
	*p = Prompt{}
	return answer
}

// Cancel ends the question, if there is one.
func (p *Prompt) Cancel() Command {
	if !p.Asking() {
		return nil
	}
	cancelled := Cancelled{p.purpose}
	*p = Prompt{}
	return cancelled
}

func (p *Prompt) draw(c *Canvas, cols, y int) {
	var buttons []Span
	if cols >= narrowRow {
		buttons = buttonRow(
			button{key: "Enter", label: text.Submit.String(), click: PromptClick{submit: true}},
			button{key: "Esc", label: text.Cancel.String(), click: PromptClick{}})
	}
	c.Line(0, cols, y, Line{Right: buttons})
	p.field.draw(c, 1, cols-Width(buttons)-1, y)
}
