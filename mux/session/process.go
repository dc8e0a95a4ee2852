package session

import (
	"errors"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// process is the session's pty and the agent that follows it. Both are nil while nothing runs.
type process struct {
	session *Session
	env     []string // of the terminal that the session was started from
	pane    *panes.Pane
	agent   hooks.Agent
	// launch and early are kept until the program is up, in case it has to be started another way.
	launch hooks.Launch
	early  []life.Write
	exit   Exited
}

func (p *process) spawn(l hooks.Launch) (life.Process, error) {
	s := p.session
	_ = s.socket.open() // it runs without one, like any process with no mod
	l.Env, l.Socket = p.env, s.Socket()
	command, agent, err := s.pool.program(s.Shell()).Start(l)
	if err != nil {
		return life.Process{}, err
	}
	command.Env = launch.Setenv(command.Env, "PWD", command.Dir)
	pane, err := panes.Start(s.pool.Loop, command, vt.New(s.screen.size.X, s.screen.size.Y, s.pool.emulator), p.handler())
	if err != nil {
		return life.Process{}, err
	}
	p.attach(pane, agent)
	p.launch = l
	return life.Process{Process: pane.Process, Socket: l.Socket}, nil
}

func (p *process) attach(pane *panes.Pane, agent hooks.Agent) {
	p.detach()
	s, pool := p.session, p.session.pool
	p.pane, p.agent = pane, agent
	pool.running = append(pool.running, s)
	if pool.terminal != nil {
		pane.SetHost(*pool.terminal)
	}
	p.attachAgent()
}

func (p *process) attachAgent() {
	s, agent := p.session, p.agent
	agent.Attach(hooks.Pane{
		Pane: p.pane, Loop: s.pool.Loop, Socket: s.Socket(), Holder: holderIn(s.pool.Store, agent.Report().Facts.ConfigDir, p.pane),
		Changed: func() {
			if p.agent == agent {
				s.feed(life.Observed{Report: agent.Report()})
			}
		},
		Signal: func(signal hooks.Signal) {
			if p.agent == agent {
				p.signalled(signal)
			}
		},
	})
}

// holderIn returns hooks.Pane.Holder for a pane.
func holderIn(from *store.Store, configDir string, pane *panes.Pane) func(store.ID) string {
	return func(id store.ID) string {
		record := store.Record{ID: id, ConfigDir: configDir}
		if live := liveElsewhere(from, record, pane.Process); live != nil {
			return text.Describe(live)
		}
		return ""
	}
}

func (p *process) detach() {
	if p.pane == nil {
		return
	}
	s := p.session
	p.pane.Close()
	p.pane, p.agent, p.early, s.memory = nil, nil, nil, roster.Memory{}
	s.pool.running = slices.DeleteFunc(s.pool.running, func(other *Session) bool { return other == s })
}

func (p *process) handler() panes.Handler {
	s := p.session
	return panes.Handler{
		Frame: func() {
			if s.screen.live {
				s.pool.observer.Frame(s)
			}
		},
		Output: func() {
			if s.screen.live {
				s.pool.observer.Output(s)
			}
			if p.agent != nil {
				p.agent.Output()
			}
		},
		Event: func(e vt.Event) {
			if e.Kind != vt.Title && e.Kind != vt.OSC && e.Kind != vt.Dir {
				s.emit(Forward{e})
			} else if p.agent != nil {
				p.agent.Event(e)
			}
		},
		Exit: p.exited,
	}
}

func (p *process) signalled(signal hooks.Signal) {
	s := p.session
	switch signal := signal.(type) {
	case hooks.Prompted:
		s.feed(life.Prompted{})
	case hooks.ParkAsked:
		s.parkByCommand(life.Park{Note: signal.Note, Reason: store.ByHand})
		return
	}
	s.emit(Signal{signal})
}

// parkByCommand serves /park, which during a turn takes effect at its end.
func (s *Session) parkByCommand(request life.Park) {
	s.Ask(request, func(err error) {
		switch {
		case life.PassesWithTurn(err) && s.Prompted():
			request.WhenClear = true
			s.Ask(request, nil)
		case err != nil:
			s.emit(ParkRefused{request, err})
		}
	})
}

func (p *process) exited(exit panes.Exit) {
	s := p.session
	if _, expected := s.State().Phase.(life.Stopping); expected || p.agent == nil {
		return
	}
	p.agent.Refresh()
	report, output := p.agent.Report(), p.pane.Term.Dump()
	if !report.Up && s.pool.program(s.Shell()).Rejected(Printed(output)) && p.startAgain() {
		return
	}
	p.exit = Exited{Exit: exit, Output: output}
	s.screen.keepLast(s)
	waking, _ := s.State().Phase.(life.Waking)
	cause := s.pool.program(s.Shell()).Blame(s.Record(), waking.Consent, &hooks.EarlyExit{Status: exit.Status, Printed: Printed(output)})
	s.feed(life.Exited{ByUser: report.EndedByUser(exit), Cause: cause})
}

// startAgain replaces a process that has refused one of parkmux's own arguments.
func (p *process) startAgain() bool {
	s, early := p.session, p.early
	p.agent.Export()
	started, err := p.spawn(p.launch)
	if err != nil {
		return false
	}
	for _, write := range early {
		s.input.write(s, write)
	}
	s.feed(life.Spawned{Process: started})
	return true
}

func (p *process) stop() {
	s := p.session
	p.agent.Stop(func(freed uint64, err error) {
		_, survived := errors.AsType[hooks.Survived](err)
		s.feed(life.TreeStopped{Freed: freed, Survived: survived, Err: err})
	})
}

// Printed returns the end of what a program left on the screen, as one line.
func Printed(output []byte) string {
	term := vt.New(500, 8, vt.Options{})
	_, _ = term.Write(output)
	return strings.Join(strings.Fields(term.ScreenText()), " ")
}
