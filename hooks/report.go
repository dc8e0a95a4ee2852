package hooks

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Stage says what a key would meet.
type Stage int

// The stages.
const (
	Loading Stage = iota // nothing yet
	Ready                // the prompt
	Dialog               // a question, a menu or a viewer
	Plain                // a program that has no prompt box, and takes keys as they are
)

func (s Stage) String() string { return [...]string{"loading", "ready", "dialog", "plain"}[s] }

// Progress is how far a session has got.
type Progress int

// A greater Progress includes the lesser.
const (
	Fresh   Progress = iota // closing it would lose nothing that the Report does not show
	Touched                 // keys may still be taking effect
	Begun                   // it has been given a prompt, or asked to carry on a conversation
	Resumed                 // it carries on a conversation
)

// Report is how a process stands.
type Report struct {
	// Up is set once the program has started for good. Until then it may yet refuse the conversation.
	Up       bool
	Stage    Stage
	Progress Progress
	state.Verdict
	Evidence state.Evidence

	// Draft is what the prompt holds, as far as that is known.
	Draft store.Draft
	// Submitting means that the Enter of a Submit has been sent, and its effect is awaited.
	Submitting bool
	// Inexact means that the prompt may hold more than Draft, or something else.
	Inexact bool
	// Secret means that the user's own hook has refused the draft, which must not be stored.
	Secret bool
	// Unsaved means that a wake could not bring the conversation back as it is.
	Unsaved bool

	Facts Facts
	// Continues is the conversation that Facts.ID carries on under a new id, if any.
	Continues store.ID
	// Away is set once the conversation runs in a process outside the pane's tree, and Worker while that is known.
	Away   bool
	Worker procmem.Process
	// Outlives means that the conversation goes on elsewhere if the process ends.
	Outlives bool
	// Ending is how the process is ending, if it is.
	Ending Ending
}

// Ending is why a process ends.
type Ending int

// The endings. A signal is never the user's choice, even if it is handled
// tidily: at a shutdown, children die just before parkmux does.
const (
	Unannounced Ending = iota
	ByUser
	BySignal
	// ByKey is a guess, for when no exit status is known: a key came just before.
	ByKey
)

// EndedByUser reports whether an exit was the user's own choice.
func (r Report) EndedByUser(exit panes.Exit) bool {
	switch {
	case r.Ending == ByUser || r.Ending == BySignal:
		return r.Ending == ByUser
	case exit.Known:
		return exit.Status == 0
	}
	return r.Ending == ByKey
}

// Facts are the parts of a record that only the process knows. They are named as there.
type Facts struct {
	ID    store.ID    `json:"id,omitzero"`
	Place store.Place `json:"place"`

	ConfigDir   string   `json:"config_dir,omitzero"`
	Endpoint    string   `json:"endpoint,omitzero"`
	Flags       []string `json:"flags,omitempty"`
	AddDirs     []string `json:"add_dirs,omitempty"`
	RemovedDirs []string `json:"removed_dirs,omitempty"`
	Worktree    string   `json:"worktree,omitzero"`

	Withheld       store.Withheld    `json:"withheld,omitzero"`
	Environment    store.Environment `json:"environment,omitzero"`
	OwnAgent       bool              `json:"own_agent,omitzero"`
	Login          string            `json:"login,omitzero"`
	CleanupManaged bool              `json:"cleanup_managed,omitzero"`
	ShellDir       string            `json:"shell_dir,omitzero"`

	Model     string       `json:"model,omitzero"`
	Effort    string       `json:"effort,omitzero"`
	Fast      store.Switch `json:"fast,omitzero"`
	Ultracode store.Switch `json:"ultracode,omitzero"`
	// Thinking is unknown until the user has switched it.
	Thinking       store.Switch `json:"thinking,omitzero"`
	PermissionMode string       `json:"permission_mode,omitzero"`

	Name         string `json:"name,omitzero"`
	Conversation `json:"conversation"`
}

// Conversation is the Facts that begin afresh with each conversation.
type Conversation struct {
	Transcript      string      `json:"transcript,omitzero"`
	Title           string      `json:"title,omitzero"`
	FirstPrompt     string      `json:"first_prompt,omitzero"`
	LastPrompt      string      `json:"last_prompt,omitzero"`
	RewoundTo       string      `json:"rewound_to,omitzero"`
	LastTurn        time.Time   `json:"last_turn,omitzero"`
	ContextTokens   int         `json:"context_tokens,omitzero"`
	Goal            string      `json:"goal,omitzero"`
	Now             string      `json:"now,omitzero"`
	Next            string      `json:"next,omitzero"`
	Timer           store.Timer `json:"timer,omitzero"`
	TranscriptStamp string      `json:"transcript_stamp,omitzero"`
}

