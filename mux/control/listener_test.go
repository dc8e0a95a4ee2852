package control_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/panes/loop"
)

func TestSweepRemovesOnlyTheSocketsOfTheDead(t *testing.T) {
	l, err := loop.New()
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	dir, err := os.MkdirTemp("", "sock") // t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, name := range []string{"live", "dead", "new"} {
		listener, err := control.Listen(l, filepath.Join(dir, name), control.Handler{})
		if err != nil {
			t.Fatal(err)
		}
		if name == "live" {
			defer listener.Close()
		} else {
			listener.Release()
		}
		if name != "new" {
			if err := os.Chtimes(listener.Path, yesterday, yesterday); err != nil {
				t.Fatal(err)
			}
		}
	}
	control.Sweep(dir)
	if left, _ := os.ReadDir(dir); len(left) != 2 || left[0].Name() != "live" || left[1].Name() != "new" {
		t.Errorf("left: %v", left)
	}
}
