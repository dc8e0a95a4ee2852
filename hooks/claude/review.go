package claude

import (
	"errors"
	"io/fs"
	"reflect"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/store"
)

// Review is part of hooks.Program.
func (p *Program) Review(lease *store.Lease, stored store.Record) (store.Record, bool, error) {
	record, fate, err := retention.Follow(p.Store, p.Secrets.Scrub(stored))
	if _, loadErr := lease.Load(); errors.Is(loadErr, fs.ErrNotExist) { // it has been removed, and only a pane still shows it
		if fate == retention.Lost {
			record, fate = retention.Erase(record), retention.Deleted
		}
	} else if !reflect.DeepEqual(record, stored) {
		err = errors.Join(err, lease.Save(record))
	}
	if job, jobErr := p.Store.Job(record.ID); jobErr == nil && record.Withheld.Key != stored.Withheld.Key {
		job.Flags, job.Withheld = launch.AccountFlags(record.Flags), record.Withheld
		err = errors.Join(err, p.Store.QueueJob(job))
	}
	if record.Live {
		err = errors.Join(err, p.afterHostDied(lease, record))
	}
	return record, fate == retention.Rewritten || fate == retention.Deleted, err
}

// afterHostDied does what the parkmux that ran a session had no time for.
func (p *Program) afterHostDied(lease *store.Lease, record store.Record) error {
	hooks.StopStraysOf(record)
	// Just after an Enter, the prompt is in the transcript and still stored as the draft.
	typed, _ := p.Store.Draft(record.ID) // one that cannot be read is reported by whoever needs it
	if typed.Text == "" || len(typed.Attachments) > 0 {
		return nil
	}
	facts, _ := transcript.Scan(record.Transcript) // without it, the draft stays
	if facts.LastPrompt != strings.TrimSpace(typed.Text) || shortPrompt(record.LastPrompt) == shortPrompt(facts.LastPrompt) {
		return nil
	}
	return lease.SaveDraft(store.Draft{Stash: typed.Stash}, store.PowerCut)
}

// restoreTranscript puts back what Claude Code has cleaned up of a session that is
// about to be resumed by a flag. If that fails, Claude Code reports the missing conversation.
func (p *Program) restoreTranscript(id store.ID) {
	lease, err := p.Store.Acquire(id)
	if err != nil {
		return
	}
	defer lease.Close()
	if record, err := lease.Load(); err == nil {
		record, _, _ = p.Review(lease, record)
		_ = p.prepareTranscript(lease, &record, hooks.Consent{})
	}
}
