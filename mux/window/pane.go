package window

import (
	"image"

	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
)

// pane is how this window shows a session.
type pane struct {
	session *session.Session
	area    image.Rectangle
	visible bool
	cursor  vt.Cursor // as last drawn, in the terminal's coordinates
	reader  *reader   // set while it is scrolled or has a selection
	// lastTime is the resume note's line, until the user types.
	lastTime string
	// notSent is set from an Enter that was held back, until the user types at the prompt.
	notSent bool
	// announced keeps one finish from being announced twice.
	announced bool
	// progress is what it last asked of the terminal's progress bar.
	progress string
}

// nextStart tags the notices that go when the user starts another pane, as if to try again.
const nextStart ui.Tag = "next start"

// tag is that of the notices about a pane. A nil pane has none.
func (p *pane) tag() ui.Tag {
	if p == nil {
		return ""
	}
	return ui.Tag(p.session.Key)
}

// visitTag is that of the notices which ask the user to look at a pane.
func (p *pane) visitTag() ui.Tag { return "visit " + p.tag() }

func (p *pane) phase() session.Phase { return p.session.Phase() }

func (p *pane) screen() *vt.Terminal {
	term, _ := p.session.Screen()
	return term
}

// midFrame reports whether the pane's program is halfway through drawing.
func (p *pane) midFrame() bool { return p.reader == nil && p.screen().Modes().Sync }

func (p *pane) resize(area image.Rectangle) {
	if p.area = area; area.Empty() {
		return // a pane that does not fit keeps its size
	}
	p.session.Resize(area.Size())
	if p.reader != nil { // it may have a terminal of its own
		p.reader.term.Resize(area.Dx(), area.Dy())
	}
}

func (p *pane) reportFocus(focused bool) {
	if p.screen().Modes().FocusReports {
		report := "\x1b[O"
		if focused {
			report = "\x1b[I"
		}
		p.session.Pass([]byte(report))
		p.session.Flush()
	}
}
