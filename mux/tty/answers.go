package tty

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/panes/vt"
)

// askAttributes is DA1. Every terminal answers it, and answers come in order, so
// its answer shows that no other is to come.
const askAttributes = "\x1b[c"

// roundTrip is how long answers may take over a slow link.
const roundTrip = 3 * time.Second

func isAttributes(reply string) bool {
	return strings.HasPrefix(reply, "\x1b[?") && strings.HasSuffix(reply, "c")
}

// answers is what the terminal has said.
type answers struct {
	host vt.Host
	// reported is the last theme report.
	reported vt.Theme
	kitty    bool
	done     bool
	// stale is set from a theme report until the colours are asked for again.
	stale bool
}

func (t *Terminal) ask(buf []byte, extra string) []byte {
	buf = append(buf, "\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b]12;?\x1b\\"...)
	for i := range 16 {
		buf = fmt.Appendf(buf, "\x1b]4;%d;?\x1b\\", i)
	}
	t.unanswered.Add(1)
	t.askedAt = time.Now()
	return append(buf, "\x1b[16t"+extra+askAttributes...)
}

// Requery appends the colour queries if a theme report has made the colours
// stale, and otherwise nothing, so it may follow every Reply.
func (t *Terminal) Requery(buf []byte) []byte {
	if !t.answers.stale {
		return buf
	}
	t.answers.stale = false
	return t.ask(buf, "")
}

// Host returns what is known of the terminal. Where it reports no theme, its
// background decides. A new theme shows only once Requery has been answered, so
// that a program that is told of it finds the new colours.
func (t *Terminal) Host() vt.Host { return t.answers.host }

// Answered reports whether all the answers to Enter's queries are in.
func (t *Terminal) Answered() bool { return t.answers.done }

// Awaiting reports whether answers may be on their way.
func (t *Terminal) Awaiting() bool {
	return t.unanswered.Load() > 0 && time.Since(t.askedAt) < roundTrip
}

// Reply takes the bytes of a keys.KindReply token, and reports whether Host or
// Answered changed, or Requery has something to ask.
func (t *Terminal) Reply(raw []byte) (changed bool) {
	a := &t.answers
	before, reply := *a, string(raw)
	var first, second int
	scan := func(format string, to ...any) bool {
		_, err := fmt.Sscanf(reply, format, to...)
		return err == nil
	}
	switch {
	case strings.HasPrefix(reply, "\x1b]"):
		a.takeColor(strings.TrimRight(reply[2:], "\a\x1b\\"))
	case isAttributes(reply):
		if t.unanswered.Load() > 0 {
			t.unanswered.Add(-1)
		}
		a.done, a.host.NoKittyKeyboard = true, !a.kitty
		if !a.stale {
			a.host.Theme = a.theme()
		}
	case scan("\x1b[?997;%dn", &first):
		if theme := vt.Theme(first); theme == vt.ThemeDark || theme == vt.ThemeLight {
			if a.reported, a.stale = theme, a.done; !a.done {
				a.host.Theme = theme
			}
		}
	case scan("\x1b[?%du", &first):
		a.kitty, a.host.NoKittyKeyboard = true, false
	case scan("\x1b[6;%d;%dt", &first, &second):
		const largestCell = 1000
		if min(first, second) > 0 && max(first, second) <= largestCell {
			a.host.CellHeight, a.host.CellWidth = first, second
		}
	}
	return *a != before
}

func (a *answers) theme() vt.Theme {
	if a.reported != vt.ThemeUnknown || a.host.Background == vt.DefaultColor {
		return a.reported
	}
	r, g, b := a.host.Background.RGB()
	if luma := 0.299*float64(r) + 0.587*float64(g) + 0.114*float64(b); luma >= 128 {
		return vt.ThemeLight
	}
	return vt.ThemeDark
}

func (a *answers) takeColor(payload string) {
	fields := strings.Split(payload, ";")
	color, ok := parseColor(fields[len(fields)-1])
	if !ok {
		return
	}
	switch fields[0] {
	case "10":
		a.host.Foreground = color
	case "11":
		a.host.Background = color
	case "12":
		a.host.Cursor = color
	case "4":
		if index, err := strconv.ParseUint(fields[1], 10, 8); err == nil {
			a.host.Palette[index] = color
		}
	}
}

// parseColor reads rgb:R/G/B or rgba:R/G/B/A, with one to four hex digits each.
func parseColor(spec string) (vt.Color, bool) {
	space, values, _ := strings.Cut(spec, ":")
	parts := strings.Split(values, "/")
	if space != "rgb" && space != "rgba" || len(parts) != len(space) {
		return 0, false
	}
	var rgb [3]uint8
	for i := range rgb {
		n, err := strconv.ParseUint(parts[i], 16, 16)
		if err != nil || len(parts[i]) > 4 {
			return 0, false
		}
		full := uint64(1)<<(4*len(parts[i])) - 1
		rgb[i] = uint8((n*255 + full/2) / full)
	}
	return vt.RGB(rgb[0], rgb[1], rgb[2]), true
}
