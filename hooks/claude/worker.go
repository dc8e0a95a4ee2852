package claude

import (
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/daemon"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// workerStartsIn is how long the daemon gets to start a job. One that has no worker by then has been stopped.
const workerStartsIn = 20 * time.Second

// moveToDaemon follows ←. The pane's process then only shows the conversation, so
// nothing that it says counts, and the session is followed as one with no mod.
func (a *agent) moveToDaemon(job string) {
	a.mod.hangUp()
	a.TurnMoving = a.Tracker.InTurn || a.verdict.Activity == state.Working && !a.verdict.Presumed
	a.Job, a.Claude, a.OpenedAt = job, speaker{}, time.Now()
	a.Mod, a.ModExpected, a.Box = modSeen{PluginRoot: a.Mod.PluginRoot}, false, box{}
	a.Tracker = state.Tracker{Registry: state.Entry{Dir: a.Tracker.Registry.Dir}}
	a.readWorker()
}

func (a *agent) readWorker() {
	worker := state.Running{Process: a.Claude.Process, ConfigDir: a.Facts.ConfigDir}
	var read bool
	if worker.Entry, read = state.ReadEntry(worker.ConfigDir, worker.Process); !read && worker.Process.Alive() {
		return // it is half written
	}
	if !worker.Process.Alive() {
		worker, read = daemon.Worker(a.Facts.ConfigDir, a.Job)
		a.workerRoot = procmem.Process{}
	}
	a.TurnMoving = a.TurnMoving && worker.Status != "busy" && worker.Status != "waiting" && a.within(workerStartsIn, a.OpenedAt)
	switch {
	case a.TurnMoving: // a new worker is idle for a moment, before it takes the turn up again
		a.lookIn(transcriptTick)
	case read:
		if a.Claude.Process = worker.Process; a.workerRoot.PID == 0 {
			a.workerRoot = daemon.RootOf(worker.Process)
		}
		mayHaveWritten := worker.Entry != a.Tracker.Registry || worker.Status == "busy" || !a.turn.workedFrom.IsZero()
		if a.takeEntry(worker.Entry); mayHaveWritten {
			a.followWorker(worker)
		}
	case a.Claude.PID != 0 || !a.within(workerStartsIn, a.OpenedAt): // nothing runs, and so nothing works
		a.Tracker = state.Tracker{Registry: state.Entry{Status: "idle", Dir: a.Tracker.Registry.Dir}}
	}
}

// followWorker takes on a worker's id, as soon as the turns are to be found under it.
func (a *agent) followWorker(worker state.Running) {
	if worker.SessionID == "" || worker.SessionID == string(a.Facts.ID) {
		return
	}
	id, err := store.ParseID(worker.SessionID)
	if !daemon.HasOwnTurns(worker) {
		id = a.Facts.ID
	}
	switch f := &a.Facts; {
	case err != nil, id == f.ID && worker.Status != "busy":
	case id == f.ID: // its transcript is about to appear
		a.lookIn(transcriptTick)
	case a.Continues != "" || !daemon.IsFirst(worker):
		a.identify(string(id))
	default:
		a.Continues, f.ID, f.Transcript, f.RewoundTo, a.ExpectedTranscript = f.ID, id, "", "", ""
		a.scans.scan(func() {})
	}
}

// leavesForDaemon reports whether the conversation goes on in the daemon once the pane's process has ended, as after /background.
func (a *agent) leavesForDaemon() bool {
	if a.Job != "" {
		return a.Claude.PID != 0 && a.Claude.Alive()
	}
	return a.Ending == hooks.ByUser && daemon.CarriesOn(a.Facts.ConfigDir, string(a.Facts.ID))
}
