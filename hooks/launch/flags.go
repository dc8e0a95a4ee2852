package launch

// arity is how a flag takes values, in the terms of Claude Code's parser.
type arity uint8

const (
	unknown  arity = iota
	boolean        // --flag
	required       // --flag <value>: the next argument, whatever it looks like
	optional       // --flag [value]: the next argument, unless it looks like a flag
	variadic       // --flag <values...>: one as required, then all that optional would take
)

// role is what a flag means for hosting and waking.
type role uint8

const (
	lasting    role = iota // repeated on a wake
	path                   // lasting, and its value is a path
	pathOrJSON             // lasting, and its value is a path or a JSON object
	once                   // used up by the first start
	direct                 // starts no interactive local session
)

// flag describes one flag, under its main name.
type flag struct {
	name  string
	arity arity
	role  role
}

// knownFlag describes the flags of Claude Code 2.1.290 to 2.1.358, the hidden
// ones included. It is a switch so that it costs nothing at start-up.
func knownFlag(name string) flag {
	name = mainName(name)
	switch name {
	case "--print", "--help", "--version", "--bg", "--tmux", "--desktop", "--init-only",
		"--await-claim", "--await-initialize", "--preload", "--bg-spare", "--bg-pty-host",
		"--daemon-worker", "--claude-in-chrome-mcp", "--chrome-native-host", "--eval-mock-server",
		"--update", "--upgrade":
		return flag{name, boolean, direct}
	case "--environment", "--pool", "--sdk-url", "--attach-serve", "--rewind-files", "--handle-uri":
		return flag{name, required, direct}
	case "--cloud", "--remote":
		return flag{name, optional, direct}

	case "--continue", "--fork-session", "--init", "--maintenance", "--reply-on-resume",
		"--deep-link-origin", "--allow-account-switch", "--no-session-persistence",
		"--forward-subagent-text", "--include-hook-events", "--include-partial-messages",
		"--replay-user-messages", "--session-mirror", "--enable-auth-status":
		return flag{name, boolean, once}
	case "--session-id", "--name", "--prefill", "--prefill-b64", "--deep-link-repo",
		"--deep-link-last-fetch", "--deep-link-cwd-b64", "--resume-session-at", "--resume-drops-turn",
		"--session-began-as-copy", "--launch-model-request", "--inherit-permission-mode",
		"--initialize-fields", "--input-format", "--output-format", "--json-schema", "--max-turns",
		"--max-budget-usd", "--permission-prompts", "--permission-prompt-tool",
		"--correlation-id", "--ref", "--on-branch", "--forward-home-settings":
		return flag{name, required, once}
	case "--resume", "--worktree", "--from-pr", "--teleport":
		return flag{name, optional, once}
	case "--file":
		return flag{name, variadic, once}

	case "--debug-file", "--plugin-dir", "--plugin-dir-no-mcp", "--system-prompt-file",
		"--append-system-prompt-file", "--append-subagent-system-prompt-file",
		"--project-config-root", "--messaging-socket-path", "--lead-shell-folder":
		return flag{name, required, path}
	case "--add-dir", "--checkout-stand-in":
		return flag{name, variadic, path}
	case "--settings", "--agents":
		return flag{name, required, pathOrJSON}
	case "--mcp-config":
		return flag{name, variadic, pathOrJSON}

	case "--allow-dangerously-skip-permissions", "--dangerously-skip-permissions",
		"--ax-screen-reader", "--bare", "--brief", "--chrome", "--no-chrome", "--ide",
		"--disable-slash-commands", "--exclude-dynamic-system-prompt-sections", "--restricted",
		"--safe-mode", "--strict-mcp-config", "--verbose", "--debug-to-stderr",
		"--enable-auto-mode", "--plan-mode-required", "--ignore-persisted-trust":
		return flag{name, boolean, lasting}
	case "--model", "--effort", "--permission-mode", "--agent", "--advisor", "--autocompact",
		"--fallback-model", "--fast-mode", "--system-prompt", "--append-system-prompt",
		"--append-subagent-system-prompt", "--system-prompt-snapshot", "--plan-mode-instructions",
		"--instruction-dirs", "--plugin-url", "--setting-sources", "--managed-settings",
		"--thinking", "--thinking-display", "--max-thinking-tokens", "--task-budget", "--proactivity",
		"--remote-control-session-name-prefix", "--watch-artifact", "--watch-artifact-no-autoreact",
		"--workload", "--client-data-url", "--teammate-mode", "--agent-id", "--agent-name",
		"--agent-color", "--agent-type", "--team-name", "--parent-session-id", "--lead-verify-key":
		return flag{name, required, lasting}
	case "--debug", "--remote-control", "--prompt-suggestions":
		return flag{name, optional, lasting}
	case "--allowed-tools", "--disallowed-tools", "--tools", "--betas", "--channels",
		"--dangerously-load-development-channels":
		return flag{name, variadic, lasting}
	}
	return flag{name: name}
}

func mainName(name string) string {
	switch name {
	case "-c":
		return "--continue"
	case "-d":
		return "--debug"
	case "-d2e":
		return "--debug-to-stderr"
	case "-h":
		return "--help"
	case "-n":
		return "--name"
	case "-p":
		return "--print"
	case "-r":
		return "--resume"
	case "-v", "-V":
		return "--version"
	case "-w":
		return "--worktree"
	case "--allowedTools":
		return "--allowed-tools"
	case "--disallowedTools":
		return "--disallowed-tools"
	case "--background":
		return "--bg"
	case "--rc":
		return "--remote-control"
	}
	return name
}

// knownSubcommand reports whether word is a subcommand as the first positional argument.
func knownSubcommand(word string) bool {
	switch word {
	case "accept-program", "agents", "attach", "auth", "auto-mode", "daemon", "doctor", "gateway",
		"import", "import-conversations", "install", "kill", "logs", "mcp", "plugin", "plugins",
		"project", "purge", "remote-control", "rc", "respawn", "rm", "sandbox", "setup-token", "stop",
		"ultrareview", "update", "upgrade", "self-hosted-runner", "self-hosted-agent-proxy",
		"edit-chrome-settings", "edit-hook", "edit-memory-settings", "edit-permission-rules",
		"edit-sandbox-settings", "edit-skill-overrides":
		return true
	}
	return false
}

// leadingSubcommand reports whether word is a subcommand as the very first
// argument, though a prompt anywhere else.
func leadingSubcommand(word string) bool {
	return word == "remote" || word == "sync" || word == "bridge"
}
