package session

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// ShellVariable is set to the pane's socket in a shell pane.
const ShellVariable = "PARKMUX_PANE"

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
	env = launch.Setenv(env, hooks.ProgramVariable, h.Self)
	editorPath := filepath.Join(editorDir, editor.Name)
	usable := hooks.UsableEditor(editorPath)
	if usable {
		env = launch.Setenv(env, hooks.EditorVariable, editorPath)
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
	shell := launch.Getenv(s.env, "SHELL")
	if !filepath.IsAbs(shell) {
		shell = "/bin/sh"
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
	env := launch.Unsetenv(launch.Unsetenv(command.Env, ShellVariable), hooks.SocketVariable)
	command.Env = launch.Setenv(launch.Setenv(env, socketVariable, socket.Path), "PWD", command.Dir)
	pane, err := panes.Start(h.Loop, command, vt.New(s.size.X, s.size.Y, h.emulatorOptions()), s.paneHandler())
	if err != nil {
		socket.Close()
		return err
	}
	s.run, s.input.editorOwed = run{}, false
	s.run.Started, s.Record.LastUsed = time.Now(), time.Now()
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
