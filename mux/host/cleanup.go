package host

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/store"
)

// cleanUp removes what dead processes have left in the store: what a listing
// passed over and, after the first listing, their sockets. It blocks.
func cleanUp(in *store.Store, listed roster.Snapshot, first bool) {
	roster.Tidy(in, listed)
	if !first {
		return
	}
	if sockets, err := in.SocketDir(); err == nil {
		control.Sweep(sockets)
	}
}
