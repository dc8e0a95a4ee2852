package session

import (
	"errors"
	"time"
	"unicode/utf8"

	"github.com/parkmux/parkmux/mux/keys"
)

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
	switch {
	case wakes && s.phase == Stopped:
		s.Wake(WakeOptions{})
	case wakes && s.parking != nil && s.parking.signalled:
		s.parking.wakeAsked = true
	case s.phase == Live && !in.pasting, t.Kind == keys.KindPasteEnd:
		s.Refresh()
	}
}

// StoreTyped adds what was typed at a stopped session to its stored draft.
func (s *Session) StoreTyped() {
	id, held, stored := s.Record.ID, s.input.held, false
	if held == "" || s.Shell {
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

// PassTyped gives what was typed at a stopped session to the one that takes its place.
func (s *Session) PassTyped(to *Session) {
	if s.Record.ID == to.Record.ID && !s.Shell {
		to.input.held, s.input.held = to.input.held+s.input.held, ""
	}
}
