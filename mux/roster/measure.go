package roster

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/daemon"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/mcp"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
)

// Measured is a live session and a fresh sample of its processes.
type Measured struct {
	Row *Row
	procmem.Usage
}

// Measure samples the rows that are live.
func Measure(rows []*Row) []Measured {
	live := slices.DeleteFunc(slices.Clone(rows), func(row *Row) bool { return row.State.Stopped() })
	usage, measured := Sample(new(procmem.Sampler), live), make([]Measured, len(live))
	for i, row := range live {
		measured[i] = Measured{row, usage[row.Process()]}
	}
	return measured
}

// Sample returns the usage of each row by its Process, its worker in the daemon included.
func Sample(sampler *procmem.Sampler, rows []*Row) map[procmem.Process]procmem.Usage {
	var roots []procmem.Process
	for _, row := range rows {
		if roots = append(roots, row.Process()); row.Worker.PID != 0 {
			roots = append(roots, row.Worker)
		}
	}
	usage := sampler.Sample(roots, hooks.IsDaemon)
	for _, row := range rows {
		switch own := row.Process(); {
		case row.Worker.PID == 0:
		case row.Outside: // its own process is under Worker
			usage[own] = usage[row.Worker]
		default:
			usage[own] = usage[own].Plus(usage[row.Worker])
		}
	}
	return usage
}

// DaemonOverhead returns the memory that Claude Code's daemons hold besides the live sessions.
func DaemonOverhead(sampler *procmem.Sampler, live []*Row) (bytes uint64) {
	configDirs := map[string]bool{launch.ConfigDir(os.Environ()): true}
	for _, row := range live {
		configDirs[row.Record.ConfigDir] = true
	}
	isSession := func(p procmem.Process) bool {
		return slices.ContainsFunc(live, func(row *Row) bool { return row.Worker.PID != 0 && p.Within(row.Worker) })
	}
	for dir := range configDirs {
		root, runs := daemon.Find(dir)
		if !runs {
			continue
		}
		for _, member := range sampler.Sample([]procmem.Process{root}, nil)[root].Members {
			if !isSession(member.Process) {
				bytes += member.Bytes
			}
		}
	}
	return bytes
}

// Labels says what each of the session's processes is, naming its MCP servers.
// Other arguments are left out, since they can hold secrets.
func (m Measured) Labels() []string {
	record := m.Row.Record
	servers := mcp.Configured(record.ConfigDir, record.Dir, record.Flags)
	labels := make([]string, len(m.Members))
	for i, member := range m.Members {
		label := member.Name
		if len(member.Args) > 1 && !strings.HasPrefix(member.Args[1], "-") && strings.Contains(member.Args[1], "/") {
			label += " " + filepath.Base(member.Args[1]) // the script of an interpreter
		}
		if name := servers.Name(member.Args); name != "" && i > 0 {
			label = text.MCPServer.With(name, label)
		}
		labels[i] = vt.Sanitize(label)
	}
	return labels
}
