package session

import (
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// ShellVariable is set to the pane's socket in a shell pane.
const ShellVariable = "PARKMUX_PANE"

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

func randomName() string { return fmt.Sprintf("%016x", rand.Uint64())[:store.SocketNameMax] }

func (h *Host) emulatorOptions() vt.Options {
	return vt.Options{Scrollback: h.Scrollback, Name: h.Name, Echo: []string{state.StatusQuery}}
}

// runClaude is the one path by which Claude Code is started and woken. The
// program is looked up each time, so that a wake gets an updated one.
func (s *Session) runClaude(dir string, args func(plugin string, settings launch.Config) []string) error {
	h := s.host
	path, err := launch.Find(h.Claude)
	if err != nil {
		return err
	}
	plugin, err := h.Store.Install("plugin", hooks.Plugin(hooks.PluginText{
		Park: text.ParkSkill.String(), ParkHint: text.ParkSkillHint.String(), Save: text.SaveSkill.String(),
		Unreachable: text.CommandUnreachable.String(),
	}))
	if err != nil {
		return err
	}
	settings := launch.Settings(s.Record.ConfigDir, dir, launch.Command{Lasting: s.Record.Flags})
	editor := hooks.NewEditor(settings.Editor)
	editorDir, err := h.Store.Install("editor", map[string]store.File{editor.Name: editor.Script})
	if err != nil {
		return err
	}
	env := launch.WithConfigDir(launch.Environ(s.env), s.Record.ConfigDir)
	env = setenv(env, hooks.ProgramVariable+"="+h.Self)
	editorPath := filepath.Join(editorDir, editor.Name)
	setting, usable := hooks.EditorSetting(editorPath)
	if usable {
		env = setenv(env, setting)
	}
	command := panes.Command{Path: path, Args: args(plugin, settings), Env: launch.Mark(env), Dir: dir}
	if err := s.spawn(command, hooks.SocketVariable); err != nil {
		return err
	}
	s.Record.Endpoint = launch.Endpoint(env)
	if usable && settings.Visual == "" {
		s.run.Editor = editorPath
	}
	return nil
}

func (s *Session) runShell() error {
	shell := "/bin/sh"
	for _, entry := range s.env {
		if path, ok := strings.CutPrefix(entry, "SHELL=/"); ok {
			shell = "/" + path
		}
	}
	s.Record.Title = filepath.Base(shell)
	return s.spawn(panes.Command{Path: shell, Env: launch.Environ(s.env), Dir: s.Record.Home()}, ShellVariable)
}

func (s *Session) spawn(command panes.Command, socketVariable string) error {
	h := s.host
	sockets, err := h.Store.SocketDir()
	if err != nil {
		return err
	}
	socket, err := control.Listen(h.Loop, filepath.Join(sockets, randomName()), s.serve)
	if err != nil {
		return err
	}
	command.Env = slices.DeleteFunc(command.Env, func(entry string) bool {
		return strings.HasPrefix(entry, ShellVariable+"=") || strings.HasPrefix(entry, hooks.SocketVariable+"=")
	})
	command.Env = setenv(append(command.Env, socketVariable+"="+socket.Path), "PWD="+command.Dir)
	pane, err := panes.Start(h.Loop, command, vt.New(s.size.X, s.size.Y, h.emulatorOptions()), s.paneHandler())
	if err != nil {
		socket.Close()
		return err
	}
	s.run, s.input.editorOwed = run{Started: time.Now()}, false
	s.Record.LastUsed = time.Now()
	s.attach(pane, socket)
	return nil
}

func (s *Session) attach(pane *panes.Pane, socket *control.Listener) {
	h := s.host
	s.pane, s.socket = pane, socket
	s.Record.PID, s.Record.ProcStart, s.Record.Socket = pane.Process.PID, pane.Process.Start, socket.Path
	s.verdict = s.run.Tracker.Verdict(time.Now())
	h.running = append(h.running, s)
	if h.terminal != nil {
		pane.SetHost(*h.terminal)
	}
}

// detach forgets the process. The socket is removed unless it has moved on.
func (s *Session) detach(moved bool) {
	if s.pane == nil {
		return
	}
	if s.still == nil {
		s.still = s.pane.Term.Still()
	}
	s.pane.Close()
	if moved {
		s.socket.Release()
	} else {
		s.socket.Close()
	}
	s.host.running = slices.DeleteFunc(s.host.running, func(other *Session) bool { return other == s })
	s.pane, s.socket = nil, nil
	s.Memory = roster.Memory{}
	s.cancelEditing()
	s.reclaimEcho()
	for _, timer := range []*loop.Timer{s.settle, s.rest, s.checkpoint} {
		timer.Stop()
	}
}

func setenv(env []string, entry string) []string {
	name, _, _ := strings.Cut(entry, "=")
	return append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), entry)
}
