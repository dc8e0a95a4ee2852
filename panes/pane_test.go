package panes_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

func TestAnAbandonedProgramCanFinishWriting(t *testing.T) {
	l, err := loop.New()
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	dir := t.TempDir()
	command := panes.Command{Path: "/bin/sh", Args: []string{"-c", `printf %0500000d 0 && : >finished`}, Dir: dir}
	pane, err := panes.Start(l, command, vt.New(80, 24, vt.Options{}), panes.Handler{})
	if err != nil {
		t.Fatal(err)
	}
	release, released := pane.Abandon(), false
	l.Go(func() {
		_ = pane.Process.Wait(t.Context())
		release()
		l.Post(func() { released = true })
	})
	l.After(20*time.Second, func() { t.Fatal("the program is stuck") })
	for !released {
		l.Turn()
	}
	if _, err := os.Stat(filepath.Join(dir, "finished")); err != nil {
		t.Error(err)
	}
}
