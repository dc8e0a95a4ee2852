// Package mux wires a host and a window to one loop and to the process's signals.
package mux

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/mux/window"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

const (
	// HostArgument makes parkmux call Host.
	HostArgument = host.DetachedArgument
	// StatusRefused is the exit status of what a guard has refused.
	StatusRefused = window.StatusRefused
)

// Options are what every process needs.
type Options struct {
	Config config.Config
	Store  *store.Store
	// Self is the path of parkmux, and Version its version.
	Self, Version string
}

// process is a host and its loop.
type process struct {
	loop  *loop.Loop
	host  *host.Host
	store *store.Store
	place store.Place
}

func newProcess(o Options, place store.Place) (*process, error) {
	// One goroutine does nearly all the work, and each further processor costs memory.
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 4))
	l, err := loop.New()
	if err != nil {
		return nil, err
	}
	h := host.New(l, host.Options{Config: o.Config, Store: o.Store, Self: o.Self, Version: o.Version, Place: place, TerminalName: terminalName})
	return &process{l, h, o.Store, place}, nil
}

// terminalName returns the name of this process's terminal, as ps shows it.
func terminalName() string { return cmp.Or(tty.Name(), os.Getenv("TERM_PROGRAM")) }

// Opening puts the first panes in a window.
type Opening func(*process, *window.Window) error

// NewSession opens a window with a new Claude Code session.
func NewSession(args []string) Opening {
	return func(p *process, w *window.Window) error {
		s, err := p.host.Sessions.Start(session.Launch{Args: args, Dir: p.place.Dir, Env: os.Environ()})
		if err == nil {
			w.ShowNew(s)
		}
		return err
	}
}

// Wake opens a window with a session that is stopped, or live in another parkmux.
// With force, it does not ask before taking that from its window.
func Wake(row *roster.Row, force bool) Opening {
	return func(_ *process, w *window.Window) error {
		w.ShowRow(row, force)
		return nil
	}
}

// Restore opens a window with the tabs and splits last closed in its folder.
func Restore() Opening {
	return func(p *process, _ *window.Window) error {
		saved, err := host.FindWindow(p.store, p.place.Dir)
		if err == nil {
			p.host.Layouts.Restore(saved)
		}
		return err
	}
}

// Run shows a window on the terminal until its last pane has gone, and returns
// the exit status. The terminal is restored however it ends. After a hang-up
// the host goes on alone.
func Run(options Options, open Opening) (status int, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return 1, err
	}
	p, err := newProcess(options, store.Locate(dir))
	if err != nil {
		return 1, err
	}
	w, err := window.Open(p.loop, p.host, options.Config, options.Store, p.place)
	if err != nil {
		return 1, err
	}
	defer w.Restore()
	// The child starts first, and the rest is set up while it loads.
	if err := open(p, w); err != nil {
		return 1, err
	}
	restoreOnFatalSignal(w.Restore)
	p.followSignals(w.Repaint, w.HangUp)
	w.Enter()
	w.Draw()
	p.host.Start()
	w.FollowSize() // in case it changed before anyone listened
	for w.Connected() && !p.host.Finished() {
		w.Draw()
		p.turn()
	}
	p.finish()
	return w.Close(), nil
}

// Host runs the layout on standard input with no terminal, until none of its
// sessions is live.
func Host(options Options, stdin io.Reader) error {
	var saved store.Layout
	if err := json.NewDecoder(stdin).Decode(&saved); err != nil {
		return err
	}
	p, err := newProcess(options, store.Place{Dir: saved.Dir})
	if err != nil {
		return err
	}
	_ = os.Chdir("/") // so that the folder can be unmounted
	p.host.Layouts.Restore(host.ReadWindow(p.store, store.SavedLayout{Layout: saved, Alive: true}))
	p.followSignals(func() {}, func() {})
	p.host.Start()
	p.finish()
	return nil
}

// followSignals handles signals on the loop.
func (p *process) followSignals(repaint, hangUp func()) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	p.loop.Go(func() {
		for received := range signals {
			switch received {
			case syscall.SIGWINCH, syscall.SIGCONT:
				p.loop.Post(repaint)
			case syscall.SIGHUP:
				p.loop.Post(hangUp)
			default:
				p.loop.Post(p.host.Shutdown.Terminate)
			}
		}
	})
}

func (p *process) turn() {
	p.loop.Turn()
	p.host.AfterTurn()
}

// finish runs the host to its end.
func (p *process) finish() {
	for !p.host.Finished() {
		p.turn()
	}
	p.host.Close()
}

// restoreOnFatalSignal lets a signal that would end the process do so after restore. The loop may be stuck, so it is not used.
func restoreOnFatalSignal(restore func()) {
	fatal := make(chan os.Signal, 1)
	signal.Notify(fatal, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGSEGV, syscall.SIGSYS, syscall.SIGTRAP)
	go func() {
		received := <-fatal
		restore()
		signal.Reset(received)
		_ = syscall.Kill(os.Getpid(), received.(syscall.Signal))
	}()
}
