package window

import (
	"time"

	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
)

// statusRow makes the view model of the status row. It changes nothing.
type statusRow struct {
	listing   *host.Listing
	workspace *workspace
	sidebar   *sidebar
	keyboard  *keyboard
	notices   *ui.Notices
	prompt    *ui.Prompt
}

func (s statusRow) keys() ui.Keys { return s.keyboard.keys }

// model takes the start band if that has no other place.
func (s statusRow) model(band *ui.StartBand) ui.Status {
	w, p := s.workspace, s.workspace.focused()
	status := ui.Status{
		Keys: s.keys(), Prompt: s.prompt, Notices: s.notices, Mode: s.mode(p), Band: band,
		Tabs: make([]ui.Tab, len(w.tabs)), Active: w.active, NoSidebar: s.sidebar.dockedWidth() == 0,
	}
	for i, t := range w.tabs {
		status.Tabs[i] = present.Tab(s.tabRow(t), t.Zoomed)
	}
	status.Remark, status.ShortRemark = s.remark(p)
	return status
}

func (s statusRow) mode(focused *pane) *ui.Mode {
	mode := func(name string, actions ...keys.Action) *ui.Mode { return &ui.Mode{Name: name, Actions: actions} }
	switch r := focused.reader; {
	case s.keys().Armed:
		return mode(s.keys().Prefix.String(), keys.NewSession, keys.Park, keys.FocusSidebar, keys.Find,
			keys.NewShell, keys.SplitRight, keys.ClosePane, keys.Memory, keys.CopyMode, keys.Detach, keys.Quit, keys.Help)
	case s.sidebar.active():
		return mode(text.SidebarMode.String(), keys.SidebarOpen, keys.SidebarPreview, keys.SidebarPark,
			keys.SidebarRemove, keys.SidebarFilter, keys.SidebarAllFolders, keys.SidebarPin, keys.SidebarNote, keys.SidebarLeave)
	case s.keyboard.resizing:
		return mode(text.ResizeMode.String(), keys.ResizeLeft, keys.ResizeDown, keys.ResizeUp, keys.ResizeRight, keys.ResizeLeave)
	case r != nil && r.byKeys:
		back, most := r.mode.Position()
		return mode(text.CopyMode.With(back, most),
			keys.CopySearchForward, keys.CopyNextMatch, keys.CopySelect, keys.CopyYank, keys.CopyTop, keys.CopyBottom, keys.CopyLeave)
	}
	return nil
}

// tabRow returns a tab's focused pane, or one out of sight that needs attention more.
func (s statusRow) tabRow(t *tab) *roster.Row {
	row := s.workspace.shownRow(s.workspace.panes[t.Focus])
	for _, id := range t.Tree.Panes() {
		p := s.workspace.panes[id]
		if p.visible || id == t.Focus {
			continue
		}
		other := s.listing.Row(p.session)
		if state := other.State; state != row.State && (state == policy.Blocked || state == policy.Done && row.State != policy.Blocked) {
			row = other
		}
	}
	return row
}

// remark is what there is to say of the focused pane, if anything, and perhaps the same in short.
func (s statusRow) remark(p *pane) (remark ui.Span, short string) {
	pressing := func(action keys.Action) ui.Command { return ui.Do{Action: action} }
	elapsed := time.Since(p.session.Waking())
	switch row := p.session.Row(); {
	case p.reader != nil && !p.reader.mode.AtBottom():
		back, most := p.reader.mode.Position()
		remark = ui.Span{Text: text.Scrolled.With(back, most, s.keys().Chord(keys.CopyMode)), Click: pressing(keys.CopyMode)}
	case p.phase() == session.Parking:
		remark.Text = text.Parking.String()
	case p.session.State().AtDialog() && !p.session.State().Holding():
		remark = ui.Span{Text: text.AnswerDialog.String(), Style: ui.Yellow}
	case p.session.State().AtDialog():
		remark = ui.Span{Text: text.WakeAtDialog.String(), Style: ui.Yellow}
	case p.phase() == session.Waking && elapsed >= time.Second:
		remark = ui.Span{Text: text.WakingSlowly.With(text.Span(elapsed)), Click: cancelWake{p}}
	case p.phase() == session.Waking:
		remark.Text = text.Waking.String()
	case p.phase() == session.Stopped:
		remark.Text, short = s.howToWake(p)
		remark.Click = wakePane{pane: p}
	case p.notSent:
		remark = ui.Span{Text: text.NotSent.String(), Style: ui.Yellow}
	case row.ParkPending:
		remark = ui.Span{Text: text.ParkPending.With(s.keys().Chord(keys.Park)), Click: pressing(keys.Park)}
	case row.Leaking:
		remark = ui.Span{Text: text.LeakingPane.With(s.keys().Chord(keys.Restart)), Style: ui.Yellow, Click: pressing(keys.Restart)}
	default:
		remark = ui.Span{Text: p.lastTime, Style: ui.Green}
	}
	return remark, short
}

// nextChange is when the remark will be different by itself, or zero.
func (s statusRow) nextChange() (at time.Time) {
	if p := s.workspace.focused(); p != nil && p.phase() == session.Waking {
		since := p.session.Waking()
		at = since.Add(time.Since(since).Truncate(time.Second) + time.Second)
	}
	return at
}

func (s statusRow) howToWake(p *pane) (full, short string) {
	switch live := s.listing.Elsewhere(p.session); {
	case live != nil:
		return text.LivePane.With(live.Place()), ""
	case p.session.Shell():
		return text.ShellStopped.String(), text.ShellStoppedShort.String()
	case p.session.Row().State == policy.Interrupted:
		return text.InterruptedPane.String(), text.InterruptedPaneShort.String()
	}
	return text.ParkedPane.String(), text.ParkedPaneShort.String()
}
