package session

import (
	"time"

	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/procmem"
)

// run is what is known of the present process. It moves with the pane, as one
// flat JSON object, so its fields are only ever added to.
type run struct {
	processState
	recordState
	turnState
	draftState

	// WhenClear is a park that waits for its blockers to go.
	WhenClear *control.Park `json:"when_clear"`
}

// processState is Claude Code itself, and what it has reported.
type processState struct {
	// Claude is the pane's process, or the one that a wrapper script started.
	// It is zero until it has been found in the registry.
	Claude  procmem.Process `json:"claude"`
	Started time.Time       `json:"started"`
	Tracker state.Tracker   `json:"tracker"`
	// Confirmed is set once Claude Code is up. Until then it may yet refuse the
	// conversation, so the stored record is left alone.
	Confirmed bool `json:"confirmed"`
	// Hooked is set once a hook has run. Under some flags none does.
	Hooked      bool `json:"hooked"`
	EndedByUser bool `json:"ended_by_user"`
	// Fullscreen is set while Claude Code draws on the alternate screen.
	Fullscreen bool `json:"fullscreen"`
}

// recordState is what keeps the record up to date.
type recordState struct {
	// Transcript is where the hooks say that it is or will be, and Scanned what
	// was last read there.
	Transcript string           `json:"transcript"`
	Scanned    transcript.Facts `json:"scanned"`
	SeenEffort string           `json:"seen_effort"` // on the screen
	// PendingName is for Claude Code, at the next prompt.
	PendingName string `json:"pending_name"`
	// Shared means that another parkmux has the same conversation open.
	Shared bool `json:"shared"`
	Warned bool `json:"warned"` // of a failed write
}

// turnState is where the user and the conversation stand.
type turnState struct {
	Resumed bool `json:"resumed"` // and the user is yet to be told where it stood
	Touched bool `json:"touched"` // a prompt has been given, or a conversation named
	Entered bool `json:"entered"` // Enter has been pressed
	// Queued means that the last thing submitted waits behind a turn.
	Queued bool `json:"queued"`
	Worked bool `json:"worked"` // since it last came to rest
	Unseen bool `json:"unseen"` // it has finished since the user last looked
	// CountedTurn is the last turn in Record.Turns, where no hook counts them.
	CountedTurn string `json:"counted_turn"`
}

// draftState is the text that has not been sent.
type draftState struct {
	// Editor is the script that reads drafts, or "" if Claude Code will not call it.
	Editor string `json:"editor"`
	// Undelivered is a stored draft that is yet to be put back in the prompt.
	Undelivered string `json:"undelivered"`
	// SeenDraft is the draft as the screen last showed it. It is not exact, and
	// is used only where the alternative is to lose it.
	SeenDraft  string `json:"seen_draft"`
	DraftTyped bool   `json:"draft_typed"` // since the draft was last stored exactly
	// Restored is set while the prompt holds a draft that came from the store.
	Restored bool `json:"restored"`
	// Attachment is set while the draft is known to hold more than text.
	Attachment bool `json:"attachment"`
}

func (d *draftState) hasDraft() bool { return d.SeenDraft != "" || d.Undelivered != "" }
