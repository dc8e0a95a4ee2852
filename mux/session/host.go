package session

import (
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Host is what the sessions of one process share.
type Host struct {
	Loop     *loop.Loop
	Store    *store.Store
	Observer Observer
	// Claude is the program to run, and Self is parkmux, which hooks call.
	Claude, Self string
	// Name is how the emulator introduces itself.
	Name       string
	Scrollback int
	// Headless is set while no terminal shows the panes.
	Headless bool

	terminal *vt.Host // nil until the outer terminal has answered
	running  []*Session
	pending  int
}

// Launch is a new session or shell.
type Launch struct {
	Args    []string
	Command launch.Command // Args, parsed
	Dir     string
	// Env is that of the terminal that asked. It is never stored.
	Env  []string
	Size image.Point
}

// Busy reports whether something is still to be written or stopped, so that the
// process must not exit yet.
func (h *Host) Busy() bool { return h.pending > 0 }

// SetTerminal tells every pane about the outer terminal.
func (h *Host) SetTerminal(terminal vt.Host) {
	h.terminal = &terminal
	for _, s := range h.running {
		s.pane.SetHost(terminal)
	}
}

// RegistryChanged has the session with that process read its entry again.
func (h *Host) RegistryChanged(pid int) (hosted bool) {
	for _, s := range slices.Clone(h.running) {
		if s.run.Claude.PID == 0 || s.run.Claude.PID == pid {
			s.Refresh()
			hosted = hosted || s.run.Claude.PID == pid
		}
	}
	return hosted
}

// Start runs Claude Code.
func (h *Host) Start(l Launch) (*Session, error) {
	s := h.newSession("", l.Size)
	s.env = l.Env
	s.Record = store.Record{
		ConfigDir: launch.ConfigDir(l.Env), Flags: l.Command.Lasting, Name: l.Command.Name,
		Model: l.Command.Model, Effort: l.Command.Effort, PermissionMode: l.Command.PermissionMode,
	}
	s.locate(l.Dir)
	if id, err := store.ParseID(l.Command.ResumeID); err == nil {
		restoreTranscript(h.Store, id)
	}
	if err := s.runClaude(l.Dir, func(plugin string, _ launch.Config) []string { return launch.Start(l.Args, plugin) }); err != nil {
		return nil, err
	}
	s.run.Touched = l.Command.Prompt || l.Command.Resumes
	return s, nil
}

// StartShell runs the user's shell.
func (h *Host) StartShell(l Launch) (*Session, error) {
	s := h.newSession("", l.Size)
	s.Shell, s.env = true, l.Env
	s.locate(l.Dir)
	return s, s.runShell()
}

// Stopped returns a pane that shows a stopped session, or stands for a shell,
// and starts no process until it is woken.
func (h *Host) Stopped(key layout.PaneID, record store.Record, shell bool) *Session {
	s := h.newSession(key, image.Pt(80, 24))
	s.Record, s.Shell, s.phase = record, shell, Stopped
	s.still = StoredScreen(h.Store, record.ID)
	return s
}

// StoredScreen returns the last screen of a stopped session, or a blank one.
func StoredScreen(from *store.Store, id store.ID) *vt.Terminal {
	data, _ := from.Screen(id) // it is only a picture
	if still, err := vt.Restore(data, vt.Options{}); err == nil {
		return still
	}
	return vt.New(1, 1, vt.Options{}).Still()
}

func (h *Host) newSession(key layout.PaneID, size image.Point) *Session {
	s := &Session{host: h, Key: cmp.Or(key, layout.PaneID(randomName())), size: size, env: os.Environ()}
	s.ledger.host, s.copies.host = h, h
	s.settle = h.Loop.NewTimer(s.Refresh)
	s.rest = h.Loop.NewTimer(s.rested)
	s.checkpoint = h.Loop.NewTimer(s.saveProgress)
	return s
}

// Rekey gives a session that has just arrived another Key, if its own is taken.
func (s *Session) Rekey() { s.Key = layout.PaneID(randomName()) }

func randomName() string { return fmt.Sprintf("%016x", rand.Uint64())[:store.SocketNameMax] }

func (h *Host) emulatorOptions() vt.Options {
	return vt.Options{Scrollback: h.Scrollback, Name: h.Name, Echo: []string{state.StatusQuery}}
}
