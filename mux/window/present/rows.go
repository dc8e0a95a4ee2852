// Package present turns sessions into the view models of package ui, with no state and no I/O.
package present

import (
	"path/filepath"
	"time"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
)

// Glyph returns the mark of a row's state. None of them moves.
func Glyph(row *roster.Row) ui.Span {
	if row.Shell {
		return ui.Span{Text: "$", Style: ui.Dim}
	}
	return stateGlyph(row.State)
}

func stateGlyph(state policy.State) ui.Span {
	switch state {
	case policy.Blocked:
		return ui.Span{Text: "▲", Style: ui.Red}
	case policy.Working:
		return ui.Span{Text: "◐", Style: ui.Yellow}
	case policy.Done:
		return ui.Span{Text: "✓", Style: ui.Teal}
	case policy.Idle:
		return ui.Span{Text: "●", Style: ui.Green}
	case policy.Parked:
		return ui.Span{Text: "○", Style: ui.Dim}
	case policy.Interrupted:
		return ui.Span{Text: "×", Style: ui.Dim}
	}
	return ui.Span{Text: "?", Style: ui.Dim}
}

// Legend returns each state's glyph and name.
func Legend() (legend [][]ui.Span) {
	for _, state := range []policy.State{
		policy.Blocked, policy.Working, policy.Done, policy.Idle, policy.Parked, policy.Interrupted, policy.Unknown,
	} {
		legend = append(legend, []ui.Span{stateGlyph(state), {Text: " " + text.State(state)}})
	}
	return legend
}

// Occupation says what goes on in a session that looks idle, and keeps it from being parked.
func Occupation(row *roster.Row) string {
	switch {
	case row.Limited:
		return text.AtLimit.String()
	case !row.State.AtRest():
		return ""
	case row.Background:
		return text.InBackground.String()
	case row.Scheduled:
		return text.HasTimer.String()
	}
	return ""
}

// Whereabouts says where a live session is, unless it is in this window.
func Whereabouts(row *roster.Row) string {
	switch {
	case row.Daemon && row.Window == nil:
		return text.InDaemon.String()
	case row.Outside:
		return text.Outside.String()
	case row.Detached():
		return text.Detached.String()
	case row.Window != nil:
		return text.Elsewhere.String()
	}
	return ""
}

// Tab returns a tab that shows a row.
func Tab(row *roster.Row, zoomed bool) ui.Tab {
	tab := ui.Tab{Glyph: Glyph(row), Title: row.Title, Zoomed: zoomed}
	if !row.Shell && row.MemoryKnown {
		tab.Figure = text.Size(row.Bytes)
	}
	return tab
}

// Candidates are rows as the finder lists them.
type Candidates struct {
	Rows []*roster.Row
	Now  func() time.Time
}

// Len is that of ui.Candidates.
func (c Candidates) Len() int { return len(c.Rows) }

// Words is that of ui.Candidates.
func (c Candidates) Words(i int) string { return c.Rows[i].Words() }

// Line is that of ui.Candidates.
func (c Candidates) Line(i int) ui.Line {
	row := c.Rows[i]
	when := Whereabouts(row)
	if row.State.Stopped() && !row.Shell {
		when = text.Ago(row.StoppedAt(), c.Now())
	}
	title := ""
	if row.Label() != row.Title {
		title = row.Title
	}
	return ui.Line{
		Left: []ui.Span{
			Glyph(row), {Text: " " + row.Label()},
			{Text: "  " + text.Parts(title, filepath.Base(row.Record.Dir), row.Record.Branch), Style: ui.Dim},
		},
		Right: []ui.Span{{Text: when, Style: ui.Dim}},
	}
}
