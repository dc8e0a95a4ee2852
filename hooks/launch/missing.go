package launch

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// locate returns where a path now leads, or "" if it is gone. What lay under the
// folder from is looked for under to, where the session has moved.
func locate(path, from, to string) string {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return !errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(path, "/dev/fd/") && !strings.HasPrefix(path, "/proc/") // a shell's <(…)
	}
	if exists(path) {
		return path
	}
	for ; from != to; from, to = filepath.Dir(from), filepath.Dir(to) {
		if rest, inside := strings.CutPrefix(path, from+"/"); inside && exists(filepath.Join(to, rest)) {
			return filepath.Join(to, rest)
		}
		if filepath.Base(from) != filepath.Base(to) { // this is the folder that was renamed
			break
		}
	}
	return ""
}

// Missing splits lasting flags into those that can be repeated, and those that name a file that is gone.
// Added folders are in neither: see AddedDirs.
func Missing(flags []string, from, to string) (usable, missing []string) {
	for _, o := range storedOptions(flags) {
		written := o.name == "--debug-file" || o.name == "--messaging-socket-path"
		switch {
		case o.name == "--add-dir":
		case o.role != path && o.role != pathOrJSON || written || !filepath.IsAbs(o.value):
			usable = append(usable, o.String())
		case locate(o.value, from, to) == "":
			missing = append(missing, o.String())
		default:
			usable = append(usable, o.name+"="+locate(o.value, from, to))
		}
	}
	return usable, missing
}

// AddedDirs splits the folders that were added to a session, by its lasting flags or later.
func AddedDirs(flags, later []string, from, to string) (usable, gone []string) {
	var first Command
	for _, o := range storedOptions(flags) {
		first.note(o)
	}
	for _, dir := range slices.Concat(first.AddDirs, later) {
		if now := locate(dir, from, to); now == "" && !slices.Contains(gone, dir) {
			gone = append(gone, dir)
		} else if now != "" && !slices.Contains(usable, now) {
			usable = append(usable, now)
		}
	}
	return usable, gone
}

// Blamed returns the lasting flag that a process which refused to start has named in what it printed, or "".
func Blamed(flags []string, printed string) string {
	for _, o := range storedOptions(flags) {
		named := slices.ContainsFunc(strings.Fields(printed), func(word string) bool {
			word, _, _ = strings.Cut(strings.Trim(word, `'"`+"`:,."), "=")
			return word == o.name || word == o.value && word != ""
		})
		// "MCP config" is --mcp-config.
		words := strings.ReplaceAll(o.name[len("--"):], "-", " ")
		named = named || (o.role == path || o.role == pathOrJSON) && strings.Contains(strings.ToLower(printed), words)
		if named && o.name != "--model" && o.name != "--effort" && o.name != "--permission-mode" { // a wake names those anew
			return o.String()
		}
	}
	return ""
}

// MayRestrict reports whether a session could do more without a flag than with it.
func MayRestrict(flag string) bool {
	name, _, _ := strings.Cut(strings.Replace(flag, " ", "=", 1), "=")
	return !slices.Contains([]string{"--mcp-config", "--allowed-tools", "--debug", "--verbose", "--chrome", "--ide"}, name)
}

// OwnAgent returns the --agent flag among lasting flags, and whether a file of the user's or the project's defines
// that agent. Claude Code resumes without one that is gone, and so without its limits on tools. It blocks.
func OwnAgent(flags []string, configDir, dir string) (flag string, defined bool) {
	var name string
	for _, o := range storedOptions(flags) {
		if o.name == "--agent" {
			flag, name = o.String(), o.value
		}
	}
	folders := []string{filepath.Join(configDir, "agents")}
	for ; name != "" && len(dir) > 1; dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, ".claude", "agents"))
	}
	return flag, name != "" && slices.ContainsFunc(folders, func(folder string) (found bool) {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, _ fs.DirEntry, _ error) error {
			for line := range bytes.Lines(readSettings(filepath.Join(folder, file))) {
				value, isName := strings.CutPrefix(string(line), "name:")
				found = found || isName && strings.Trim(value, " \t\r\n'\"") == name
			}
			return nil
		})
		return found
	})
}
