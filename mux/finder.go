package mux

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/sahilm/fuzzy"
)

// openFinder finds any session, live or stopped, by a fuzzy match.
func (a *App) openFinder() {
	live := a.liveRows()
	rows := slices.Concat(live, a.stoppedRows(live, true))
	words := make([]string, len(rows))
	for i, row := range rows {
		words[i] = vt.Sanitize(row.Words())
	}
	field, sought, found := ui.NewField(text.FindLabel.String(), ""), "", rows
	view := ui.NewDialog(text.FindHeading.String(), 72, func(int) ui.List {
		if field.Text() != sought {
			sought, found = field.Text(), nil
			for _, i := range rank(sought, words) {
				found = append(found, rows[i])
			}
		}
		return ui.List{
			Len: len(found),
			Row: func(i int) ui.Line { return a.finderLine(found[i]) },
			Choose: func(i int) {
				a.closeDialog()
				a.open(found[i])
			},
		}
	})
	view.Field = field
	view.Buttons = []ui.Button{{Key: "Enter", Label: text.Hint(keys.SidebarOpen), Click: func() { view.Choose() }}}
	a.openDialog(view)
}

// rank returns the indexes of the texts that match every word of a query, in
// any order. Those that hold more of the words unbroken come first.
func rank(query string, texts []string) []int {
	terms := strings.Fields(strings.ToLower(query))
	type tally struct{ matched, unbroken, score int }
	tallies := make([]tally, len(texts))
	for _, term := range terms {
		for _, match := range fuzzy.FindNoSort(term, texts) {
			t := &tallies[match.Index]
			t.matched++
			if t.score += match.Score; strings.Contains(strings.ToLower(match.Str), term) {
				t.unbroken++
			}
		}
	}
	var found []int
	for i, t := range tallies {
		if t.matched == len(terms) {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(x, y int) int {
		return cmp.Or(tallies[y].unbroken-tallies[x].unbroken, tallies[y].score-tallies[x].score)
	})
	return found
}

func (a *App) finderLine(row *roster.Row) ui.Line {
	when := ui.Whereabouts(row)
	if row.State.Stopped() && !row.Shell {
		when = text.Ago(row.StoppedAt(), time.Now())
	}
	title := ""
	if row.Label() != row.Title {
		title = row.Title
	}
	return ui.Line{
		Left: []ui.Span{
			a.theme().Glyph(row), {Text: " " + row.Label()},
			{Text: "  " + text.Parts(title, filepath.Base(row.Record.Dir), row.Record.Branch), Style: ui.Dim},
		},
		Right: []ui.Span{{Text: when, Style: ui.Dim}},
	}
}
