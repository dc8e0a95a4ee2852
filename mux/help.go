package mux

import (
	"cmp"
	"strings"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	helpColumn = 38
	helpKeys   = 8 // of a column
)

// openHelp lists the keys, from the table that dispatches them. Those after the
// prefix can be clicked.
func (a *App) openHelp() {
	across := min(max((a.paneArea().Dx()-4)/helpColumn, 2), 3)
	a.openDialog(ui.NewDialog(text.HelpHeading.String(), across*helpColumn, func(width int) ui.List {
		lines := wrapped(text.HelpIntro.String(), width)
		for _, scope := range keys.Scopes() {
			lines = append(lines, ui.Line{}, ui.Plain(text.Scope(scope, a.config.Prefix), ui.Bold))
			lines = append(lines, columns(a.helpEntries(scope), width)...)
		}
		var states [][]ui.Span
		for _, state := range []policy.State{
			policy.Blocked, policy.Working, policy.Done, policy.Idle, policy.Parked, policy.Interrupted, policy.Unknown,
		} {
			states = append(states, []ui.Span{a.theme().Glyph(&roster.Row{Facts: policy.Facts{State: state}}), {Text: " " + text.State(state)}})
		}
		lines = append(lines, ui.Line{}, ui.Plain(text.HelpStates.String(), ui.Bold))
		return ui.ListOf(append(lines, columns(states, width)...))
	}))
}

func (a *App) helpEntries(scope keys.Scope) [][]ui.Span {
	var entries [][]ui.Span
	for _, action := range a.config.Keys.Actions(scope) {
		name, meaning := keyNames(a.config.Keys.Keys(action)), text.Action(action)
		if index, isTab := action.TabIndex(); isTab && index > 0 {
			continue
		} else if isTab {
			name, meaning = name+"…"+a.keyName(keys.Tab9), text.HelpTabs.String()
		}
		var click func()
		if scope == keys.AfterPrefix {
			click = func() { a.do(action) }
		}
		entries = append(entries, []ui.Span{
			{Text: pad(name, helpKeys), Style: a.theme().Accent, Click: click}, {Text: " " + meaning, Click: click},
		})
	}
	return entries
}

// keyNames names the first key, and as many of the others as fit beside it.
func keyNames(bound []keys.Key) string {
	arrows := map[keys.Key]string{{Code: keys.Left}: "←", {Code: keys.Down}: "↓", {Code: keys.Up}: "↑", {Code: keys.Right}: "→"}
	names := ""
	for _, key := range bound {
		more := strings.TrimPrefix(names+" "+cmp.Or(arrows[key], key.String()), " ")
		if names == "" || vt.Width(more) <= helpKeys {
			names = more
		}
	}
	return names
}

func pad(s string, width int) string { return s + strings.Repeat(" ", max(width-vt.Width(s), 0)) }

// columns sets entries in as many columns as there is room for.
func columns(entries [][]ui.Span, width int) []ui.Line {
	across := max(width/helpColumn, 1)
	rows := (len(entries) + across - 1) / across
	lines := make([]ui.Line, rows)
	for i, entry := range entries {
		line := &lines[i%rows]
		if i >= rows {
			line.Left = append(line.Left, ui.Span{Text: pad(" ", i/rows*helpColumn-ui.Width(line.Left))})
		}
		line.Left = append(line.Left, entry...)
	}
	return lines
}
