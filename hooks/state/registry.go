package state

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/parkmux/parkmux/procmem"
)

// Entry is what a running Claude Code says of itself in its registry.
type Entry struct {
	PID        int    `json:"pid"`
	ProcStart  string `json:"procStart"`
	StartedAt  int64  `json:"startedAt"`
	SessionID  string `json:"sessionId"`
	Dir        string `json:"cwd"`
	Kind       string `json:"kind"`
	Entrypoint string `json:"entrypoint"`
	Name       string `json:"name"`
	NameSource string `json:"nameSource"`
	Status     string `json:"status"`
	WaitingFor string `json:"waitingFor"`
	StatusAt   int64  `json:"statusUpdatedAt"`
	Bridge     string `json:"bridgeSessionId"` // set while Remote Control is on
	MovedTo    string `json:"parkedJobId"`     // set once the session has moved to the daemon

	// These are for a session of the daemon. A Spare is nobody's yet, and no terminal shows one that is Unwatched.
	Job       string `json:"jobId"`
	Spare     bool   `json:"spare"`
	Unwatched bool   `json:"unwatched"`
}

// RegistryDir returns the folder of a config folder's registry.
func RegistryDir(configDir string) string { return filepath.Join(configDir, "sessions") }

// ReadEntry returns the entry of a process. A file that an earlier process
// with the same pid left behind does not count.
func ReadEntry(configDir string, p procmem.Process) (Entry, bool) {
	data, err := os.ReadFile(filepath.Join(RegistryDir(configDir), strconv.Itoa(p.PID)+".json"))
	var e Entry
	if err != nil || json.Unmarshal(data, &e) != nil || e.PID != p.PID {
		return Entry{}, false
	}
	if ticks := p.StartTicks(); ticks != 0 {
		return e, e.ProcStart == strconv.FormatUint(ticks, 10)
	}
	return e, e.StartedAt >= p.Start/1000 // macOS: the start is in microseconds
}

// Running is a session that runs now.
type Running struct {
	Entry
	Process   procmem.Process
	ConfigDir string
}

// ReadRegistry returns every session that runs with a config folder, of any kind.
func ReadRegistry(configDir string) []Running {
	files, _ := os.ReadDir(RegistryDir(configDir))
	var running []Running
	for _, file := range files {
		pid, ok := EntryPID(file.Name())
		if !ok {
			continue
		}
		if p, err := procmem.Find(pid); err == nil {
			if e, ok := ReadEntry(configDir, p); ok && p.Alive() {
				running = append(running, Running{e, p, configDir})
			}
		}
	}
	return running
}

// EntryPID returns the process that a file of the registry describes.
func EntryPID(path string) (pid int, ok bool) {
	name, isJSON := strings.CutSuffix(filepath.Base(path), ".json")
	pid, err := strconv.Atoi(name)
	return pid, isJSON && err == nil && pid > 0
}

// InTerminal reports whether a person uses the session in a terminal, as against
// a script's -p run or a session of the daemon.
func (e Entry) InTerminal() bool {
	return e.Kind == "interactive" && e.Entrypoint == "cli" && e.MovedTo == ""
}

// InDaemon reports whether it is a conversation that Claude Code's daemon runs.
func (e Entry) InDaemon() bool {
	return e.Kind == "bg" && !e.Spare && e.Job != "" && e.Job[0] != '-' // a job is named in commands
}

// UserName returns the name that the user gave the session, if any.
func (e Entry) UserName() string {
	if e.NameSource == "user" {
		return e.Name
	}
	return ""
}

// Title returns the session's name, unless that was only made up from its folder.
func (e Entry) Title() string {
	if e.NameSource == "derived" {
		return ""
	}
	return e.Name
}

// Since returns when the status last changed.
func (e Entry) Since() time.Time { return time.UnixMilli(max(e.StatusAt, e.StartedAt)) }

func (e Entry) activity() Activity {
	switch e.Status {
	case "":
		return silent
	case "idle", "shell":
		return Idle
	case "busy":
		return Working
	case "waiting":
		return Blocked
	}
	return Unknown
}
