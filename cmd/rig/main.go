// Rig runs the parts of the test rig by hand: the scripted API, the pinned
// Claude Code, a sandbox and the demo.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "rig", Short: "Run Claude Code and parkmux with no account", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(apiCommand(), claudeCommand(), modTypesCommand(), shellCommand(), demoCommand(), manualCommand(), screenshotCommand())
	if root.Execute() != nil {
		os.Exit(1)
	}
}

// interrupted lets a command clean up after itself when it is told to stop.
func interrupted() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func apiCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "api",
		Short: "Serve the scripted Messages API and print its URL",
		Long:  "Serve the scripted Messages API and print its URL. It knows these prompts:\n\n" + api.Keywords,
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			server, err := api.Start()
			if err != nil {
				return err
			}
			defer server.Close()
			fmt.Println(server.URL)
			ctx, stop := interrupted()
			defer stop()
			<-ctx.Done()
			return nil
		},
	}
}

func claudeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "claude [VERSION]",
		Short: "Install the pinned Claude Code and print its path",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			version := pinned.Current
			if len(args) == 1 {
				version = pinned.Version(args[0])
			}
			path, err := pinned.Claude(version)
			if err == nil {
				fmt.Println(path)
			}
			return err
		},
	}
}
