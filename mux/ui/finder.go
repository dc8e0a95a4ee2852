package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/sahilm/fuzzy"
)

// Candidates is what a finder looks through. Line is asked only for those that show.
type Candidates interface {
	Len() int
	Words(i int) string
	Line(i int) Line
}

// Found is the candidate that was chosen in a finder.
type Found struct {
	Among Candidates
	Index int
}

type finder struct {
	candidates Candidates
	words      []string
	field      *field
	// found are the candidates that match query, best first.
	query string
	found []int
}

// NewFinder returns a dialog that narrows candidates down by a fuzzy match.
func NewFinder(candidates Candidates) *Dialog {
	f := &finder{candidates: candidates, words: make([]string, candidates.Len()), field: newField(text.FindLabel.String(), "")}
	for i := range f.words {
		f.words[i] = vt.Sanitize(candidates.Words(i))
	}
	f.found = rank("", f.words)
	d := newDialog(text.FindHeading.String(), 72, f, enterButton(text.Hint(keys.SidebarOpen)))
	d.field = f.field
	return d
}

func (f *finder) layout(int) int {
	if query := f.field.text(); query != f.query {
		f.query, f.found = query, rank(query, f.words)
	}
	return len(f.found)
}

func (f *finder) line(row int) Line      { return f.candidates.Line(f.found[row]) }
func (f *finder) choose(row int) Command { return CloseDialog{Found{f.candidates, f.found[row]}} }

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
