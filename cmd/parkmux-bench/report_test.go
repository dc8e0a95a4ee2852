package main

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

func TestReportJudgesAgainstTheFasterTmux(t *testing.T) {
	var out strings.Builder
	r := newReport(&out, []*contender{{name: "parkmux", kind: parkmux}, {name: "old", kind: tmux}, {name: "new", kind: tmux}})
	r.add(flood("text", nil), []result{
		{samples: [][]float64{{20, 60}, {30, 60}, {22, 60}}},
		{samples: [][]float64{{200, 200}}},
		{samples: [][]float64{{100, 100}}},
	})
	wrong := errors.New("wrong final screen")
	r.add(flood("broken", nil), []result{{samples: [][]float64{{1, 1}}, err: wrong}, {}, {samples: [][]float64{{9, 9}}}})

	if err := r.finish(); !errors.Is(err, wrong) {
		t.Errorf("finish = %v", err)
	}
	for _, want := range []string{
		"22.0 ±23%", "0.22 × tmux  met: ≤ 0.5 × tmux", "0.60 × tmux  MISSED: ≤ 0.5 × tmux", "FAILED",
		"floods wall, geometric mean of 1: 0.22 × tmux  met", "Targets met: 2 of 4.",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestContentFollowsTheSeedAndHoldsNoMark(t *testing.T) {
	compose := func(seed uint64) []byte {
		w := newWriter(seed, usualPane)
		for range 200 {
			w.asciiLine()
			w.diffLine()
			w.wideLine()
			w.repaint(2)
		}
		return w.Bytes()
	}
	if !bytes.Equal(compose(1), compose(1)) || bytes.Equal(compose(1), compose(2)) {
		t.Error("the content does not follow the seed")
	}
	if bytes.ContainsAny(compose(1), readyMark+endMark+resizedMark+foundMark+echoKeys+"\x00") {
		t.Error("the content holds a mark")
	}
}
