package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/spf13/cobra"
)

func shellCommand() *cobra.Command {
	var version string
	cmd := &cobra.Command{
		Use:   "shell [--claude VERSION] [COMMAND [ARG...]]",
		Short: "Run a shell, or a command, in a throwaway home with claude and the scripted API",
		Long:  "Run a shell, or a command, in a throwaway home with claude and the scripted API,\nwhich knows these prompts:\n\n" + api.Keywords,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"bash", "--norc"}
			}
			return inSandbox(pinned.Version(version), func(box *sandbox.Sandbox, _ *api.Server) error {
				return runHere(box.Command(args[0], args[1:]...))
			})
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&version, "claude", string(pinned.Current), "the version of Claude Code")
	return cmd
}

// inSandbox calls use with a sandbox and its API, and removes both afterwards.
func inSandbox(version pinned.Version, use func(*sandbox.Sandbox, *api.Server) error) error {
	claude, err := pinned.Claude(version)
	if err != nil {
		return err
	}
	server, err := api.Start()
	if err != nil {
		return err
	}
	defer server.Close()
	box, err := sandbox.New(claude, server.URL)
	if err != nil {
		return err
	}
	return errors.Join(use(box, server), box.Close())
}

// runHere runs cmd in the user's terminal, and hangs it up on a signal.
func runHere(cmd *exec.Cmd) error {
	ctx, stop := interrupted()
	defer stop()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// These describe the terminal, which is the user's, not the sandbox's.
	cmd.Env = append(cmd.Env, "TERM="+os.Getenv("TERM"), "COLORTERM="+os.Getenv("COLORTERM"))
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGHUP) })()
	return cmd.Wait()
}