// FactsOf returns what a record holds of them.
func FactsOf(r store.Record) Facts {
	return Facts{
		ID: r.ID, Place: store.Place{Dir: r.Dir, RepoRoot: r.RepoRoot, Branch: r.Branch},
		ConfigDir: r.ConfigDir, Endpoint: r.Endpoint, Flags: r.Flags, AddDirs: r.AddDirs, RemovedDirs: r.RemovedDirs, Worktree: r.Worktree, ShellDir: r.ShellDir,
		Withheld: r.Withheld, Environment: r.Environment, Login: r.Login, OwnAgent: r.OwnAgent, CleanupManaged: r.CleanupManaged,
		Model: r.Model, Effort: r.Effort, Fast: r.Fast, Thinking: r.Thinking, Ultracode: r.Ultracode, PermissionMode: r.PermissionMode, Name: r.Name,
		Conversation: Conversation{
			Transcript: r.Transcript, Title: r.Title, FirstPrompt: r.FirstPrompt, LastPrompt: r.LastPrompt, RewoundTo: r.RewoundTo,
			LastTurn: r.LastTurn, ContextTokens: r.ContextTokens, Goal: r.Goal, Now: r.Now, Next: r.Next,
			Timer: r.Timer, TranscriptStamp: r.TranscriptStamp,
		},
	}
}

// Apply returns the record with the facts that have changed since before. The
// others stay, since the record may know better: the user may have renamed it.
func (f Facts) Apply(r store.Record, before Facts) store.Record {
	follow(&r.ID, before.ID, f.ID)
	if f.Place != before.Place {
		r.Dir, r.RepoRoot, r.Branch = f.Place.Dir, f.Place.RepoRoot, f.Place.Branch
	}
	if !slices.Equal(f.Flags, before.Flags) || !slices.Equal(f.AddDirs, before.AddDirs) {
		r.Flags, r.AddDirs = f.Flags, f.AddDirs
	}
	if !slices.Equal(f.RemovedDirs, before.RemovedDirs) {
		r.RemovedDirs = f.RemovedDirs
	}
	if f.Environment.Salt != before.Environment.Salt { // each has one of its own
		r.Environment = f.Environment
	}
	if f.Withheld.Key != before.Withheld.Key {
		r.Withheld = f.Withheld
	}
	follow(&r.OwnAgent, before.OwnAgent, f.OwnAgent)
	follow(&r.Login, before.Login, f.Login)
	follow(&r.CleanupManaged, before.CleanupManaged, f.CleanupManaged)
	follow(&r.ConfigDir, before.ConfigDir, f.ConfigDir)
	follow(&r.Endpoint, before.Endpoint, f.Endpoint)
	follow(&r.Worktree, before.Worktree, f.Worktree)
	follow(&r.ShellDir, before.ShellDir, f.ShellDir)
	follow(&r.Model, before.Model, f.Model)
	follow(&r.Effort, before.Effort, f.Effort)
	follow(&r.Fast, before.Fast, f.Fast)
	follow(&r.Thinking, before.Thinking, f.Thinking)
	follow(&r.Ultracode, before.Ultracode, f.Ultracode)
	follow(&r.PermissionMode, before.PermissionMode, f.PermissionMode)
	if f.Name != r.AutoName {
		follow(&r.Name, before.Name, f.Name)
	}
	// A program also uses a name as its title, where one that the model made must displace nothing.
	if f.Title != r.Name && f.Title != r.AutoName {
		follow(&r.Title, before.Title, f.Title)
	}
	follow(&r.Transcript, before.Transcript, f.Transcript)
	follow(&r.FirstPrompt, before.FirstPrompt, f.FirstPrompt)
	follow(&r.LastPrompt, before.LastPrompt, f.LastPrompt)
	follow(&r.RewoundTo, before.RewoundTo, f.RewoundTo)
	follow(&r.ContextTokens, before.ContextTokens, f.ContextTokens)
	follow(&r.Goal, before.Goal, f.Goal)
	follow(&r.Now, before.Now, f.Now)
	follow(&r.Next, before.Next, f.Next)
	follow(&r.Timer, before.Timer, f.Timer)
	follow(&r.TranscriptStamp, before.TranscriptStamp, f.TranscriptStamp)
	if f.LastTurn.After(r.LastTurn) {
		r.LastTurn = f.LastTurn
	}
	return r
}

func follow[T comparable](field *T, before, now T) {
	if now != before {
		*field = now
	}
}

// ShortTitle cuts a terminal's title to what a record keeps.
func ShortTitle(title string) string { return vt.Truncate(title, 200) }
