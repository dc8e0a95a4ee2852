package store

import (
	"os"
	"slices"
	"time"
)

const (
	jobsDir      = "jobs"
	callLockName = "call.lock"
)

// Job is a card that is still to be made. A session has one job at most.
type Job struct {
	Format     int    `json:"format"` // set by QueueJob
	ID         ID     `json:"id"`
	Dir        string `json:"dir"`
	RepoRoot   string `json:"repo_root,omitzero"`
	ConfigDir  string `json:"config_dir,omitzero"`
	Transcript string `json:"transcript,omitzero"`
	// Endpoint is where the session's conversation went. It holds no credential.
	Endpoint string `json:"endpoint"`
	// Flags are those of the session's that choose its account.
	Flags       []string    `json:"flags,omitempty"`
	Withheld    Withheld    `json:"withheld,omitzero"`
	Environment Environment `json:"environment,omitzero"`
	Login       string      `json:"login,omitzero"`
	QueuedAt    time.Time   `json:"queued_at"`

	// Ticket stays the same while jobs replace each other, and Revision counts
	// them. So FinishJob can tell "asked again" from "forgotten, then asked".
	Ticket   string `json:"ticket"`
	Revision int    `json:"revision"`
}

func (j Job) validate() error {
	if err := j.ID.validate(); err != nil {
		return err
	}
	r := Record{ID: j.ID, Dir: j.Dir, RepoRoot: j.RepoRoot, ConfigDir: j.ConfigDir, Transcript: j.Transcript, Flags: j.Flags, Environment: j.Environment}
	return r.validate(j.ID)
}

// QueueJob writes a job durably, in place of any that the session has.
func (s *Store) QueueJob(job Job) error {
	if err := job.validate(); err != nil {
		return err
	}
	return s.withCardsLocked(func() error {
		old, err := s.Job(job.ID)
		if err != nil {
			old.Ticket = randomHex(8)
		}
		job.Format, job.Ticket, job.Revision = Format, old.Ticket, old.Revision+1
		if err := os.MkdirAll(s.path(jobsDir), dirMode); err != nil {
			return err
		}
		return writeJSON(s.jobPath(job.ID), job)
	})
}

// Job returns a session's job. The error is ErrNotFound or a *Problem.
func (s *Store) Job(id ID) (Job, error) {
	if err := id.validate(); err != nil {
		return Job{}, err
	}
	var job Job
	if err := readJSON(s.jobPath(id), &job, &job.Format); err != nil {
		return Job{}, err
	}
	job.ID = id
	if err := job.validate(); err != nil {
		return Job{}, &Problem{Kind: Damaged, ID: id, Path: s.jobPath(id), Err: err}
	}
	return job, nil
}

// Jobs returns the queued jobs, newest first. Files that are damaged or newer
// are passed over.
func (s *Store) Jobs() ([]Job, error) {
	ids, err := s.listIDs(jobsDir)
	var jobs []Job
	for _, id := range ids {
		if job, err := s.Job(id); err == nil {
			jobs = append(jobs, job)
		}
	}
	slices.SortStableFunc(jobs, func(a, b Job) int { return b.QueuedAt.Compare(a.QueuedAt) })
	return jobs, err
}

// FinishJob saves the card, if there is one, and then removes the job unless
// it was queued again after it was read. If the session was forgotten since,
// it saves nothing and gives ErrNotFound.
func (s *Store) FinishJob(job Job, card *Card) error {
	return s.withCardsLocked(func() error {
		current, err := s.Job(job.ID)
		if err != nil {
			return err
		}
		if current.Ticket != job.Ticket {
			return ErrNotFound
		}
		if card != nil {
			card.Format, card.ID = Format, job.ID
			if err := s.saveCard(*card); err != nil {
				return err
			}
		}
		if current.Revision != job.Revision {
			return nil
		}
		return s.removeFile(jobsDir, job.ID)
	})
}

// LockCalls takes the sole right to call the model, among all the processes
// that share the store, or gives ErrHeld. It ends with unlock or the process.
func (s *Store) LockCalls() (unlock func(), err error) {
	if err := os.MkdirAll(s.path(jobsDir), dirMode); err != nil {
		return nil, err
	}
	file, err := hold(s.path(jobsDir, callLockName))
	if err != nil {
		return nil, err
	}
	return func() { file.Close() }, nil
}

func (s *Store) jobPath(id ID) string { return s.path(jobsDir, string(id)+cardSuffix) }
