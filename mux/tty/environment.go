package tty

import (
	"strings"

	"github.com/parkmux/parkmux/panes/render"
)

// notifier is the way that a terminal takes notifications.
type notifier uint8

const (
	bell notifier = iota
	osc9
	osc99
	osc777
)

// brand is a kind of terminal, all of which have true colour.
type brand struct {
	// name is part of its TERM, TERM_PROGRAM or LC_TERMINAL, in lower case.
	name string
	// variable is one that it sets, and that is still there inside tmux.
	variable string
	notifier notifier
}

var brands = [...]brand{
	{"kitty", "KITTY_WINDOW_ID", osc99},
	{"ghostty", "GHOSTTY_RESOURCES_DIR", osc777},
	{"wezterm", "WEZTERM_PANE", osc777},
	{"iterm", "ITERM_SESSION_ID", osc9},
	{"foot", "", osc777},
	{"warp", "", osc777},
	{"contour", "", osc777},
	{"alacritty", "ALACRITTY_WINDOW_ID", bell},
	{"vscode", "", bell},
	{"konsole", "KONSOLE_VERSION", bell},
	{"vte", "VTE_VERSION", bell},
	{"ms-terminal", "WT_SESSION", bell},
}

// identify trusts names before other variables, which a terminal may have
// inherited from the one that it was started in.
func identify(getenv func(string) string) (brand, bool) {
	for _, variable := range []string{"TERM", "TERM_PROGRAM", "LC_TERMINAL"} {
		name := strings.ToLower(getenv(variable))
		if name == "apple_terminal" {
			return brand{}, false
		}
		for _, b := range brands {
			if strings.Contains(name, b.name) {
				return b, true
			}
		}
	}
	for _, b := range brands {
		if b.variable != "" && getenv(b.variable) != "" {
			return b, true
		}
	}
	return brand{}, false
}

func notifierFor(getenv func(string) string) notifier {
	if getenv("ZELLIJ") != "" || getenv("STY") != "" { // These pass only the bell on.
		return bell
	}
	b, _ := identify(getenv)
	return b.notifier
}

// Depth returns how many colours the environment says the terminal has. Pass os.Getenv.
func Depth(getenv func(string) string) render.Depth {
	name, colorTerm := getenv("TERM"), strings.ToLower(getenv("COLORTERM"))
	_, known := identify(getenv)
	direct := known || colorTerm == "truecolor" || colorTerm == "24bit" || strings.HasSuffix(name, "-direct")
	switch {
	case getenv("TMUX") != "": // It finds the nearest colours itself, and knows its terminal better.
		return render.TrueColor
	case direct && getenv("STY") == "": // GNU screen passes the variables on, but not the colours.
		return render.TrueColor
	case direct || strings.Contains(name, "256"):
		return render.Colors256
	}
	return render.Colors16
}
