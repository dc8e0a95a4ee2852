package store_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/parkmux/parkmux/store"
)

const roleVariable = "STORE_TEST_ROLE"

// The test binary plays these roles as a child process.
func init() {
	roles := map[string]func(s *store.Store, args []string) error{
		"host": host, "count": count, "churn": churn, "full": onFullDisk, "read-only": onReadOnlyDisk,
	}
	role := os.Getenv(roleVariable)
	if role == "" {
		return
	}
	s, err := store.Open(os.Args[1])
	if err == nil {
		err = roles[role](s, os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, role+":", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func command(t *testing.T, s *store.Store, role string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], append([]string{s.Dir()}, args...)...)
	cmd.Env = []string{roleVariable + "=" + role, "GORACE=atexit_sleep_ms=0"}
	cmd.Stderr = os.Stderr
	return cmd
}

// startReady returns once the child has printed a line.
func startReady(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	out := must(cmd.StdoutPipe())
	check(t, cmd.Start())
	_, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
}

func kill(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	check(t, cmd.Process.Kill())
	if _ = cmd.Wait(); cmd.ProcessState.Exited() {
		t.Fatalf("the child ended before it was killed: %v", cmd.ProcessState)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func wantType[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got error %v, want a %T", err, typed)
	}
	return typed
}

func newStore(t testing.TB) *store.Store { return must(store.Open(t.TempDir() + "/state")) }

func id(n int) store.ID { return store.ID(fmt.Sprintf("%08x-0000-4000-8000-00000000abcd", n)) }

func record(n int) store.Record { return store.Record{ID: id(n), Dir: "/home/me/project"} }

func pathOf(s *store.Store, n int, name string) string {
	return filepath.Join(s.Dir(), "sessions", string(id(n)), name)
}

func acquire(t testing.TB, s *store.Store, n int) *store.Lease {
	lease := must(s.Acquire(id(n)))
	t.Cleanup(func() { lease.Close() })
	return lease
}

func park(t testing.TB, s *store.Store, r store.Record) {
	t.Helper()
	lease := must(s.Acquire(r.ID))
	check(t, errors.Join(lease.Save(r), lease.Close()))
}

func write(t testing.TB, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantAbsent(t *testing.T, path string) {
	t.Helper()
	_, err := os.Lstat(path)
	wantError(t, err, os.ErrNotExist)
}

// clearUp does the store's share of a host's clean-up.
func clearUp(s *store.Store) {
	for _, leftover := range must(s.Scan()).Leftovers {
		s.ClearLeftover(leftover)
	}
	for _, window := range must(s.DeadWindows()) {
		s.ClearDeadWindow(window)
	}
}

// awaitChange receives until a change satisfies ok.
func awaitChange(t *testing.T, w *store.Watcher, ok func(store.Change) bool) {
	t.Helper()
	for deadline := time.After(10 * time.Second); ; {
		select {
		case change := <-w.Changes():
			if ok(change) {
				return
			}
		case <-deadline:
			t.Fatal("the change was never reported")
		}
	}
}
