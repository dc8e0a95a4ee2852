// Package policy decides which sessions may be parked, which first, and when
// memory is short enough to ask.
//
// It reads no clock or file and sends no signal. A verdict holds only for the
// Facts it was given, so gather fresh ones and ask again just before stopping
// a process.
package policy

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks/state"
)

// State is what a session is doing. It marshals as a word.
type State int

// The states. The zero State is Unknown, which is never taken for idle.
const (
	Unknown State = iota
	Working
	Blocked
	Done // idle, and not yet seen
	Idle
	Parked
	Interrupted
)

var stateWords = [...]string{"unknown", "working", "blocked", "done", "idle", "parked", "interrupted"}

func (s State) String() string {
	if s < 0 || int(s) >= len(stateWords) {
		s = Unknown
	}
	return stateWords[s]
}

// MarshalText returns the state's word.
func (s State) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a word that only a later parkmux knows as Unknown.
func (s *State) UnmarshalText(word []byte) error {
	*s = max(Unknown, State(slices.Index(stateWords[:], string(word))))
	return nil
}

// StateOf returns the state of a running session that has been seen.
func StateOf(activity state.Activity) State {
	switch activity {
	case state.Idle:
		return Idle
	case state.Working:
		return Working
	case state.Blocked:
		return Blocked
	}
	return Unknown
}

// Stopped reports whether the session has no process.
func (s State) Stopped() bool { return s == Parked || s == Interrupted }

// AtRest reports whether the session is running and waits for a new prompt.
func (s State) AtRest() bool { return s == Idle || s == Done }

// Blocker is a reason not to park a session.
type Blocker string

// The blockers, in the order that Blockers gives them.
const (
	BlockerWorking    Blocker = "working"
	BlockerBlocked    Blocker = "blocked"
	BlockerBackground Blocker = "background"
	BlockerScheduled  Blocker = "scheduled"
	BlockerRemote     Blocker = "remote"
	BlockerDraft      Blocker = "draft"
	BlockerPinned     Blocker = "pinned"
	BlockerUnsaved    Blocker = "unsaved"
	BlockerUnknown    Blocker = "unknown"
)

// Facts is all that the policy knows of one session.
type Facts struct {
	ID    string `json:"id"`
	State State  `json:"state"`

	Background     bool `json:"background,omitzero"` // a shell, subagent or teammate runs
	Scheduled      bool `json:"scheduled,omitzero"`  // a timer or loop is set
	Remote         bool `json:"remote,omitzero"`     // Remote Control is on
	Limited        bool `json:"limited,omitzero"`    // its work waits out a usage limit
	UnsavableDraft bool `json:"unsavable_draft,omitzero"`
	Pinned         bool `json:"pinned,omitzero"`
	Unsaved        bool `json:"unsaved,omitzero"` // there is no transcript yet
	Outside        bool `json:"outside,omitzero"` // started without parkmux
	InView         bool `json:"in_view,omitzero"` // the user is looking at it

	LastUsed time.Time `json:"last_used,omitzero"`
	LastTurn time.Time `json:"last_turn,omitzero"` // when the last turn ended

	MemoryKnown   bool   `json:"memory_known,omitzero"`
	Bytes         uint64 `json:"bytes,omitzero"`
	Frees         uint64 `json:"frees,omitzero"`
	ContextTokens int    `json:"context_tokens,omitzero"`
}

// Blockers returns every reason not to park the session. It is never nil, and
// is empty for a session that has stopped.
func Blockers(f Facts) []Blocker {
	blockers := []Blocker{}
	if f.State.Stopped() {
		return blockers
	}
	add := func(b Blocker, applies bool) {
		if applies {
			blockers = append(blockers, b)
		}
	}
	add(BlockerWorking, f.State == Working)
	add(BlockerBlocked, f.State == Blocked)
	add(BlockerBackground, f.Background)
	add(BlockerScheduled, f.Scheduled)
	add(BlockerRemote, f.Remote)
	add(BlockerDraft, f.UnsavableDraft)
	add(BlockerPinned, f.Pinned)
	add(BlockerUnsaved, f.Unsaved)
	add(BlockerUnknown, f.State != Working && f.State != Blocked && !f.State.AtRest())
	return blockers
}

// ByHand returns the blockers that stand against a park that the user asked
// for: all but the pin. It is never nil.
func ByHand(blockers []Blocker) []Blocker {
	return slices.DeleteFunc(append([]Blocker{}, blockers...), func(b Blocker) bool { return b == BlockerPinned })
}

// LastActive returns the later of the session's last use and its last turn.
func (f Facts) LastActive() time.Time {
	if last := f.LastUsed.Round(0); last.After(f.LastTurn) {
		return last
	}
	return f.LastTurn
}

// IdleFor returns how long the session has had neither use nor a turn. It is 0
// for one that is not at rest or stopped, and where neither time is known.
func (f Facts) IdleFor(now time.Time) time.Duration {
	last := f.LastActive()
	if last.IsZero() || !f.State.AtRest() && !f.State.Stopped() {
		return 0
	}
	return max(0, elapsed(last, now))
}

// CacheLife is how long the API may keep a conversation's prompt cache.
const CacheLife = time.Hour

// CacheWarm reports whether the prompt cache may outlast a park. If waking
// changes the prompt, the whole context is then paid for again.
func CacheWarm(f Facts, now time.Time) bool {
	return !f.LastTurn.IsZero() && elapsed(f.LastTurn, now) < CacheLife
}

// elapsed goes by the wall clock: the monotonic one stands still during sleep.
func elapsed(from, to time.Time) time.Duration { return to.Round(0).Sub(from.Round(0)) }
