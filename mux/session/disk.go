package session

import (
	"cmp"
	"errors"
	"io/fs"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// copyEvery spares a transcript on another file system a copy at every turn. A hard link is always up to date.
const copyEvery = 30 * time.Minute

// queue runs blocking work off the loop, one piece at a time and in order.
type queue struct {
	pool *Pool
	last chan struct{} // closed when the newest piece is done
}

// do queues work, which returns what is then to run on the loop, or nil.
func (q *queue) do(work func() (then func())) {
	before, after, pool := q.last, make(chan struct{}), q.pool
	q.last = after
	pool.busy++
	pool.Loop.Go(func() {
		if before != nil {
			<-before
		}
		then := work()
		pool.Loop.Post(func() {
			if pool.busy--; then != nil {
				then()
			}
		})
		close(after) // after the Post, so that results arrive in order too
	})
}

// disk runs the effects on the store.
type disk struct {
	session *Session
	writes  queue
	// lease is nil while the session's files are not ours. Only the work in writes touches it.
	lease *store.Lease
	// copies keeps the transcript, for which nothing else waits.
	copies   queue
	copied   store.ID
	copiedAt time.Time
	// checked is the conversation that the running process has been found to have to itself.
	checked store.ID
}

func (d *disk) claim(c life.Claim) {
	s := d.session
	own, running := s.Process()
	program, env := s.pool.program(s.Shell()), s.process.env
	lookForOthers := c.Wake != nil || running && d.checked != c.Record.ID
	d.checked = c.Record.ID
	stopping, _ := s.State().Phase.(life.Stopping)
	stopped := c.Wake != nil || stopping.Cause == life.Unstored
	d.writes.do(func() func() {
		var reviewer hooks.Program
		if stopped {
			reviewer = program
		}
		result, erased := d.acquire(c.Record, own, lookForOthers, reviewer)
		var prepared hooks.Prepared
		if c.Wake != nil && result.Err == nil {
			prepared, result.Err = program.Prepare(d.lease, result.Prepared, env, *c.Wake)
			result.Prepared, result.GoneDirs = prepared.Record, prepared.GoneDirs
		}
		return func() {
			if c.Wake != nil && result.Err == nil {
				s.process.env = prepared.Env
			}
			if erased {
				s.screen.erase()
			}
			if !result.Held {
				d.checked = ""
			}
			s.feedFresh(result)
		}
	})
}

// acquire blocks. The lease is held afterwards only if all that is stored could be read.
// reviewer is nil for a session that has just run, and so has nothing to catch up with.
func (d *disk) acquire(record store.Record, own procmem.Process, lookForOthers bool, reviewer hooks.Program) (result life.Claimed, erased bool) {
	from := d.session.pool.Store
	result = life.Claimed{Held: true, Prepared: record}
	if d.lease != nil {
		return result, false
	}
	lease, err := from.Acquire(record.ID)
	if errors.Is(err, store.ErrHeld) {
		err = heldBy(from, record, own)
	}
	if err != nil {
		return life.Claimed{Err: err}, false
	}
	if result.Record, err = lease.Load(); err == nil {
		result.Prepared = result.Record
	}
	record.ConfigDir = cmp.Or(result.Prepared.ConfigDir, record.ConfigDir)
	if err = ignoreMissing(err); err == nil && lookForOthers {
		err = runningOutside(record, own)
	}
	if err == nil && reviewer != nil {
		if result.Prepared, erased, err = reviewer.Review(lease, result.Prepared); erased || result.Record.ID != "" {
			result.Record = result.Prepared
		}
		screen, _ := from.Screen(record.ID) // another process may have erased it
		erased = erased || screen == nil && result.Record.ID != ""
	}
	if err == nil {
		result.Draft, err = from.Draft(record.ID)
		if problem, ok := errors.AsType[*store.Problem](err); ok && problem.Kind == store.Damaged {
			err = lease.SetDraftAside()
		}
	}
	if err != nil {
		_ = lease.Close()
		return life.Claimed{Err: err}, erased
	}
	d.lease = lease
	return result, erased
}

// runningOutside returns the process that has a conversation open without its lease, as an error. It blocks.
func runningOutside(record store.Record, own procmem.Process) error {
	switch row, found := roster.RunningOutside(record, own); {
	case !found:
		return nil
	case row.Orphaned(control.Answers):
		return inUse{&LiveElsewhere{row}}
	default:
		return &LiveElsewhere{row}
	}
}

// heldBy says who has a lease that could not be had. It blocks.
func heldBy(from *store.Store, record store.Record, own procmem.Process) error {
	holder := &LiveElsewhere{roster.Holder(from, record, own)}
	if entry, err := from.Get(record.ID); holder.Row.Parking || holder.Row.Window == nil && (err != nil || !entry.Live || !entry.Held) {
		return inUse{holder}
	}
	return holder
}

// liveElsewhere returns nil unless a process other than own has a conversation open. It blocks.
func liveElsewhere(from *store.Store, record store.Record, own procmem.Process) *LiveElsewhere {
	if holder := roster.Holder(from, record, own); holder.Window != nil {
		return &LiveElsewhere{holder}
	}
	if row, found := roster.RunningOutside(record, own); found {
		return &LiveElsewhere{row}
	}
	return nil
}

func (d *disk) persist(p life.Persist) {
	s := d.session
	var screen, trace []byte
	if p.Screen {
		screen = s.screen.picture(s)
	}
	if p.Record != nil && !p.Record.Live && s.Phase() != Stopped {
		trace = []byte(s.machine.trace.String())
	}
	d.writes.do(func() func() {
		err := d.write(p, screen, trace)
		return func() {
			if p.Record != nil && err == nil {
				d.keepTranscript(*p.Record, p.Then == life.Release)
			}
			s.feedFresh(life.Persisted{Err: err})
		}
	})
}

// write blocks. The record comes last, since it is what says that a session can be woken.
func (d *disk) write(p life.Persist, screen, trace []byte) (err error) {
	lease := d.lease
	if p.Draft != nil {
		err = lease.SaveDraft(*p.Draft, p.Survives)
	}
	if err == nil && screen != nil {
		err = lease.SaveScreen(screen)
	}
	if err == nil && trace != nil {
		err = lease.SaveTrace(trace)
	}
	if err == nil && p.Record != nil {
		err = lease.Save(*p.Record)
	}
	if p.Then == life.Remove {
		err = errors.Join(err, lease.Remove())
	}
	if p.Then != life.Keep {
		err = errors.Join(err, d.release())
	}
	return err
}

// release is for work in writes.
func (d *disk) release() error {
	lease := d.lease
	if d.lease = nil; lease == nil {
		return nil
	}
	return lease.Close()
}

// keepTranscript makes the copy that outlasts the program's own clean-up.
func (d *disk) keepTranscript(record store.Record, stopped bool) {
	s := d.session
	if record.Transcript == "" || !stopped && d.copied == record.ID && time.Since(d.copiedAt) < copyEvery {
		return
	}
	d.copied, d.copiedAt = record.ID, time.Now()
	d.copies.do(func() func() {
		if err := retention.Keep(s.pool.Store, record); err != nil {
			return func() { s.emit(News{life.Failed{Err: life.ErrNotStored.Because(err)}}) }
		}
		return nil
	})
}

// addFreed adds to the total that parking has given back. That is a nicety, so a failure is no error.
func (d *disk) addFreed(freed uint64) {
	to := d.session.pool.Store
	d.copies.do(func() func() {
		_ = to.EditPrefs(func(p *store.Prefs) { p.Freed += freed })
		return nil
	})
}

// Drop lets go of a session that is stopped, or from Foreign. It takes no more requests.
func (s *Session) Drop() {
	s.socket.close()
	s.machine.tick.Stop()
	if agent := s.process.agent; agent != nil {
		agent.Export()
	}
	s.process.detach()
	if s.machine.dropped = true; s.machine.busy {
		s.pool.busy--
	}
	s.disk.writes.do(func() func() {
		_ = s.disk.release()
		return nil
	})
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
