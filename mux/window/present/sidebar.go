package present

import (
	"path/filepath"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
)

// Sidebar is what the sidebar's sections are made from.
type Sidebar struct {
	// Live and Stopped have been through Filter already.
	Live, Stopped []*roster.Row
	Filter        string
	AllFolders    bool
	// Suggested has the ids of the sessions that are worth parking.
	Suggested map[string]bool
	// ConfigDir is this window's. Sessions of another are labelled.
	ConfigDir string
	Now       func() time.Time
}

// Sections returns the live sessions, those parked on purpose, and the other stopped ones.
func (s *Sidebar) Sections() []ui.Section {
	heading := func(name text.Message) ui.Line { return ui.Plain(name.String(), ui.Dim) }
	live := ui.Section{Heading: heading(text.LiveHeading), Entries: entries{s, s.Live}}
	if s.Filter != "" {
		live.Heading = ui.Plain("/"+s.Filter, ui.Accent)
	}
	scope := text.ThisFolder
	if s.AllFolders {
		scope = text.AllFolders
	}
	onPurpose := 0 // those come first
	for onPurpose < len(s.Stopped) && s.Stopped[onPurpose].OnPurpose() {
		onPurpose++
	}
	parked := ui.Section{Spaced: true, Heading: heading(text.ParkedHeading), Entries: entries{s, s.Stopped[:onPurpose]}}
	parked.Heading.Right = []ui.Span{{Text: scope.String(), Style: ui.Accent, Click: ui.Do{Action: keys.SidebarAllFolders}}}
	sections := []ui.Section{live, parked}
	switch {
	case onPurpose < len(s.Stopped):
		return append(sections, ui.Section{Spaced: onPurpose > 0, Heading: heading(text.StoppedHeading), Entries: entries{s, s.Stopped[onPurpose:]}})
	case onPurpose > 0:
		return sections
	case s.Filter != "":
		return append(sections, ui.Section{Heading: heading(text.NoMatch)})
	}
	return append(sections, ui.Section{Heading: heading(text.NoneParked)})
}

type entries struct {
	of   *Sidebar
	rows []*roster.Row
}

func (e entries) Len() int             { return len(e.rows) }
func (e entries) Key(i int) string     { return e.rows[i].Key() }
func (e entries) Entry(i int) ui.Entry { return e.of.entry(e.rows[i], e.of.Now()) }

func (s *Sidebar) entry(row *roster.Row, now time.Time) ui.Entry {
	stopped := row.State.Stopped()
	entry := ui.Entry{
		Glyph: Glyph(row), Title: row.Label(), Detail: s.detail(row, now), Pinned: row.Pinned,
		Instant: !stopped && row.Window == nil && !row.Outside,
	}
	switch {
	case row.Shell:
	case stopped:
		entry.Resumable, entry.Age = true, text.Ago(row.StoppedAt(), now)
	default:
		entry.Figure = text.Memory(row.Bytes, row.MemoryKnown)
		// Seconds would repaint an idle screen. A suggestion's detail tells the time itself.
		if idle := row.IdleFor(now); idle >= time.Minute && (row.State == policy.Idle || row.State == policy.Done) && !s.Suggested[row.ID] {
			entry.Idle = text.Span(idle)
		}
	}
	return entry
}

// detail is a row's second line: where it is, unless something matters more.
func (s *Sidebar) detail(row *roster.Row, now time.Time) ui.Span {
	record := &row.Record
	folder, account := filepath.Base(record.Dir), ""
	if !row.Uses(s.ConfigDir) {
		account = filepath.Base(record.ConfigDir)
	}
	switch {
	case row.State.Stopped() && row.Shell:
		return ui.Span{Text: text.Parts(text.ShellNotStarted.String(), folder), Style: ui.Dim}
	case row.State.Stopped():
		return ui.Span{Text: text.Parts(account, text.Ago(row.StoppedAt(), now), record.Branch, folder), Style: ui.Dim}
	case row.State == policy.Blocked && row.Asking != "":
		return ui.Span{Text: text.Parts(Whereabouts(row), row.Asking), Style: ui.Red}
	case row.Leaking:
		return ui.Span{Text: text.Leaking.String(), Style: ui.Yellow}
	case row.ParkPending && !row.Detached():
		return ui.Span{Text: text.ParksWhenDone.String(), Style: ui.Dim}
	case s.Suggested[row.ID] && policy.CacheWarm(row.Facts, now) && row.ContextTokens >= 1000:
		return ui.Span{Text: text.SuggestedWarm.With(text.Size(row.Frees), row.ContextTokens/1000), Style: ui.Teal}
	case s.Suggested[row.ID]:
		return ui.Span{Text: text.Suggested.With(text.Span(row.IdleFor(now)), text.Size(row.Frees)), Style: ui.Teal}
	}
	return ui.Span{Text: text.Parts(Whereabouts(row), Occupation(row), account, folder, record.Branch), Style: ui.Dim}
}
