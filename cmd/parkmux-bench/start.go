package main

func startMeasures() []measure {
	return []measure{{
		name:    "start/first-output",
		samples: thrice,
		figures: []figure{{unit: "ms", target: target{times: 1, of: tmux}}},
		take: func(t *trial) ([]float64, error) {
			t.open(usualPane)
			first := t.arrival(readyMark, 0)
			return []float64{milliseconds(first.Sub(t.launched))}, t.err
		},
	}}
}
