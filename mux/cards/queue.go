package cards

import (
	"errors"
	"slices"
	"time"

	"github.com/parkmux/parkmux/store"
)

// inOrder runs disk work in the background, after all that was given before.
func (s *Service) inOrder(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier, done := s.admitted, make(chan struct{})
	s.admitted = done
	go func() {
		defer close(done)
		<-earlier
		work()
	}()
}

func (s *Service) awaitAdmitted() {
	s.mu.Lock()
	admitted := s.admitted
	s.mu.Unlock()
	<-admitted
}

func (s *Service) add(t task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, t)
	s.ensureWorker()
}

// ensureWorker needs s.mu.
func (s *Service) ensureWorker() {
	if !s.working && s.nextTask() >= 0 {
		s.working = true
		go s.work()
	}
}

// nextTask needs s.mu. It returns -1 if no task may run now.
func (s *Service) nextTask() int {
	if s.ctx.Err() != nil || len(s.tasks) == 0 {
		return -1
	}
	if i := slices.IndexFunc(s.tasks, func(t task) bool { return t.explicit }); i >= 0 || s.pressure {
		return i
	}
	return 0
}

// lockRetry is the pause while another process calls the model. A blocking
// wait for its lock could not be given up.
const lockRetry = 200 * time.Millisecond

func (s *Service) work() {
	for s.keepWorking() {
		unlock, err := s.store.LockCalls()
		if errors.Is(err, store.ErrHeld) {
			time.Sleep(lockRetry)
			continue
		}
		t, ok := s.take()
		if err != nil {
			if ok {
				t.fail(err)
			}
			continue
		}
		if ok {
			t.run()
		}
		unlock()
	}
}

func (s *Service) keepWorking() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.working = s.nextTask() >= 0
	return s.working
}

func (s *Service) take() (task, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.nextTask()
	if i < 0 {
		return task{}, false
	}
	t := s.tasks[i]
	s.tasks = slices.Delete(s.tasks, i, i+1)
	return t, true
}
