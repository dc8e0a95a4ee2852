package mux

import (
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	widestTab   = 24
	narrowTitle = 8
	// Below narrowRow columns, the prefix is abbreviated and a line of text has no buttons.
	narrowRow = 70
	// A stopped pane's hint is given in full only with this much room beside tabs of a readable width.
	hintRoom, readableTab = 72, 18
)

func (a *App) theme() ui.Theme {
	if a.display == nil || a.display.canvas == nil {
		return ui.Theme{}
	}
	return a.display.canvas.Theme
}

// keyName returns the first key of an action, or "" if it has none.
func (a *App) keyName(action keys.Action) string {
	if bound := a.config.Keys.Keys(action); len(bound) > 0 {
		return bound[0].String()
	}
	return ""
}

// chord returns the keys of an action that follows the prefix.
func (a *App) chord(action keys.Action) string {
	return a.config.Prefix.String() + " " + a.keyName(action)
}

// prefixed returns buttons whose keys follow the prefix, with the prefix before them.
func (a *App) prefixed(buttons []ui.Button) []ui.Span {
	if len(buttons) == 0 {
		return nil
	}
	prefix := ui.Span{Text: a.config.Prefix.String(), Style: ui.Dim}
	if a.screenSize().X < narrowRow {
		prefix.Text = strings.Replace(prefix.Text, "Ctrl+", "^", 1)
	}
	if a.keyboard.armed {
		prefix.Style = vt.Style{Attrs: vt.Reverse | vt.Bold}
	}
	return append([]ui.Span{prefix, {Text: " "}}, a.theme().Buttons(buttons...)...)
}

func (a *App) closeButton() ui.Button {
	return ui.Button{Key: "Esc", Label: text.Close.String(), Click: a.closeDialog}
}

// hints returns as many buttons for actions as fit in width. The last always does.
func (a *App) hints(width int, do func(keys.Action), actions ...keys.Action) []ui.Span {
	var buttons []ui.Button
	for _, action := range actions {
		if key := a.keyName(action); key != "" {
			buttons = append(buttons, ui.Button{Key: key, Label: text.Hint(action), Click: func() { do(action) }})
		}
	}
	for len(buttons) > 1 && ui.Width(a.theme().Buttons(buttons...)) > width {
		buttons = append(buttons[:len(buttons)-2], buttons[len(buttons)-1])
	}
	return a.theme().Buttons(buttons...)
}

// modeLine names a mode that has the keyboard, and lists its keys.
func (a *App) modeLine(name string, do func(keys.Action), actions ...keys.Action) ui.Line {
	label := []ui.Span{{Text: " " + name + " ", Style: vt.Style{Attrs: vt.Reverse | vt.Bold}}, {Text: " "}}
	return ui.Line{Left: append(label, a.hints(a.display.size.X-ui.Width(label), do, actions...)...)}
}

// drawStatus draws parkmux's one row. bandShown says that the start offer has its own place.
func (a *App) drawStatus(bandShown bool) {
	d := a.display
	y := d.size.Y - 1
	if y < 1 {
		return
	}
	d.canvas.OnClick(image.Rect(0, y, d.size.X, y+1), nil)
	if line := a.keyboard.line; line != nil && !a.keyboard.armed {
		var buttons []ui.Span
		if d.size.X >= narrowRow {
			buttons = a.theme().Buttons(
				ui.Button{Key: "Enter", Label: text.Submit.String(), Click: a.submitLine},
				ui.Button{Key: "Esc", Label: text.Cancel.String(), Click: a.cancelLine})
		}
		d.canvas.Line(0, d.size.X, y, ui.Line{Right: buttons})
		line.Draw(d.canvas, 1, d.size.X-ui.Width(buttons)-1, y)
		return
	}
	line := a.statusLine(bandShown)
	line.Base = d.canvas.Theme.Bar
	d.canvas.Line(0, d.size.X, y, line)
}

