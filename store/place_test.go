package store_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/store"
)

// newRepo returns a folder with repo/src, its linked worktree tree, and git.
func newRepo(t *testing.T) (base string, git func(...string) string) {
	base = must(filepath.EvalSymlinks(t.TempDir()))
	write(t, base+"/repo/src/file", "")
	git = func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir, cmd.Env = base+"/repo", []string{"HOME=" + base, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		return strings.TrimSpace(string(must(cmd.Output())))
	}
	git("init", "-b", "feature/x")
	git("commit", "--allow-empty", "-m", "first")
	git("worktree", "add", "-b", "side", base+"/tree")
	return base, git
}

func TestLocate(t *testing.T) {
	base, git := newRepo(t)
	check(t, os.Symlink(base+"/repo/src", base+"/link"))
	t.Chdir(base + "/link")
	root, src := base+"/repo", base+"/repo/src"
	for dir, want := range map[string]store.Place{
		base:                {Dir: base},
		src + "/":           {Dir: src, RepoRoot: root, Branch: "feature/x"},
		".":                 {Dir: src, RepoRoot: root, Branch: "feature/x"},
		"..":                {Dir: root, RepoRoot: root, Branch: "feature/x"},
		base + "/link/gone": {Dir: src + "/gone", RepoRoot: root, Branch: "feature/x"},
		base + "/tree":      {Dir: base + "/tree", RepoRoot: base + "/tree", Branch: "side"},
	} {
		if got := store.Locate(dir); got != want {
			t.Errorf("Locate(%s) = %+v, want %+v", dir, got, want)
		}
	}
	git("checkout", "--detach")
	if got, want := store.Locate(src).Branch, git("rev-parse", "--short=7", "HEAD"); got != want {
		t.Errorf("detached at %s, want %s", got, want)
	}
}

func TestHomeFollowsDeletedFolders(t *testing.T) {
	base, _ := newRepo(t)
	s, r := newStore(t), store.Record{ID: id(1), Dir: base + "/tree/a/b", RepoRoot: base + "/tree"}
	write(t, r.Dir+"/file", "")
	park(t, s, r)
	for _, step := range []struct{ home, thenDelete string }{
		{"/tree/a/b", "/tree/a/b"}, {"/tree", "/tree"}, {"/repo", "/repo"}, {"", "/none"},
	} {
		park(t, s, r)
		if got := must(s.Get(id(1))).Home(); got != base+step.home {
			t.Errorf("home is %s, want %s", got, base+step.home)
		}
		check(t, os.RemoveAll(base+step.thenDelete))
	}
}
