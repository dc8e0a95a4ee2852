package manual

var meanings = map[string]string{
	"claude":              "The program to run. `PARKMUX_CLAUDE` overrides it.",
	"prefix":              "The key that comes before parkmux's own.",
	"language":            "`auto` follows `language` in Claude Code's settings, then `LC_ALL`, `LC_MESSAGES` and `LANG`.",
	"sidebar":             "`auto` shows it from 100 columns. It can always be called up.",
	"mouse":               "`false` leaves selection to the terminal, unless the pane asks for the mouse.",
	"scrollback":          "Lines kept for each pane.",
	"park.mode":           "`suggest` marks sessions and asks under pressure, `auto` parks them, `off` only measures.",
	"park.idle_after":     "Idle time before a suggestion. After an hour the prompt cache has expired, so waking costs no extra tokens.",
	"park.heavy_above":    "Only a session above this is suggested.",
	"park.hangup_limit":   "With no terminal, unless you detached on purpose, timers keep a session running for this long at most.",
	"park.on_hangup":      "When the terminal closes, `finish` lets work end and then parks; `park` stops it at once.",
	"pressure.low_memory": "Memory is short when less than this is available.",
	"pressure.budget":     "Memory is short when all sessions together take more.",
	"pressure.idle_after": "Under pressure this replaces `park.idle_after`, and `park.heavy_above` does not apply.",
	"cards.enabled":       "`false` makes no model call for cards or resume notes.",
	"cards.model":         "The model that writes them.",
	"cards.idle_after":    "A card is made this long after a turn, unless a prompt comes first.",
	"cards.night_after":   "From this local time, a session in use gets one card a night.",
	"naming.enabled":      "`false` makes no model call for names.",
	"naming.model":        "The model that names sessions.",
	"naming.after_turns":  "A session that you have not named is named after this many turns.",
}

const manIntro = `.\" Written by "make docs". Edit cmd/rig/manual.
.TH PARKMUX 1
.SH NAME
parkmux \- run Claude Code in panes, and park idle sessions to free their memory
.SH SYNOPSIS
.B parkmux
[claude's flags] [prompt]
.br
.B parkmux
command [arguments]
.SH DESCRIPTION
Run parkmux in place of claude. It hosts each session in a pane and shows its title, state and memory in a sidebar.
Type /park in a session to stop it and free its memory; type again to wake it where it stood.
.PP
Claude Code's subcommands, \-p, \-\-bg and any run without a terminal are handed straight to claude.
`

const manEnd = `.SH FILES
.TP
.I $XDG_CONFIG_HOME/parkmux/config.toml
The optional config file, under ~/.config by default.
.TP
.I $XDG_STATE_HOME/parkmux
Records, screens, drafts, transcript copies and cards, under ~/.local/state by default.
.SH EXIT STATUS
0 done, 1 failed, 2 bad usage, 3 refused by a guard. A window exits with the status of its last pane.
`
