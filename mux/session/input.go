package session

import (
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/panes/vt"
)

// maxEarly bounds the keys that are kept for a program that never comes up.
const maxEarly = 1024

// input gathers the tokens of one read from the terminal, so that they reach the process in one piece.
type input struct {
	batching bool
	// raw and text are the run of text so far, and paste the paste under way.
	raw, text, paste []byte
	outgoing         []byte
}

// Input takes a key, or a part of a paste. Flush passes it on.
func (s *Session) Input(t keys.Token) {
	in := &s.input
	in.batching = true
	if text := t.Key.Text(); t.Kind == keys.KindKey && text != "" {
		in.raw, in.text = append(in.raw, t.Raw...), append(in.text, text...)
		return
	}
	in.endRun(s)
	switch {
	case t.Kind == keys.KindPasteStart:
	case t.Kind == keys.KindPasteData:
		in.paste = append(in.paste, t.Raw...)
	case t.Kind == keys.KindPasteEnd:
		pasted := string(in.paste)
		in.paste = nil
		s.feed(life.Typed{Key: draft.Pasted(pasted)})
	case t.Key.Released || t.Key.IsModifier():
		s.Pass(t.Raw)
	default:
		key := keyOf(t)
		key.Columns = s.screen.size.X
		s.feed(life.Typed{Key: key})
	}
}

// Pass gives the program bytes that are no use of it, such as a focus or mouse report, unless keys are being held.
func (s *Session) Pass(report []byte) {
	if s.input.endRun(s); !s.State().Holding() {
		s.input.outgoing = append(s.input.outgoing, report...)
	}
}

// Flush sends what Input and Pass have taken.
func (s *Session) Flush() {
	s.input.endRun(s)
	s.input.batching = false
	s.input.sendUnlessBatching(s)
}

func (in *input) endRun(s *Session) {
	if len(in.raw) > 0 {
		key := draft.Key{Edit: draft.Insert, Raw: string(in.raw), Text: string(in.text)}
		in.raw, in.text = in.raw[:0], in.text[:0]
		s.feed(life.Typed{Key: key})
	}
}

func (in *input) write(s *Session, w life.Write) {
	p := &s.process
	if p.pane == nil {
		return
	}
	switch pasted := w.Key.Edit == draft.Paste; {
	case pasted && p.pane.Term.Modes().BracketedPaste:
		in.outgoing = append(append(append(in.outgoing, "\x1b[200~"...), w.Key.Raw...), "\x1b[201~"...)
	case pasted && w.Late && s.Shell(): // it has yet to ask for the markers, without which it would run each line
		in.outgoing = append(in.outgoing, vt.Sanitize(w.Key.Raw)...)
	default:
		in.outgoing = append(in.outgoing, w.Key.Raw...)
	}
	if !s.State().Report.Up && len(p.early) < maxEarly {
		p.early = append(p.early, w)
	}
	p.agent.Typed(w.Key)
}

func (in *input) sendUnlessBatching(s *Session) {
	if in.batching || len(in.outgoing) == 0 {
		return
	}
	if s.process.pane != nil {
		s.process.pane.Send(in.outgoing)
	}
	if in.outgoing = in.outgoing[:0]; cap(in.outgoing) > 1<<16 {
		in.outgoing = nil
	}
}

// keyOf gives a key the meaning that it has in a line editor.
func keyOf(t keys.Token) draft.Key {
	key := draft.Key{Raw: string(t.Raw)}
	for _, binding := range bindings {
		if t.Key.Is(binding.key) {
			if key.Edit = binding.edit; key.Edit == draft.Insert {
				key.Text = "\n"
			}
			return key
		}
	}
	key.Text = t.Key.String()
	return key
}

var bindings = [...]struct {
	key  keys.Key
	edit draft.Edit
}{
	{keys.Key{Code: keys.Enter}, draft.Submit},
	{keys.Key{Code: keys.Enter, Mods: keys.Shift}, draft.Insert},
	{keys.Key{Code: keys.Enter, Mods: keys.Alt}, draft.Insert},
	{keys.Key{Code: 'j', Mods: keys.Ctrl}, draft.Insert},
	{keys.Key{Code: keys.Esc}, draft.Cancel},
	{keys.Key{Code: 'c', Mods: keys.Ctrl}, draft.Cancel},

	{keys.Key{Code: keys.Left}, draft.Left},
	{keys.Key{Code: keys.Right}, draft.Right},
	{keys.Key{Code: 'f', Mods: keys.Ctrl}, draft.Right},
	{keys.Key{Code: keys.Left, Mods: keys.Alt}, draft.WordLeft},
	{keys.Key{Code: keys.Left, Mods: keys.Ctrl}, draft.WordLeft},
	{keys.Key{Code: 'b', Mods: keys.Alt}, draft.WordLeft},
	{keys.Key{Code: keys.Right, Mods: keys.Alt}, draft.WordRight},
	{keys.Key{Code: keys.Right, Mods: keys.Ctrl}, draft.WordRight},
	{keys.Key{Code: 'f', Mods: keys.Alt}, draft.WordRight},
	{keys.Key{Code: keys.Home}, draft.RowStart},
	{keys.Key{Code: 'a', Mods: keys.Ctrl}, draft.LineStart},
	{keys.Key{Code: keys.End}, draft.RowEnd},
	{keys.Key{Code: 'e', Mods: keys.Ctrl}, draft.LineEnd},

	{keys.Key{Code: keys.Backspace}, draft.DeleteLeft},
	{keys.Key{Code: keys.Backspace, Mods: keys.Shift}, draft.DeleteLeft},
	{keys.Key{Code: 'h', Mods: keys.Ctrl}, draft.DeleteLeft},
	{keys.Key{Code: keys.Delete}, draft.DeleteRight},
	{keys.Key{Code: keys.Backspace, Mods: keys.Alt}, draft.DeleteWordLeft},
	{keys.Key{Code: keys.Backspace, Mods: keys.Ctrl}, draft.DeleteWordLeft},
	{keys.Key{Code: 'd', Mods: keys.Alt}, draft.DeleteWordRight},
	{keys.Key{Code: 'w', Mods: keys.Ctrl}, draft.DeleteFieldLeft},
	{keys.Key{Code: 'u', Mods: keys.Ctrl}, draft.DeleteToStart},
	{keys.Key{Code: 'k', Mods: keys.Ctrl}, draft.DeleteToEnd},
	{keys.Key{Code: 'y', Mods: keys.Ctrl}, draft.Yank},
}

// Submit sends a first prompt, provided that the prompt box is ready and surely empty.
func (s *Session) Submit(prompt string) bool {
	if !s.Untouched() || !s.Ready() || s.State().Holding() || !s.Row().State.AtRest() {
		return false
	}
	s.feed(life.Dictated{Text: draft.Printable(prompt)})
	return true
}
