package session

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/store"
)

// Edit changes the session's pin, note or name.
func (s *Session) Edit(edit control.Edit) {
	edit.Apply(&s.Record)
	if s.Record.ID != "" && edit.Name != nil {
		s.run.PendingName = *edit.Name
	}
	s.editStored(edit.Apply, s.report)
	s.save()
}

// editStored changes the stored record in the phases in which save leaves it alone.
func (s *Session) editStored(edit func(*store.Record), done func(error)) {
	if id := s.Record.ID; id != "" && (s.phase == Stopped || s.phase == Parking) {
		s.ledger.do(func() error { return ignoreMissing(s.ledger.edit(id, edit)) }, done)
	}
}

// TryNaming reports whether the session is to be named now, which it is only once.
func (s *Session) TryNaming() bool {
	if s.phase != Live || s.Record.NameTried || s.Record.Name != "" || s.run.Scanned.CustomTitle != "" {
		return false
	}
	s.Record.NameTried = true
	s.save()
	return true
}

// SetAutoName gives a conversation the name that was made for it, unless the
// user has named it meanwhile.
func (s *Session) SetAutoName(id store.ID, name string) {
	if s.Record.ID != id || s.Record.Name != "" || name == "" {
		return
	}
	s.Record.AutoName, s.run.PendingName = name, name
	s.editStored(func(r *store.Record) { r.AutoName = name }, nil)
	s.save()
}
