package store

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// ID is a Claude Code session id: a UUID in lower case.
type ID string

// ParseID checks that text is a UUID. The error is an *InvalidError.
func ParseID(text string) (ID, error) {
	id := ID(strings.ToLower(text))
	if id.validate() != nil {
		return "", &InvalidError{"id", text}
	}
	return id, nil
}

// Short returns the first seven characters.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

func (id ID) validate() error {
	if !matchesHex(string(id), "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") {
		return &InvalidError{"id", string(id)}
	}
	return nil
}

// matchesHex reports whether text is pattern with a hex digit for each x.
func matchesHex(text, pattern string) bool {
	if len(text) != len(pattern) {
		return false
	}
	for i := range len(text) {
		c := text[i]
		if '0' <= c && c <= '9' || 'a' <= c && c <= 'f' {
			c = 'x'
		} else if c == 'x' {
			return false
		}
		if c != pattern[i] {
			return false
		}
	}
	return true
}

// StopReason says why a session stopped. It is empty for a live one.
type StopReason string

// The reasons for a stop.
const (
	ByHand   StopReason = "by_hand"
	Auto     StopReason = "auto"
	Quit     StopReason = "quit"
	HangUp   StopReason = "hang_up"
	Crash    StopReason = "crash"
	Imported StopReason = "imported"
)

// Switch is a setting that is on or off. It is empty if that is unknown.
type Switch string

// The positions of a Switch.
const (
	On  Switch = "on"
	Off Switch = "off"
)

// SwitchOf returns a known position.
func SwitchOf(on bool) Switch {
	if on {
		return On
	}
	return Off
}

// Timer is a prompt that a session will submit by itself.
type Timer struct {
	At     time.Time `json:"at"`
	Prompt string    `json:"prompt,omitzero"`
}

// Missed reports whether a timer fell due before its session was running again.
func (t Timer) Missed(now time.Time) bool { return !t.At.IsZero() && t.At.Before(now) }

// Environment is who and where a session ran as. It holds no secret.
type Environment struct {
	// Program is the path that was run.
	Program string `json:"program,omitzero"`
	// Direnv is the folder whose .envrc was loaded.
	Direnv string `json:"direnv,omitzero"`
	// Values are the variables that a wake restores, as NAME=value.
	Values []string `json:"values,omitempty"`
	// Marks are those that it can only compare, as NAME=digest. A digest is too short to find a value by.
	Marks []string `json:"marks,omitempty"`
	// Salt goes into each digest. It is empty if the variables are unknown.
	Salt string `json:"salt,omitzero"`
}

// Withheld is the secrets that were taken out of a session's flags.
type Withheld struct {
	// Key finds them in the memory of a process that has run the session. It is empty if there are none.
	Key   string   `json:"key"`
	Names []string `json:"names"`
}

