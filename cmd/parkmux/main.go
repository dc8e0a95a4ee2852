// Parkmux is run in place of claude. It hosts Claude Code sessions in panes,
// measures their memory, and parks idle ones until they are needed again.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/parkmux/parkmux/hooks/environ"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/mux"
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
	"golang.org/x/term"
)

// version is set when a release is built.
var version string

// Exit statuses.
const (
	statusDone    = 0
	statusFailed  = 1
	statusUsage   = 2
	statusRefused = mux.StatusRefused
)

// exitStatus ends a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	args := os.Args[1:]
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	if first == plugin.HookArgument { // Claude Code waits for it, so it reads no config and opens no store
		plugin.RelayHook(os.Stdin, os.Stdout, control.Call)
		return
	}

	if first == environ.EnterArgument && len(args) > 1 {
		os.Exit(conclude(enter(args[1:])))
	}
	var env environment
	env.config, env.configErr = config.Load(config.Path())
	chooseLanguage(env.config.Language)
	var err error
	switch {
	case first == mux.HostArgument:
		err = env.host()
	case isCommand(first):
		err = env.runCommand(args)
	case strings.HasPrefix(first, "__"): // another version's call to itself, which must never become a prompt
		err = text.InternalWord.Err(first)
	case len(args) == 1 && (first == "--help" || first == "-h"):
		env.printHelp(env.commands())
		fmt.Println()
		err = env.execClaude(args)
	default:
		err = env.runClaude(args)
	}
	os.Exit(conclude(err))
}

// conclude reports an error, and returns its exit status.
func conclude(err error) int {
	if err == nil {
		return statusDone
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "parkmux:", text.Describe(err))
	_, live := errors.AsType[*session.LiveElsewhere](err)
	if client.Forcible(err) || live || errors.Is(err, store.ErrHeld) {
		return statusRefused
	}
	return statusFailed
}

// refuse says why a guard stops a command.
func refuse(why string) error {
	fmt.Fprintln(os.Stderr, "parkmux:", why)
	return exitStatus(statusRefused)
}

func chooseLanguage(configured config.Language) {
	ofClaude := ""
	if configured == config.LanguageAuto {
		dir, _ := os.Getwd() // without it, only the user's settings count
		ofClaude = launch.Settings(launch.ConfigDir(os.Environ()), dir, launch.Command{}).Language
	}
	text.Choose(configured, ofClaude, os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
}

// environment is what every command starts from.
type environment struct {
	// config is the defaults, but for the program, if configErr is set.
	config    config.Config
	configErr error
}

func openStore() (*store.Store, error) {
	dir, err := store.DefaultDir()
	if err != nil {
		return nil, err
	}
	return store.Open(dir)
}

func hasTerminal() bool { return term.IsTerminal(syscall.Stdin) && term.IsTerminal(syscall.Stdout) }

// runClaude hosts Claude Code, or becomes it where there is nothing to host.
func (env environment) runClaude(args []string) error {
	if !hasTerminal() {
		return env.runDirect(args, launch.Parse(args, launch.Program{}))
	}
	path, err := launch.Find(env.config.Claude)
	if err != nil {
		return errors.Join(env.configErr, err)
	}
	program := launch.Program{Path: path}
	st, storeErr := openStore()
	if storeErr == nil {
		program.CacheDir = st.CacheDir()
	}
	command := launch.Parse(args, program)
	switch {
	case command.Direct:
		return env.runDirect(args, command)
	case env.configErr != nil:
		return env.configErr
	case st == nil:
		conclude(storeErr)
		return env.execClaude(args)
	}
	if row := liveRowOf(st, command); row != nil {
		return env.resumeLive(st, row, command)
	}
	return env.window(st, control.Open{Args: args, Env: os.Environ()}, mux.NewSession(args))
}

// runDirect becomes Claude Code, unless that would give a conversation a second process.
func (env environment) runDirect(args []string, command launch.Command) error {
	if command.Resumes {
		if st, err := openStore(); err == nil { // with no store, parkmux runs nothing that it could clash with
			if row := liveRowOf(st, command); row != nil {
				return refuse(text.LiveUseFork.With((&session.LiveElsewhere{Row: *row}).Error()))
			}
		}
	}
	if purge, ok := launch.ParsePurge(args); ok {
		return env.purge(args, purge)
	}
	return env.execClaude(args)
}

// enter becomes a program, with the environment that direnv gives the working folder.
func enter(command []string) error {
	dir, _ := os.Getwd() // direnv reports a folder that is gone
	env, err := environ.Enter(os.Environ(), dir)
	conclude(err)
	return &os.PathError{Op: "exec", Path: command[0], Err: syscall.Exec(command[0], command, env)}
}

// execClaude returns only if it fails. Nothing of parkmux's own stands in its way.
func (env environment) execClaude(args []string) error {
	conclude(env.configErr)
	path, err := launch.Find(env.config.Claude)
	if err != nil {
		return err
	}
	err = syscall.Exec(path, append([]string{env.config.Claude}, args...), launch.Mark(os.Environ()))
	return &os.PathError{Op: "exec", Path: path, Err: err}
}

// window opens a window, or asks for a pane in the one whose shell this is.
func (env environment) window(st *store.Store, request control.Open, open mux.Opening) error {
	if !hasTerminal() {
		return text.NeedsTerminal.Err()
	}
	if socket := os.Getenv(launch.PaneVariable); socket != "" && control.Answers(socket) {
		request.Dir, _ = os.Getwd() // the window reports a folder that is gone
		_, err := control.Ask(context.Background(), socket, control.Request{Open: &request})
		if err == nil {
			fmt.Println(text.OpenedInPane.String())
		}
		return err
	}
	status, err := mux.Run(env.options(st), open)
	if err != nil {
		return err
	}
	return exitStatus(status)
}

func (env environment) host() error {
	st, err := openStore()
	if err != nil {
		return err
	}
	// A config file that has gone wrong since the window opened must not end its sessions.
	return mux.Host(env.options(st), os.Stdin)
}

func (env environment) options(st *store.Store) mux.Options {
	return mux.Options{Config: env.config, Store: st, Self: ownPath(), Version: ownVersion()}
}

// ownPath prefers the path that parkmux was called by. A package manager keeps
// that one across upgrades, and deletes the file behind it.
func ownPath() string {
	path, _ := os.Executable() // it fails only without /proc, where little else works
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		a, errA := os.Stat(called)
		b, errB := os.Stat(path)
		if absolute, err := filepath.Abs(called); errors.Join(err, errA, errB) == nil && os.SameFile(a, b) {
			return absolute
		}
	}
	return path
}

func ownVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
