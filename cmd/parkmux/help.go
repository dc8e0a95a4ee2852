package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (env environment) printHelp(cmd *cobra.Command) {
	if cmd.HasParent() {
		fmt.Printf("%s\n\n%s parkmux %s\n", cmd.Short, text.UsageHeading, cmd.Use)
		var rows [][]string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Name != "help" {
				rows = append(rows, []string{"  --" + flag.Name, flag.Usage})
			}
		})
		printTable(rows)
		return
	}
	fmt.Printf("%s\n\n%s\n", text.About, text.UsageHeading)
	rows := [][]string{{"  parkmux " + text.UsageRun.String(), text.AboutRun.String()}}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			use, _, _ := strings.Cut(sub.Use, " [--")
			rows = append(rows, []string{"  parkmux " + use, sub.Short})
		}
	}
	printTable(rows)
	helpKey := ""
	if bound := env.config.Keys.Keys(keys.Help); len(bound) > 0 {
		helpKey = bound[0].String()
	}
	fmt.Printf("\n%s\n%s\n%s\n", text.HelpIDs, text.HelpStatus, text.HelpKeys.With(env.config.Prefix.String(), helpKey, text.Path(config.Path())))
}

// printTable aligns by display width, which text/tabwriter does not know.
func printTable(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], vt.Width(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-vt.Width(cell)+2)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Print(out.String())
}

func describeFlagError(cmd *cobra.Command, err error) string {
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return text.UnknownFlag.With(cmd.Name(), e.GetSpecifiedName())
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return text.FlagNeedsValue.With(e.GetSpecifiedName())
	}
	return text.BadFlag.With(err.Error())
}

func badUsage(cmd *cobra.Command, cause string) error {
	fmt.Fprintln(os.Stderr, "parkmux:", text.BadUsage.With(cause, cmd.Use))
	return exitStatus(statusUsage)
}
