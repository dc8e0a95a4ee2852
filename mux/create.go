package mux

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
)

// folderOf returns where a new pane beside p starts.
func (a *App) folderOf(p *pane) string {
	a.followShell(p)
	return p.Record.Home()
}

func (a *App) followShell(p *pane) {
	if p.FollowShell() {
		a.presence.layoutStale = true
		a.rowsChanged()
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (a *App) launchIn(dir string, args []string) session.Launch {
	return session.Launch{
		Args: args, Command: launch.Parse(args, launch.Program{Dir: dir}), Dir: dir, Env: os.Environ(), Size: a.paneArea().Size(),
	}
}

func (a *App) addStarted(s *session.Session, err error) {
	a.dropNotices(func(n *notice) bool { return n.untilStart })
	if err != nil {
		a.fail(nil, err).untilStart = true
		return
	}
	a.addTab(s)
}

func (a *App) newSession(args []string, dir string) {
	a.addStarted(a.host.Start(a.launchIn(dir, args)))
}

func (a *App) newShell(dir string) { a.addStarted(a.host.StartShell(a.launchIn(dir, nil))) }

func (a *App) split(p *pane, axis layout.Axis) {
	t := a.work.tab()
	if !t.Tree.CanSplit(p.Key, axis, a.splitArea()) {
		a.toast(text.NoRoom.String())
		return
	}
	s, err := a.host.Start(a.launchIn(a.folderOf(p), nil))
	if err != nil {
		a.fail(nil, err)
		return
	}
	if t.Tree.Split(p.Key, s.Key, axis) != nil { // the tab is full
		a.addTab(s)
		return
	}
	a.focus(a.adopt(s))
}

// askFolder starts a session in a folder, or for "+name" in a new git worktree,
// which Claude Code makes.
func (a *App) askFolder(from string) { a.askFolderAs(text.FolderLabel.String(), "", from) }

// askFolderAs stays open after a mistake, so that the correction cannot reach a pane.
func (a *App) askFolderAs(label, typed, from string) {
	a.ask(label, typed, func(answer string) {
		answer = strings.TrimSpace(answer)
		if name, worktree := strings.CutPrefix(answer, "+"); worktree {
			a.newSession([]string{strings.TrimSuffix("--worktree="+strings.TrimSpace(name), "=")}, from)
			return
		}
		dir := answer
		if rest, inHome := strings.CutPrefix(answer+"/", "~/"); inHome {
			dir = filepath.Join(os.Getenv("HOME"), rest)
		} else if !filepath.IsAbs(answer) {
			dir = filepath.Join(from, answer)
		}
		if !isFolder(dir) {
			a.askFolderAs(text.NoSuchFolder.With(text.Path(dir)), answer, from)
			return
		}
		a.newSession(nil, dir)
	})
}

// openAsked serves parkmux typed in one of this window's shells.
func (a *App) openAsked(request session.OpenAsked) {
	switch {
	case request.Restore:
		a.restoreNewest(request.Dir, request.Reply)
	case request.Wake != "":
		a.openByID(request.Wake, request.Reply)
	default:
		a.startAsked(request.Open, request.Reply)
	}
}

func (a *App) startAsked(request control.Open, reply func(error)) {
	loop.Async(a.loop, func() launch.Command {
		path, _ := launch.Find(a.config.Claude) // Start reports it
		return launch.Parse(request.Args, launch.Program{Path: path, CacheDir: a.store.CacheDir(), Dir: request.Dir})
	}, func(command launch.Command) {
		s, err := a.host.Start(session.Launch{
			Args: request.Args, Command: command, Dir: request.Dir, Env: request.Env, Size: a.paneArea().Size(),
		})
		if err == nil {
			a.addTab(s)
		}
		reply(err)
	})
}
