package session

import (
	"errors"
	"io/fs"

	"github.com/parkmux/parkmux/store"
)

// ledger does a session's disk work off the loop, one step at a time and in order.
type ledger struct {
	host *Host
	last chan struct{} // closed when the newest step is done
	// lease is nil while the session's files are not ours. Only steps touch it.
	lease *store.Lease
}

// do queues a step. done, if not nil, gets its error on the loop.
func (l *ledger) do(step func() error, done func(error)) {
	before, after := l.last, make(chan struct{})
	l.last = after
	l.host.pending++
	l.host.Loop.Go(func() {
		if before != nil {
			<-before
		}
		err := step()
		l.host.Loop.Post(func() {
			l.host.pending--
			if done != nil {
				done(err)
			}
		})
		close(after) // after the Post, so that results arrive in order too
	})
}

// write queues a step that is skipped if the session's files are not ours.
func (l *ledger) write(step func(*store.Lease) error, done func(error)) {
	l.do(func() error {
		if l.lease == nil {
			return nil
		}
		return step(l.lease)
	}, done)
}

// acquire is for use within a step. It does nothing if the lease is held already.
func (l *ledger) acquire(id store.ID) (err error) {
	if l.lease == nil {
		l.lease, err = l.host.Store.Acquire(id)
	}
	return err
}

// edit is for use within a step, with or without the lease.
func (l *ledger) edit(id store.ID, edit func(*store.Record)) error {
	if l.lease == nil {
		return l.host.Store.Edit(id, edit)
	}
	record, err := l.lease.Load()
	if err != nil {
		return err
	}
	edit(&record)
	return l.lease.Save(record)
}

// release is for use within a step.
func (l *ledger) release() error {
	lease := l.lease
	if lease == nil {
		return nil
	}
	l.lease = nil
	return lease.Close()
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
