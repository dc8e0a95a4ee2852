package ui

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

// CheckItem is a row of a checklist.
type CheckItem[T any] struct {
	Title, Remark string
	Ticked        bool
	Value         T
}

// Ticked is what a checklist is accepted with.
type Ticked[T any] struct{ Values []T }

type checklist[T any] struct{ items []CheckItem[T] }

// NewChecklist returns a dialog in which rows are ticked, and then accepted together.
func NewChecklist[T any](heading, accept string, items []CheckItem[T]) *Dialog {
	return newDialog(heading, 60, &checklist[T]{items}, button{key: "Space", label: text.Tick.String()}, enterButton(accept))
}

func (l *checklist[T]) layout(int) int { return len(l.items) }

func (l *checklist[T]) line(row int) Line {
	item, box := l.items[row], "[ ] "
	if item.Ticked {
		box = "[x] "
	}
	return Line{Left: []Span{{Text: box + item.Title}}, Right: []Span{{Text: item.Remark, Style: Dim}}}
}

func (l *checklist[T]) choose(row int) Command {
	l.items[row].Ticked = !l.items[row].Ticked
	return nil
}

func (l *checklist[T]) key(key keys.Key, _ int) (Command, bool) {
	if !isEnter(key) {
		return nil, false
	}
	var ticked Ticked[T]
	for _, item := range l.items {
		if item.Ticked {
			ticked.Values = append(ticked.Values, item.Value)
		}
	}
	return CloseDialog{ticked}, true
}
