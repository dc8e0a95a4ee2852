//go:build peers

package vt

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The recordings in testdata are all that a program wrote to a terminal of this size.
const recordedCols, recordedRows = 100, 30

// tmux is a server of the test's own.
type tmux struct {
	dir   string
	panes int
}

func startTmux(t *testing.T) *tmux {
	dir, err := os.MkdirTemp("", "vt") // t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	server := &tmux{dir: dir}
	server.run(t, "new-session", "-d", "cat", ";", "set", "-g", "status", "off")
	t.Cleanup(func() { server.run(t, "kill-server") })
	return server
}

func (s *tmux) run(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(s.dir, "socket")}, args...)...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "SHELL=/bin/sh", "LANG=C.UTF-8"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// compare gives output to tmux and to a Terminal, and fails unless their text, styles and cursors agree.
func (s *tmux) compare(t *testing.T, cols, rows int, output []byte) {
	t.Helper()
	s.panes++
	name := fmt.Sprint("pane", s.panes)
	if err := os.WriteFile(filepath.Join(s.dir, name), fmt.Appendf(nil, "%s\x1b]2;finished\a", output), 0o600); err != nil {
		t.Fatal(err)
	}
	s.run(t, "new-session", "-d", "-s", name, "-x", fmt.Sprint(cols), "-y", fmt.Sprint(rows), "stty raw -echo; cat "+name+"; cat >/dev/null")
	var status, screen string
	for deadline := time.Now().Add(30 * time.Second); !strings.HasPrefix(status, "finished "); {
		if time.Now().After(deadline) {
			t.Fatal("tmux did not finish reading")
		}
		status, screen, _ = strings.Cut(s.run(t, "display", "-p", "-t", name, "#{pane_title} #{cursor_x} #{cursor_y}", ";",
			"capture-pane", "-p", "-e", "-N", "-t", name), "\n")
	}
	s.run(t, "kill-session", "-t", name)

	ours := fed(cols, rows, string(output))
	theirs := fed(cols, rows, "\x1b)0\x1b[?7l"+strings.ReplaceAll(strings.TrimSuffix(screen, "\n"), "\n", "\r\n"))
	what := fmt.Sprintf("after %q", output[max(len(output)-600, 0):])
	equal(t, "text "+what, ours.ScreenText(), theirs.ScreenText())
	equal(t, "cursor "+what, fmt.Sprint("finished ", ours.x, ours.y), status)
	for i := range cols * rows {
		// tmux does not report the colour of cells that were only erased.
		if a, b := ours.CellAt(i%cols, i/cols), theirs.CellAt(i%cols, i/cols); a.Text != " " {
			equal(t, fmt.Sprint("cell ", i%cols, i/cols, " ", what), a.Style, b.Style)
		}
	}
}

func TestRecordingsLookAsInTmux(t *testing.T) {
	server := startTmux(t)
	for _, name := range []string{"bash", "less", "vim", "claude-classic", "claude-fullscreen"} {
		t.Run(name, func(t *testing.T) {
			data, term := recording(t, name), New(recordedCols, recordedRows, testOptions)
			const stops = 8
			for at, stop := 0, 1; at < len(data); at++ {
				feed(term, data[at:at+1])
				if at+1 >= len(data)*stop/stops && term.parser.state == ground {
					server.compare(t, recordedCols, recordedRows, data[:at+1])
					stop++
				}
			}
		})
	}
}

// agreedSequence returns a sequence on which xterm and tmux agree, given the state of term.
func agreedSequence(rng *rand.Rand, term *Terminal, wide bool) string {
	n := pick(rng, 1, 1, 2, 3, 5, 40)
	switch kind := rng.IntN(12); {
	case kind < 4 && wide:
		if term.x < len(term.screen.rows[term.y].cells) || term.x >= term.cols-4 && len(term.row(min(term.y+1, term.rows-1)).cells) > 0 {
			return "\r\x1b[2K" // tmux leaves halves of wide characters behind
		}
		return pick(rng, "漢字", "e\u0301", "é─", "ab", "x")
	case kind < 4:
		return pick(rng, "a", "hello", "wide world ", "0123456789")
	case kind == 4:
		return "\x1b[" + pick(rng, "", "1", "3;9", "4", "7", "22;24", "31", "92;44", "38;5;99", "48;2;1;2;3", "39;49") + "m"
	case kind == 5:
		return fmt.Sprintf("\x1b[%d;%dH", rng.IntN(term.rows+2), rng.IntN(term.cols+2))
	case term.x == term.cols: // tmux's cursor stays past the margin
		return pick(rng, "\r", "\r\n", "\x1b[K")
	case kind == 6:
		return pick(rng, "\r\n", "\n", "\r", "\x1bM", "\x1bD", "\x1bE", "\t\x1b[2K") // newer tmux keeps a tab as a cell
	case kind == 7:
		return fmt.Sprintf("\x1b[%d%c", n, pick(rng, []byte("ABCDEFGdST")...))
	case kind == 8:
		return fmt.Sprintf("\x1b[%d;%dr", 1+rng.IntN(3), term.rows-rng.IntN(3))
	case kind == 9 && term.y >= term.top && term.y <= term.bottom:
		return fmt.Sprintf("\x1b[%d%c\r", n, pick(rng, 'L', 'M'))
	case wide:
		return "\r\n"
	case kind == 10:
		return fmt.Sprintf("\x1b[%d%c", rng.IntN(3), pick(rng, 'J', 'K', 'K', 'K'))
	case 2*n < term.cols-term.x: // tmux 3.3 inserts more than that wrongly
		return fmt.Sprintf("\x1b[%d%c", n, pick(rng, '@', 'P', 'X'))
	}
	return pick(rng, "\x1b7", "\x1b8", "\x1bH", "\x1b[g", "\x1b[Z", "z\x1b[3b")
}

func TestRandomSequencesLookAsInTmux(t *testing.T) {
	server := startTmux(t)
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 3))
		term := New(20, 8, testOptions)
		var output []byte
		for range 120 {
			sequence := agreedSequence(rng, term, seed%3 == 0)
			feed(term, sequence)
			output = append(output, sequence...)
		}
		server.compare(t, term.cols, term.rows, output)
	}
}
