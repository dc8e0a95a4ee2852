package main

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/spf13/cobra"
)

func modTypesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mod-types DIR",
		Short: "Replace DIR with the pinned Claude Code's type declarations for mods",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return inSandbox(pinned.Current, func(box *sandbox.Sandbox, _ *api.Server) error { return writeModTypes(box, args[0]) })
		},
	}
}

// writeModTypes loads the plugin from a folder, where an interactive session then writes them.
func writeModTypes(box *sandbox.Sandbox, to string) error {
	dir := box.Path("plugin")
	for _, file := range plugin.Files() {
		if err := box.WriteFile(filepath.Join(dir, file.Path), string(file.Data)); err != nil {
			return err
		}
	}
	terminal, err := outer.Start(box.Command("claude", "--plugin-dir", dir), outer.Options{Cols: 120, Rows: 40})
	if err != nil {
		return err
	}
	defer terminal.Close()
	types := filepath.Join(dir, ".claude-plugin", "types")
	written := func() bool {
		declarations, _ := filepath.Glob(filepath.Join(types, "*", "index.d.ts"))
		_, err := os.Stat(filepath.Join(dir, "tsconfig.json"))
		return len(declarations) == 3 && err == nil
	}
	for began := time.Now(); !written(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			return errors.New("no declarations were written:\n" + terminal.Screen().String())
		}
	}
	return errors.Join(os.RemoveAll(to), os.CopyFS(to, os.DirFS(types)))
}
