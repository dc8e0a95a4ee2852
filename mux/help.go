package mux

import (
	"strings"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
)

const helpColumn = 38

// openHelp lists the keys, from the table that dispatches them. Those after the
// prefix can be clicked.
func (a *App) openHelp() {
	a.openDialog(ui.NewDialog(text.HelpHeading.String(), 2*helpColumn, func(width int) ui.List {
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
		var names []string
		for _, key := range a.config.Keys.Keys(action) {
			names = append(names, key.String())
		}
		name, meaning := strings.Join(names[:min(len(names), 2)], " "), text.Action(action)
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
			{Text: pad(name, 8), Style: a.theme().Accent, Click: click}, {Text: " " + meaning, Click: click},
		})
	}
	return entries
}

func pad(s string, width int) string { return s + strings.Repeat(" ", max(width-vt.Width(s), 0)) }

// columns sets entries in two columns where there is room.
func columns(entries [][]ui.Span, width int) []ui.Line {
	rows := len(entries)
	if width >= 2*helpColumn {
		rows = (rows + 1) / 2
	}
	lines := make([]ui.Line, rows)
	for i, entry := range entries {
		line := &lines[i%rows]
		if i >= rows {
			line.Left = append(line.Left, ui.Span{Text: pad(" ", helpColumn-ui.Width(line.Left))})
		}
		line.Left = append(line.Left, entry...)
	}
	return lines
}
