package host

import (
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// openRequests serves parkmux typed in one of this process's shells.
type openRequests struct {
	sessions *Sessions
	listing  *Listing
	layouts  *Layouts
	feed     *feed
}

func (r *openRequests) serve(request session.OpenAsked) {
	switch {
	case request.Restore:
		r.layouts.RestoreNewest(request.Dir, request.Reply)
	case request.Wake != "":
		request.Reply(r.show(request.Wake, request.Dir))
	default:
		request.Reply(r.start(request.Open))
	}
}

func (r *openRequests) show(id store.ID, dir string) error {
	row := r.listing.byID(id)
	if row == nil {
		return text.NoSuchSession.Err(id)
	}
	r.feed.emit(ShowAsked{row, dir})
	return nil
}

func (r *openRequests) start(request control.Open) error {
	s, err := r.sessions.Start(session.Launch{Args: request.Args, Dir: request.Dir, Env: request.Env})
	if err == nil {
		r.feed.emit(Opened{s})
	}
	return err
}
