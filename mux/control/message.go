// Package control is the protocol of a pane's socket, over which hooks report,
// other processes ask for a park, and a pane moves to another parkmux.
//
// The socket belongs to the pane and moves with it. Each connection carries one
// JSON request and its response. Old and new versions of parkmux meet here, so
// fields are only ever added.
package control

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/store"
)

// Request asks one thing of a pane: exactly one field is set.
type Request struct {
	Hook *hooks.Event `json:"hook,omitempty"`
	// Editor is the file in which Claude Code has just put its draft.
	Editor string `json:"editor,omitzero"`
	Park   *Park  `json:"park,omitempty"`
	Edit   *Edit  `json:"edit,omitempty"`
	Open   *Open  `json:"open,omitempty"`
	Take   *Take  `json:"take,omitempty"`
	// Ring asks the pane's window to draw attention to itself.
	Ring bool `json:"ring,omitzero"`
}

// Park asks for a session to be parked.
type Park struct {
	Note   string           `json:"note,omitzero"`
	Reason store.StopReason `json:"reason"`
	// Force overrides blockers.
	Force bool `json:"force,omitzero"`
	// WhenClear waits for the blockers to go, in place of a refusal.
	WhenClear bool `json:"when_clear,omitzero"`
	// IdleSince goes with the reason Auto: any use after it is a refusal.
	IdleSince time.Time `json:"idle_since,omitzero"`
}

// Edit changes what the user has said about a session. A nil field stays as it is.
type Edit struct {
	Pinned *bool   `json:"pinned,omitempty"`
	Note   *string `json:"note,omitempty"`
	Name   *string `json:"name,omitempty"`
}

// Apply makes the change.
func (e Edit) Apply(r *store.Record) {
	if e.Pinned != nil {
		r.Pinned = *e.Pinned
	}
	if e.Note != nil {
		r.Note = *e.Note
	}
	if e.Name != nil {
		r.Name = *e.Name
	}
}

// Open asks the window of a shell pane for a new pane.
type Open struct {
	Args []string `json:"args,omitempty"`
	Dir  string   `json:"dir"`
	Env  []string `json:"env,omitempty"`
	// Wake and Restore ask for those, and not for a new session.
	Wake    store.ID `json:"wake,omitzero"`
	Restore bool     `json:"restore,omitzero"`
}

// Take asks for the pane itself.
type Take struct {
	// Formats are the versions of a pane's state that the taker can read.
	Formats []int `json:"formats"`
	// Where names the taker's terminal, for the window that loses the pane.
	Where string `json:"where,omitzero"`
	// Whole means that the taker has the window's layout, and takes all its panes.
	Whole bool `json:"whole,omitzero"`
}

// Response is the outcome of a Request.
type Response struct {
	// Error says why the request failed, in the host's language.
	Error string `json:"error,omitzero"`
	// Blockers are why a park was refused.
	Blockers []policy.Blocker `json:"blockers,omitempty"`
	Freed    uint64           `json:"freed,omitzero"`
	Answer   hooks.Answer     `json:"answer,omitzero"`
	// Handled means that the Editor file needs no real editor.
	Handled bool `json:"handled,omitzero"`
}
