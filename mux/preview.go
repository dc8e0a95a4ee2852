package mux

import (
	"image"

	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

// preview is the selected session's last screen and resume note. It wakes nothing.
type preview struct {
	row    *roster.Row
	screen *vt.Terminal
	note   cards.ResumeNote
}

func (a *App) openPreview(row *roster.Row) {
	shown := &preview{row: row, screen: vt.New(1, 1, vt.Options{})}
	if old := a.side.preview; old != nil {
		*shown = *old // until the new one is read, so that nothing flashes
	}
	a.side.preview = shown
	a.redraw()
	loop.Async(a.loop, func() preview {
		return preview{row, session.StoredScreen(a.store, row.Record.ID), a.readNote(row.Record)}
	}, func(loaded preview) {
		if p := a.work.find(row); p != nil {
			term, _ := p.Screen()
			loaded.screen = term.Still()
		}
		*shown = loaded
		a.redraw()
	})
}

func (a *App) closePreview() { a.side.preview, a.display.layout = nil, true }

func (a *App) drawPreview() {
	p := a.side.preview
	if p == nil {
		return
	}
	c, area := a.display.canvas, a.paneArea()
	area.Min.X = min(a.sidebarArea().Max.X, area.Max.X)
	c.OnClick(area, func() { a.open(p.row) })
	record := p.row.Record
	lines := []ui.Line{ui.Plain(text.Parts(text.State(p.row.State), text.Path(record.Dir), record.Branch, record.AutoName, record.ID.Short()), ui.Dim)}
	for _, part := range noteParts(p.note) {
		lines = append(lines, wrapped(part, area.Dx()-4)...)
	}
	top := image.Rect(area.Min.X, area.Min.Y, area.Max.X, min(area.Min.Y+len(lines)+2, area.Max.Y))
	below := image.Rect(area.Min.X, top.Max.Y, area.Max.X, area.Max.Y)
	a.drawPast(p.screen, below)
	band := ui.NewBand(p.row.Title, lines)
	ui.Place(band, top)
	band.Draw(c)
}
