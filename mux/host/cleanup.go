package host

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/store"
)

// cleanUp removes what dead processes have left in the store. It blocks.
func cleanUp(in *store.Store) {
	if sockets, err := in.SocketDir(); err == nil {
		control.Sweep(sockets)
	}
}
