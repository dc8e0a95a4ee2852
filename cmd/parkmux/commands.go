package main

import (
	"os"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/mux"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
	"github.com/spf13/cobra"
)

// isCommand reports whether a first argument is parkmux's own. It spares a
// session's start the building of the commands.
func isCommand(word string) bool {
	return slices.Contains([]string{
		"ls", "park", "wake", "restore", "forget", "pin", "unpin", "why", "cards", "check", "version", "completion", "help",
		cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd,
	}, word)
}

// action is what a command does, given its arguments.
type action func(st *store.Store, args []string) error

func (env environment) runCommand(args []string) error {
	root := env.commands()
	root.SetArgs(args)
	return root.Execute()
}

func (env environment) commands() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{Use: "parkmux", SilenceErrors: true, SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { env.printHelp(cmd) })
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return badUsage(cmd, describeFlagError(cmd, err)) })
	add := func(use string, about text.Message, least, most int, run func(args []string) error) *cobra.Command {
		takesID := strings.Contains(use, "ID")
		cmd := &cobra.Command{
			Use: use, Short: about.String(), ValidArgsFunction: cobra.NoFileCompletions,
			RunE: func(cmd *cobra.Command, args []string) error {
				switch {
				case len(args) > most:
					return badUsage(cmd, text.ExtraArgument.With(cmd.Name(), args[most]))
				case len(args) < least && takesID:
					return badUsage(cmd, text.NeedsID.With(cmd.Name()))
				case len(args) < least:
					return badUsage(cmd, text.NeedsArgument.With(cmd.Name()))
				}
				return run(args)
			},
		}
		if takesID {
			cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
				if len(args) >= most {
					return nil, cobra.ShellCompDirectiveNoFileComp
				}
				return completeIDs(cmd.Name(), args, typed), cobra.ShellCompDirectiveNoFileComp
			}
		}
		root.AddCommand(cmd)
		return cmd
	}
	const many = 1 << 20
	var asJSON, here, force, suggested, trace bool
	var note string

	ls := add("ls [--json] [--here]", text.AboutLs, 0, 0, env.withStore(func(st *store.Store, _ []string) error { return env.list(st, asJSON, here) }))
	ls.Flags().BoolVar(&asJSON, "json", false, text.FlagJSON.String())
	ls.Flags().BoolVar(&here, "here", false, text.FlagHere.String())

	var park *cobra.Command
	park = add("park ID… [--note TEXT] [--force] | --suggested", text.AboutPark, 0, many, env.withStore(func(st *store.Store, args []string) error {
		switch {
		case suggested && (force || len(args) > 0):
			return badUsage(park, text.SuggestedAlone.String())
		case suggested:
			return env.parkSuggested(st, note)
		case len(args) == 0:
			return badUsage(park, text.NeedsIDOrSuggested.String())
		}
		return eachSession(st, args, func(row *roster.Row) error {
			return env.park(st, row, life.Park{Note: note, Force: force, Reason: store.ByHand})
		})
	}))
	park.Flags().StringVar(&note, "note", "", text.FlagNote.String())
	park.Flags().BoolVar(&force, "force", false, text.FlagForcePark.String())
	park.Flags().BoolVar(&suggested, "suggested", false, text.FlagSuggested.String())

	wake := add("wake ID [--force]", text.AboutWake, 1, 1, env.withStore(func(st *store.Store, args []string) error {
		return eachSession(st, args, func(row *roster.Row) error { return env.wake(st, row, force) })
	}))
	wake.Flags().BoolVar(&force, "force", false, text.FlagForceWake.String())

	add("restore", text.AboutRestore, 0, 0, env.withStore(func(st *store.Store, _ []string) error {
		return env.window(st, control.Open{Restore: true}, mux.Restore())
	}))
	add("forget ID…", text.AboutForget, 1, many, env.withStore(forget))
	add("pin ID…", text.AboutPin, 1, many, env.withStore(env.setPinned(true, text.PinnedSession)))
	add("unpin ID…", text.AboutUnpin, 1, many, env.withStore(env.setPinned(false, text.UnpinnedSession)))
	add("why ID [--trace]", text.AboutWhy, 1, 1, env.withStore(func(st *store.Store, args []string) error {
		if trace {
			return eachSession(st, args, func(row *roster.Row) error { return env.trace(st, row) })
		}
		return env.why(st, args)
	})).Flags().BoolVar(&trace, "trace", false, text.FlagTrace.String())
	add("cards [--json]", text.AboutCards, 0, 0, env.withStore(func(st *store.Store, _ []string) error { return listCards(st, asJSON) })).
		Flags().BoolVar(&asJSON, "json", false, text.FlagJSON.String())
	add("check", text.AboutCheck, 0, 0, func([]string) error { return env.check() })
	add("version", text.AboutVersion, 0, 0, func([]string) error { return env.printVersions() })

	var completion *cobra.Command
	completion = add("completion bash|zsh|fish", text.AboutCompletion, 1, 1, func(args []string) error {
		switch args[0] {
		case "bash":
			return root.GenBashCompletionV2(os.Stdout, true)
		case "zsh":
			return root.GenZshCompletion(os.Stdout)
		case "fish":
			return root.GenFishCompletion(os.Stdout, true)
		}
		return badUsage(completion, text.NoSuchShell.With(args[0]))
	})
	completion.ValidArgsFunction = cobra.FixedCompletions([]string{"bash", "zsh", "fish"}, cobra.ShellCompDirectiveNoFileComp)

	var help *cobra.Command
	help = add("help [COMMAND]", text.AboutHelp, 0, 1, func(args []string) error {
		cmd, _, err := root.Find(args)
		if err != nil {
			return badUsage(help, text.NoSuchCommand.With(args[0]))
		}
		env.printHelp(cmd)
		return nil
	})
	root.SetHelpCommand(help)
	return root
}

func (env environment) withStore(run action) func(args []string) error {
	return func(args []string) error {
		if env.configErr != nil {
			return env.configErr
		}
		st, err := openStore()
		if err != nil {
			return err
		}
		importModPark(st)
		return run(st, args)
	}
}
