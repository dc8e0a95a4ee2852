package host

import (
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// diskQueue runs the host's disk work in order, off the loop.
type diskQueue struct {
	loop    *loop.Loop
	jobs    chan func(*store.Window, error)
	pending int
}

func newDiskQueue(l *loop.Loop) *diskQueue {
	return &diskQueue{loop: l, jobs: make(chan func(*store.Window, error), 1024)}
}

// start opens this process's place in the store, and calls opened off the loop
// with its id, or with an error that every job then gets too.
func (q *diskQueue) start(in *store.Store, opened func(store.WindowID, error)) {
	q.loop.Go(func() {
		var id store.WindowID
		window, err := in.OpenWindow()
		if err == nil {
			id = window.ID()
		}
		opened(id, err)
		for job := range q.jobs {
			job(window, err)
		}
	})
}

// do queues work. done, if not nil, gets its error on the loop.
func (q *diskQueue) do(work func(*store.Window) error, done func(error)) {
	q.pending++
	q.jobs <- func(window *store.Window, err error) {
		if err == nil {
			err = work(window)
		}
		q.loop.Post(func() {
			if q.pending--; done != nil {
				done(err)
			}
		})
	}
}

func (q *diskQueue) idle() bool { return q.pending == 0 }
