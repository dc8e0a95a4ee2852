package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/rivo/tview"
)

// fieldLimit is the most bytes that a field takes, so that a stray paste cannot
// become a title or slow down a filter.
const fieldLimit = 4000

// field is one line of text to edit.
type field struct {
	label string
	input *tview.InputField
	paste []byte
}

func newField(label, text string) *field {
	f := &field{label: label + " ", input: tview.NewInputField()}
	f.input.SetFieldStyle(tcell.StyleDefault).Focus(func(tview.Primitive) {})
	f.input.SetText(vt.Sanitize(text))
	return f
}

func (f *field) text() string { return f.input.GetText() }

// edit takes a key or a part of a paste.
func (f *field) edit(t keys.Token) {
	keepFocus := func(tview.Primitive) {}
	room := fieldLimit - len(f.text())
	switch t.Kind {
	case keys.KindPasteData:
		f.paste = append(f.paste, t.Raw[:max(0, min(len(t.Raw), room-len(f.paste)))]...)
	case keys.KindPasteEnd:
		f.input.PasteHandler()(vt.Sanitize(string(f.paste)), keepFocus)
		f.paste = nil
	case keys.KindKey:
		if event := t.Key.Event(); event != nil && (room > 0 || t.Key.Text() == "") {
			f.input.InputHandler()(event, keepFocus)
		}
	}
}

// draw draws the field in row y, from x up to end, with the cursor in it.
func (f *field) draw(c *Canvas, x, end, y int) {
	start := min(x+vt.Width(f.label), x+(end-x)*2/3)
	c.Line(x, start, y, Plain(f.label, Accent))
	place(f.input, image.Rect(start, y, end, y+1))
	f.input.Draw(c.screen)
}
