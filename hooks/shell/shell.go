// Package shell is the user's shell, as a program for a pane.
package shell

import (
	"encoding/json"
	"image"
	"path/filepath"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Program is the shell that the environment names. It has nothing to check, restore or preview.
type Program struct{}

// Review is part of hooks.Program.
func (Program) Review(_ *store.Lease, record store.Record) (store.Record, bool, error) {
	return record, false, nil
}

// Prepare is part of hooks.Program.
func (Program) Prepare(_ *store.Lease, record store.Record, env []string, _ hooks.Consent) (hooks.Prepared, error) {
	return hooks.Prepared{Record: record, Env: env}, nil
}

// Blame is part of hooks.Program.
func (Program) Blame(_ store.Record, _ hooks.Consent, exit *hooks.EarlyExit) error { return exit }

// Start is part of hooks.Program.
func (Program) Start(l hooks.Launch) (panes.Command, hooks.Agent, error) {
	path := launch.Getenv(l.Env, "SHELL")
	if !filepath.IsAbs(path) {
		path = "/bin/sh"
	}
	env := launch.Setenv(launch.Unsetenv(launch.Environ(l.Env), plugin.SocketVariable), launch.PaneVariable, l.Socket)
	a := &agent{facts: hooks.FactsOf(l.Record)}
	a.facts.Title = filepath.Base(path)
	return panes.Command{Path: path, Env: env, Dir: l.Record.Home()}, a, nil
}

// Rejected is part of hooks.Program.
func (Program) Rejected(string) bool { return false }

// Adopt is part of hooks.Program.
func (Program) Adopt(record store.Record, _ json.RawMessage) (hooks.Agent, error) {
	return &agent{facts: hooks.FactsOf(record)}, nil
}

// Preview is part of hooks.Program.
func (Program) Preview(screen *vt.Terminal, _ image.Point, _ store.Draft) *vt.Terminal { return screen }

// agent follows a shell's folder and title.
type agent struct {
	pane  hooks.Pane
	facts hooks.Facts
}

func (a *agent) Attach(pane hooks.Pane) { a.pane = pane }

func (a *agent) Event(e vt.Event) {
	if title := hooks.ShortTitle(e.Text); e.Kind == vt.Title && title != "" {
		a.facts.Title = title
		a.pane.Changed()
	}
}

func (a *agent) Refresh() {
	if dir, err := a.pane.Process.Cwd(); err == nil && dir != a.facts.Place.Dir {
		a.facts.Place = store.Locate(dir)
	}
	a.pane.Changed()
}

func (a *agent) Report() hooks.Report {
	return hooks.Report{Up: true, Stage: hooks.Plain, Verdict: state.Verdict{Activity: state.Unknown}, Facts: a.facts, Ending: hooks.ByUser}
}

// Stop hangs the shell up, as when its terminal window closes.
func (a *agent) Stop(done func(uint64, error)) {
	a.Refresh()
	a.pane.Close()
	done(0, nil)
}

func (a *agent) Do(_ hooks.Order, done func(error)) { done(nil) }
func (a *agent) Serve(call hooks.Call)              { call.Reply([]byte(`{"stranger":true}`)) }
func (a *agent) Picture() *vt.Terminal              { return a.pane.Term.Still() }
func (a *agent) Export() json.RawMessage            { return nil }
func (a *agent) Output()                            {}
func (a *agent) Typed(draft.Key)                    {}
func (a *agent) Rename(_, _ string)                 {}
