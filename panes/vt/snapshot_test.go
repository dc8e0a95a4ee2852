package vt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
)

func restored(t testing.TB, term *Terminal) *Terminal {
	t.Helper()
	again, err := Restore(term.Snapshot(), term.options)
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func sameState(t testing.TB, what string, got, want *Terminal) {
	t.Helper()
	equal(t, what, allText(got), allText(want))
	equal(t, what, string(got.Snapshot()), string(want.Snapshot()))
}

// exercise feeds input, with two resizes, to one terminal whole and to another
// in pieces with a snapshot and restore after each.
func exercise(t testing.TB, input []byte, rng *rand.Rand, maxPiece int) {
	whole := New(1+rng.IntN(12), 1+rng.IntN(5), Options{Scrollback: rng.IntN(20), Echo: testOptions.Echo})
	moved := restored(t, whole)
	for part := range slices.Chunk(input, len(input)/3+1) {
		feed(whole, part)
		for piece := range slices.Chunk(part, 1+rng.IntN(maxPiece)) {
			feed(moved, piece)
			moved = restored(t, moved)
		}
		checkInvariants(t, whole)
		sameState(t, fmt.Sprintf("after %q", part), moved, whole)
		equal(t, "still", restored(t, whole.Still()).ScreenText(), whole.ScreenText())
		cols, rows := 1+rng.IntN(12), 1+rng.IntN(5)
		for _, term := range []*Terminal{whole, moved} {
			term.Resize(cols, rows)
			term.SetHost(testHost)
		}
		checkInvariants(t, whole)
		sameState(t, fmt.Sprintf("resized after %q", part), moved, whole)
	}
}

func TestSplitAndRestoreAnywhere(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 0))
		exercise(t, randomOutput(rng, 120), rng, pick(rng, 1, 9, 50, 50))
	}
}

func FuzzWrite(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(randomOutput(rand.New(rand.NewPCG(seed, 1)), 40), seed)
	}
	f.Fuzz(func(t *testing.T, input []byte, seed uint64) {
		exercise(t, input, rand.New(rand.NewPCG(seed, 0)), len(input)/4+1)
	})
}

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func unsealed(term *Terminal) []byte {
	data := term.Snapshot()
	return data[:len(data)-crc32.Size]
}

// useIfAccepted gives Restore a body with a right checksum, and works whatever it returns.
func useIfAccepted(t testing.TB, body []byte) {
	term, err := Restore(sealed(body), testOptions)
	if err != nil {
		return
	}
	checkInvariants(t, term)
	term.Dump()
	term.SetHost(testHost)
	feed(term, append([]byte("m\a"), randomOutput(rand.New(rand.NewPCG(1, 1)), 30)...))
	term.Resize(4, 2)
	checkInvariants(t, restored(t, term))
}

func sampleTerminal(seed uint64) *Terminal {
	return fed(8, 3, string(randomOutput(rand.New(rand.NewPCG(seed, 2)), 60)))
}

func FuzzRestore(f *testing.F) {
	for seed := range uint64(10) {
		f.Add(unsealed(sampleTerminal(seed)))
		f.Add(unsealed(sampleTerminal(seed).Still()))
	}
	f.Fuzz(func(t *testing.T, body []byte) { useIfAccepted(t, body) })
}

func TestDamagedSnapshots(t *testing.T) {
	for seed := range uint64(10) {
		for _, term := range []*Terminal{sampleTerminal(seed), sampleTerminal(seed).Still()} {
			data := term.Snapshot()
			for i := range data {
				flipped := slices.Clone(data)
				flipped[i] ^= 1 << ((i + int(seed)) % 8)
				for _, damaged := range [][]byte{data[:i], flipped} {
					if _, err := Restore(damaged, testOptions); !errors.Is(err, ErrSnapshotDamaged) {
						t.Fatalf("damage at byte %d gave %v", i, err)
					}
				}
				useIfAccepted(t, flipped[:len(data)-crc32.Size])
			}
		}
	}
	if _, err := Restore(sealed([]byte("PMVT\x63new")), testOptions); !errors.Is(err, ErrSnapshotVersion) {
		t.Fatalf("a newer format gave %v", err)
	}
}

// The file stands for stills that users have on disk: never regenerate it.
func TestStillFormatIsStable(t *testing.T) {
	stored, err := os.ReadFile("testdata/still.v1")
	if err != nil {
		t.Fatal(err)
	}
	live := fed(12, 3, "\x1b]2;title\a\x1b[?1049;2004h\x1b[1;4:3;31;48;2;1;2;3;58:5:9mred\x1b[m 漢👍🏽\r\n\x1b]8;;http://a\aa wrapped link")
	if !bytes.Equal(live.Still().Snapshot(), stored) {
		t.Errorf("a still is now stored as %q", live.Still().Snapshot())
	}
	still, err := Restore(stored, testOptions)
	if err != nil {
		t.Fatal(err)
	}
	still.Resize(1, 1)
	for i := range 12 * 3 {
		equal(t, "cell", still.CellAt(i%12, i/12), live.CellAt(i%12, i/12))
	}
	equal(t, "title", still.Title(), "title")
	equal(t, "modes", still.Modes(), Modes{})
	feed(still, "!")
	equal(t, "written to", still.ScreenText(), "red 漢👍🏽\na wrapped li\nnk!")
}

// heapHeldBy returns the bytes that the terminal made by build keeps alive.
func heapHeldBy(build func() *Terminal) int {
	var with, without runtime.MemStats
	term := build()
	runtime.GC()
	runtime.GC() // pools take two
	runtime.ReadMemStats(&with)
	runtime.KeepAlive(term)
	runtime.GC()
	runtime.ReadMemStats(&without)
	return int(with.HeapAlloc) - int(without.HeapAlloc)
}

func TestMemory(t *testing.T) {
	still := heapHeldBy(func() *Terminal { return fed(250, 70, string(repaints(250, 70))).Still() })
	scrollback := heapHeldBy(func() *Terminal {
		term := New(120, 40, Options{Scrollback: 10000})
		feed(term, plainText())
		equal(t, "History", term.History(), 10000)
		return term
	})
	t.Logf("a still takes %d KB, a terminal with full scrollback %d KB", still>>10, scrollback>>10)
	if still > 200<<10 || scrollback > 1200<<10 {
		t.Fail()
	}
}
