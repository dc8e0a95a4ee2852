package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/manual"
	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/picture"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/spf13/cobra"
)

func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "manual",
		Short: "Write the pages of docs that follow from the code",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root, rootErr := pinned.Root()
			pages, err := manual.Pages(root)
			if err = errors.Join(rootErr, err); err != nil {
				return err
			}
			for path, content := range pages {
				err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
			}
			return err
		},
	}
}

func screenshotCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "screenshot FILE",
		Short: "Play the demo, and save its screen as a PNG",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return inSandbox(pinned.Current, func(box *sandbox.Sandbox, server *api.Server) error {
				if err := errors.Join(stageDemo(box, server), box.WriteFile(sandbox.ParkmuxConfig, "[park]\nidle_after = \"5s\"\n")); err != nil {
					return err
				}
				window, err := outer.Start(box.Command("parkmux"), outer.Options{Cols: 112, Rows: 30})
				if err != nil {
					return err
				}
				defer window.Close()
				if err := playDemo(&actor{window: window}); err != nil {
					return err
				}
				return picture.Save(args[0], window.Screen())
			})
		},
	}
}

// playDemo leaves sessions in every state that matters, and one of them on screen.
func playDemo(a *actor) error {
	a.submit("plan the tests", "serves for all of them")
	a.submit("/park write the timeout test next", "Parked.")
	a.newSession()
	a.submit("/rename Profile the importer", "renamed")
	a.submit("what can you do?", "start a subagent")
	a.newSession()
	a.submit("choose a database", "SQLite")
	a.newSession()
	a.submit("fix the retry path", "Do you want")
	a.until("the edit to be approved", func() bool { return a.window.Press("enter") == nil && !a.window.Screen().Shows("Do you want") })
	a.see("a test for the timeout", "frees")
	a.until("the toasts to go", func() bool { return a.window.Screen().Shows("Help") })
	return a.err
}

// actor uses a window. After its first failure it does nothing more.
type actor struct {
	window *outer.Terminal
	err    error
}

func (a *actor) until(what string, done func() bool) {
	for start := time.Now(); a.err == nil && !done(); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			a.err = fmt.Errorf("waited in vain for %s:\n%s", what, a.window.Screen())
		}
	}
}

func (a *actor) see(texts ...string) {
	a.until(fmt.Sprint(texts), func() bool { return a.window.Screen().Shows(texts...) })
}

func (a *actor) submit(prompt, reply string) {
	a.until("the prompt", a.window.AtClaudePrompt)
	a.window.Send(prompt)
	a.see("❯ " + prompt)
	a.window.Send("\r")
	a.see(reply)
}

func (a *actor) newSession() {
	a.err = errors.Join(a.err, a.window.Press(`ctrl+\`), a.window.Press("c"))
	a.see("← for agents")
}
