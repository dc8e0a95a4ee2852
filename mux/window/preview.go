package window

import (
	"image"

	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
	"github.com/parkmux/parkmux/panes/render"
	"github.com/parkmux/parkmux/panes/vt"
)

// preview is a session's last screen and resume note. It wakes nothing.
type preview struct {
	// wanted is the key of the row that it shows once that has been read.
	wanted string
	row    *roster.Row
	screen *vt.Terminal
	note   cards.ResumeNote
}

// followSelection has an open preview show the selected session.
func (s *sidebar) followSelection() {
	if s.preview == nil {
		return
	}
	if s.refresh(); s.widget.Selected() != s.preview.wanted {
		if row := s.row(s.widget.Selected()); row != nil {
			s.loadPreview(row)
		}
	}
}

func (s *sidebar) loadPreview(row *roster.Row) {
	shown := &preview{row: row, screen: vt.New(1, 1, vt.Options{})}
	if s.preview != nil {
		*shown = *s.preview // until the new one is read, so that nothing flashes
	}
	shown.wanted, s.preview = row.Key(), shown
	async(s.updates, func() preview {
		return preview{row.Key(), row, session.StoredScreen(s.store, row.Record.ID), cards.ReadNote(s.store, row.Record)}
	}, func(loaded preview) {
		if p := s.workspace.find(row); p != nil {
			loaded.screen = p.screen().Still()
		}
		*shown = loaded
	})
}

func (p *preview) draw(c *ui.Canvas, frame *render.Frame, area image.Rectangle) {
	c.OnClick(area, openRow{p.row})
	record := p.row.Record
	lines := []ui.Line{ui.Plain(text.Parts(text.State(p.row.State), text.Path(record.Dir), record.Branch, record.AutoName, record.ID.Short()), ui.Dim)}
	for _, part := range present.NoteParts(p.note) {
		lines = append(lines, ui.Wrapped(part, area.Dx()-ui.FrameColumns)...)
	}
	panel, below := ui.Panel{Area: area, Heading: p.row.Title, Lines: lines}, area
	panel.Area.Max.Y = min(area.Min.Y+len(lines)+ui.FrameRows, area.Max.Y)
	below.Min.Y = panel.Area.Max.Y
	drawFrozen(frame, p.screen, below)
	panel.Draw(c)
}
