package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

func storeMeasures() []measure {
	return []measure{parked(10), parked(1000), parked(10000), {
		name:  "restore/20-panes",
		kinds: []kind{parkmux},
		figures: []figure{
			{name: "", unit: "ms", target: target{plus: 100}},
			{name: "each pane", unit: "KB", target: target{plus: 200}},
		},
		take: restoreTwenty,
	}}
}

// parked times what has to look through the parked sessions. The targets are
// set for 1,000, and grow in step beyond that.
func parked(count int) measure {
	scale := max(float64(count)/1000, 1)
	command, key := target{plus: 50 * scale}, target{plus: 10 * scale}
	return measure{
		name:  fmt.Sprint("parked/", count),
		kinds: []kind{parkmux},
		figures: []figure{
			{name: "start to list", unit: "ms", target: command},
			{name: "ls", unit: "ms", target: command},
			{name: "ls --json", unit: "ms", target: command},
			{name: "slowest command", unit: "ms", target: command},
			{name: "filter key", unit: "ms", target: key},
			{name: "finder key", unit: "ms", target: key},
			{name: "slowest hotkey", unit: "ms", target: key},
		},
		take: func(t *trial) ([]float64, error) {
			window := t.windowFor(usualPane)
			ids := t.seedParked(count, nil)
			run := func(args ...string) float64 {
				return t.timeCommand(t.contender.box.Command(t.contender.program, args...))
			}
			first := string(ids[0])
			ls, lsJSON := run("ls"), run("ls", "--json")
			slowest := max(run("why", first), run("pin", first), run("unpin", first), run("cards"), run("forget", string(ids[1])))

			t.openWindow(window)
			start := milliseconds(t.arrival(foundMark, 0).Sub(t.launched))
			t.press(parkmuxPrefix)
			hotkey := t.timeKeys("s", "j", " ", "\t", "/")
			filter := t.timeKeys("r", "e", "t", "7")
			t.press("esc", "esc", parkmuxPrefix)
			hotkey = max(hotkey, t.timeKeys("g"))
			finder := t.timeKeys("r", "e", "t", "7")
			t.press("esc")
			for _, key := range []string{"?", "m", "b", "b", "[", "a", "r", ",", "t", "p", "v", "z"} {
				t.press(parkmuxPrefix)
				hotkey = max(hotkey, t.timeKeys(key))
			}
			return []float64{start, ls, lsJSON, slowest, filter, finder, hotkey}, t.err
		},
	}
}

// timeKeys returns the longest time from one of the keys to the frame that answers it.
func (t *trial) timeKeys(keys ...string) (slowest float64) {
	for _, key := range keys {
		t.settle()
		slowest = max(slowest, t.timeUntil("\x1b", func() { t.window.Send(key) }))
	}
	return slowest
}

// seedParked writes records as docs/store.md describes them. The newest has foundMark in its note.
func (t *trial) seedParked(count int, screen []byte) []store.ID {
	box, rng := t.contender.box, rand.New(rand.NewPCG(t.seed, 0))
	words := strings.Fields("fix add the retry path cache login tests for billing export parser flaky upgrade docs search")
	sentence := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[rng.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	ids := make([]store.ID, count)
	for i := range ids {
		ids[i] = store.ID(fmt.Sprintf("%08x-0000-4000-8000-%012x", rng.Uint32(), i))
		at := time.Now().Add(-time.Duration(i) * time.Hour)
		record := store.Record{
			Format: store.Format, ID: ids[i], Reason: store.ByHand, Dir: box.Dir, RepoRoot: box.Dir, Branch: "main",
			ConfigDir: box.Path(".claude"), Transcript: box.Path(".claude/projects/app/" + string(ids[i]) + ".jsonl"),
			Title: sentence(5), FirstPrompt: sentence(20), LastPrompt: sentence(20), Note: fmt.Sprint(sentence(3), i),
			Model: "opus", Effort: "high", PermissionMode: "default", Turns: 9, LastUsed: at, LastTurn: at, StoppedAt: at,
		}
		if i == 0 {
			record.Note = foundMark
		}
		data, err := json.Marshal(record)
		dir := filepath.Join(".local/state/parkmux/sessions", string(ids[i]))
		t.ok(errors.Join(err, box.WriteFile(dir+"/record.json", string(data)), box.WriteFile(dir+"/lock", "")))
		if screen != nil {
			t.ok(box.WriteFile(dir+"/screen", string(screen)))
		}
	}
	return ids
}

// restoreTwenty takes the memory of a parked pane from the difference between 1 and 21.
func restoreTwenty(t *trial) ([]float64, error) {
	c := t.content("full screen", largePane, func(w *writer) { w.repaint(w.pane.Rows) })
	picture := vt.New(largePane.Cols, largePane.Rows, vt.Options{})
	picture.Write(c.data)
	window, box := t.windowFor(largePane), t.contender.box
	ids := t.seedParked(21, picture.Still().Snapshot())
	restore := func(ids []store.ID) (milli, megabytes float64) {
		var tabs, panes []string
		for i, id := range ids {
			tabs = append(tabs, fmt.Sprintf(`{"tree":{"pane":"p%d"},"focus":"p%[1]d"}`, i))
			panes = append(panes, fmt.Sprintf(`"p%d":{"session":%q,"dir":%q}`, i, id, box.Dir))
		}
		t.ok(errors.Join(box.KillAll(), os.RemoveAll(box.Path(".local/state/parkmux/layouts"))))
		t.ok(box.WriteFile(".local/state/parkmux/layouts/0123456789.json", fmt.Sprintf(
			`{"format":1,"dir":%q,"saved_at":%q,"body":{"tabs":[%s],"panes":{%s}}}`,
			box.Dir, time.Now().Format(time.RFC3339), strings.Join(tabs, ","), strings.Join(panes, ","))))
		t.launch(box.Command(t.contender.program, "restore"), window)
		milli = milliseconds(t.arrival(endMark, 0).Sub(t.launched))
		for range ids {
			t.press(parkmuxPrefix, "n")
		}
		time.Sleep(2 * time.Second) // for the memory that it is done with to go back
		return milli, t.ownMegabytes()
	}
	_, one := restore(ids[:1])
	milli, all := restore(ids)
	return []float64{milli, (all - one) * 1000 / 20}, t.err
}
