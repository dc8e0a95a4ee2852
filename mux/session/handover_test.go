package session_test

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

type unwatched struct{}

func (unwatched) Frame(*session.Session)                {}
func (unwatched) Output(*session.Session)               {}
func (unwatched) Event(*session.Session, session.Event) {}

// floodWith returns output in which a cut is likely to fall inside a sequence or a character.
func floodWith(rng *rand.Rand, lines int) []byte {
	var out []byte
	for i := range lines {
		out = fmt.Appendf(out, "\x1b[38;2;%d;%d;9m%d 漢字 👩‍👩‍👧 \x1b]8;;https://example.org/%d\x1b\\link\x1b]8;;\x1b\\\x1b[m\r\n",
			rng.IntN(256), rng.IntN(256), i, i%50)
		if rng.IntN(40) == 0 {
			out = fmt.Appendf(out, "\x1b[?1049h\x1b[?2026h\x1b[%d;5Hpainted\x1b[?2026l\x1b[?1049l\x1b[?2004%c", rng.IntN(20), "hl"[rng.IntN(2)])
		}
	}
	return append(out, "\x1b]0;the end\a"...)
}

func TestAFloodingPaneMovesAHundredTimesUnharmed(t *testing.T) {
	const moves, lines = 100, 6000
	rng := rand.New(rand.NewPCG(7, 7))
	output := floodWith(rng, lines)
	dir := t.TempDir()
	pipe, shell := filepath.Join(dir, "pipe"), filepath.Join(dir, "shell")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(syscall.Mkfifo(pipe, 0o600))
	must(os.WriteFile(shell, []byte("#!/bin/sh\nstty raw -echo; exec cat pipe\n"), 0o700))
	feed, err := os.OpenFile(pipe, os.O_RDWR, 0)
	must(err)
	defer feed.Close()
	st, err := store.Open(filepath.Join(dir, "state"))
	must(err)
	l, err := loop.New()
	must(err)
	defer l.Close()
	l.After(time.Minute, func() { t.Fatal("the pane stood still") })
	var hosts [2]*session.Host
	for i := range hosts {
		hosts[i] = &session.Host{Loop: l, Store: st, Observer: unwatched{}, Scrollback: lines}
	}
	pane, err := hosts[0].StartShell(session.Launch{Dir: dir, Env: []string{"SHELL=" + shell, "PATH=/usr/bin:/bin"}, Size: image.Pt(80, 24)})
	must(err)
	defer func() { pane.Close() }()
	process, _ := pane.Process()

	// Each move lets another piece through, so the program writes during all of them.
	pieces := make(chan []byte, moves)
	go func() {
		for piece := range pieces {
			_, _ = feed.Write(piece)
		}
	}()
	rest := output
	for move := range moves {
		size := min(rng.IntN(2*len(output)/moves), len(rest))
		if move == moves-1 {
			size = len(rest)
		}
		pieces <- rest[:size]
		rest = rest[size:]
		old := pane
		hosts[(move+1)%2].Take(old.Socket(), control.Take{}, func(taken *session.Session, err error) {
			must(err)
			pane = taken
		})
		for pane == old || old.Phase() != session.Gone {
			l.Turn()
		}
	}
	close(pieces)
	moved, _ := pane.Screen()
	for moved.Title() != "the end" {
		l.Turn()
	}

	unmoved := vt.New(80, 24, vt.Options{Scrollback: lines})
	unmoved.Write(output)
	if !bytes.Equal(moved.Dump(), unmoved.Dump()) || moved.Modes() != unmoved.Modes() || moved.Cursor() != unmoved.Cursor() {
		t.Errorf("the moved pane ends with\n%s\nand the unmoved one with\n%s", moved.ScreenText(), unmoved.ScreenText())
	}
	if now, _ := pane.Process(); now != process || !process.Alive() {
		t.Errorf("the process was %+v and is %+v", process, now)
	}
}
