package sandbox

import (
	"os"
	"strings"
	"testing"
	"time"
)

func newSandbox(t *testing.T) *Sandbox {
	t.Helper()
	box, err := New("/bin/sh", "http://127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	return box
}

func waitProcesses(t *testing.T, box *Sandbox, want int) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		pids, err := box.Processes()
		if err == nil && len(pids) == want {
			return
		}
		if time.Since(start) > 10*time.Second {
			t.Fatalf("processes = %v, %v; want %d", pids, err, want)
		}
	}
}

func TestInheritsNothing(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "inherited")
	output, err := newSandbox(t).Command("claude", "-c", "env; git branch").Output()
	if err != nil || strings.Contains(string(output), "inherited") || !strings.HasSuffix(string(output), "* main\n") {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestCloseEndsItsOrphansAndNoOthers(t *testing.T) {
	closed, other := newSandbox(t), newSandbox(t)
	for _, box := range []*Sandbox{closed, other} {
		if err := box.Command("sh", "-c", `trap "" TERM HUP; sleep 60 &`).Run(); err != nil {
			t.Fatal(err)
		}
		waitProcesses(t, box, 1)
	}
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	waitProcesses(t, closed, 0)
	waitProcesses(t, other, 1)
	if _, err := os.Stat(closed.Root); err == nil {
		t.Error("the folder is still there")
	}
}

func TestSettingsMerge(t *testing.T) {
	box := newSandbox(t)
	if err := box.AddSettings(`{"permissions":{"allow":["Bash"]}}`); err != nil {
		t.Fatal(err)
	}
	settings, _ := os.ReadFile(box.Path(ClaudeSettings))
	if !strings.Contains(string(settings), "Bash") || !strings.Contains(string(settings), "defaultMode") {
		t.Errorf("settings = %s", settings)
	}
}
