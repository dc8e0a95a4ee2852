package mux

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/sahilm/fuzzy"
)

// openFinder finds any session, live or stopped, by a fuzzy match.
func (a *App) openFinder() {
	live := a.liveRows()
	rows := slices.Concat(live, a.stoppedRows(live, true))
	words := make([]string, len(rows))
	for i, row := range rows {
		words[i] = row.Words()
	}
	field, sought, found := ui.NewField(text.FindLabel.String(), ""), "", rows
	view := ui.NewDialog(text.FindHeading.String(), 72, func(int) ui.List {
		if field.Text() != sought {
			sought, found = field.Text(), rows
			if sought != "" {
				found = nil
				for _, match := range fuzzy.Find(sought, words) {
					found = append(found, rows[match.Index])
				}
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
	view.Buttons = []ui.Button{{Key: "Enter", Label: text.Hint(keys.SidebarOpen)}}
	a.openDialog(view)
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
