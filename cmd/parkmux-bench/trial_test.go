package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv(standInVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestFloodIsTimedAndItsScreenChecked(t *testing.T) {
	b, err := newBench(t.Context(), settings{with: regexp.MustCompile("^none$"), runs: 1, floodBytes: 1 << 16})
	if err != nil {
		t.Fatal(err)
	}
	defer b.close()
	ascii := floodMeasures()[0]
	if r := b.run(ascii)[0]; r.err != nil || r.samples[0][0] <= 0 {
		t.Fatalf("result = %+v", r)
	}

	b.contents["ascii"].lastScreen[3] = "something else"
	if r := b.run(ascii)[0]; r.err == nil || !strings.Contains(r.err.Error(), "wrong final screen, in row 4") {
		t.Errorf("error = %v", r.err)
	}
}
