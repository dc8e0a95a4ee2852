package main

import (
	"net"
	"time"
)

const (
	framesPerSecond = 30
	// streamSeconds is long enough to hold one of parkmux's memory samples.
	streamSeconds = 10
)

func streamMeasures() []measure {
	return []measure{stream("stream/alone", 0), stream("stream/ten-hidden", 10)}
}

// stream has each pane repaint its last rows 30 times a second, as Claude Code
// does while it answers.
func stream(name string, hidden int) measure {
	return measure{
		name:    name,
		kinds:   multiplexers,
		samples: func(runs int) int { return (runs + 1) / 2 },
		figures: []figure{{name: "CPU", unit: "ms/s", target: target{times: 0.5, of: tmux}}},
		take: func(t *trial) ([]float64, error) {
			const interval = time.Second / framesPerSecond
			c := t.content("stream", usualPane, writeStream)
			panes := []net.Conn{t.open(usualPane)}
			for range hidden {
				panes = append(panes, t.newTab())
			}
			for _, pane := range panes {
				t.load(pane, c)
			}
			// Real sessions do not draw in step.
			for _, pane := range panes[:hidden] {
				t.tell(pane, order{Play: true, Loop: true, Interval: interval})
				time.Sleep(interval / time.Duration(len(panes)))
			}
			wall, cpu := t.play(panes[hidden], c, interval)
			return []float64{cpu / wall * 1000}, t.err
		},
	}
}

func writeStream(w *writer) {
	for range streamSeconds * framesPerSecond {
		w.WriteString("\x1b[?2026h")
		w.repaint(8)
		w.WriteString("\x1b[?2026l\x00")
	}
}
