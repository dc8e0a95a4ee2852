package panes

import (
	"errors"
	"os"
	"syscall"

	"github.com/creack/pty"
	"github.com/parkmux/parkmux/panes/vt"
	"golang.org/x/sys/unix"
)

// Command is a program to run. Nothing is inherited: Path is not looked up, and
// Env is the whole environment.
type Command struct {
	Path string
	Args []string // without the program's name
	Env  []string
	Dir  string
}

// spawn starts the command as the leader of a session of its own, and returns
// the non-blocking master of its terminal.
func spawn(command Command, term *vt.Terminal) (master, pid int, err error) {
	masterFile, slave, err := pty.Open()
	if err != nil {
		return 0, 0, err
	}
	defer masterFile.Close()
	defer slave.Close()
	// A bare descriptor, as the loop and not the runtime is to wait on it.
	if master, err = unix.FcntlInt(masterFile.Fd(), unix.F_DUPFD_CLOEXEC, 0); err != nil {
		return 0, 0, os.NewSyscallError("dup", err)
	}
	tty := slave.Fd()
	if err = errors.Join(unix.SetNonblock(master, true), setSize(master, term), expectUTF8(int(tty))); err == nil {
		pid, err = syscall.ForkExec(command.Path, append([]string{command.Path}, command.Args...), &syscall.ProcAttr{
			Dir:   command.Dir,
			Env:   command.Env,
			Files: []uintptr{tty, tty, tty},
			Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
		})
	}
	if err != nil {
		_ = unix.Close(master)
		return 0, 0, &os.PathError{Op: "start", Path: command.Path, Err: err}
	}
	return master, pid, nil
}

// expectUTF8 makes Backspace erase a whole character in programs that read lines.
func expectUTF8(tty int) error {
	settings, err := unix.IoctlGetTermios(tty, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(tty, setTermios, settings)
}
