package hooks

import (
	"slices"
	"strings"
)

// IsDaemon reports whether a command line is that of Claude Code's daemon. It
// starts as the child of one session and then serves them all, so it is neither
// stopped with that session nor counted as its memory.
func IsDaemon(args []string) bool {
	at := slices.Index(args, "daemon")
	// Before it come the program, and its script if that is run by node.
	return at >= 1 && at <= 2 && len(args) > at+1 && args[at+1] == "run" &&
		(slices.Contains(args, "--origin") || strings.Contains(args[at-1], "claude"))
}

// Title returns a session's own title from the one that it gives the terminal,
// or "" while it has none.
func Title(terminalTitle string) string {
	title := strings.TrimSpace(strings.TrimLeft(terminalTitle, "✳◐◑"))
	if title == "Claude Code" || title == "claude" || strings.HasSuffix(title, "claude agents") {
		return ""
	}
	return title
}
