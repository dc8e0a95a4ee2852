// Package manual writes the pages that follow from the code: the keys, the
// config file and the man page. Its test fails while any of them is stale.
package manual

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/parkmux/parkmux/cmd/rig/build"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

//go:generate go run .. manual

// marker ends the part of a page that is written by hand.
const marker = "<!-- The rest is written by: make docs -->\n"

// Pages returns what each page of the checkout at root should hold, by its path.
func Pages(root string) (map[string]string, error) {
	settings, settingsErr := settingsTable()
	man, err := manPage()
	pages := map[string]string{filepath.Join(root, "docs/parkmux.1"): man}
	for name, tables := range map[string]string{"docs/keys.md": keyTables(), "docs/config.md": settings} {
		path := filepath.Join(root, name)
		old, readErr := os.ReadFile(path)
		prose, _, _ := strings.Cut(string(old), marker)
		pages[path], err = prose+marker+tables, errors.Join(err, readErr)
	}
	return pages, errors.Join(settingsErr, err)
}

func code(s string) string {
	return "`" + strings.ReplaceAll(s, "|", `\|`) + "`"
}

func keyNames(action keys.Action) []string {
	var names []string
	for _, key := range keys.Defaults().Keys(action) {
		names = append(names, key.String())
	}
	return names
}

func keyTables() string {
	var page strings.Builder
	for _, scope := range keys.Scopes() {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Does | Name in `[%s]` |\n|---|---|---|\n", text.Scope(scope, keys.DefaultPrefix()), scope.Section())
		for _, action := range keys.Actions(scope) {
			names := keyNames(action)
			for i, name := range names {
				names[i] = code(name)
			}
			fmt.Fprintf(&page, "| %s | %s | %s |\n", strings.Join(names, " "), text.Action(action), code(action.Name()))
		}
	}
	return page.String()
}

func settingsTable() (string, error) {
	var page strings.Builder
	page.WriteString("\n## Settings\n\n| Setting | Default | Takes | Means |\n|---|---|---|---|\n")
	for _, setting := range config.Settings() {
		meaning, described := meanings[setting.Key]
		if !described {
			return "", fmt.Errorf("the setting %s has no description", setting.Key)
		}
		takes := text.Form(setting.Want, setting.Choices)
		if setting.Want == config.WantCount {
			takes = setting.Min + " to " + setting.Max
		}
		fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", code(setting.Key), code(setting.Default), takes, meaning)
	}
	return page.String(), nil
}

// help runs the real program, which alone knows its commands.
func help(args ...string) (lines []string, err error) {
	parkmux, err := build.Parkmux()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(parkmux, append([]string{"help"}, args...)...)
	cmd.Env, cmd.Dir = []string{"HOME=/nonexistent"}, "/"
	output, err := cmd.Output()
	return strings.Split(strings.TrimSpace(string(output)), "\n"), err
}

func roff(s string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "…", "...", "`", "").Replace(strings.TrimSpace(s))
}

func manPage() (string, error) {
	var page strings.Builder
	item := func(term, meaning string) { fmt.Fprintf(&page, ".TP\n\\fB%s\\fR\n%s\n", roff(term), roff(meaning)) }
	page.WriteString(manIntro + ".SH COMMANDS\n")
	overview, err := help()
	if err != nil {
		return "", err
	}
	for _, line := range overview {
		words := strings.Fields(line)
		if !strings.HasPrefix(line, "  parkmux ") || strings.HasPrefix(words[1], "[") {
			continue
		}
		lines, err := help(words[1])
		if err != nil {
			return "", err
		}
		item(strings.TrimPrefix(lines[2], text.UsageHeading.String()), lines[0]+".")
		for _, flag := range lines[3:] {
			name, meaning, _ := strings.Cut(strings.TrimSpace(flag), " ")
			fmt.Fprintf(&page, ".br\n%s: %s.\n", roff(name), roff(meaning))
		}
	}
	fmt.Fprintf(&page, ".PP\n%s\n.SH KEYS\n", roff(text.HelpIDs.String()))
	for _, scope := range keys.Scopes() {
		fmt.Fprintf(&page, ".SS %s\n", roff(text.Scope(scope, keys.DefaultPrefix())))
		for _, action := range keys.Actions(scope) {
			item(strings.Join(keyNames(action), ", "), text.Action(action))
		}
	}
	page.WriteString(".SH CONFIGURATION\n")
	for _, setting := range config.Settings() {
		item(setting.Key+" = "+setting.Default, meanings[setting.Key])
	}
	return page.String() + manEnd, nil
}
