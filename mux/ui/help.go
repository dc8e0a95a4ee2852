package ui

import (
	"cmp"
	"strings"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	helpColumn = 38
	helpKeys   = 8 // of a column
)

// NewHelp returns a dialog that lists the keys, from the table that dispatches
// them, and then a legend. It suits an area of cols columns.
func NewHelp(k Keys, legend [][]Span, cols int) *Dialog {
	across := min(max((cols-FrameColumns)/helpColumn, 2), 3)
	return newDialog(text.HelpHeading.String(), across*helpColumn, &page{fill: func(width int) []Line {
		lines := Wrapped(text.HelpIntro.String(), width)
		for _, scope := range keys.Scopes() {
			lines = append(lines, Line{}, Plain(text.Scope(scope, k.Prefix), Bold))
			lines = append(lines, columns(helpEntries(k, scope), width)...)
		}
		lines = append(lines, Line{}, Plain(text.HelpStates.String(), Bold))
		return append(lines, columns(legend, width)...)
	}})
}

// helpEntries lists the keys of a scope. Those after the prefix can be clicked.
func helpEntries(k Keys, scope keys.Scope) [][]Span {
	var entries [][]Span
	for _, action := range k.Table.Actions(scope) {
		name, meaning := keyNames(k.Table.Keys(action)), text.Action(action)
		if index, isTab := action.TabIndex(); isTab && index > 0 {
			continue
		} else if isTab {
			name, meaning = name+"…"+k.Name(keys.Tab9), text.HelpTabs.String()
		}
		var click Command
		if scope == keys.AfterPrefix {
			click = Do{action}
		}
		entries = append(entries, []Span{{pad(name, helpKeys), Accent, click}, {" " + meaning, 0, click}})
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
func columns(entries [][]Span, width int) []Line {
	across := max(width/helpColumn, 1)
	rows := (len(entries) + across - 1) / across
	lines := make([]Line, rows)
	for i, entry := range entries {
		line := &lines[i%rows]
		if i >= rows {
			line.Left = append(line.Left, Span{Text: pad(" ", i/rows*helpColumn-Width(line.Left))})
		}
		line.Left = append(line.Left, entry...)
	}
	return lines
}
