package transcript

import "strings"

// Typed reports whether prompt reads as a person's words to the model, and not
// as a slash command, a task notification or another message of Claude Code's.
//
// A timer's prompt reads like any other. In a transcript its row is marked; for
// a hook, compare it with the prompts of the session's timers.
func Typed(prompt string) bool {
	prompt = strings.TrimSpace(prompt)
	return prompt != "" && !isSlashCommand(prompt) && !isMachineText(prompt)
}

// isSlashCommand tells "/review now" from "/etc/hosts is wrong".
func isSlashCommand(prompt string) bool {
	rest, ok := strings.CutPrefix(prompt, "/")
	if end := strings.IndexAny(rest, " \t\n"); end >= 0 {
		rest = rest[:end]
	}
	return ok && rest != "" && !strings.ContainsAny(rest, "/.")
}

func isMachineText(text string) bool {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "[Request interrupted by user") {
		return true
	}
	rest, ok := strings.CutPrefix(text, "<")
	end := strings.IndexAny(rest, " >")
	if !ok || end < 0 {
		return false
	}
	// People paste markup too, so only Claude Code's own tags count.
	switch rest[:end] {
	case "task-notification", "system-reminder", "teammate-message", "agent-message",
		"cross-session-message", "channel", "tick", "<autonomous-loop", "<autonomous-loop-dynamic",
		"command-name", "command-message", "command-args",
		"local-command-caveat", "local-command-stdout", "local-command-stderr",
		"bash-input", "bash-stdout", "bash-stderr", "user-memory-input", "user-prompt-submit-hook",
		"ide_opened_file", "ide_selection":
		return true
	}
	return false
}

// between returns what lies between the first from in text and the next to.
func between(text, from, to string) string {
	_, rest, _ := strings.Cut(text, from)
	inner, _, ok := strings.Cut(rest, to)
	if !ok {
		return ""
	}
	return inner
}

// commandLine returns a slash or shell command as it was typed, given its row's text.
func commandLine(text string) string {
	switch {
	case strings.HasPrefix(text, "<command-"):
		name, args := between(text, "<command-name>", "</command-name>"), between(text, "<command-args>", "</command-args>")
		return strings.TrimSpace(name + " " + args)
	case strings.HasPrefix(text, "<bash-input>"):
		return "! " + between(text, "<bash-input>", "</bash-input>")
	}
	return ""
}
