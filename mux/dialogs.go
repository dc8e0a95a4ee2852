package mux

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/ui"
)

// lineInput is a question in the status row that is answered with text.
type lineInput struct {
	*ui.Field
	changed func(text string) // optional
	done    func(text string)
	cancel  func() // optional
}

// ask takes a line of text in the status row.
func (a *App) ask(label, text string, done func(string)) *lineInput {
	a.keyboard.line = &lineInput{Field: ui.NewField(label, text), done: done}
	a.redraw()
	return a.keyboard.line
}

func (a *App) lineToken(t keys.Token) {
	line := a.keyboard.line
	a.redraw()
	switch {
	case line == nil:
	case t.Key.Is(keys.Key{Code: keys.Enter}):
		a.submitLine()
	case isCancel(t.Key):
		a.cancelLine()
	default:
		line.Input(t)
		if line.changed != nil {
			line.changed(line.Text())
		}
	}
}

func (a *App) submitLine() {
	if line := a.keyboard.line; line != nil {
		a.keyboard.line = nil
		line.done(line.Text())
	}
}

func (a *App) cancelLine() {
	line := a.keyboard.line
	if line == nil {
		return
	}
	a.keyboard.line = nil
	if line.cancel != nil {
		line.cancel()
	}
	a.redraw()
}

// dialog is a view that the user asked for.
type dialog struct {
	*ui.Dialog
	// key, if not nil, is asked first, and reports whether it used the key.
	key func(keys.Key) bool
	// yields means that typing closes it, and reaches the pane.
	yields bool
}

func (a *App) openDialog(view *ui.Dialog) *dialog {
	view.Buttons = append(view.Buttons, a.closeButton())
	a.keyboard.dialog = &dialog{Dialog: view}
	a.redraw()
	return a.keyboard.dialog
}

func (a *App) closeDialog() {
	if a.keyboard.dialog != nil && a.display != nil {
		a.display.layout = true
	}
	a.keyboard.dialog = nil
}

func (a *App) dialogToken(t keys.Token) {
	d := a.keyboard.dialog
	a.redraw()
	switch {
	case d == nil, d.key != nil && d.key(t.Key), d.Input(t):
	case isCancel(t.Key), t.Key.Is(keys.Key{Code: 'q'}), t.Key.Is(keys.Key{Code: keys.Enter}):
		a.closeDialog()
	}
}
