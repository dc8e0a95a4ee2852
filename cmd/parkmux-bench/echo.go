package main

import "time"

func echoMeasures() []measure {
	return []measure{{
		name: "echo/quiet",
		figures: []figure{
			{name: "p50", unit: "ms", target: target{times: 1, of: tmux}},
			{name: "p99", unit: "ms"},
		},
		take: func(t *trial) ([]float64, error) {
			t.open(usualPane)
			delays := t.timeEchoes()
			return delays, t.err
		},
	}, {
		name:  "echo/beside-flood",
		kinds: multiplexers,
		figures: []figure{
			{name: "p50", unit: "ms"},
			{name: "p99", unit: "ms", target: target{plus: 2}},
		},
		take: func(t *trial) ([]float64, error) {
			c := t.content("background", usualPane, func(w *writer) {
				for w.Len() < 1<<20 {
					w.diffLine()
				}
			})
			hidden := t.open(usualPane)
			t.newTab()
			t.load(hidden, c)
			t.tell(hidden, order{Play: true, Loop: true})
			delays := t.timeEchoes()
			return delays, t.err
		},
	}}
}

// timeEchoes types 200 keys, or as many as a slow contender echoes in three
// seconds, and returns the 50th and 99th percentile.
func (t *trial) timeEchoes() []float64 {
	const keys, limit, gap = 200, 3 * time.Second, 5 * time.Millisecond
	var delays []float64
	for start := time.Now(); len(delays) == 0 || len(delays) < keys && time.Since(start) < limit && t.err == nil; {
		time.Sleep(gap)
		key := string(echoKeys[len(delays)%len(echoKeys)])
		delays = append(delays, t.timeUntil(key, func() { t.window.Send(key) }))
	}
	return []float64{quantile(delays, 0.5), quantile(delays, 0.99)}
}
