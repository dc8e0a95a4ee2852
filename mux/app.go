// Package mux is the one loop that owns a window: events in, frames out.
//
// An App holds the tabs, the sidebar and the notices, and joins them to the
// outer terminal and to the sessions. Only the loop's goroutine touches any of
// it. With no terminal, the same loop hosts detached sessions.
package mux

import (
	"image"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

// Options are what every window needs.
type Options struct {
	Config config.Config
	Store  *store.Store
	// Self is the path of parkmux, and Version its version.
	Self, Version string
}

// Opening puts the first panes in a window.
type Opening func(*App) error

// App is one window.
type App struct {
	config config.Config
	store  *store.Store
	loop   *loop.Loop
	host   *session.Host
	// place is the folder that the window was opened in.
	place     store.Place
	configDir string

	display  *display // nil with no terminal
	work     workspace
	keyboard keyboard
	pointer  pointer
	side     sidebar
	notices  notices
	offer    *offer // nil once the start band has gone
	others   others
	presence presence
	monitor  monitor
	narrator narrator
	leaving  leaving
}

// Run shows a window on the terminal until its last pane has gone, and returns
// the exit status. The terminal is restored however it ends.
func Run(options Options, open Opening) (status int, err error) {
	a, err := newApp(options)
	if err != nil {
		return 1, err
	}
	if a.display, err = openDisplay(a); err != nil {
		return 1, err
	}
	terminal := a.display.terminal
	defer func() {
		if cause := recover(); cause != nil {
			terminal.Restore(nil)
			panic(cause)
		}
	}()
	// The child starts first, and the rest is set up while it loads.
	if err := open(a); err != nil {
		terminal.Restore(nil)
		return 1, err
	}
	a.display.enter()
	a.draw()
	a.run()
	return a.leaving.status, nil
}

func newApp(options Options) (*App, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	l, err := loop.New()
	if err != nil {
		return nil, err
	}
	a := &App{
		config: options.Config, store: options.Store, loop: l,
		place: store.Locate(dir), configDir: launch.ConfigDir(os.Environ()),
	}
	a.host = &session.Host{
		Loop: l, Store: a.store, Observer: observer{a}, Claude: a.config.Claude, Self: options.Self,
		Name: "parkmux " + options.Version, Scrollback: a.config.Scrollback,
	}
	a.others.prefs, _ = a.store.Prefs() // check reports a damaged file
	a.initWorkspace()
	a.initSidebar()
	a.initNotices()
	a.initPointer()
	a.initMonitor()
	return a, nil
}

func (a *App) run() {
	// One goroutine does nearly all the work, and each further processor costs memory.
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 4))
	a.followSignals()
	a.startPresence()
	for !a.finished() {
		a.loop.Turn()
		a.afterEvents()
		a.draw()
	}
	a.finish()
}

// afterEvents does once what any number of events in a turn may have called for.
func (a *App) afterEvents() {
	a.advanceLeaving()
	a.requestCards()
	a.publish()
}

func (a *App) followSignals() {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	a.loop.Go(func() {
		for received := range signals {
			a.loop.Post(func() {
				switch received {
				case syscall.SIGWINCH, syscall.SIGCONT:
					a.resized()
				case syscall.SIGHUP:
					a.hangUp()
				default:
					a.terminate()
				}
			})
		}
	})
	a.resized() // in case it changed before anyone listened
}

// NewSession opens a window with a new Claude Code session.
func NewSession(args []string, command launch.Command) Opening {
	return func(a *App) error {
		s, err := a.host.Start(session.Launch{
			Args: args, Command: command, Dir: a.place.Dir, Env: os.Environ(), Size: a.paneArea().Size(),
		})
		if err != nil {
			return err
		}
		p := a.addTab(s)
		if !s.Prompted() {
			a.offer = &offer{pane: p}
		}
		return nil
	}
}

// screenSize is the terminal's, or a usual one with none.
func (a *App) screenSize() image.Point {
	if a.display == nil {
		return image.Pt(80, 24)
	}
	return a.display.size
}
