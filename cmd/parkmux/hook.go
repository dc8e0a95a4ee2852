package main

import (
	"os"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/text"
)

const (
	// eventLimit is the most that a stalled parkmux can hold Claude Code up.
	eventLimit = time.Second
	// commandLimit covers a whole park, and ends before Claude Code gives up on
	// the hook and runs the command's skill.
	commandLimit = 20 * time.Second
)

// reportHook passes a hook's event to the pane. It always succeeds, since a
// failure would show in the conversation.
func reportHook() {
	event, err := hooks.ReadEvent(os.Stdin)
	if err != nil {
		return
	}
	command, _ := event.Command()
	limit := eventLimit
	if command != "" {
		limit = commandLimit
	}
	response, err := control.Call(os.Getenv(hooks.SocketVariable), control.Request{Hook: &event}, limit)
	if command != "" && (err != nil || response.Answer.Block == "") {
		settings, _ := config.Load(config.Path())
		chooseLanguage(settings.Language)
		response.Answer.Block = text.CommandUnreachable.String()
	}
	_ = response.Answer.Print(os.Stdout, event.Name)
}

// offerDraft succeeds if the pane asked for the editor's file. Otherwise the
// script that called it goes on to the user's editor.
func offerDraft(args []string) int {
	if len(args) == 0 || !hooks.IsDraftFile(args[len(args)-1]) {
		return statusFailed
	}
	response, err := control.Call(os.Getenv(hooks.SocketVariable), control.Request{Editor: args[len(args)-1]}, commandLimit)
	if err != nil || !response.Handled {
		return statusFailed
	}
	return statusDone
}
