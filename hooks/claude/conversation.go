package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const (
	// A transcript appears a moment after the first work, or never if it is turned off.
	transcriptTick  = 100 * time.Millisecond
	transcriptLimit = 5 * time.Second
)

// turn is the work since the session last came to rest.
type turn struct {
	// workedFrom is zero if there has been none, and idleFrom while it goes on.
	workedFrom, idleFrom time.Time
	scannedAt            time.Time
}

func (a *agent) followTurn(was state.Verdict) {
	t, now := &a.turn, time.Now()
	switch activity := a.verdict.Activity; {
	case !a.Up:
	case activity > state.Unknown:
		if t.workedFrom.IsZero() && a.hooks.last.at.IsZero() { // for what a record needs of it
			a.countProcesses(nil)
		}
		t.workedFrom, t.idleFrom = cmp.Or(t.workedFrom, now), time.Time{}
		if a.Facts.Transcript == "" && now.Sub(t.workedFrom) < transcriptLimit && !a.within(transcriptTick, t.scannedAt) {
			t.scannedAt = now
			a.scans.scan(func() {})
		}
	case activity != state.Idle || t.workedFrom.IsZero():
	case was.Activity != state.Idle:
		t.idleFrom = now
		a.scans.scan(func() {}) // at once, since it may be parked at once
		a.countProcesses(nil)
		fallthrough
	case a.within(state.RestAfter, t.idleFrom):
		a.lookIn(state.RestAfter)
	default:
		*t = turn{scannedAt: now}
		a.scans.scan(func() { a.pane.Signal(hooks.Finished{}) })
	}
}

// prompted takes a person's prompt that has entered the conversation. text is empty if only the transcript knows it.
func (a *agent) prompted(text string) {
	f := &a.Facts
	if text = shortPrompt(text); text != "" {
		f.FirstPrompt, f.LastPrompt = cmp.Or(f.FirstPrompt, text), text
	}
	a.Progress = max(a.Progress, hooks.Begun)
	a.pane.Changed()
	a.pane.Signal(hooks.Prompted{})
}

func shortPrompt(text string) string { return vt.Truncate(vt.Sanitize(text), 300) }

// reading is what a transcript says of its session.
type reading struct {
	path        string // "" if there is no conversation yet
	facts       transcript.Facts
	firstPrompt string
	stamp       string
	place       store.Place
	recap       foreign.Recap
}

// read blocks. expected is where the transcript should be.
func read(f hooks.Facts, expected string) reading {
	found := reading{place: store.Locate(f.Place.Dir)}
	path := cmp.Or(expected, f.Transcript)
	if _, err := os.Stat(path); err != nil {
		if path, err = transcript.Find(f.ConfigDir, string(f.ID)); err != nil {
			return found
		}
	}
	facts, err := transcript.Scan(path)
	if begun := f.Transcript != "" || f.LastPrompt != "" || facts.LastPrompt != "" || facts.Worked; err != nil || !begun {
		return found
	}
	if path != f.Transcript {
		f.TranscriptStamp = ""
	}
	found.path, found.facts, found.firstPrompt, found.stamp = path, facts, f.FirstPrompt, retention.Restamp(path, f.TranscriptStamp)
	if found.firstPrompt == "" {
		found.firstPrompt, _ = transcript.FirstPrompt(path) // a title can do without
	}
	found.recap, _ = foreign.ReadRecap(os.Getenv("HOME"), string(f.ID)) // another tool's file may be anything
	return found
}

// applyTo folds a reading into facts. A setting counts if it has changed since the
// reading before, as the facts may know of a later change. The mod knows the model best.
func (found reading) applyTo(f hooks.Facts, before transcript.Facts, hasMod bool) hooks.Facts {
	if found.path == "" {
		return f
	}
	facts := found.facts
	follow := func(field *string, before, now string) {
		if *field == "" || before != "" && now != "" && now != before {
			*field = now
		}
	}
	if !hasMod {
		follow(&f.Model, before.Model, facts.Model)
	}
	follow(&f.Effort, before.Effort, facts.Effort)
	f.PermissionMode = cmp.Or(f.PermissionMode, facts.PermissionMode)
	f.Transcript, f.Worktree, f.ContextTokens = found.path, facts.Worktree, facts.ContextTokens
	f.Title = cmp.Or(f.Title, facts.AITitle)
	f.FirstPrompt, f.LastPrompt = cmp.Or(f.FirstPrompt, found.firstPrompt), cmp.Or(facts.LastPrompt, f.LastPrompt)
	if facts.LastTurn.At.After(f.LastTurn) {
		f.LastTurn = facts.LastTurn.At
	}
	for _, dir := range facts.RemovedDirs {
		if !slices.Contains(before.RemovedDirs, dir) {
			f.AddDirs, f.RemovedDirs = withoutDir(f.AddDirs, dir), withDir(f.RemovedDirs, dir)
		}
	}
	for _, dir := range facts.AddDirs {
		f.AddDirs, f.RemovedDirs = withDir(f.AddDirs, dir), withoutDir(f.RemovedDirs, dir)
	}
	if found.recap != (foreign.Recap{}) {
		f.Goal, f.Now, f.Next = found.recap.Goal, found.recap.Now, found.recap.Next
	}
	return f
}