func (a *App) statusLine(bandShown bool) ui.Line {
	k, p, width, n := &a.keyboard, a.work.focused(), a.display.size.X, a.notices.current()
	right := a.prefixed([]ui.Button{{Key: a.keyName(keys.Help), Label: text.Hint(keys.Help), Click: func() { a.do(keys.Help) }}})
	switch {
	case n != nil && (len(n.choices) > 0 || !k.armed):
		line := a.noticeLine(n, width)
		if len(line.Right) == 0 && ui.Width(line.Left)+ui.Width(right) < width {
			line.Right = right
		}
		return line
	case k.armed:
		return a.modeLine(a.config.Prefix.String(), a.do, keys.NewSession, keys.Park, keys.FocusSidebar, keys.Find,
			keys.NewShell, keys.SplitRight, keys.ClosePane, keys.Memory, keys.CopyMode, keys.Detach, keys.Quit, keys.Help)
	case a.side.Active:
		return a.modeLine(text.SidebarMode.String(), a.sidebarDo, keys.SidebarOpen, keys.SidebarPreview, keys.SidebarPark,
			keys.SidebarRemove, keys.SidebarFilter, keys.SidebarAllFolders, keys.SidebarPin, keys.SidebarNote, keys.SidebarLeave)
	case k.resizing:
		return a.modeLine(text.ResizeMode.String(), a.resizeDo,
			keys.ResizeLeft, keys.ResizeDown, keys.ResizeUp, keys.ResizeRight, keys.ResizeLeave)
	case p.reader != nil && p.reader.byKeys:
		back, most := p.reader.Position()
		return a.modeLine(text.CopyMode.With(back, most), func(action keys.Action) { a.readerDo(p, action) },
			keys.CopySearchForward, keys.CopyNextMatch, keys.CopySelect, keys.CopyYank, keys.CopyTop, keys.CopyBottom, keys.CopyLeave)
	}
	if offered := a.offerLine(); !bandShown && offered != nil {
		return *offered
	}
	remark := a.remark(p)
	if remark.Text == "" {
		add := ui.Span{Text: " + ", Style: ui.Dim, Click: func() { a.do(keys.NewSession) }}
		return ui.Line{Left: append(a.tabSpans(width-ui.Width(right)-len(add.Text)-1), add), Right: right}
	}
	var tabs []ui.Span
	if len(a.work.tabs) > 1 {
		tabs = a.tabSpans(max(width/3, width-ui.Width(right)-vt.Width(remark.Text)-3))
	}
	return ui.Line{Left: append(tabs, ui.Span{Text: " "}, remark), Right: right}
}

// remark is what there is to say of the focused pane, if anything.
func (a *App) remark(p *pane) ui.Span {
	elapsed, atDialog := p.Waking()
	switch {
	case p.reader != nil && !p.reader.AtBottom():
		back, most := p.reader.Position()
		return ui.Span{Text: text.Scrolled.With(back, most, a.chord(keys.CopyMode)), Click: func() { a.enterCopyMode(p) }}
	case p.Phase() == session.Parking:
		return ui.Span{Text: text.Parking.String()}
	case atDialog:
		return ui.Span{Text: text.WakeAtDialog.String(), Style: a.theme().Yellow}
	case p.Phase() == session.Waking && elapsed >= time.Second:
		return ui.Span{Text: text.WakingSlowly.With(text.Span(elapsed)), Click: p.CancelWake}
	case p.Phase() == session.Waking:
		return ui.Span{Text: text.Waking.String()}
	case p.Phase() == session.Stopped:
		return ui.Span{Text: a.stoppedHint(p), Click: func() { p.Wake(session.WakeOptions{}) }}
	case p.Row().ParkPending:
		return ui.Span{Text: text.ParkPending.With(a.chord(keys.Park)), Click: func() { a.do(keys.Park) }}
	case p.Memory.Leaking:
		return ui.Span{Text: text.LeakingPane.With(a.chord(keys.Restart)), Style: a.theme().Yellow, Click: func() { a.restart(p) }}
	}
	return ui.Span{Text: p.lastTime, Style: a.theme().Green}
}

