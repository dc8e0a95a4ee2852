package session

import (
	"syscall"
	"time"

	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/keys"
)

// input is the state of what the user types at a session.
type input struct {
	outgoing []byte // the present read, passed on in one piece as it came
	// held is text typed while there was no prompt to take it.
	held   string
	heldAt time.Time
	echo   *echo
	// typedAt is when a key last went to the prompt, or zero if that was Enter.
	typedAt time.Time
	// commanding is set while Claude Code waits for the answer to /park.
	commanding bool
	pasting    bool
	diverted   bool // the paste under way is being held
	marked     bool // the program gets its start and end
	// editorOwed is set from parkmux's press of the editor key until the editor is called.
	editorOwed bool
}

// Input takes a key, or a part of a paste. Flush passes it on.
//
// While the session is not ready, only text is kept, so that no key can submit
// a prompt or answer a dialog that the user has not seen.
func (s *Session) Input(t keys.Token) {
	in := &s.input
	now := time.Now()
	if t.Kind == keys.KindKey && (t.Key.Released || t.Key.IsModifier()) {
		if s.takesKeys(now) {
			in.outgoing = append(in.outgoing, t.Raw...)
		}
		return
	}
	s.Record.LastUsed = now
	direct := s.takesKeys(now)
	switch t.Kind {
	case keys.KindPasteStart:
		in.pasting, in.diverted = true, !direct
		in.marked = direct && s.pane.Term.Modes().BracketedPaste
	case keys.KindPasteData:
		direct = !in.diverted
	case keys.KindPasteEnd:
		in.pasting, direct = false, !in.diverted
	}
	if !direct {
		s.hold(t, now)
		return
	}
	if in.marked || t.Kind != keys.KindPasteStart && t.Kind != keys.KindPasteEnd {
		in.outgoing = append(in.outgoing, t.Raw...)
	}
	if s.Shell {
		return
	}
	in.editorOwed, in.typedAt, s.run.DraftTyped = false, now, true
	if s.run.Confirmed {
		s.settle.Ensure(settleAfter)
	}
	switch {
	case t.Key.Is(keys.Key{Code: keys.Enter}):
		in.typedAt = time.Time{}
		s.run.Entered, s.run.Queued = true, s.verdict.Activity == state.Working && s.Prompt().Submits()
	case t.Key.Is(keys.Key{Code: 'z', Mods: keys.Ctrl}) && s.pane.Term.Modes().BracketedPaste:
		s.undoSuspend(0, false)
	}
}

// Pass gives the program bytes that are no use of it: a focus or mouse report.
func (s *Session) Pass(report []byte) {
	if s.phase == Live && s.editing == nil {
		s.input.outgoing = append(s.input.outgoing, report...)
	}
}

// Flush sends what Input and Pass have taken.
func (s *Session) Flush() {
	if s.pane != nil {
		s.pane.Send(s.input.outgoing)
	}
	s.input.outgoing = s.input.outgoing[:0]
}

// Used resets the idle clock, for use that is not typing.
func (s *Session) Used() { s.Record.LastUsed = time.Now() }

// Submit sends a prompt, provided that the prompt box is ready and empty.
func (s *Session) Submit(prompt string) bool {
	s.Refresh()
	if s.phase != Live || !s.ready() || s.prompt.HasDraft || s.verdict.Activity != state.Idle {
		return false
	}
	s.run.Touched = true
	s.pane.Send([]byte(paste(prompt)))
	s.submitOnceShown(0)
	return true
}

// submitOnceShown presses Enter by itself: with the text, it would be part of the paste.
func (s *Session) submitOnceShown(tries int) {
	s.Refresh()
	if s.phase == Live && s.ready() && s.prompt.HasDraft {
		s.pane.Send([]byte("\r"))
	} else if s.phase == Live && tries < 100 {
		s.host.Loop.After(30*time.Millisecond, func() { s.submitOnceShown(tries + 1) })
	}
}

func (s *Session) takesKeys(now time.Time) bool {
	if s.exchanging() || s.owesText() && s.ready() {
		return false
	}
	return s.phase == Live || s.phase == Waking && s.waking.dialogOpen(now, s.input.heldAt)
}

// undoSuspend continues Claude Code after Ctrl+Z. It has no shell to return to,
// and would wait for ever. It shows that it is waiting by turning pastes off.
func (s *Session) undoSuspend(tries int, suspended bool) {
	s.host.Loop.After(25*time.Millisecond, func() {
		if s.phase != Live || tries > 200 {
			return
		}
		switch running := s.pane.Term.Modes().BracketedPaste; {
		case running && suspended:
			s.emit(Suspended{})
		case running:
			s.undoSuspend(tries+1, false)
		default:
			_ = s.claude().Signal(syscall.SIGCONT) // an exit is reported anyway
			s.undoSuspend(tries+1, true)
		}
	})
}
