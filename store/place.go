package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// maxGitFileSize bounds git's one-line files.
const maxGitFileSize = 8 << 10

// Place is a folder, and where it stands in git.
type Place struct {
	Dir      string // absolute, without symlinks, in the disk's letter case
	RepoRoot string // git's top level (in a linked worktree, its own), or ""
	Branch   string // the short commit id if HEAD is detached
}

// Locate gives the same Place for every spelling of a folder. It reads git's
// files and runs no program.
func Locate(dir string) Place {
	place := Place{Dir: canonical(dir)}
	for root := place.Dir; ; root = filepath.Dir(root) {
		if head := gitLine(filepath.Join(gitDir(root), "HEAD")); head != "" {
			place.RepoRoot, place.Branch = root, branchOf(head)
			return place
		}
		if root == filepath.Dir(root) {
			return place
		}
	}
}

// canonical resolves as much of dir as exists.
func canonical(dir string) string {
	if !filepath.IsAbs(dir) {
		// Not filepath.Abs: it would apply ".." before symlinks.
		if cwd, err := os.Getwd(); err == nil {
			dir = cwd + "/" + dir
		}
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return diskSpelling(resolved)
	}
	dir = filepath.Clean(dir)
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(canonical(parent), filepath.Base(dir))
	}
	return dir
}

// gitDir returns root/.git, or the folder that it points to if it is a file.
func gitDir(root string) string {
	dotGit := filepath.Join(root, ".git")
	if target, ok := strings.CutPrefix(gitLine(dotGit), "gitdir: "); ok {
		return relativeTo(root, target)
	}
	return dotGit
}

// MainRoot returns the main checkout if root is a linked worktree, else "".
func MainRoot(root string) string {
	if root == "" {
		return ""
	}
	dir := gitDir(root)
	common := gitLine(filepath.Join(dir, "commondir"))
	if common == "" {
		return ""
	}
	main := strings.TrimSuffix(canonical(relativeTo(dir, common)), "/.git")
	if !isPath(main) {
		return ""
	}
	return main
}

func branchOf(head string) string {
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	if !symbolic {
		return head[:min(len(head), 7)]
	}
	if ref == "refs/heads/.invalid" { // The real HEAD is in a reftable.
		return ""
	}
	return strings.TrimPrefix(ref, "refs/heads/")
}

func gitLine(path string) string {
	data, _ := readFile(path, maxGitFileSize)
	return strings.TrimSpace(string(data))
}

func relativeTo(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// Home returns the folder in whose list the session belongs: its own; if that
// is gone, its repo root (or for a deleted worktree the main checkout); else
// the nearest parent that exists.
func (r Record) Home() string { return new(Homes).Of(r) }

// Homes is Record.Home for many records: it looks at each folder once.
// The zero value is ready. Use a new one to notice changes on disk.
type Homes struct {
	mu    sync.Mutex
	known map[string]string
}

// Of returns r.Home().
func (h *Homes) Of(r Record) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, dir := range []string{r.Dir, r.RepoRoot, r.MainRoot} {
		if home := h.existing(dir); home != "" {
			return home
		}
	}
	for dir := r.Dir; ; dir = filepath.Dir(dir) {
		if home := h.existing(dir); home != "" || dir == filepath.Dir(dir) {
			return cmp.Or(home, dir)
		}
	}
}

// existing returns dir as Locate spells it, or "" if it is known to be gone.
func (h *Homes) existing(dir string) string {
	home, ok := h.known[dir]
	if ok || !filepath.IsAbs(dir) {
		return home
	}
	info, err := os.Stat(dir)
	if gone := isMissing(err) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir(); !gone {
		home = canonical(dir)
	}
	if h.known == nil {
		h.known = map[string]string{}
	}
	h.known[dir] = home
	return home
}
