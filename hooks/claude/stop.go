package claude

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/daemon"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/panes/loop"
)

func (a *agent) family() family { return family{a.pane.Process, a.claude(), a.Facts} }

// countProcesses finds out whether a hook of the user's runs. done may be nil.
func (a *agent) countProcesses(done func()) {
	a.hooks.look(a.pane.Loop, a.family(), func(found census) {
		if !a.stopped {
			a.Tracker.Hooks, a.Facts.CleanupManaged, a.Facts.Login = len(found.hooks) > 0, found.cleanupManaged, found.login
			a.lookIn(0)
		}
	}, done)
}

// stopping is what a stop needs off the loop.
type stopping struct {
	family
	census census
	// program is the one to ask for the end of a job of the daemon.
	program, job     string
	socket, unpacked string
	byUser           bool
	// workerDue is until when a job that has had no worker yet may get one.
	workerDue time.Time
	// worker is the job's as it was stopped, if it ran.
	worker state.Running
}

func (a *agent) Stop(done func(uint64, error)) {
	a.underWay.abandon()
	s := &stopping{
		family: a.family(), census: a.hooks.last, program: cmp.Or(a.Facts.Environment.Program, a.program.Name), job: a.Job,
		socket: a.pane.Socket, unpacked: a.Mod.PluginRoot, byUser: a.Ending == hooks.ByUser,
	}
	if a.Claude.PID == 0 {
		s.workerDue = a.OpenedAt.Add(workerStartsIn)
	}
	loop.Async(a.pane.Loop, s.run, func(err error) {
		if _, survived := errors.AsType[hooks.Survived](err); survived {
			done(0, err)
			return
		}
		a.pane.Drain()
		a.look()
		a.followWorker(s.worker)
		a.release()
		a.stopped = true
		a.scans.scan(func() {
			a.pane.Changed()
			done(s.census.frees, err)
		})
	})
}

func (s *stopping) run() error {
	if time.Since(s.census.at) > censusLasts {
		s.census = s.count()
	}
	if s.job != "" {
		return s.stopJob()
	}
	killed := !s.claude.Alive() && !s.byUser
	err := s.stop()
	if s.claude.Alive() && err != nil {
		return hooks.Survived{Err: err}
	}
	if killed {
		err = errors.Join(err, hooks.StopStrays(s.pane.PID, s.socket))
	}
	removeUnpacked(s.unpacked)
	return err
}

// stopJob ends a conversation in the daemon, and the pane's view of it. If only that view has ended, the conversation goes on.
func (s *stopping) stopJob() error {
	worker, runs := daemon.Worker(s.facts.ConfigDir, s.job)
	for ; !runs && s.pane.Alive() && time.Now().Before(s.workerDue); worker, runs = daemon.Worker(s.facts.ConfigDir, s.job) {
		time.Sleep(transcriptTick)
	}
	if runs && s.pane.Alive() {
		if err := daemon.Stop(s.program, worker); err != nil {
			return hooks.Survived{Err: err}
		}
	}
	s.worker, s.claude = worker, s.pane
	defer removeUnpacked(s.unpacked)
	return s.stop()
}

// removeUnpacked deletes the copy of the plugin that a killed Claude Code leaves in its temporary folder.
func removeUnpacked(pluginRoot string) {
	if filepath.IsAbs(pluginRoot) && strings.HasPrefix(filepath.Base(filepath.Dir(pluginRoot)), "claude-plugin-session-") {
		_ = os.RemoveAll(pluginRoot)
		_ = os.Remove(filepath.Dir(pluginRoot)) // it stays if the user's own plugins are there
	}
}
