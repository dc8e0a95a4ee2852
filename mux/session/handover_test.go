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
	"github.com/parkmux/parkmux/mux/life"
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

// ground is a loop and a store for pools to share.
type ground struct {
	t     *testing.T
	dir   string
	loop  *loop.Loop
	store *store.Store
}

func newGround(t *testing.T) *ground {
	g := &ground{t: t, dir: t.TempDir()}
	var err error
	g.store, err = store.Open(filepath.Join(g.dir, "state"))
	g.must(err)
	g.loop, err = loop.New()
	g.must(err)
	t.Cleanup(func() { g.loop.Close() })
	g.loop.After(time.Minute, func() { t.Fatal("the pane stood still") })
	return g
}

func (g *ground) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *ground) pool(scrollback int) *session.Pool {
	return session.NewPool(g.loop, session.Options{Store: g.store, Scrollback: scrollback}, unwatched{})
}

func end(s *session.Session) { s.Ask(life.Close{End: true}, nil) }

func (g *ground) start(pool *session.Pool, script string) *session.Session {
	shell := filepath.Join(g.dir, "shell")
	g.must(os.WriteFile(shell, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	pane, err := pool.Start(session.Launch{Shell: true, Dir: g.dir, Env: []string{"SHELL=" + shell, "PATH=/usr/bin:/bin"}, Size: image.Pt(80, 24)})
	g.must(err)
	return pane
}

func TestTwoTakersAtOnceAreBothAnswered(t *testing.T) {
	g := newGround(t)
	pool := g.pool(0)
	pane := g.start(pool, "exec cat")
	defer end(pane)
	var takers [2]*control.Conn
	for i := range takers {
		var err error
		takers[i], err = control.Dial(pane.Socket(), 10*time.Second)
		g.must(err)
		g.loop.Post(func() {})
		g.loop.Turn() // accepts it, so that both requests are read at the same time
	}
	answered, offered := 0, 0
	for _, conn := range takers {
		g.must(control.Send(conn, control.Request{Take: &control.Take{Formats: []int{control.HandoverFormat}}}))
		go func() {
			fds, err := conn.ReceiveFiles()
			conn.Close()
			g.loop.Post(func() {
				g.must(err)
				answered, offered = answered+1, offered+min(len(fds), 1)
				for _, fd := range fds {
					_ = syscall.Close(fd)
				}
			})
		}()
	}
	// Each hangs up on the offer, after which the pane is free for the other.
	for answered < len(takers) || pool.Busy() {
		g.loop.Turn()
	}
	if offered == 0 || pane.Phase() != session.Live {
		t.Errorf("%d takers were offered the pane, which is now in phase %d", offered, pane.Phase())
	}
}

func TestAFloodingPaneMovesAHundredTimesUnharmed(t *testing.T) {
	const moves, lines = 100, 6000
	rng := rand.New(rand.NewPCG(7, 7))
	output := floodWith(rng, lines)
	g := newGround(t)
	l, must, pipe := g.loop, g.must, filepath.Join(g.dir, "pipe")
	must(syscall.Mkfifo(pipe, 0o600))
	feed, err := os.OpenFile(pipe, os.O_RDWR, 0)
	must(err)
	defer feed.Close()
	pools := [2]*session.Pool{g.pool(lines), g.pool(lines)}
	pane := g.start(pools[0], "stty raw -echo; exec cat pipe")
	defer func() { end(pane) }()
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
		pane = pools[(move+1)%2].Stopped("", store.Record{}, true)
		pane.Take(old.Socket(), control.Take{}, false, must)
		for pane.Phase() != session.Live || old.Phase() != session.Gone {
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
