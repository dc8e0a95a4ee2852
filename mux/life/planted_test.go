//go:build planted

package life_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A simulation that cannot fail proves nothing. Each of these is a mistake that
// is easy to make, and is compiled in by itself.
func TestPlantedBugsAreCaught(t *testing.T) {
	for _, bug := range []struct {
		name, file, right, wrong string
		invariant                int
	}{
		{"keys typed during a delivery are dropped", "outbox.go", "Keys: o.Keys[done.keys:]", "Keys: nil", 1},
		{"a dialog gets keys without a pause", "outbox.go", " && s.reached(k.quietFrom.Add(typingPause))", "", 2},
		{"blockers are checked only as a park begins", "park.go", "switch err := s.check(park); {", "switch err := error(nil); {", 3},
		{"a resume of a live conversation goes on", "disk.go", "s.stop(Duplicate, e.Err)", "", 4},
		{"a request to a pane that has gone is forgotten", "request.go", "return answered(ErrNotRunning)", "return later", 5},
		{"a refused hang-up is not tried again", "park.go", "s.deferPark(park, time.Time{})\n\tcase park.Reason", "\n\tcase park.Reason", 6},
	} {
		t.Run(bug.name, func(t *testing.T) {
			original, err := filepath.Abs(bug.file)
			must(t, err)
			source, err := os.ReadFile(original)
			must(t, err)
			if n := strings.Count(string(source), bug.right); n != 1 {
				t.Fatalf("%s has %q %d times", bug.file, bug.right, n)
			}
			planted, overlay := filepath.Join(t.TempDir(), bug.file), filepath.Join(t.TempDir(), "overlay.json")
			must(t, os.WriteFile(planted, []byte(strings.Replace(string(source), bug.right, bug.wrong, 1)), 0o600))
			replace, err := json.Marshal(map[string]map[string]string{"Replace": {original: planted}})
			must(t, err)
			must(t, os.WriteFile(overlay, replace, 0o600))

			output, _ := exec.Command("go", "test", "-vet=off", "-overlay", overlay, "-run", "Invariants", ".").CombinedOutput()
			_, caught, found := strings.Cut(string(output), fmt.Sprintf("invariant %d: ", bug.invariant))
			if !found {
				t.Fatalf("invariant %d did not catch it:\n%s", bug.invariant, output)
			}
			t.Log(strings.Join(strings.Fields(strings.Join(strings.SplitN(caught, "\n", 3)[:2], ".")), " "))
		})
	}
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}
