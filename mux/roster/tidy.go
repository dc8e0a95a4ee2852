package roster

import (
	"reflect"

	"github.com/parkmux/parkmux/store"
)

// cleanup is what a listing passed over, and Tidy removes.
type cleanup struct {
	leftovers   []store.Leftover
	deadWindows []store.WindowID
	// obsolete are the records of sessions that were resumed without parkmux.
	obsolete []store.Record
}

// TidyDue reports whether Tidy has anything to do. Each snapshot of a Reader
// says so until it is done, so a caller may skip some.
func (s Snapshot) TidyDue() bool {
	return len(s.cleanup.leftovers)+len(s.cleanup.deadWindows)+len(s.cleanup.obsolete) > 0
}

// Tidy does the clean-up that a snapshot found due. It sets damaged records
// aside, and deletes empty and half-removed folders, the folders of dead windows
// and the records of sessions that were resumed without parkmux.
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
			return reflect.DeepEqual(stored, seen) && !mayHaveDraft(st, seen.ID)
		})
	}
	for _, id := range found.cleanup.deadWindows {
		st.ClearDeadWindow(id)
	}
}
