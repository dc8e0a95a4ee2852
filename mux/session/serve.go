package session

import (
	"errors"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/text"
)

// serve answers a request on the pane's socket.
func (s *Session) serve(request control.Request, conn *control.Conn) {
	switch {
	case request.Take != nil:
		s.give(*request.Take, conn)
	case s.pane == nil:
		conn.Reply(failure(text.NotRunning.Err()))
	case request.Hook != nil:
		s.serveHook(*request.Hook, conn)
	case request.Editor != "":
		conn.Reply(control.Response{Handled: s.offerFile(request.Editor)})
	case request.Park != nil && request.Park.WhenClear && s.phase == Live && !s.Shell:
		s.ParkWhenClear(request.Park)
		conn.Reply(control.Response{})
	case request.Park != nil:
		s.Park(*request.Park, func(freed uint64, err error) {
			response := failure(err)
			response.Freed = freed
			conn.Reply(response)
		})
	case request.Edit != nil:
		s.Edit(*request.Edit)
		s.ledger.do(func() error { return nil }, func(error) { conn.Reply(control.Response{}) }) // once it is stored
	case request.Open != nil:
		s.emit(OpenAsked{*request.Open, func(err error) { conn.Reply(failure(err)) }})
	case request.Ring:
		s.emit(Rung{})
		conn.Reply(control.Response{})
	default:
		conn.Reply(failure(text.UnknownRequest.Err()))
	}
}

func failure(err error) control.Response {
	if err == nil {
		return control.Response{}
	}
	response := control.Response{Error: text.Describe(err)}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		response.Blockers = refusal.Blockers
	}
	return response
}

// Answers reports whether a pane still listens on a socket.
func Answers(socket string) bool {
	conn, err := control.Dial(socket, askMargin)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// Ask sends a request to a pane of any window, and gives its failure as an
// error. It blocks.
func Ask(socket string, request control.Request) (control.Response, error) {
	response, err := control.Call(socket, request, endingPatience+stopGrace+editTimeout+askMargin)
	switch {
	case err != nil:
		return response, text.NoAnswer.Wrap(err)
	case len(response.Blockers) > 0:
		return response, &Refusal{response.Blockers}
	case response.Error != "":
		return response, text.Quoted.Err(response.Error)
	}
	return response, nil
}

// askMargin is what a park may take besides its two waits, on a slow disk.
const askMargin = 10 * time.Second
