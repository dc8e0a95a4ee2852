package cards

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/environ"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/store"
)

// admit settles a request that needs no call, and queues any other on disk.
func (s *Service) admit(job store.Job) (result Result, settled bool) {
	if !s.options.Cards {
		return Result{Err: ErrOff}, true
	}
	if _, result, settled = s.examine(job); settled {
		return result, true
	}
	if err := s.store.QueueJob(job); err != nil {
		return Result{Err: err}, true
	}
	return Result{}, false
}

// examine settles a job whose session has had no turn since its card.
func (s *Service) examine(job store.Job) (facts transcript.Facts, result Result, settled bool) {
	facts, err := transcript.Scan(s.transcriptPath(job))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return facts, Result{Err: err}, true
	}
	card, err := s.store.Card(job.ID)
	switch {
	case err == nil && (card.Turn == facts.LastTurn.ID || facts.LastTurn.ID == ""):
		return facts, Result{Card: card}, true
	case facts.LastTurn.ID == "":
		return facts, Result{Err: ErrNoTurn}, true
	}
	if problem, ok := errors.AsType[*store.Problem](err); ok && problem.Kind == store.Newer {
		return facts, Result{Err: err}, true // The answer could not be saved.
	}
	return facts, Result{}, false
}

func (s *Service) cardTask(id store.ID, explicit bool, finish func(Result)) task {
	return task{explicit, func() { finish(s.makeCard(id)) }, func(err error) { finish(Result{Err: err}) }}
}

// makeCard runs under the call lock and reads the job only then, so of all who
// were waiting for it the first makes the card. A process that dies leaves the
// job, and if it saved the card first, the next finds no new turn.
func (s *Service) makeCard(id store.ID) Result {
	job, err := s.store.Job(id)
	if errors.Is(err, store.ErrNotFound) {
		if card, err := s.store.Card(id); err == nil {
			return Result{Card: card}
		}
		return Result{Err: ErrForgotten}
	}
	if err != nil {
		return Result{Err: err}
	}
	caller, ours := s.caller(job)
	if !ours {
		return Result{Err: ErrElsewhere}
	}
	facts, result, settled := s.examine(job)
	if settled {
		_ = s.store.FinishJob(job, nil) // If it stays, it is settled the same way next time.
		return result
	}

	card, err := s.summarize(job, facts, caller)
	if err == nil {
		err = s.store.FinishJob(job, &card)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = ErrForgotten
	}
	if err != nil {
		return Result{Err: err}
	}
	return Result{Card: card, New: true}
}

func (s *Service) summarize(job store.Job, facts transcript.Facts, caller sidecall.Caller) (store.Card, error) {
	// A card is as old as the work, however long its job was queued.
	card := store.Card{ID: job.ID, RepoRoot: job.RepoRoot, Dir: job.Dir, Transcript: job.Transcript, Turn: facts.LastTurn.ID, SavedAt: job.QueuedAt}
	if facts.LastTurn.At.After(card.SavedAt) && facts.LastTurn.At.Before(time.Now()) {
		card.SavedAt = facts.LastTurn.At
	}
	digest, err := transcript.Digest(s.transcriptPath(job))
	if err != nil {
		return card, err
	}
	var summary sidecall.Summary
	if digest == "" {
		card.Fallback = string(NoText)
	} else {
		caller.Model = cmp.Or(s.options.CardModel, caller.Model)
		summary, err = caller.Summarize(s.ctx, digest)
		if s.ctx.Err() != nil {
			return card, s.ctx.Err()
		}
		card.Fallback = string(s.noteOutcome(err))
	}
	if card.Fallback != "" {
		var text string
		text, card.FromRecap = fallbackText(facts, "")
		summary = sidecall.Summary{Doing: sidecall.Line(text, sidecall.CardLineLength), Left: sidecall.Line(text, sidecall.LeftLength)}
	}
	card.Doing, card.Next, card.Open, card.Left, card.Step = summary.Doing, summary.Next, summary.Open, summary.Left, summary.Step
	return card, nil
}

func (s *Service) makeName(job store.Job) string {
	digest, err := transcript.Digest(s.transcriptPath(job))
	caller, ours := s.caller(job)
	if err != nil || digest == "" || !ours {
		return ""
	}
	caller.Model = cmp.Or(s.options.NamingModel, caller.Model)
	name, err := caller.Name(s.ctx, digest)
	if s.ctx.Err() == nil {
		s.noteOutcome(err)
	}
	return name
}

// noteOutcome keeps the reason of a failed call for `parkmux check`, until a call succeeds.
func (s *Service) noteOutcome(callErr error) sidecall.Reason {
	var reason sidecall.Reason
	var at time.Time
	if failure, ok := errors.AsType[*sidecall.Error](callErr); ok {
		reason, at = failure.Reason, time.Now()
	} else if prefs, _ := s.store.Prefs(); prefs.ModelFailure == "" {
		return ""
	}
	// The card holds the reason too, so failing to note it loses little.
	_ = s.store.EditPrefs(func(p *store.Prefs) { p.ModelFailure, p.ModelFailureAt = string(reason), at })
	return reason
}

// caller returns the account that a job's session ran as, and whether this process can call as that. It blocks.
func (s *Service) caller(job store.Job) (sidecall.Caller, bool) {
	dir := s.callDir(job)
	env, differing := environ.Resume(job.Environment, s.options.Env, dir)
	flags, revealed := s.options.Secrets.Reveal(job.Flags, job.Withheld)
	// Only settings can choose the account.
	revealed = revealed || !slices.ContainsFunc(job.Withheld.Names, func(name string) bool { return strings.Contains(name, "settings") })
	caller := sidecall.Caller{
		Claude: s.options.Claude, Model: "haiku", Timeout: s.options.Timeout,
		Env: launch.WithConfigDir(env, job.ConfigDir), Dir: dir, Flags: flags,
	}
	if program, err := launch.Find(job.Environment.Program); err == nil {
		caller.Claude = program
	}
	sameLogin := job.Login == "" || job.Login == launch.Login(job.ConfigDir)
	return caller, revealed && sameLogin && job.Endpoint == launch.Endpoint(env) && !slices.ContainsFunc(differing, environ.ChoosesAccount)
}

// callDir is the session's folder, whose settings may choose the account. It is
// never just any parent of it: a call trusts the settings that it finds.
func (s *Service) callDir(job store.Job) string {
	checkout, _, _ := strings.Cut(job.Dir, "/.claude/worktrees/")
	for _, dir := range []string{job.Dir, job.RepoRoot, checkout} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return dir
		}
	}
	return s.store.Dir()
}

func (s *Service) transcriptPath(job store.Job) string {
	if path := s.store.TranscriptPath(store.Record{ID: job.ID, Transcript: job.Transcript}); path != "" {
		return path
	}
	// Claude Code moves a transcript when its worktree is removed.
	path, _ := transcript.Find(job.ConfigDir, string(job.ID))
	return path
}
