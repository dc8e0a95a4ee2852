package session

import (
	"errors"
	"slices"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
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
		conn.Reply(control.Response{Deferred: true})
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

func (s *Session) serveHook(e hooks.Event, conn *control.Conn) {
	block := func(reason string) { conn.Reply(control.Response{Answer: hooks.Answer{Block: reason}}) }
	command, argument := e.Command()
	if !s.owns(e.PID) {
		if command != "" {
			block(text.CommandUnreachable.String())
		} else {
			conn.Reply(control.Response{})
		}
		return
	}
	answer := s.hook(e)
	switch command {
	case hooks.Park:
		s.parkByCommand(argument, conn, block)
	case hooks.Save:
		s.emit(SaveAsked{List: argument == "list"})
		block(text.SaveShown.String())
	default:
		conn.Reply(control.Response{Answer: answer})
	}
}

// owns reports whether a hook was run by the pane's own Claude Code, which may
// stand behind a wrapper script, and not by one that the session started.
func (s *Session) owns(pid int) bool {
	if s.run.Claude.PID == 0 {
		s.findClaude()
	}
	// A wrapper may choose a config folder of its own, and with it another registry.
	if p, err := procmem.Find(pid); s.run.Claude.PID == 0 && err == nil && descends(p, s.pane.Process) {
		s.run.Claude = p
	}
	return pid == s.claude().PID
}

// parkByCommand stops Claude Code while it waits for the hook, which leaves no
// trace of the command in the conversation. Any answer would.
func (s *Session) parkByCommand(note string, conn *control.Conn, block func(reason string)) {
	request := control.Park{Note: note, Reason: store.ByHand}
	s.input.commanding = true
	s.park(&parking{Park: request, byCommand: true, done: func(_ uint64, err error) {
		s.input.commanding = false
		refusal, refused := errors.AsType[*Refusal](err)
		switch {
		case err == nil:
			conn.Close()
		case refused && slices.Equal(refusal.Blockers, []policy.Blocker{policy.BlockerWorking}):
			s.ParkWhenClear(&request)
			block(text.ParkDeferred.String())
		default:
			block(text.Describe(err))
			s.emit(Failed{&CommandRefused{err, request}})
		}
	}})
}
