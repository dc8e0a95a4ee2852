package roster

import (
	"reflect"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/hooks/secret"
	"github.com/parkmux/parkmux/store"
)

// cleanup is what a listing passed over, and Tidy removes.
type cleanup struct {
	leftovers   []store.Leftover
	deadWindows []store.WindowID
	// obsolete are the records of sessions that were resumed without parkmux, or deleted.
	obsolete  []store.Record
	outOfStep []store.ID
	// interrupted are the sessions whose processes the dead windows may have left running.
	interrupted []store.Record
}

// TidyDue reports whether Tidy has anything to do. Each snapshot of a Reader
// says so until it is done, so a caller may skip some.
func (s Snapshot) TidyDue() bool {
	return len(s.cleanup.leftovers)+len(s.cleanup.deadWindows)+len(s.cleanup.obsolete)+len(s.cleanup.outOfStep) > 0
}

// Tidy does the clean-up that a snapshot found due. It sets damaged records
// aside, and deletes empty and half-removed folders, the folders of dead windows
// and the records of sessions that were resumed without parkmux. It follows
// what the user has done to transcripts, and stops what dead windows have left running.
//
// It blocks, but touches no file unless TidyDue. Each item is checked again under
// its lock, so the snapshot may be old and many processes may tidy at once.
// What fails stays hidden, and is due again in the next snapshot.
func Tidy(st *store.Store, found Snapshot) {
	for _, leftover := range found.cleanup.leftovers {
		st.ClearLeftover(leftover)
	}
	for _, seen := range found.cleanup.obsolete {
		_ = st.RemoveIf(seen.ID, func(stored store.Record) bool {
			return reflect.DeepEqual(stored, seen) && !hasUserInput(st, seen)
		})
	}
	for _, id := range found.cleanup.outOfStep {
		_ = followTranscript(st, id)
	}
	allEnded := true
	for _, record := range found.cleanup.interrupted {
		allEnded = hooks.StopStraysOf(record) && allEnded
	}
	if !allEnded {
		return // the dead windows stay, as the reason to look again
	}
	for _, id := range found.cleanup.deadWindows {
		st.ClearDeadWindow(id)
	}
}

// followTranscript takes no lease, which would make an interrupted session look live.
func followTranscript(st *store.Store, id store.ID) error {
	seen, err := st.Get(id)
	if err != nil || seen.Held {
		return err
	}
	record, fate, err := retention.Follow(st, new(secret.Vault).Scrub(seen.Record))
	unchanged := func(stored store.Record) bool { return reflect.DeepEqual(stored, seen.Record) }
	switch {
	case err != nil:
		return err
	case fate == retention.Deleted && !hasUserInput(st, record):
		return st.RemoveIf(id, unchanged)
	}
	return st.Edit(id, func(stored *store.Record) {
		if unchanged(*stored) {
			*stored = record
		}
	})
}
