package manual_test

import (
	"os"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/manual"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
)

func TestTheGeneratedPagesAreCurrent(t *testing.T) {
	root, err := pinned.Root()
	if err != nil {
		t.Fatal(err)
	}
	pages, err := manual.Pages(root)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range pages {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is stale: run make docs", path)
		}
	}
}
