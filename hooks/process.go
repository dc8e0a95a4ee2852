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
