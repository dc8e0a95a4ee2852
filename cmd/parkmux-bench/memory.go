package main

const scrollbackLines = 10000

func memoryMeasures() []measure {
	return []measure{{
		name:  "memory",
		kinds: multiplexers,
		figures: []figure{
			{name: memoryName + ", one pane", unit: "MB", target: target{plus: 12}},
			{name: "of 10,000 lines", unit: "MB", target: target{times: 0.5, of: tmux}},
		},
		take: func(t *trial) ([]float64, error) {
			c := t.content("scrollback", usualPane, func(w *writer) { w.history(scrollbackLines + w.pane.Rows - 1) })
			pane := t.open(usualPane)
			empty := t.ownMegabytes()
			t.fill(pane, c)
			full := t.ownMegabytes()
			return []float64{empty, full - empty}, t.err
		},
	}}
}
