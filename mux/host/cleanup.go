package host

import (
	"github.com/parkmux/parkmux/hooks/retention"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/store"
)

// cleanUp removes what dead processes have left in the store: what a listing
// passed over and, after the first listing, their sockets and the copies of files that have changed. It blocks.
func cleanUp(in *store.Store, listed roster.Snapshot, first bool) {
	roster.Tidy(in, listed)
	if !first {
		return
	}
	for _, row := range listed.Stopped {
		_ = retention.FollowSidecar(in, row.Record) // its wake tries again
	}
	_ = retention.FollowCards(in) // the next window tries again
	if sockets, err := in.SocketDir(); err == nil {
		control.Sweep(sockets)
	}
}