// stoppedHint says how to wake a pane, briefly if the tabs need the room.
func (a *App) stoppedHint(p *pane) string {
	if live := a.elsewhere(p); live != nil {
		return text.LivePane.With(live.Place())
	}
	full, short := text.ParkedPane, text.ParkedPaneShort
	if p.Shell {
		full, short = text.ShellStopped, text.ShellStoppedShort
	} else if p.Row().State == policy.Interrupted {
		full, short = text.InterruptedPane, text.InterruptedPaneShort
	}
	if tabs := len(a.work.tabs); tabs > 1 && a.display.size.X < tabs*readableTab+hintRoom {
		return short.String()
	}
	return full.String()
}

// tabSpans lists the tabs in width columns. Titles shrink first, then give way
// to numbers, and then only the tabs around the active one show.
func (a *App) tabSpans(width int) []ui.Span {
	w := &a.work
	if len(w.tabs) == 1 && a.dockedWidth() == 0 { // the row stands in for the sidebar
		row := a.shownRow(w.focused())
		memory := ""
		if !row.Shell && row.MemoryKnown {
			memory = "  " + text.Memory(row.Bytes, row.MemoryKnown)
		}
		if w.tab().Zoomed {
			memory += " " + text.Zoomed.String()
		}
		title := ui.Span{Text: " " + vt.Truncate(row.Title, width-vt.Width(memory)-4), Click: a.enterSidebar}
		return []ui.Span{{Text: " "}, a.theme().Glyph(row), title, {Text: memory + " ", Style: ui.Dim}}
	}
	const frame = 6 // a tab's number, glyph and spaces
	each := min(width/len(w.tabs)-frame-1, widestTab)
	fits := len(w.tabs)
	if each < narrowTitle {
		each, fits = 0, max((width-widestTab/2-6)/frame, 1)
	}
	first := max(min(w.active-fits/2, len(w.tabs)-fits), 0)
	var spans []ui.Span
	if first > 0 {
		spans = append(spans, ui.Span{Text: " ‹", Style: ui.Dim, Click: func() { a.showTab(first - 1) }})
	}
	for i := first; i < min(first+fits, len(w.tabs)); i++ {
		row, click := a.tabRow(w.tabs[i]), func() { a.showTab(i) }
		glyph, title, style := a.theme().Glyph(row), vt.Truncate(row.Title, each), ui.Dim
		if i == w.active {
			title, style = vt.Truncate(row.Title, max(each, widestTab/2)), a.theme().Selected
			style.Attrs |= vt.Bold
			glyph.Style.Bg, glyph.Style.Attrs = style.Bg, style.Attrs
			if w.tabs[i].Zoomed {
				title += " " + text.Zoomed.String()
			}
		}
		glyph.Click = click
		spans = append(spans, ui.Span{Text: " " + strconv.Itoa(i+1) + " ", Style: style, Click: click}, glyph,
			ui.Span{Text: strings.TrimRight(" "+title, " ") + " ", Style: style, Click: click})
	}
	if next := first + fits; next < len(w.tabs) {
		spans = append(spans, ui.Span{Text: "› ", Style: ui.Dim, Click: func() { a.showTab(next) }})
	}
	return spans
}

// tabRow returns a tab's focused pane, or one out of sight that needs attention more.
func (a *App) tabRow(t *tab) *roster.Row {
	row := a.shownRow(a.work.panes[t.Focus])
	for _, id := range t.Tree.Panes() {
		p := a.work.panes[id]
		state := p.Row().State
		if !p.visible && state != row.State && (state == policy.Blocked || state == policy.Done && row.State != policy.Blocked) {
			row = a.rowOf(p)
		}
	}
	return row
}
