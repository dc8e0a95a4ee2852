package mux

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

const sparklineWidth = 12

// openMemory shows every live session and its processes, freshly measured.
func (a *App) openMemory() {
	rows := slices.DeleteFunc(a.liveRows(), func(row *roster.Row) bool { return row.Shell })
	lines := []ui.Line{ui.Plain(text.Measuring.String(), ui.Dim)}
	owners := []*roster.Row{nil} // the session of each line
	view := ui.NewDialog(text.MemoryHeading.String(), 72, func(int) ui.List {
		list := ui.ListOf(lines)
		list.Choose = func(i int) {
			a.closeDialog()
			if owners[i] != nil {
				a.open(owners[i])
			}
		}
		return list
	})
	act := func(action keys.Action) {
		row := owners[min(view.Cursor(), len(owners)-1)]
		if row == nil {
			return
		}
		a.closeDialog()
		if p := a.work.find(row); action == keys.Restart && p != nil {
			a.restart(p)
		} else if action == keys.Restart {
			a.toast(text.RestartElsewhere.String())
		} else {
			a.parkByHand(row, nil)
		}
	}
	for _, action := range []keys.Action{keys.SidebarPark, keys.Restart} {
		view.Buttons = append(view.Buttons, ui.Button{Key: a.keyName(action), Label: text.Hint(action), Click: func() { act(action) }})
	}
	a.openDialog(view).key = func(key keys.Key) bool {
		for _, action := range []keys.Action{keys.SidebarPark, keys.Restart} {
			if bound, _ := a.config.Keys.Lookup(action.Scope(), key); bound == action {
				act(action)
				return true
			}
		}
		return false
	}

	var labels [][]string
	loop.Async(a.loop, func() []roster.Measured {
		measured := roster.Measure(rows)
		slices.SortStableFunc(measured, func(x, y roster.Measured) int { return cmp.Compare(y.Bytes, x.Bytes) })
		for _, m := range measured {
			labels = append(labels, m.Labels())
		}
		return measured
	}, func(measured []roster.Measured) {
		lines, owners = nil, nil
		for i, m := range measured {
			for _, line := range a.memoryLines(m, labels[i]) {
				lines, owners = append(lines, line), append(owners, m.Row)
			}
		}
		for _, line := range append([]ui.Line{{}}, a.memoryFooter(a.liveRows())...) {
			lines, owners = append(lines, line), append(owners, nil)
		}
		a.redraw()
	})
}

func (a *App) memoryLines(m roster.Measured, labels []string) []ui.Line {
	figure := func(bytes uint64, known bool, style vt.Style) ui.Span {
		return ui.Span{Text: fmt.Sprintf("%9s", text.Memory(bytes, known)), Style: style}
	}
	row, trend := m.Row, ui.Span{Text: " " + sparkline(a.monitor.history[m.Row.Process()]), Style: a.theme().Accent}
	remark := ui.Span{Text: "  " + text.Parts(ui.Whereabouts(row), text.Frees.With(text.Memory(m.Frees, m.Known))), Style: ui.Dim}
	if row.Leaking {
		remark = ui.Span{Text: "  " + text.Leaking.String(), Style: a.theme().Yellow}
	}
	lines := []ui.Line{{
		Left:  []ui.Span{a.theme().Glyph(row), {Text: " " + row.Title, Style: ui.Bold}},
		Right: []ui.Span{remark, trend, figure(m.Bytes, m.Known, ui.Bold)},
	}}
	for i, member := range m.Members {
		lines = append(lines, ui.Line{
			Left:  []ui.Span{{Text: fmt.Sprintf("  %7d ", member.PID), Style: ui.Dim}, {Text: labels[i]}},
			Right: []ui.Span{figure(member.Bytes, member.Known, vt.Style{})},
		})
	}
	return lines
}

// sparkline draws a history against at least a tenth of its peak, so that noise stays flat.
func sparkline(history []policy.Sample) string {
	history = slices.DeleteFunc(slices.Clone(history), func(s policy.Sample) bool { return s.Bytes == 0 })
	bars := []rune("▁▂▃▄▅▆▇█")
	line := slices.Repeat([]rune{' '}, sparklineWidth)
	if len(history) == 0 {
		return string(line)
	}
	byBytes := func(x, y policy.Sample) int { return cmp.Compare(x.Bytes, y.Bytes) }
	low, high := slices.MinFunc(history, byBytes).Bytes, slices.MaxFunc(history, byBytes).Bytes
	span, points := max(high-low, high/10, 1), min(len(history), sparklineWidth)
	for i := range points {
		bytes := history[(i+1)*len(history)/points-1].Bytes
		line[sparklineWidth-points+i] = bars[(bytes-low)*uint64(len(bars)-1)/span]
	}
	return string(line)
}
