package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/mux/roster"
	"github.com/spf13/cobra"
)

// completeIDs offers the sessions that a command can act on and has not been
// given yet: by id, or by name once that is being typed.
func completeIDs(command string, given []string, typed string) []cobra.Completion {
	st, err := openStore()
	if err != nil {
		return nil
	}
	snapshot, _ := roster.Read(st) // an error leaves nothing to offer
	var words []cobra.Completion
	for _, row := range snapshot.All() {
		name := cmp.Or(row.Record.Name, row.Record.AutoName)
		switch {
		case row.ID == "", slices.Contains(given, row.ID), slices.Contains(given, name):
		case command == "park" && row.State.Stopped(), command == "forget" && !row.State.Stopped():
		case strings.HasPrefix(row.ID, typed):
			words = append(words, cobra.CompletionWithDesc(row.ID, row.Label()))
		case strings.HasPrefix(name, typed) && strings.Trim(name, plainLetters) == "":
			words = append(words, cobra.CompletionWithDesc(name, row.Label()))
		}
	}
	return words
}

// plainLetters mean nothing to any shell.
const plainLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
