package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/outer"
)

func floodMeasures() []measure {
	return []measure{
		flood("ascii", repeating((*writer).asciiLine)),
		flood("diffs", repeating((*writer).diffLine)),
		flood("cjk-emoji", repeating((*writer).wideLine)),
		flood("repaints", repeating(func(w *writer) { w.repaint(w.pane.Rows) })),
		flood("claude", writeRecording),
	}
}

// flood has the child write as fast as it can, until the end shows in the window.
func flood(name string, write func(*trial, *writer)) measure {
	half, third := target{times: 0.5, of: tmux}, target{times: 0.33, of: tmux}
	return measure{
		name: "flood/" + name,
		figures: []figure{
			{name: "wall", unit: "ms", target: half, mean: mean{"floods wall", third}},
			{name: "CPU", unit: "ms", target: half, mean: mean{"floods CPU", third}},
		},
		take: func(t *trial) ([]float64, error) {
			c := t.content(name, usualPane, func(w *writer) { write(t, w) })
			pane := t.open(usualPane)
			t.load(pane, c)
			wall, cpu := t.play(pane, c, 0)
			return []float64{wall, cpu}, t.err
		},
	}
}

func repeating(write func(*writer)) func(*trial, *writer) {
	return func(t *trial, w *writer) {
		for w.Len() < t.floodBytes {
			write(w)
		}
	}
}

// writeRecording records the real Claude Code as it starts and streams long
// replies, and repeats the replies.
func writeRecording(t *trial, w *writer) {
	box, err := t.newSandbox()
	if !t.ok(err) {
		return
	}
	_, err = t.try(&contender{kind: bare, box: box}, func(studio *trial) ([]float64, error) {
		studio.launch(box.Command("claude"), w.pane)
		studio.waitPrompt()
		studio.settle()
		start := studio.position()
		for turn := range 3 {
			prompt := fmt.Sprintf("review part %d", turn+1)
			t.api.On(prompt, api.Slow(w.markdown()+"Reviewed "+prompt, time.Second))
			studio.converse(prompt, "Reviewed "+prompt)
		}
		studio.settle()
		if studio.err == nil {
			output := studio.window.Output()
			w.Write(outer.Join(output[:start]))
			for replies := outer.Join(output[start:]); w.Len() < t.floodBytes; {
				w.Write(replies)
			}
		}
		return nil, studio.err
	})
	t.ok(err)
	t.ok(box.Close())
}

// markdown returns a model's reply, with prose, a list and code.
func (w *writer) markdown() string {
	var reply strings.Builder
	for range 4 {
		fmt.Fprintf(&reply, "## %s\n\n%s `%s` %s\n\n", w.text(30), w.text(200), w.pick(w.vocabulary...), w.text(150))
		for range 3 {
			fmt.Fprintf(&reply, "- **%s** %s\n", w.pick(w.vocabulary...), w.text(70))
		}
		reply.WriteString("\n```go\n")
		for range 6 {
			fmt.Fprintf(&reply, "if n := count(%q); n > %d { return nil }\n", w.text(20), w.between(1, 999))
		}
		reply.WriteString("```\n\n")
	}
	return reply.String()
}
