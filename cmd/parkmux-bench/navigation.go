package main

const needle = "XYZZY"

var largePane = size{250, 70}

// navigationMeasures times moving about in a large pane with a full scrollback.
func navigationMeasures() []measure {
	oneFrame := target{plus: 16}
	return []measure{{
		name:  "navigate",
		kinds: multiplexers,
		figures: []figure{
			{name: "tab switch", unit: "ms", target: oneFrame},
			{name: "resize", unit: "ms", target: oneFrame},
			{name: "search", unit: "ms", target: oneFrame},
		},
		take: navigate,
	}}
}

func navigate(t *trial) ([]float64, error) {
	c := t.content("haystack", largePane, func(w *writer) {
		// Far back, yet with room for the lines that a narrower pane wraps.
		const before = scrollbackLines / 20
		w.history(before)
		w.WriteString(needle + " " + foundMark + "\r\n")
		w.history(scrollbackLines - before - 1)
	})
	keys, window := t.contender.kind.keys(), t.windowFor(largePane)
	first := t.open(largePane)
	t.fill(first, c)
	t.newTab()

	t.press(keys.pickTab...)
	t.settle()
	tabSwitch := t.timeUntil(endMark, func() { t.window.Send("1") })
	t.checkScreen(c.lastScreen)

	// A resize is over when the child has heard of it and its answer shows.
	t.tell(first, order{MarkResize: true})
	t.settle()
	resize := t.timeUntil(resizedMark, func() { t.ok(t.window.Resize(window.Cols-15, window.Rows)) })

	t.settle()
	t.press(keys.search...)
	t.settle()
	search := t.timeUntil(foundMark, func() { t.window.Send(keys.find) })
	return []float64{tabSwitch, resize, search}, t.err
}
