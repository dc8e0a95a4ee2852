package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/procmem"
)

const sparklineWidth = 12

// Totals is the memory of all sessions and of the machine.
type Totals struct {
	Sessions      uint64
	SessionsKnown bool
	Machine       procmem.Machine
	Short         bool
	Freed         uint64
	// Daemon is what Claude Code's daemon holds besides its sessions.
	Daemon uint64
}

// Lines returns a line for each figure, all with the same click.
func (t Totals) Lines(click ui.Command) []ui.Line {
	line := func(label text.Message, figure string, style ui.Style) ui.Line {
		return ui.Line{
			Left:  []ui.Span{{Text: label.String(), Style: ui.Dim, Click: click}},
			Right: []ui.Span{{Text: figure, Style: style, Click: click}},
		}
	}
	var available ui.Style
	if t.Short {
		available = ui.Red
	}
	lines := []ui.Line{line(text.SessionsTotal, text.Memory(t.Sessions, t.SessionsKnown), 0)}
	if t.Daemon > 0 {
		lines = append(lines, line(text.InDaemon, text.Size(t.Daemon), 0))
	}
	return append(lines,
		line(text.Available, text.Memory(t.Machine.Available, t.Machine.Total > 0), available),
		line(text.FreedTotal, text.Size(t.Freed), 0))
}

// Processes returns a line for a session and one for each of its processes, which labels names.
func Processes(m roster.Measured, labels []string, history []policy.Sample) []ui.Line {
	figure := func(bytes uint64, known bool, style ui.Style) ui.Span {
		return ui.Span{Text: fmt.Sprintf("%9s", text.Memory(bytes, known)), Style: style}
	}
	row, trend := m.Row, ui.Span{Text: " " + sparkline(history), Style: ui.Accent}
	remark := ui.Span{Text: "  " + text.Parts(Whereabouts(row), text.Frees.With(text.Memory(m.Frees, m.Known))), Style: ui.Dim}
	if row.Leaking {
		remark = ui.Span{Text: "  " + text.Leaking.String(), Style: ui.Yellow}
	}
	lines := []ui.Line{{
		Left:  []ui.Span{Glyph(row), {Text: " " + row.Title, Style: ui.Bold}},
		Right: []ui.Span{remark, trend, figure(m.Bytes, m.Known, ui.Bold)},
	}}
	for i, member := range m.Members {
		lines = append(lines, ui.Line{
			Left:  []ui.Span{{Text: fmt.Sprintf("  %7d ", member.PID), Style: ui.Dim}, {Text: labels[i]}},
			Right: []ui.Span{figure(member.Bytes, member.Known, 0)},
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