func withDir(dirs []string, dir string) []string {
	if slices.Contains(dirs, dir) || !filepath.IsAbs(dir) {
		return dirs
	}
	return append(slices.Clip(dirs), dir) // reports share the old slice
}

func withoutDir(dirs []string, dir string) []string {
	if at := slices.Index(dirs, dir); at >= 0 {
		return slices.Concat(dirs[:at], dirs[at+1:])
	}
	return dirs
}

// scanQueue reads the transcript once at a time, so that an older reading cannot undo a newer.
type scanQueue struct {
	// read calls served once the facts are up to date.
	read    func(served func())
	waiting []func()
}

// scan brings the facts up to date with the transcript, and calls done.
func (q *scanQueue) scan(done func()) {
	if q.waiting = append(q.waiting, done); len(q.waiting) == 1 {
		q.next()
	}
}

func (q *scanQueue) next() {
	count := len(q.waiting)
	q.read(func() {
		served := q.waiting[:count]
		if q.waiting = q.waiting[count:]; len(q.waiting) > 0 {
			q.next()
		}
		for _, done := range served {
			done()
		}
	})
}

func (a *agent) readTranscript(served func()) {
	facts, expected := a.Facts, a.ExpectedTranscript
	loop.Async(a.pane.Loop, func() reading {
		if facts.ID == "" {
			return reading{}
		}
		return read(facts, expected)
	}, func(found reading) {
		if a.Facts.ID == facts.ID {
			a.absorb(found, facts.Place)
		}
		served()
		a.Refresh()
	})
}

func (a *agent) absorb(found reading, placeThen store.Place) {
	f, before, now := &a.Facts, a.Scanned, found.facts
	if f.Place == placeThen && found.place.Dir != "" {
		f.Place = found.place // for its branch
	}
	if found.path == "" {
		return
	}
	*f, a.Scanned = found.applyTo(*f, before, a.Mod.Loaded), now
	if f.Model == "" && now.Borrowed {
		f.Model = a.DefaultModel
	}
	// A clean stop writes down the mode, which the footer may not have shown since Shift+Tab.
	if !a.active() && (a.view.mode == "" && a.view.cycledAt.IsZero() || a.Ending != hooks.Unannounced && !a.view.cycledAt.IsZero()) {
		f.PermissionMode = cmp.Or(now.PermissionMode, f.PermissionMode)
	}
	f.TranscriptStamp = found.stamp
	a.absorbTimers(now)
	if !a.view.prompt.Shown { // else the footer tells, and sooner
		a.Tracker.Limited = now.LimitedAt.After(a.OpenedAt)
	}
	// Once anything follows a rewind, a resume keeps that by itself.
	if at := now.WorkedAt; at.After(before.WorkedAt) && at.After(a.OpenedAt) && at.After(a.view.rewoundAt) {
		f.RewoundTo, a.RewindLost = "", false
	}
	if now.LastTurn.ID == before.LastTurn.ID || now.LastTurn.At.Before(a.OpenedAt) {
		return
	}
	if f.ShellDir = now.ShellDir; f.ShellDir == f.Place.Dir || !filepath.IsAbs(f.ShellDir) {
		f.ShellDir = ""
	}
	if !a.Mod.Loaded && (now.LastPrompt != before.LastPrompt || before.LastTurn.ID == "") {
		a.prompted("")
	}
}

// absorbTimers covers the turns whose timers no Stop hook has listed.
func (a *agent) absorbTimers(now transcript.Facts) {
	t := &a.Tracker
	if t.StoppedAt.IsZero() && t.LastHook != plugin.TimerSet {
		t.Timers = nil
	}
	if now.Timers && now.LastTurn.At.After(t.StoppedAt) {
		t.ExpectTimer()
	}
}
