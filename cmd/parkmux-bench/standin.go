package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// standInVariable makes this program play the child in a pane. It names the
// socket from which the stand-in takes its orders.
const standInVariable = "BENCH_STAND_IN"

// A mark is one character, so that no renderer can split it or skip a part of
// it, and one that no content or escape sequence holds.
const (
	readyMark   = "Б"
	endMark     = "Ж"
	resizedMark = "Ф"
	foundMark   = "Ю"
	// echoKeys are the keys that a stand-in echoes.
	echoKeys = "&~"
)

// order tells a stand-in what to do. It answers with its pane's size.
type order struct {
	// Load names a file of frames, with NUL between them.
	Load string
	// Play writes the frames, one every Interval. With Loop it never stops.
	Play, Loop bool
	Interval   time.Duration
	// MarkResize makes it write resizedMark at the next SIGWINCH.
	MarkResize bool
}

func runStandIn() error {
	if !term.IsTerminal(0) || !term.IsTerminal(1) {
		fmt.Println("0.0.0 (stand-in)") // For --help and --version.
		return nil
	}
	if _, err := term.MakeRaw(0); err != nil {
		return err
	}
	fmt.Print(readyMark)
	go echo()
	conn, err := net.Dial("unix", os.Getenv(standInVariable))
	if err != nil {
		return err
	}
	var frames [][]byte
	for orders := json.NewDecoder(conn); orders.More(); {
		var o order
		if err := orders.Decode(&o); err != nil {
			return err
		}
		switch {
		case o.Load != "":
			data, err := os.ReadFile(o.Load)
			if err != nil {
				return err
			}
			frames = bytes.Split(data, []byte{0})
		case o.Play:
			go play(frames, o)
		case o.MarkResize:
			markResize()
		}
		var pane size
		if pane.Cols, pane.Rows, err = term.GetSize(0); err != nil {
			return err
		}
		if err := json.NewEncoder(conn).Encode(pane); err != nil {
			return err
		}
	}
	return nil
}

// echo shows each key in the same cell, so that a redraw of the row cannot
// pass for the echo of the next, different key.
func echo() {
	input := make([]byte, 4096)
	for {
		n, err := os.Stdin.Read(input)
		if err != nil {
			return
		}
		if i := bytes.IndexAny(input[:n], echoKeys); i >= 0 {
			os.Stdout.Write([]byte{'\r', input[i]})
		}
	}
}

func play(frames [][]byte, o order) {
	next := time.Now()
	for i := 0; o.Loop || i < len(frames); i++ {
		time.Sleep(time.Until(next))
		next = next.Add(o.Interval)
		if _, err := os.Stdout.Write(frames[i%len(frames)]); err != nil {
			return
		}
	}
}

func markResize() {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		<-resized
		fmt.Print(resizedMark)
	}()
}
