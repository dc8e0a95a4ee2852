package claude

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/environ"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/store"
)

// Prepare is part of hooks.Program.
func (p *Program) Prepare(lease *store.Lease, record store.Record, env []string, consent hooks.Consent) (hooks.Prepared, error) {
	record.ConfigDir = cmp.Or(record.ConfigDir, launch.ConfigDir(env))
	was := record.Dir
	if info, err := os.Stat(was); err != nil || !info.IsDir() {
		if consent.Dir == "" {
			return hooks.Prepared{}, &hooks.Obstacle{Hurdle: hooks.FolderGone, Was: was, Now: record.Home(), Consent: consent}
		}
		place := store.Locate(consent.Dir)
		record.Dir, record.RepoRoot, record.Branch = place.Dir, place.RepoRoot, place.Branch
	}
	kept := slices.DeleteFunc(slices.Clone(record.Flags), func(flag string) bool {
		dir, adds := strings.CutPrefix(flag, "--add-dir=")
		return adds && slices.Contains(record.RemovedDirs, dir)
	})
	addDirs, goneDirs := launch.AddedDirs(kept, record.AddDirs, was, record.Dir)
	record.AddDirs = slices.Concat(addDirs, goneDirs) // they are forgotten once the user has been told
	env, err := p.prepareAccount(&record, env, consent)
	if err == nil {
		err = p.prepareFlags(&record, was, consent)
	}
	if err == nil {
		err = p.prepareTranscript(lease, &record, consent)
	}
	return hooks.Prepared{Record: record, Env: env, GoneDirs: goneDirs}, err
}

// prepareAccount returns the environment to wake with.
func (p *Program) prepareAccount(record *store.Record, env []string, consent hooks.Consent) ([]string, error) {
	var obstacles []hooks.Obstacle
	if was := record.Environment.Program; was != "" {
		if _, err := launch.Find(was); errors.Is(err, launch.ErrMissing) {
			now, err := launch.Find(p.Name)
			if err != nil {
				return nil, err
			}
			record.Environment.Program, obstacles = now, append(obstacles, hooks.Obstacle{Hurdle: hooks.OtherProgram, Was: was, Now: now})
		}
	}
	env, differing := environ.Resume(record.Environment, env, record.Dir)
	if now := launch.Endpoint(env); record.Endpoint != "" && record.Endpoint != now {
		obstacles = append(obstacles, hooks.Obstacle{Hurdle: hooks.OtherEnvironment, Names: differing, Was: record.Endpoint, Now: now})
	} else if len(differing) > 0 {
		obstacles = append(obstacles, hooks.Obstacle{Hurdle: hooks.OtherEnvironment, Names: differing})
	}
	if record.Login != "" {
		if now := launch.Login(record.ConfigDir); now != "" && now != record.Login { // with none, Claude Code asks for one itself
			obstacles = append(obstacles, hooks.Obstacle{Hurdle: hooks.OtherLogin, Was: record.Login, Now: now})
		}
	}
	for _, obstacle := range obstacles {
		if err := consent.Ask(obstacle); err != nil {
			return nil, err
		}
	}
	return env, nil
}

// prepareFlags takes the folder that the session was in.
func (p *Program) prepareFlags(record *store.Record, was string, consent hooks.Consent) error {
	whole, revealed := p.Secrets.Reveal(record.Flags, record.Withheld)
	usable, missing := launch.Missing(whole, was, record.Dir)
	if flag, defined := launch.OwnAgent(usable, record.ConfigDir, record.Dir); record.OwnAgent && !defined && flag != "" {
		usable, missing = slices.DeleteFunc(usable, func(other string) bool { return other == flag }), append(missing, flag)
	}
	ask := func(hurdle hooks.Hurdle, names []string) error {
		return consent.Ask(hooks.Obstacle{Hurdle: hurdle, Names: names, Restricts: slices.ContainsFunc(names, launch.MayRestrict)})
	}
	if !revealed {
		if err := ask(hooks.SecretsWithheld, record.Withheld.Names); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		if err := ask(hooks.FilesGone, missing); err != nil {
			return err
		}
	}
	usable = slices.DeleteFunc(usable, func(flag string) bool { return slices.Contains(consent.Without, flag) })
	if !revealed || !slices.Equal(usable, whole) {
		record.Flags, record.Withheld = p.Secrets.Withhold(usable)
	}
	return nil
}

func (p *Program) prepareTranscript(lease *store.Lease, record *store.Record, consent hooks.Consent) error {
	if record.Transcript == "" { // it may have been written after the record, or never
		before := hooks.FactsOf(*record)
		*record = read(before, "").applyTo(before, transcript.Facts{}, false).Apply(*record, before)
	}
	fate, _ := retention.Judge(p.Store, *record)
	switch {
	case fate == retention.Deleted, fate == retention.Lost, record.Transcript == "" && record.Reason == store.Imported:
		*record = retention.Erase(*record)
		record.Transcript, record.RewoundTo, record.Turns, record.ContextTokens = "", "", 0, 0
		return consent.Ask(hooks.Obstacle{Hurdle: hooks.ConversationGone})
	case record.Transcript == "":
		return nil
	case fate == retention.Unclear:
		if err := consent.Ask(hooks.Obstacle{Hurdle: hooks.TranscriptRemoved}); err != nil {
			return err
		}
	}
	return retention.Restore(p.Store, lease, record)
}

// Blame is part of hooks.Program.
func (p *Program) Blame(record store.Record, consent hooks.Consent, exit *hooks.EarlyExit) error {
	whole, _ := p.Secrets.Reveal(record.Flags, record.Withheld)
	flag := launch.Blamed(whole, exit.Printed)
	if flag == "" {
		return exit
	}
	consent.Without = append(slices.Clip(consent.Without), flag)
	name, _, _ := strings.Cut(flag, "=")
	return &hooks.Obstacle{Hurdle: hooks.FlagRefused, Names: []string{name}, Now: exit.Printed, Restricts: launch.MayRestrict(flag), Consent: consent}
}