// Record is all that is needed to list a session and to wake it.
// ID and Dir are required. Paths are absolute.
type Record struct {
	Format int        `json:"format"` // set by Save
	ID     ID         `json:"id"`
	Live   bool       `json:"live,omitzero"`
	Reason StopReason `json:"reason,omitzero"`

	Dir      string `json:"dir"` // as Locate spells it
	RepoRoot string `json:"repo_root,omitzero"`
	// MainRoot is the main checkout if RepoRoot is a linked worktree.
	// Save fills it in.
	MainRoot   string `json:"main_root,omitzero"`
	Branch     string `json:"branch,omitzero"`
	ConfigDir  string `json:"config_dir,omitzero"`
	Transcript string `json:"transcript,omitzero"` // Claude Code's own file

	Title     string `json:"title,omitzero"`
	Name      string `json:"name,omitzero"` // given by the user
	AutoName  string `json:"auto_name,omitzero"`
	NameTried bool   `json:"name_tried,omitzero"`
	// The prompts are for display: Save keeps their first 2,000 bytes.
	FirstPrompt string `json:"first_prompt,omitzero"`
	LastPrompt  string `json:"last_prompt,omitzero"`
	Note        string `json:"note,omitzero"`

	Model          string   `json:"model,omitzero"`
	Effort         string   `json:"effort,omitzero"`
	Fast           Switch   `json:"fast,omitzero"`
	Thinking       Switch   `json:"thinking,omitzero"`
	Ultracode      Switch   `json:"ultracode,omitzero"`
	PermissionMode string   `json:"permission_mode,omitzero"`
	AddDirs        []string `json:"add_dirs,omitempty"`
	RemovedDirs    []string `json:"removed_dirs,omitempty"`
	Flags          []string `json:"flags,omitempty"`
	Worktree       string   `json:"worktree,omitzero"`
	Endpoint       string   `json:"endpoint,omitzero"` // never a credential
	// RewoundTo is the last message kept by a rewind that no prompt has followed.
	RewoundTo string `json:"rewound_to,omitzero"`
	// ShellDir is where the agent's shell had gone to, if it had left Dir.
	ShellDir string `json:"shell_dir,omitzero"`
	// Timer is the next that was due.
	Timer Timer `json:"timer,omitzero"`
	// CutShort names the blockers that the last stop went past.
	CutShort []string `json:"cut_short,omitempty"`

	Withheld    Withheld    `json:"withheld,omitzero"`
	Environment Environment `json:"environment,omitzero"`
	// OwnAgent means that the agent which Flags name was defined in a file.
	OwnAgent bool `json:"own_agent,omitzero"`
	// Login is the account that Claude Code was logged in to.
	Login string `json:"login,omitzero"`
	// TranscriptStamp is how the transcript was when it was last read.
	TranscriptStamp string `json:"transcript_stamp,omitzero"`
	// CleanupManaged means that an organization sets how long transcripts are kept.
	CleanupManaged bool `json:"cleanup_managed,omitzero"`

	Pinned        bool   `json:"pinned,omitzero"`
	Turns         int    `json:"turns,omitzero"`
	ContextTokens int    `json:"context_tokens,omitzero"`
	Goal          string `json:"goal,omitzero"`
	Now           string `json:"now,omitzero"`
	Next          string `json:"next,omitzero"`

	LastUsed  time.Time `json:"last_used,omitzero"`
	LastTurn  time.Time `json:"last_turn,omitzero"`
	StoppedAt time.Time `json:"stopped_at,omitzero"`
	Freed     uint64    `json:"freed,omitzero"` // bytes

	PID       int    `json:"pid,omitzero"`
	ProcStart int64  `json:"proc_start,omitzero"`
	Socket    string `json:"socket,omitzero"`
}

// Used reports whether there is a conversation, and not only a session that was opened.
func (r Record) Used() bool { return r.Turns > 0 || r.Transcript != "" }

// Annotated reports whether the user has put a note or a pin on it.
func (r Record) Annotated() bool { return r.Note != "" || r.Pinned }

// Entry is a record, and whether someone held its lease when it was read.
type Entry struct {
	Record
	Held bool
}

// Interrupted reports whether the session's host died without stopping it.
func (e Entry) Interrupted() bool { return e.Live && !e.Held }

const (
	transcriptSuffix = ".jsonl"
	maxPromptSize    = 2000
)

// validate checks the values that can become a path, an argument or the
// target of a signal.
func (r *Record) validate(id ID) error {
	var invalid error
	require := func(field, value string, ok bool) {
		if !ok && invalid == nil {
			invalid = &InvalidError{field, value}
		}
	}
	path := func(field, value string) { require(field, value, value == "" || isPath(value)) }
	word := func(field, value string) {
		require(field, value, isArgument(value) && !strings.HasPrefix(value, "-"))
	}
	require("id", string(r.ID), r.ID == id)
	require("dir", r.Dir, isPath(r.Dir))
	path("repo_root", r.RepoRoot)
	path("main_root", r.MainRoot)
	path("config_dir", r.ConfigDir)
	path("socket", r.Socket)
	path("program", r.Environment.Program)
	path("direnv", r.Environment.Direnv)
	require("transcript", r.Transcript, r.Transcript == "" || isTranscriptPath(r.Transcript))
	word("model", r.Model)
	word("effort", r.Effort)
	word("permission_mode", r.PermissionMode)
	word("worktree", r.Worktree)
	for _, dir := range r.AddDirs {
		require("add_dirs", dir, isPath(dir))
	}
	for _, flag := range r.Flags {
		require("flags", flag, isArgument(flag))
	}
	if r.PID < 0 {
		require("pid", strconv.Itoa(r.PID), false)
	}
	return invalid
}

// isArgument also demands UTF-8, since JSON would silently alter other bytes.
func isArgument(text string) bool {
	return utf8.ValidString(text) && !strings.Contains(text, "\x00")
}

func isPath(text string) bool { return filepath.IsAbs(text) && isArgument(text) }

// isTranscriptPath demands a real name before the suffix, since that name
// alone is the sidecar folder.
func isTranscriptPath(text string) bool {
	name, ok := strings.CutSuffix(filepath.Base(text), transcriptSuffix)
	return ok && isPath(text) && strings.Trim(name, ".") != "" && !strings.HasSuffix(text, "/")
}

func clipPrompt(text string) string {
	if len(text) <= maxPromptSize {
		return text
	}
	return strings.ToValidUTF8(text[:maxPromptSize], "")
}
