package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

const (
	helpCacheName = "claude-help"
	helpTimeout   = 5 * time.Second
	// helpMaxAge bounds staleness behind a wrapper, which an upgrade leaves as it was.
	helpMaxAge = 24 * time.Hour
)

// Program is the Claude Code to ask about words and flags that are new.
type Program struct {
	// Path is from Find. If it is empty, nothing is asked.
	Path string
	// CacheDir keeps the answer until the program changes. It may be empty.
	CacheDir string
	// Dir is where it is run, and so where relative paths start. If it is empty,
	// that is the working directory.
	Dir string
}

// help is the output of `claude --help`, read on first use.
type help struct {
	program Program
	text    string
	loaded  bool
}

func (h *help) hasSubcommand(word string) bool {
	return slices.ContainsFunc(h.terms("Commands:"), func(term string) bool {
		names, _, _ := strings.Cut(term, " ")
		return slices.Contains(strings.Split(names, "|"), word)
	})
}

// describe reads a term such as "-x, --example <values...>".
func (h *help) describe(name string) flag {
	for _, term := range h.terms("Options:") {
		words := strings.Fields(strings.ReplaceAll(term, ",", " "))
		if !slices.Contains(words, name) {
			continue
		}
		f := flag{arity: boolean}
		for _, word := range words {
			switch {
			case word[0] == '-':
				f.name = word
			case word[0] == '[':
				f.arity = optional
			case strings.HasSuffix(word, "...>"):
				f.arity = variadic
			default:
				f.arity = required
			}
			switch strings.Trim(word, "<>[].") {
			case "path", "paths", "file", "files", "dir", "dirs", "directory", "directories":
				f.role = path
			}
		}
		if known := knownFlag(f.name); known.arity != unknown {
			return known // A new spelling of an old flag.
		}
		return f
	}
	return flag{name: name}
}

// terms returns the left column of a section of the help.
func (h *help) terms(heading string) []string {
	if !h.loaded {
		h.text, h.loaded = h.program.readHelp(), true
	}
	_, section, _ := strings.Cut(h.text, "\n"+heading+"\n")
	var terms []string
	for line := range strings.Lines(section) {
		entry, indented := strings.CutPrefix(strings.TrimRight(line, "\n"), "  ")
		if !indented && entry != "" {
			break
		}
		if term, _, _ := strings.Cut(entry, "  "); term != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

// readHelp returns "" if the program gives none: new words are then prompts.
func (p Program) readHelp() string {
	info, err := os.Stat(p.Path)
	if err != nil {
		return ""
	}
	stamp := fmt.Sprintf("%q %d %d\n", p.Path, info.Size(), info.ModTime().UnixNano())
	cache := filepath.Join(p.CacheDir, helpCacheName)
	if cached, err := os.Stat(cache); p.CacheDir != "" && err == nil && time.Since(cached.ModTime()) < helpMaxAge {
		data, _ := os.ReadFile(cache)
		if text, ok := strings.CutPrefix(string(data), stamp); ok {
			return text
		}
	}

	ctx, cancel := context.WithTimeout(context.Background(), helpTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.Path, "--help")
	cmd.Env = Mark(Setenv(Environ(os.Environ()), "FORCE_COLOR", "0"))
	cmd.WaitDelay = time.Second
	text, err := cmd.Output()
	if err != nil {
		return ""
	}
	if p.CacheDir != "" && os.MkdirAll(p.CacheDir, 0o700) == nil {
		// Without the cache, the next start only asks again.
		_ = renameio.WriteFile(cache, append([]byte(stamp), text...), 0o600, renameio.WithTempDir(p.CacheDir))
	}
	return string(text)
}
