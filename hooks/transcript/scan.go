package transcript

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Turn identifies a reply of the model. It is zero if there has been none.
type Turn struct {
	ID string
	At time.Time
	// Scripted means that it was part of a -p run.
	Scripted bool
}

// Facts is how a session stood at the end of its transcript. What the last
// three megabytes do not tell is left zero.
type Facts struct {
	// Model is fit for --model. It and Effort follow a /model or /effort since
	// the last reply, and pass over the replies to a command or skill.
	Model  string
	Effort string
	// Borrowed means that only such replies were found, so that Model is unknown.
	Borrowed bool
	// ShellDir is where the Bash tool stood at the last reply.
	ShellDir string
	// PermissionMode is as of the last prompt, or of a clean stop after it.
	PermissionMode string
	// AddDirs are as of the last turn and the commands since. RemovedDirs are those that the user has taken away.
	AddDirs, RemovedDirs []string
	Worktree             string // its path, while the session is in one

	AITitle     string
	CustomTitle string
	// LastPrompt is the last that a person typed.
	LastPrompt string
	// Recap is Claude Code's own. It is fresh if no turn came after it.
	Recap      string
	RecapFresh bool

	ContextTokens int
	// LastTurn is the last reply to anything, an error not counting as one.
	LastTurn Turn
	// Timers means that a timer or loop seems to be waiting.
	Timers bool
	// Worked means that something was asked of the model or the shell, even if nothing has answered.
	// WorkedAt is the time of the last row of that.
	Worked   bool
	WorkedAt time.Time
	// LimitedAt is when it began to wait out a usage limit, if nothing has happened since.
	LimitedAt time.Time
}

// Scan reads the facts from the end of a transcript, in a few milliseconds.
func Scan(path string) (Facts, error) {
	f, err := open(path)
	if err != nil {
		return Facts{}, err
	}
	defer f.Close()
	var s scanner
	err = f.backward(deepSize, func(line []byte, depth int64) bool {
		if depth > tailSize && s.LastTurn.ID != "" {
			return false
		}
		s.visit(line, depth > tailSize)
		return true
	})
	if err == nil && s.Model == "" && s.servedModel != "" && s.namedModel == "" {
		// Older releases name the model in full only at the start and on a change.
		err = f.forward(chunkSize, func(line []byte) bool {
			if kindsOf(line).has(kindModel) {
				s.namedModel = decode(line).Attachment.Identity.ModelID
			}
			return s.namedModel == ""
		})
	}
	return s.facts(), err
}

// FirstPrompt returns the first prompt that a person typed, or "".
func FirstPrompt(path string) (string, error) {
	f, err := open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	var prompt string
	err = f.forward(2*maxRowSize, func(line []byte) bool {
		if kindsOf(line).mayBePrompt() {
			prompt = decode(line).prompt()
		}
		return prompt == ""
	})
	return prompt, err
}

// scanner is given rows newest first, so the first value of each fact stands.
type scanner struct {
	Facts
	timers timers

	servedModel string // as the API named it: no [1m], no provider's prefix
	namedModel  string // as Claude Code named it
	notedPrompt string // Claude Code's shortened copy of the last prompt

	knowsDirs, knowsWorktree, knowsTokens, knowsLimit bool
	// wantsModelCommand is set between the output of a /model and the command itself.
	wantsModelCommand bool
}

// visit decodes as little as it can. A deep row is one past the tail, where the
// search goes on only for the last reply.
func (s *scanner) visit(line []byte, deep bool) {
	if ofSubagent(line) {
		return
	}
	k := kindsOf(line)
	if deep && len(line) >= shortRow && !k.has(kindAssistant) {
		return
	}
	if s.wants(k, line) {
		s.note(decode(line))
	}
}

func (s *scanner) wants(k kinds, line []byte) bool {
	switch {
	case k.has(kindLabel), s.wantsModelCommand:
		return true
	case k.has(kindAssistant):
		return s.servedModel == "" || k.has(kindToolUse) && bytes.Contains(line, []byte(`CronDelete"`))
	case k.has(kindToolResult):
		return len(line) < shortRow && bytes.Contains(line, []byte("chedule"))
	case k.has(kindSystem):
		return bytes.Contains(line, []byte("away_summary")) || bytes.Contains(line, []byte("scheduled_task_fire")) ||
			bytes.Contains(line, []byte("compact_boundary")) || bytes.Contains(line, []byte(`"informational"`)) || bytes.Contains(line, []byte(commandOutputTag))
	case k.mayBePrompt():
		return s.LastPrompt == "" || s.PermissionMode == "" || bytes.Contains(line, []byte(commandOutputTag))
	}
	return k.has(kindEnvironment) && !s.knowsDirs || k.has(kindModel) && s.namedModel == ""
}

