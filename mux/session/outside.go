package session

import (
	"cmp"
	"errors"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// OutsideRefusal is a park, without force, of a session that parkmux does not host.
type OutsideRefusal struct{ Blockers []policy.Blocker }

func (e *OutsideRefusal) Error() string {
	if len(e.Blockers) == 0 {
		return text.OutsideWarning.String()
	}
	return text.OutsideWarning.String() + " " + (&Refusal{e.Blockers}).Error()
}

// ParkRow parks a session that runs in another process, and returns the memory
// freed. It blocks.
func ParkRow(from *store.Store, row roster.Row, request control.Park) (uint64, error) {
	switch {
	case row.State.Stopped():
		return 0, text.NotRunning.Err()
	case !row.Outside:
		response, err := Ask(row.Socket, control.Request{Park: &request})
		return response.Freed, err
	case !request.Force:
		return 0, &OutsideRefusal{policy.ByHand(policy.Blockers(row.Facts))}
	}
	return parkOutside(from, row.Record, request)
}

func parkOutside(from *store.Store, record store.Record, request control.Park) (uint64, error) {
	process := procmem.Process{PID: record.PID, Start: record.ProcStart}
	args, argsErr := process.Args()
	env, envErr := process.Environ()
	if err := errors.Join(argsErr, envErr); err != nil {
		return 0, text.NotStopped.Wrap(err)
	}
	found := read(record, "")
	if found.path == "" {
		return 0, &Refusal{[]policy.Blocker{policy.BlockerUnsaved}}
	}
	found.applyTo(&record, transcript.Facts{})
	command := launch.Parse(launch.Arguments(args), launch.Program{Dir: record.Dir})
	record.Flags, record.Endpoint = command.Lasting, launch.Endpoint(env)
	record.Reason, record.Live, record.StoppedAt = request.Reason, false, time.Now()
	record.Note, record.Freed = cmp.Or(request.Note, record.Note), frees(process)
	AddRecap(&record)

	lease, err := from.Acquire(record.ID)
	if err != nil {
		return 0, text.ParkNotRecorded.Wrap(err)
	}
	defer lease.Close()
	if err := lease.Save(record); err != nil {
		return 0, text.ParkNotRecorded.Wrap(err)
	}
	if err := procmem.Stop(process, hooks.IsDaemon, stopGrace); err != nil && process.Alive() {
		return 0, errors.Join(text.NotStopped.Wrap(err), lease.Remove())
	}
	// Only a clean stop writes down a mode that Shift+Tab chose.
	read(record, "").applyTo(&record, found.facts)
	addFreed(from, record.Freed)
	return record.Freed, errors.Join(lease.Save(record), lease.KeepTranscript(record))
}

// EditRow changes the pin, note or name of a session that is not in this
// process. It blocks.
func EditRow(from *store.Store, row roster.Row, edit control.Edit) error {
	switch {
	case row.Outside:
		return text.OutsideNotEdited.Err()
	case row.State.Stopped():
		return from.Edit(row.Record.ID, edit.Apply)
	}
	_, err := Ask(row.Socket, control.Request{Edit: &edit})
	return err
}
