package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/parkmux/parkmux/hooks/claude"
	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// findings is the report of parkmux check.
type findings struct {
	rows   [][]string
	status exitStatus
}

func (f *findings) good(finding string) {
	f.rows = append(f.rows, []string{text.CheckGood.String(), finding})
}

func (f *findings) note(finding string) {
	f.rows = append(f.rows, []string{text.CheckNote.String(), finding})
}

func (f *findings) bad(finding string) {
	f.rows, f.status = append(f.rows, []string{text.CheckBad.String(), finding}), statusFailed
}

func (env environment) check() error {
	var f findings
	env.checkClaude(&f)
	checkTerminal(&f)
	if _, err := os.Stat(config.Path()); env.configErr != nil {
		f.bad(text.Describe(env.configErr))
	} else if err != nil {
		f.good(text.CheckNoConfig.With(text.Path(config.Path())))
	} else {
		f.good(text.CheckConfig.With(text.Path(config.Path())))
	}
	if err := checkStore(&f); err != nil {
		f.bad(text.CheckStoreBroken.With(text.Describe(err)))
	}
	_, titlesErr := foreign.Titles(os.Getenv("HOME"))
	_, parkedErr := foreign.ReadParked(os.Getenv("HOME"))
	for _, err := range []error{titlesErr, parkedErr} {
		if err != nil {
			f.note(text.Describe(err))
		}
	}
	printTable(f.rows)
	return f.status
}

func (env environment) checkClaude(f *findings) {
	path, err := launch.Find(env.config.Claude)
	if err != nil {
		f.bad(text.Describe(err))
		return
	}
	version, err := launch.Version(path)
	if err != nil {
		f.bad(text.CheckClaudeBroken.With(text.Path(path), text.Describe(err)))
		return
	}
	f.good(text.CheckClaude.With(version, text.Path(path)))
	if !launch.Tested(version) {
		f.note(text.CheckUntested.With(text.List([]string{launch.OldestTested, launch.NewestTested})))
	}
	checkMod(f, path)
}

func checkMod(f *findings, path string) {
	support, answer := claude.Probe(path)
	causes := map[claude.Support]text.Message{
		claude.NoSideloading: text.CheckNoSideloading, claude.NoHooks: text.CheckNoHooks, claude.SwitchedOff: text.CheckSwitchedOff,
	}
	switch support {
	case claude.Whole:
		f.good(text.CheckMod.String())
	case claude.Unclear:
		f.note(text.CheckModUnclear.With(vt.Truncate(vt.Sanitize(answer), 200)))
	default:
		f.note(causes[support].String())
		f.note(text.CheckWithoutMod.String())
	}
}

func checkTerminal(f *findings) {
	colours := map[render.Depth]string{render.TrueColor: "16,777,216", render.Colors256: "256", render.Colors16: "16"}
	switch name := os.Getenv("TERM"); {
	case !hasTerminal():
		f.note(text.CheckNoTerminal.String())
	case name == "" || name == "dumb":
		f.bad(text.CheckDumb.With(name))
	default:
		f.good(text.CheckTerminal.With(name, colours[tty.Depth(os.Getenv)]))
	}
}

func checkStore(f *findings) error {
	st, err := openStore()
	if err != nil {
		return err
	}
	_, socketErr := st.SocketDir()
	entries, _, listErr := st.List()
	problems, problemsErr := st.Problems()
	window, writeErr := st.OpenWindow()
	if writeErr == nil {
		writeErr = errors.Join(window.Publish([]byte("null")), window.Close(false))
	}
	if err := errors.Join(socketErr, listErr, problemsErr, writeErr); err != nil {
		return err
	}
	f.good(text.CheckStore.With(len(entries), text.Path(st.Dir())))
	own, shared := st.Size()
	f.good(text.CheckStoreSize.With(text.Size(own), text.Size(shared)))
	for _, problem := range problems {
		f.bad(text.Describe(&problem))
	}
	if prefs, _ := st.Prefs(); prefs.ModelFailure != "" { // a damaged file is among the problems
		f.bad(text.CheckModel.With(text.Ago(prefs.ModelFailureAt, time.Now()), text.NoSummary(sidecall.Reason(prefs.ModelFailure))))
	}
	return nil
}

func (env environment) printVersions() error {
	claude := text.VersionUnknown.String()
	if path, err := launch.Find(env.config.Claude); err == nil {
		if version, err := launch.Version(path); err == nil {
			claude = text.Parts(version)
		}
	}
	fmt.Printf("parkmux %s\nClaude Code %s\n", ownVersion(), claude)
	return nil
}
