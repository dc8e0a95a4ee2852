package session

import (
	"errors"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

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
	if s.Refresh(); s.phase != Live || !s.ready() || s.prompt.HasDraft || s.verdict.Activity != state.Idle {
		return false
	}
	s.run.Touched = true
	s.pane.Send([]byte(paste(prompt)))
	s.submitOnceShown(0)
	return true
}

// submitOnceShown presses Enter by itself: with the text, it would be part of the paste.
func (s *Session) submitOnceShown(tries int) {
	if s.Refresh(); s.phase == Live && s.ready() && s.prompt.HasDraft {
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

func (s *Session) hold(t keys.Token, now time.Time) {
	in := &s.input
	in.heldAt = now
	wakes := t.Key.Is(keys.Key{Code: keys.Enter})
	switch {
	case t.Kind == keys.KindPasteData:
		in.held += string(t.Raw)
	case t.Kind == keys.KindPasteEnd:
		wakes = in.held != ""
	case t.Kind != keys.KindKey:
	case t.Key.Text() != "":
		in.held += t.Key.Text()
		wakes = true
	case t.Key.Is(keys.Key{Code: keys.Backspace}):
		_, last := utf8.DecodeLastRuneInString(in.held)
		in.held = in.held[:len(in.held)-last]
	case t.Key.Is(keys.Key{Code: keys.Enter, Mods: keys.Shift}):
		in.held += "\n"
	}
	if wakes && s.phase == Stopped {
		s.Wake(WakeOptions{})
	} else if s.phase == Live && !in.pasting || t.Kind == keys.KindPasteEnd {
		s.Refresh()
	}
}

// storeHeld adds what was typed at a stopped session to its stored draft.
func (s *Session) storeHeld() {
	id, held, stored := s.Record.ID, s.input.held, false
	if held == "" {
		return
	}
	s.input.held = ""
	s.ledger.do(func() error {
		if err := s.ledger.acquire(id); err != nil {
			return err
		}
		_, missing := s.ledger.lease.Load()
		draft, err := s.host.Store.Draft(id)
		if err == nil && missing == nil {
			err = s.ledger.lease.SaveDraft(draft + held)
			stored = err == nil
		}
		return errors.Join(err, s.ledger.release())
	}, func(error) {
		if !stored { // it can still go to the next wake in this pane
			s.input.held = held + s.input.held
		}
	})
}

// typedLimit is more than a person types blind, or parkmux writes for them.
const typedLimit = 4000

// paste encodes text so that none of it acts as a key. Words go a line at a time,
// since Claude Code hands a paste of several lines to the model as quoted data.
func paste(text string) string {
	const start, end = "\x1b[200~", "\x1b[201~"
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
			return -1 // an ESC could end the paste early
		}
		return r
	}, text)
	if len(text) > typedLimit {
		return start + text + end
	}
	var pastes strings.Builder
	for line := range strings.Lines(text) {
		pastes.WriteString(start + line + end)
	}
	return pastes.String()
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
			_ = s.pane.Process.Signal(syscall.SIGCONT) // an exit is reported anyway
			s.undoSuspend(tries+1, true)
		}
	})
}