func (s *scanner) note(r *row) {
	s.PermissionMode = cmp.Or(s.PermissionMode, r.PermissionMode)
	s.AITitle = cmp.Or(s.AITitle, r.AITitle)
	s.CustomTitle = cmp.Or(s.CustomTitle, r.CustomTitle)
	s.LastPrompt = cmp.Or(s.LastPrompt, r.prompt())
	s.notedPrompt = cmp.Or(s.notedPrompt, r.LastPrompt)
	s.namedModel = cmp.Or(s.namedModel, r.Attachment.Identity.ModelID)
	s.timers.note(r)
	s.noteWork(r)

	switch {
	case r.isReply() && s.servedModel == "":
		s.noteReply(r)
	case r.Type == "worktree-state" && !s.knowsWorktree:
		s.Worktree, s.knowsWorktree = r.WorktreeSession.WorktreePath, true
	case r.Attachment.Type == "environment" && !s.knowsDirs:
		kept := slices.DeleteFunc(r.Attachment.Snapshot.AdditionalWorkingDirectories, s.isRemoved)
		s.AddDirs, s.knowsDirs = append(kept, s.AddDirs...), true
	case r.Subtype == "away_summary" && s.Recap == "":
		s.Recap = strings.TrimSuffix(r.Content, " (disable recaps in /config)")
		s.RecapFresh = s.LastTurn.ID == "" && s.LastPrompt == ""
	case r.Subtype == "compact_boundary" && !s.knowsTokens:
		s.ContextTokens, s.knowsTokens = r.CompactMetadata.PostTokens, true
	default:
		text := r.entered()
		if output, ok := strings.CutPrefix(text, commandOutputTag); ok {
			s.noteCommandOutput(output)
		} else if s.wantsModelCommand && text != "" {
			// The argument is exact, where the output names only a family.
			if words := strings.Fields(commandLine(text)); len(words) == 2 && words[0] == "/model" {
				s.Model = words[1]
			}
			s.wantsModelCommand = false
		}
	}
}

func (s *scanner) noteWork(r *row) {
	switch text := r.Message.Content.text(); {
	case r.isReply(), r.Type == "user" && !strings.HasPrefix(text, "<local-command-") && !strings.HasPrefix(text, "<command-name>"):
		s.Worked, s.WorkedAt, s.knowsLimit = true, cmp.Or(s.WorkedAt, r.time()), true
	case r.Subtype != "informational" || s.knowsLimit:
	case strings.Contains(r.Content, "set to continue automatically"):
		s.LimitedAt, s.knowsLimit = r.time(), true
	case strings.HasPrefix(r.Content, "Automatic continue"):
		s.knowsLimit = true
	}
}

func (s *scanner) noteReply(r *row) {
	if s.LastTurn.ID == "" {
		s.LastTurn, s.ShellDir = Turn{cmp.Or(r.UUID, r.Timestamp), r.time(), strings.HasPrefix(r.Entrypoint, "sdk-")}, r.Cwd
	}
	if u := r.Message.Usage; !s.knowsTokens {
		s.ContextTokens, s.knowsTokens = u.Input+u.Output+u.CacheRead+u.CacheWrite, true
	}
	if r.AttributionSkill != "" {
		s.namedModel = "" // it may have named the command's
		return
	}
	if s.Model == "" {
		// A new model comes with an effort of its own.
		s.Model, s.Effort = r.RequestedModel, cmp.Or(s.Effort, r.Effort)
	}
	s.servedModel = cmp.Or(r.Message.Model, r.RequestedModel)
}

func (s *scanner) isRemoved(dir string) bool { return slices.Contains(s.RemovedDirs, dir) }

const commandOutputTag = "<local-command-stdout>"

// noteCommandOutput follows the commands whose effect has not reached any
// other row yet.
func (s *scanner) noteCommandOutput(output string) {
	output = strings.NewReplacer("\x1b[1m", "", "\x1b[22m", "", "</local-command-stdout>", "").Replace(output)
	if rest, ok := strings.CutPrefix(output, "Added "); ok && !s.knowsDirs {
		if dir, _, ok := strings.Cut(rest, " as a working directory"); ok && filepath.IsAbs(dir) && !s.isRemoved(dir) {
			s.AddDirs = slices.Insert(s.AddDirs, 0, dir)
		}
	}
	for line := range strings.Lines(output) {
		if dir := between(line, "Removed directory ", " from workspace"); filepath.IsAbs(dir) && !slices.Contains(s.AddDirs, dir) {
			s.RemovedDirs = append(s.RemovedDirs, dir)
		}
	}
	if s.servedModel != "" {
		return
	}
	if rest, ok := strings.CutPrefix(output, "Set model to "); ok && s.Model == "" {
		s.Model, s.wantsModelCommand = modelFromLabel(rest), true
		s.Effort = cmp.Or(s.Effort, effortLevel(between(rest, " with ", " effort")))
	}
	if rest, ok := strings.CutPrefix(output, "Set effort level to "); ok {
		s.Effort = cmp.Or(s.Effort, effortLevel(rest))
	}
}

// modelFromLabel turns what /model printed into a value for --model. A label
// such as "Haiku 5.5" gives its family's alias, which every provider knows.
func modelFromLabel(output string) string {
	label := cmp.Or(between(output, "`", "`"), output)
	family, rest, _ := strings.Cut(strings.Trim(label, "`"), " ")
	switch {
	case strings.HasPrefix(label, "Opus in plan mode"):
		return "opusplan"
	case strings.Contains(output, "(default)"):
		return "default"
	case rest == "" || rest[0] < '0' || rest[0] > '9':
		return family // A custom model is printed as its id.
	case strings.Contains(rest, "1M context"):
		return strings.ToLower(family) + "[1m]"
	}
	return strings.ToLower(family)
}

func effortLevel(text string) string {
	text = strings.TrimLeft(text, "`")
	for _, level := range [...]string{"low", "medium", "high", "xhigh", "max"} {
		if strings.HasPrefix(text, level) {
			return level
		}
	}
	return ""
}

func (s *scanner) facts() Facts {
	f := s.Facts
	f.Borrowed = f.Model == "" && s.servedModel == "" && f.LastTurn.ID != ""
	if f.Model == "" && !f.Borrowed && strings.Contains(s.namedModel, s.servedModel) {
		f.Model = s.namedModel
	}
	f.Model = cmp.Or(f.Model, s.servedModel)
	if f.LastPrompt == "" && Typed(s.notedPrompt) && !strings.HasPrefix(s.notedPrompt, "!") {
		f.LastPrompt = s.notedPrompt
	}
	f.Timers = s.timers.pending
	return f
}
